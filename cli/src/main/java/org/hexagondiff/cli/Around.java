package org.hexagondiff.cli;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.Samples;
import org.hexagondiff.cli.samples.Neighbourhood;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.Numbers;
import picocli.CommandLine.Model.CommandSpec;

/** The options {@code --around}, {@code --radius} and {@code --clip}. */
record Around(Path file, Neighbourhood neighbourhood, String description) {
  static void declare(CommandSpec spec) {
    Arguments.addPath(
        spec, "--around", "SAMPLES", "Ask about a box around each sample of a .npy or CSV file.");
    Arguments.addValue(spec, "--radius", "R", "How far each input may move from its sample.");
    Arguments.addValue(spec, "--clip", "LO,HI", "Keep each box within these limits.");
  }

  /** Decimals round outward, so a proof covers all that was asked. */
  static Optional<Around> of(Arguments arguments) {
    arguments.requireWith("--around", "--radius");
    arguments.requireWith("--radius", "--around");
    arguments.requireWith("--clip", "--around");
    if (!arguments.has("--around")) {
      return Optional.empty();
    }
    Path file = arguments.path("--around").orElseThrow();
    double radius = Numbers.ceiling(arguments.nonNegative("--radius").orElseThrow());
    String description =
        "a box of radius " + arguments.text("--radius").orElseThrow() + " around each sample";
    double lowest = Double.NEGATIVE_INFINITY;
    double highest = Double.POSITIVE_INFINITY;
    if (arguments.has("--clip")) {
      String clip = arguments.text("--clip").orElseThrow();
      String[] limits = clip.split(",", -1);
      if (limits.length != 2) {
        throw new InvalidInputException("--clip must be LO,HI such as 0,1, not '" + clip + "'");
      }
      BigDecimal low = Numbers.parse("LO of --clip", limits[0]);
      BigDecimal high = Numbers.parse("HI of --clip", limits[1]);
      if (low.compareTo(high) > 0) {
        throw new InvalidInputException("--clip " + clip + " is empty: LO is above HI");
      }
      lowest = Numbers.floor(low);
      highest = Numbers.ceiling(high);
      description += ", clipped to [" + clip + "]";
    }
    return Optional.of(new Around(file, new Neighbourhood(radius, lowest, highest), description));
  }

  /** Reads the samples and tries every box, so that a bad one is refused before any search. */
  Samples read(Network network, Terminal terminal) {
    Samples samples = Samples.read(file, network);
    samples.notes().forEach(terminal::note);
    for (int s = 0; s < samples.count(); s++) {
      try {
        neighbourhood.of(samples.get(s));
      } catch (InvalidInputException e) {
        throw new InvalidInputException(file + ": sample " + s + ": " + e.getMessage(), e);
      }
    }
    return samples;
  }
}
