package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.util.List;
import java.util.StringJoiner;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Neighbourhood;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Samples;
import org.hexagondiff.app.report.Numbers;

/**
 * The flag {@code --around}, and those that say how far each sample may move. Decimals round
 * outward, so that a proof covers all that was asked.
 */
public final class Around {
  /** The flags that move a sample. */
  public static final List<String> MOVES =
      List.of("--radius", "--shift", "--scale", "--along", "--between", "--radii");

  private final Flags flags;
  private final Neighbourhood sized;

  /** Reads all that needs no file. */
  public Around(Flags flags) {
    this.flags = flags;
    sized =
        clipped(
            Neighbourhood.none()
                .withRadius(size("--radius"))
                .withShift(size("--shift"))
                .withScale(size("--scale")));
  }

  private double size(String name) {
    return flags.has(name) ? Numbers.ceiling(flags.nonNegative(name).orElseThrow()) : 0;
  }

  private Neighbourhood clipped(Neighbourhood neighbourhood) {
    if (!flags.has("--clip")) {
      return neighbourhood;
    }
    String clip = flags.text("--clip").orElseThrow();
    String[] limits = clip.split(",", -1);
    if (limits.length != 2) {
      throw new InvalidInputException("--clip must be LO,HI such as 0,1, not '" + clip + "'");
    }
    BigDecimal low = Numbers.parse("LO of --clip", limits[0]);
    BigDecimal high = Numbers.parse("HI of --clip", limits[1]);
    if (low.compareTo(high) > 0) {
      throw new InvalidInputException("--clip " + clip + " is empty: LO is above HI");
    }
    return neighbourhood.withClip(Numbers.floor(low), Numbers.ceiling(high));
  }

  /** Returns the samples' name, and how they move, in words. */
  public String describe() {
    StringJoiner moves = new StringJoiner(", ", name() + ": ", "");
    moves.add(flags.has("--between") ? "from each sample to the next" : "around each sample");
    describe(moves, "--scale", "scaled by 1 ± ", "");
    describe(moves, "--shift", "shifted by up to ", "");
    describe(moves, "--along", "along the directions in ", "");
    describe(moves, "--radius", "in a box of radius ", "");
    describe(moves, "--radii", "with the radii in ", "");
    describe(moves, "--clip", "clipped to [", "]");
    return moves.toString();
  }

  private void describe(StringJoiner moves, String name, String before, String after) {
    if (flags.has(name)) {
      moves.add(before + flags.text(name).orElseThrow() + after);
    }
  }

  /** Returns each sample's region. They are made on demand, but none fails after this. */
  public List<Region> regions(Network network, RequestListener listener) {
    return regions(neighbourhood(network, listener), flags.samples("--around", network, listener));
  }

  List<Region> regions(Neighbourhood neighbourhood, Samples samples) {
    try {
      List<Region> regions = each(neighbourhood, samples);
      if (regions.size() > 1) {
        for (Region unused : regions) {
          // Making a region refuses a bad sample, which should not wait for the others' searches.
        }
        return regions;
      }
      return List.of(regions.get(0));
    } catch (InvalidInputException e) {
      throw new InvalidInputException(name() + ": " + e.getMessage(), e);
    }
  }

  Neighbourhood neighbourhood(Network network, RequestListener listener) {
    Neighbourhood neighbourhood = sized;
    for (String flag : List.of("--along", "--radii")) {
      if (flags.has(flag)) {
        Samples read = flags.samples(flag, network.moving().orElse(network), listener);
        try {
          neighbourhood =
              flag.equals("--along")
                  ? neighbourhood.withDirections(read.toArray())
                  : neighbourhood.withRadii(read.asRadii());
        } catch (InvalidInputException e) {
          throw new InvalidInputException(
              flags.text(flag).orElseThrow() + ": " + e.getMessage(), e);
        }
      }
    }
    return neighbourhood;
  }

  Region region(Neighbourhood neighbourhood, Samples samples, int sample) {
    return each(neighbourhood, samples).get(sample);
  }

  private List<Region> each(Neighbourhood neighbourhood, Samples samples) {
    return flags.has("--between") ? neighbourhood.between(samples) : neighbourhood.around(samples);
  }

  private String name() {
    return flags.text("--around").orElseThrow();
  }
}
