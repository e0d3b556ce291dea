package org.hexagondiff.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Matching;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.samples.Layouts;
import picocli.CommandLine.Model.CommandSpec;

/** The two models that a command names first, with their files for the messages. */
record Models(Path firstFile, Network first, Path secondFile, Network second) {
  static void declareSecondOutput(CommandSpec spec) {
    Arguments.addValue(
        spec, "--second-output", "NAME", "The second model's output, if its name is another.");
  }

  static Models load(Arguments arguments) {
    return new Models(arguments.file(0), load(arguments, 0), arguments.file(1), load(arguments, 1));
  }

  static Network load(Arguments arguments, int index) {
    Optional<String> output = arguments.text("--second-output");
    return index == 1 && output.isPresent()
        ? Network.load(arguments.file(index), output.get())
        : SharedOptions.load(arguments, arguments.file(index));
  }

  /** Tells a swapped argument by its name, before a reader fails on it less clearly. */
  static void requireOrder(Arguments arguments, String order) {
    for (int index = 0; arguments.hasFile(index); index++) {
      Path file = arguments.file(index);
      String name = file.toString().toLowerCase(Locale.ROOT);
      String wrong = index < 2 ? ".vnnlib" : ".onnx";
      if (name.endsWith(wrong) || name.endsWith(wrong + ".gz")) {
        String cause =
            index < 2 ? "a VNN-LIB file where a model belongs" : "a model where SPEC belongs";
        throw new InvalidInputException(file + ": " + cause + "; the order is " + order);
      }
    }
  }

  NetworkPair prepare(Terminal terminal) {
    requireEqual(first.inputSize(), second.inputSize(), "inputs");
    requireEqual(first.outputSize(), second.outputSize(), "outputs");
    if (Layouts.conflict(first.inputShape(), second.inputShape())) {
      terminal.warning(
          ("the inputs have shapes " + first.inputShape() + " and " + second.inputShape())
              + "; both get the same flat values, and nothing is transposed");
    }
    return NetworkPair.prepare(first, second);
  }

  private void requireEqual(int ofFirst, int ofSecond, String kind) {
    if (ofFirst != ofSecond) {
      throw new InvalidInputException(
          firstFile + " has " + ofFirst + " " + kind + ", but " + secondFile + " has " + ofSecond);
    }
  }

  static List<String> describe(Matching matching) {
    List<String> lines = new ArrayList<>();
    lines.add(
        ("matching: " + matching.shared() + " neurons shared, ")
            + (matching.paired() + " paired, " + matching.unpaired() + " unpaired"));
    for (String layer : matching.layers()) {
      lines.add("  " + layer);
    }
    return lines;
  }
}
