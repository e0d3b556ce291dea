package org.hexagondiff.app.ask;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;

/**
 * A question, where it is asked and within which limits. A command, a list's row, the standard's
 * protocols and Python all pose theirs here. Making one refuses all that needs no file.
 */
public final class Request {
  private final long started = System.nanoTime();
  private final Flags flags;
  private final Question question;
  private final Optional<Duration> timeout;
  private final Around around;

  /** The one option that states the region. */
  private final Option region;

  public Request(Question question, Flags flags) {
    this.flags = flags;
    this.question = question;
    timeout = timeout(question, flags);
    region = regionOption(flags);
    around = new Around(flags);
    flags.requireWith("--at-least", "--around");
    BigDecimal share = flags.nonNegative("--at-least").orElse(BigDecimal.ONE);
    if (share.doubleValue() == 0 || share.compareTo(BigDecimal.ONE) > 0) {
      throw new InvalidInputException(
          "--at-least must be a share above 0 and at most 1, such as 0.97, not " + share);
    }
    if (region != Option.SPEC && question instanceof Question.AsWritten) {
      throw QuestionFlags.noProperty();
    }
  }

  /** Returns the time limit. A bound may never reach its gap, so it always has one. */
  public static Optional<Duration> timeout(Question question, Flags flags) {
    boolean endless = question instanceof Question.HowFar && !flags.has("--timeout");
    return endless ? Optional.of(Question.HowFar.DEFAULT_TIMEOUT) : SearchFlags.timeout(flags);
  }

  public Question question() {
    return question;
  }

  /** Reads the region's files, and refuses what does not fit the models. */
  public Posed pose(Models models, RequestListener listener) {
    requireMove(models.first());
    if (question instanceof Question.AsWritten) {
      Specification query = flags.specification();
      if (onlyBoundsInputs(query)) {
        throw statesNoProperty();
      }
      return poseQuery(query, models, listener);
    }
    List<Region> regions =
        switch (region) {
          case AROUND -> around.regions(models.first(), listener);
          case RANGES -> List.of(flags.ranges(models.first()));
          default -> List.of(regionOf(flags.specification(), models, listener));
        };
    boolean sampled = region == Option.AROUND;
    String where =
        sampled
            ? around.describe()
            : file() + ": " + Numbers.count(regions.get(0).boxCount(), "box", "boxes");
    Problem problem = new Problem(models, question, where, SearchFlags.arithmetic(flags));
    return new Posed(problem, flags, Optional.empty(), regions);
  }

  /** Poses a query as written, even one that asserts no property: the standard wants an answer. */
  public Posed poseQuery(Specification query, Models models, RequestListener listener) {
    if (query.networkCount() == 1 && !models.first().equals(models.second())) {
      throw statesNoProperty();
    }
    for (String warning : query.warnings()) {
      listener.warning(warning);
    }
    if (onlyBoundsInputs(query)) {
      listener.warning(file() + ": the query only bounds the inputs, so it is sat for any network");
    }
    Arithmetic asked = SearchFlags.arithmetic(flags);
    Arithmetic arithmetic = asked == Arithmetic.REAL ? query.arithmetic() : asked;
    Problem problem = new Problem(models, question, file(), arithmetic);
    return new Posed(problem, flags, Optional.of(query), List.of());
  }

  /** Each of several regions has the whole time limit; a single one shares it with loading. */
  public Options limited(Options options, int regions) {
    return timeout.isEmpty() ? options : options.withTimeout(left(regions).orElseThrow());
  }

  /** Returns that time, if there is a limit. */
  Optional<Duration> left(int regions) {
    if (timeout.isEmpty()) {
      return timeout;
    }
    Duration left = timeout.get().minusNanos(regions > 1 ? 0 : System.nanoTime() - started);
    return Optional.of(left.isNegative() ? Duration.ZERO : left);
  }

  /** Samples need a move, unless nothing can move. */
  private void requireMove(Network network) {
    if (region != Option.AROUND) {
      if (network.varied().isPresent()) {
        throw new InvalidInputException("--vary needs --around");
      }
      return;
    }
    for (String move : Around.MOVES) {
      if (flags.has(move)) {
        return;
      }
    }
    if (network.moving().isPresent()) {
      throw new InvalidInputException(
          "--around needs " + String.join(", ", Around.MOVES) + " or several of them");
    }
  }

  private String file() {
    return flags.text(region.flag).orElseThrow();
  }

  private static boolean onlyBoundsInputs(Specification query) {
    return !query.assertsMoreThanRegion() && query.warnings().isEmpty();
  }

  private InvalidInputException statesNoProperty() {
    return new InvalidInputException(
        file() + " states no property of two networks: give --epsilon E or --top-1");
  }

  private Region regionOf(Specification specification, Models models, RequestListener listener) {
    Region stated = specification.region();
    if (stated.inputSize() != models.first().inputSize()) {
      throw new InvalidInputException(
          (file() + " has " + stated.inputSize() + " inputs, but ")
              + (models.firstName() + " has " + models.first().inputSize()));
    }
    if (specification.assertsMoreThanRegion()) {
      listener.note(
          "only the VNN-LIB file's input region is used; its other assertions are left aside");
    }
    return stated;
  }

  private static Option regionOption(Flags flags) {
    List<Option> given = new ArrayList<>();

    for (Option option : Option.COLUMNS) {
      if (option.scope == Option.Scope.MOVES) {
        flags.requireWith(option.flag, "--around");

      } else if (Option.REGIONS.contains(option) && flags.has(option.flag)) {
        given.add(option);
      }
    }
    if (given.isEmpty()) {
      throw new InvalidInputException(
          "no region: give a VNN-LIB file, --ranges FILE.csv, or --around SAMPLES with --radius R,"
              + " --shift S or --scale G");
    }
    if (given.size() > 1) {
      String one = given.get(0) == Option.SPEC ? "a VNN-LIB file" : given.get(0).flag;
      throw new InvalidInputException("give " + one + " or " + given.get(1).flag + ", not both");
    }

    return given.get(0);
  }
}
