package org.hexagondiff.app.standard;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hexagondiff.InvalidInputException;

/** Turns the {@code onnx} and {@code vnnlib} fields of VNN-COMP into files. */
public final class CompetitionFields {
  private static final String STRING = "\\s*('[^']*'|\"[^\"]*\")\\s*";
  private static final Pattern ENTRY =
      Pattern.compile("\\G\\s*\\(" + STRING + "," + STRING + "\\)\\s*(?:,\\s*|$)");

  private CompetitionFields() {}

  /**
   * The {@code onnx} field is a path, or a Python list of names and paths. A relative model is
   * sought in {@code base}, then in the folder above the query's.
   */
  public static OfferedQuery instance(String onnx, Path vnnlib, Path base) {
    Path query = find(vnnlib, base);
    Path benchmark = query.toAbsolutePath().resolveSibling("..");
    String field = onnx.strip();
    if (!field.startsWith("[") || !field.endsWith("]")) {
      return new OfferedQuery(
          query, List.of(new OfferedModel(null, find(Path.of(field), base, benchmark))));
    }
    String entries = field.substring(1, field.length() - 1);
    Matcher entry = ENTRY.matcher(entries);
    List<OfferedModel> models = new ArrayList<>();
    int end = 0;
    while (entry.find()) {
      Path file = find(Path.of(unquoted(entry.group(2))), base, benchmark);
      models.add(new OfferedModel(unquoted(entry.group(1)), file));
      end = entry.end();
    }
    if (end < entries.length()) {
      throw new InvalidInputException(
          "a list of models must look like [('f', 'a.onnx'), ('g', 'b.onnx')], not " + field);
    }
    return new OfferedQuery(query, models);
  }

  private static String unquoted(String literal) {
    return literal.substring(1, literal.length() - 1);
  }

  /** Benchmarks are stored gzipped, but their lists name the unpacked files. */
  private static Path find(Path file, Path... folders) {
    for (Path folder : folders) {
      for (Path candidate : List.of(folder.resolve(file), folder.resolve(file + ".gz"))) {
        if (Files.exists(candidate)) {
          return candidate;
        }
      }
    }
    return folders[0].resolve(file);
  }
}
