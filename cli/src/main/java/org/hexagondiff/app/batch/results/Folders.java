package org.hexagondiff.app.batch.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.batch.list.FileErrors;

/** Makes the folders for output, before any row is run. */
public final class Folders {
  private Folders() {}

  public static void create(Path folder) {
    try {
      // On Java 17, createDirectories refuses a link to a folder.
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new InvalidInputException(
          folder + ": cannot make the folder: " + FileErrors.cause(e), e);
    }
  }

  public static void createParent(Path file) {
    Path parent = file.getParent();
    if (parent != null) {
      create(parent);
    }
  }
}
