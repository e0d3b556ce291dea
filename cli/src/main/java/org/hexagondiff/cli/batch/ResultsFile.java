package org.hexagondiff.cli.batch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.hexagondiff.InvalidInputException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A results file that this process alone adds rows to, each with one unbuffered write. */
final class ResultsFile implements Closeable {
  private final Path file;
  private final FileChannel channel;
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

  /** Declares {@code --out}. */
  static void declare(CommandSpec spec) {
    spec.addOption(
        OptionSpec.builder("--out")
            .required(true)
            .type(File.class)
            .paramLabel("RESULTS.csv")
            .description("Write the results here. An existing file is never overwritten.")
            .build());
  }

  /** Makes a new file, and refuses with {@code advice} if there is one already. */
  static ResultsFile create(Path file, List<String> columns, String advice) {
    try {
      Folders.createParent(file);
      FileChannel channel = lock(file, FileChannel.open(file, CREATE_NEW, WRITE));
      return new ResultsFile(file, channel, new SavedResults(',', columns, List.of(), 0, false));
    } catch (FileAlreadyExistsException e) {
      throw new InvalidInputException(file + " already exists; " + advice, e);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": cannot create it: " + FileErrors.cause(e), e);
    }
  }

  /** Opens a file, or makes it. Nothing in it changes before {@link #start}. */
  static ResultsFile resume(Path file) {
    try {
      Folders.createParent(file);
      FileChannel channel = lock(file, FileChannel.open(file, CREATE, READ, WRITE));
      try {
        SavedResults.checkSize(file, channel.size());
        // Through the same channel, as closing any other would drop a POSIX lock.
        byte[] bytes = Channels.newInputStream(channel).readNBytes((int) channel.size());
        return new ResultsFile(file, channel, SavedResults.parse(file, bytes));
      } catch (IOException | RuntimeException e) {
        channel.close();
        throw e;
      }
    } catch (IOException e) {
      throw new InvalidInputException(file + ": cannot resume it: " + FileErrors.cause(e), e);
    }
  }

  /** Returns the rows that were there when the file was opened. */
  List<Row> savedRows() {
    return saved.rows();
  }

  /** Cuts off a torn last line, and writes the header if there is none. */
  void start() throws IOException {
    if (saved.torn()) {
      channel.truncate(length);
    }
    if (length == 0) {
      write(saved.columns());
    }
  }

  /** Adds a row, in the columns of the file's own header. */
  void append(Row row) throws IOException {
    List<String> cells = new ArrayList<>();
    for (String column : saved.columns()) {
      cells.add(row.cell(column));
    }
    write(cells);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      // Network file systems may report a full disk no sooner than this.
      channel.force(false);
    } catch (IOException e) {
      throw FileErrors.writing(file, e);
    }
  }

  private void write(List<String> cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.size(); i++) {
      format.print(Text.mark(cells.get(i)), line, i == 0);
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
      throw FileErrors.writing(file, e);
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
