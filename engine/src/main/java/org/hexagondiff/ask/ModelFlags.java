package org.hexagondiff.ask;

import java.nio.file.Path;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.report.Models;
import org.hexagondiff.samples.Layouts;

/** Loads and matches the models as the flags say. */
public final class ModelFlags {
  private ModelFlags() {}

  /** Loads and matches {@code FIRST} and {@code SECOND}. */
  public static Models prepare(Flags flags, Audience audience) {
    Path first = flags.path("FIRST").orElseThrow();
    Path second = flags.path("SECOND").orElseThrow();
    return match(
        first.toString(),
        load(flags, first),
        second.toString(),
        loadSecond(flags, second),
        audience);
  }

  /** Loads a model. */
  public static Network load(Flags flags, Path file) {
    Optional<String> output = flags.text("--output");
    return output.isPresent() ? Network.load(file, output.get()) : Network.load(file);
  }

  /** Loads the second model of a pair, whose output may have another name. */
  public static Network loadSecond(Flags flags, Path file) {
    Optional<String> output = flags.text("--second-output");
    return output.isPresent() ? Network.load(file, output.get()) : load(flags, file);
  }

  /** Matches two networks, and calls them by their names if they do not fit. */
  public static Models match(
      String firstName, Network first, String secondName, Network second, Audience audience) {
    requireEqual(firstName, first.inputSize(), secondName, second.inputSize(), "inputs");
    requireEqual(firstName, first.outputSize(), secondName, second.outputSize(), "outputs");
    if (Layouts.conflict(first.inputShape(), second.inputShape())) {
      audience.warning(
          ("the inputs have shapes " + first.inputShape() + " and " + second.inputShape())
              + "; both get the same flat values, and nothing is transposed");
    }
    return new Models(firstName, first, secondName, second, NetworkPair.prepare(first, second));
  }

  private static void requireEqual(
      String first, int ofFirst, String second, int ofSecond, String kind) {
    if (ofFirst != ofSecond) {
      throw new InvalidInputException(
          first + " has " + ofFirst + " " + kind + ", but " + second + " has " + ofSecond);
    }
  }
}
