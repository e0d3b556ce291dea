package org.hexagondiff.bench.track;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One run of the benchmarks, in the shape of its JSON file. */
record Recording(int version, String commit, String time, Machine machine, List<Score> scores) {
  /** Rises only when a key changes its meaning or goes; readers pass over keys that are new. */
  static final int VERSION = 1;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  static Recording read(Path file) throws IOException {
    try {
      JsonNode tree = JSON.readTree(file.toFile());
      int version = tree.path("version").asInt();
      if (version < 1) {
        throw new Failure(file + ": not a benchmark recording: it has no version");
      }
      if (version > VERSION) {
        throw new Failure(file + ": format version " + version + " is newer than this checkout's");
      }
      return JSON.treeToValue(tree, Recording.class);
    } catch (JsonProcessingException e) {
      throw new Failure(file + ": not a benchmark recording: " + e.getOriginalMessage());
    }
  }

  void write(Path file) throws IOException {
    JSON.writeValue(file.toFile(), this);
  }

  Map<String, Score> byName() {
    Map<String, Score> byName = new LinkedHashMap<>();
    scores.forEach(score -> byName.merge(score.name(), score, Score::plus));
    return byName;
  }
}
