package org.hexagondiff.app.batch.results;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.csv.CSVFormat;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.files.InertText;
import org.hexagondiff.app.files.TextFiles;

/** A results file that this process alone adds rows to, each with one unbuffered write. */
public final class ResultsFile implements Closeable {
  private final Path file;
  private FileChannel channel;
  private final SavedResults saved;
  private final CSVFormat format;
  private long length;

  private ResultsFile(Path file, FileChannel channel, SavedResults saved) {
    this.file = file;
    this.channel = channel;
    this.saved = saved;
    this.format =
        CSVFormat.DEFAULT.builder().setDelimiter(saved.delimiter()).setRecordSeparator('\n').get();
    this.length = saved.length();
  }

  /** Makes a new file, and refuses with {@code advice} if there is one already. */
  public static ResultsFile create(Path file, List<String> columns, String advice) {
    try {
      TextFiles.createFolder(file.getParent());
      FileChannel channel = lock(file, FileChannel.open(file, CREATE_NEW, WRITE));
      return new ResultsFile(
          file, channel, new SavedResults(',', columns, List.of(), 0, false, false));
    } catch (FileAlreadyExistsException e) {
      throw new InvalidInputException(file + " already exists; " + advice, e);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": cannot create it: " + TextFiles.cause(e), e);
    }
  }

  /** Opens a file, or makes it. Nothing in it changes before {@link #start}. */
  public static ResultsFile resume(Path file) {
    try {
      TextFiles.createFolder(file.getParent());
      FileChannel channel = lock(file, FileChannel.open(file, CREATE, READ, WRITE));
      try {

        // Through the same channel, as closing any other would drop a POSIX lock.
        byte[] bytes =
            TextFiles.bytes(file, Channels.newInputStream(channel), SavedResults.MAX_MEGABYTES);
        return new ResultsFile(file, channel, SavedResults.parse(file, bytes));
      } catch (IOException | RuntimeException e) {
        channel.close();
        throw e;
      }
    } catch (IOException e) {
      throw new InvalidInputException(file + ": cannot resume it: " + TextFiles.cause(e), e);
    }
  }

  /** Returns the rows that were there when the file was opened. */
  public List<ResultRow> savedRows() {
    return saved.rows();
  }

  /** Cuts off a torn last line, and writes the header if there is none. */
  public void start() throws IOException {
    if (saved.torn()) {
      channel.truncate(length);
    }
    if (length == 0) {
      write(saved.columns());
    } else if (saved.lacksLineEnd()) {
      write(List.of());
    }
  }

  /** Starts with only these rows. The file is replaced in one step, so a kill loses none. */
  public void startWith(List<ResultRow> rows) throws IOException {
    Path real = file.toRealPath();
    Path draft = real.resolveSibling(real.getFileName() + "." + UUID.randomUUID() + ".tmp");
    FileChannel old = channel;
    channel = lock(file, FileChannel.open(draft, CREATE_NEW, WRITE));
    try (old) {
      length = 0;
      write(saved.columns());
      for (ResultRow row : rows) {
        append(row);
      }
      channel.force(false);
      Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Adds a row, in the columns of the file's own header. */
  public void append(ResultRow row) throws IOException {
    List<String> cells = new ArrayList<>();
    boolean standIn =
        !saved.columns().contains("fingerprint") && !row.cell("fingerprint").isEmpty();
    for (String column : saved.columns()) {
      cells.add(row.cell(standIn && column.equals("question") ? "fingerprint" : column));
    }
    write(cells);
  }

  @Override
  public void close() throws IOException {
    try (FileChannel last = channel) {
      // Network file systems may report a full disk no sooner than this.
      last.force(false);
    } catch (IOException e) {
      throw TextFiles.notWritten(file, e);
    }
  }

  private void write(List<String> cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.size(); i++) {
      format.print(InertText.mark(cells.get(i)), line, i == 0);
    }
    format.println(line);
    ByteBuffer bytes = ByteBuffer.wrap(line.toString().getBytes(StandardCharsets.UTF_8));
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes, length + bytes.position());
      }
    } catch (IOException e) {
      try {
        channel.truncate(length);
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw TextFiles.notWritten(file, e);
    }
    length += bytes.limit();
  }

  private static FileChannel lock(Path file, FileChannel channel) throws IOException {
    boolean taken;
    try {
      taken = channel.tryLock() == null;
    } catch (OverlappingFileLockException e) {
      taken = true;
    } catch (IOException e) {
      // Cluster file systems are often mounted without locks, and a batch must still run there.
      taken = false;
    }
    if (taken) {
      channel.close();
      throw new InvalidInputException(file + ": another batch is writing to it");
    }
    return channel;
  }
}
