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
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.csv.CSVFormat;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.files.TextFiles;
import org.jspecify.annotations.Nullable;

/** A results file that this process alone adds rows to, each with one unbuffered write. */
public final class ResultsFile implements Closeable {
  private final Path file;
  private FileChannel channel;
  private final SavedResults saved;
  private final CSVFormat format;
  private final List<String> columns;
  private @Nullable Object key;

  /** The bytes of the finished rows, and those of the whole file as this process left it. */
  private long length;

  private long size;

  private ResultsFile(Path file, FileChannel channel, SavedResults saved) throws IOException {
    this.file = file;
    this.channel = channel;
    this.saved = saved;
    this.columns = new ArrayList<>(saved.columns());
    this.key = key();
    this.size = channel.size();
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

  /**
   * Goes on with these of the saved rows. Cuts off a torn last line, writes the header if there is
   * none, and adds the columns that an earlier format lacks.
   */
  public void start(List<ResultRow> kept) throws IOException {
    if (kept.size() < saved.rows().size() || !columns.contains("fingerprint")) {
      rewrite(kept);
      return;
    }
    if (saved.torn()) {
      size = channel.truncate(length).size();
    }
    if (length == 0) {
      write(columns);
    } else if (saved.lacksLineEnd()) {
      write(List.of());
    }
  }

  /** The file is replaced in one step, so a kill loses no row. */
  private void rewrite(List<ResultRow> rows) throws IOException {
    requireOwn();
    for (String column : ResultRow.COLUMNS) {
      if (!columns.contains(column)) {
        columns.add(column);
      }
    }
    Path real = file.toRealPath();
    Path draft = real.resolveSibling(real.getFileName() + "." + UUID.randomUUID() + ".tmp");
    FileChannel old = channel;
    channel = lock(file, FileChannel.open(draft, CREATE_NEW, WRITE));
    try (old) {
      length = 0;
      write(columns);
      for (ResultRow row : rows) {
        write(cells(row));
      }
      channel.force(false);
      Files.move(draft, real, StandardCopyOption.ATOMIC_MOVE);
      key = key();
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  /** Adds a row, in the columns of the file's own header. */
  public void append(ResultRow row) throws IOException {
    requireOwn();
    write(cells(row));
  }

  private List<String> cells(ResultRow row) {
    List<String> cells = new ArrayList<>();
    for (String column : columns) {
      cells.add(row.cell(column));
    }
    return cells;
  }

  /** An editor saves a new file under the old name, and rows added to the old one would be lost. */
  public void requireOwn() throws IOException {
    if (!Files.exists(file) || !Objects.equals(key, key()) || channel.size() != size) {
      throw new IOException(file + ": another program has changed or moved it during the run");
    }
  }

  private @Nullable Object key() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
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
      // An apostrophe keeps a spreadsheet from evaluating the cell. Reading takes one off.
      String cell = cells.get(i);
      boolean marked = !cell.isEmpty() && "=+-@'".indexOf(cell.charAt(0)) >= 0;
      format.print(marked ? "'" + cell : cell, line, i == 0);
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
    size = length;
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
