package org.hexagondiff.app.batch.results;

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
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.json.Json;

/** A folder with one JSON file for each counterexample, named after its row. */
public final class CounterexampleFolder {
  private static final int KEPT_LENGTH = 60;
  private static final Pattern PLAIN = Pattern.compile("\\w[\\w.-]{0,199}");
  private static final Pattern WINDOWS_DEVICE =
      Pattern.compile("(con|prn|aux|nul|com\\d|lpt\\d)(\\..*)?");

  /** A counterexample, and the sample that it belongs to if its row has samples. */
  public record Entry(Witness witness, OptionalInt sample) {}

  private final Path folder;
  private final Set<String> sameButForCase = new HashSet<>();

  /** Takes the whole list, so that shards that share the folder agree on the names. */
  public CounterexampleFolder(Path folder, List<Instance> instances, OutputGuard guard) {
    this.folder = folder;
    TextFiles.createFolder(folder);
    Set<String> seen = new HashSet<>();
    for (Instance instance : instances) {
      String folded = instance.id().toLowerCase(Locale.ROOT);
      if (!seen.add(folded)) {
        sameButForCase.add(folded);
      }
    }
    for (Instance instance : instances) {
      guard.writes("--counterexamples", folder.resolve(stem(instance.id()) + ".json"));
    }
  }

  /** Writes a counterexample and returns its file's name. */
  public String write(String id, Entry entry) throws IOException {
    String name = stem(id) + ".json";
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
