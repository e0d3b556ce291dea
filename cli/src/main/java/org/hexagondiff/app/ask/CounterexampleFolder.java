package org.hexagondiff.app.ask;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.hexagondiff.Witness;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.json.Json;

/** A folder with one JSON file for each counterexample, named after its row or sample. */
public final class CounterexampleFolder {
  private static final int KEPT_LENGTH = 60;
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.-]{0,199}");
  private static final Pattern WINDOWS_DEVICE =
      Pattern.compile("(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

  /** A counterexample, and the sample that it belongs to if its row has samples. */
  public record Entry(Witness witness, OptionalInt sample) {}

  private final Path folder;
  private final OutputGuard guard;
  private final Set<String> sameButForCase = new HashSet<>();

  /** Takes the ids of the whole list, so that shards that share the folder agree on the names. */
  public CounterexampleFolder(Path folder, List<String> ids, OutputGuard guard) {
    this.folder = folder;
    this.guard = guard;
    TextFiles.createFolder(folder);
    Set<String> seen = new HashSet<>();
    for (String id : ids) {
      String folded = id.toLowerCase(Locale.ROOT);
      if (!seen.add(folded)) {
        sameButForCase.add(folded);
      }
    }
    for (String id : ids) {
      guard.writes("--counterexamples", folder.resolve(stem(id) + ".json"));
    }
  }

  /** Writes a counterexample and returns its file's name. */
  public String write(String id, Entry entry) throws IOException {
    return write(stem(id) + ".json", id, entry);
  }

  /** Writes that of a row's further sample, under a name that no id leads to. */
  public void writeFurther(String id, Entry entry) throws IOException {
    String name = stem(id) + "~sample-" + entry.sample.orElseThrow() + ".json";
    guard.writes("--counterexamples", folder.resolve(name));
    write(name, id, entry);
  }

  private String write(String name, String id, Entry entry) throws IOException {
    Path file = folder.resolve(name);
    try (OutputStream out = Files.newOutputStream(file);
        Json json = new Json(out)) {
      json.generator().writeStringField("id", id);
      if (entry.sample.isPresent()) {
        json.generator().writeNumberField("sample", entry.sample.getAsInt());
      }
      json.witnessFields(entry.witness);
    } catch (IOException e) {
      throw TextFiles.notWritten(file, e);
    }
    return name;
  }

  /** Returns the id if every file system takes it, else its safe characters and a hash of it. */
  private String stem(String id) {
    String folded = id.toLowerCase(Locale.ROOT);
    if (PLAIN.matcher(id).matches()
        && !WINDOWS_DEVICE.matcher(folded).matches()
        && !sameButForCase.contains(folded)) {
      return id;
    }
    String safe = id.replaceAll("\\W", "_");
    return safe.substring(0, Math.min(safe.length(), KEPT_LENGTH))
        + "~"
        + UUID.nameUUIDFromBytes(id.getBytes(StandardCharsets.UTF_8));
  }
}
