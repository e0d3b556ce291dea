package org.hexagondiff.cli;

import java.nio.file.Path;
import java.util.Locale;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.cli.shell.Arguments;

/** The two models that a command names first. */
final class ModelArguments {
  private ModelArguments() {}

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
}
