package org.hexagondiff.app.batch.list;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.hexagondiff.InvalidInputException;

/** Words for failures of the file system, whose exceptions often give only the path. */
public final class FileErrors {
  private FileErrors() {}

  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "a file has that name";
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return reason == null ? e.getClass().getSimpleName() : reason;
  }

  public static InvalidInputException reading(Path file, IOException e) {
    return new InvalidInputException(file + ": " + cause(e), e);
  }

  public static IOException writing(Path file, IOException e) {
    return new IOException(file + ": cannot write: " + cause(e), e);
  }
}
