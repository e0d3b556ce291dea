package org.hexagondiff.property;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/** Decides what each property means for two models, and refuses one that means nothing certain. */
public final class PropertyResolver {
  private static final int SHOWN = 100;

  private final Model first;
  private final Model second;

  /** Kept, since checking the ports would be a twentieth of each small proof. */
  private volatile @Nullable Remarks onDistance;

  private volatile @Nullable OutputRanges ranges;

  public PropertyResolver(Model first, Model second) {
    this.first = first;
    this.second = second;
  }

  public ResolvedProperty distance(Violation.Distance violation) {
    Remarks remarks = onDistance;
    if (remarks == null) {
      ComparedOutputs.require(first, second);
      remarks = onNumbers();
      onDistance = remarks;
    }
    if (violation.rtol() > 0) {
      remarks =
          remarks.with(
              ("Each difference is what is left after " + (float) violation.rtol())
                  + " times the size of the first network's output is taken off.");
    }

    return new ResolvedProperty(first.graph(), second.graph(), violation, null, remarks);
  }

  /** The ranges of the outputs that a distance compares. */
  public OutputRanges ranges() {
    OutputRanges known = ranges;
    if (known == null) {
      known = new OutputRanges(first.graph(), second.graph());
      ranges = known;
    }
    return known;
  }

  /** The remarks on a verdict about the compared outputs. */
  public Remarks onNumbers() {
    Predicate<ModelPort> compared = port -> port.use() == ModelPort.Use.COMPARED;
    return leavingOut(compared, compared, "The verdict leaves out ");
  }

  /**
   * The same class, wherever the first network has the confidence.
   *
   * @param said what the first network's scores are said to be, if that is known
   * @param asked the axis of the classes, if it is given
   * @param real whether the networks are read as real functions
   */
  public ResolvedProperty topOne(
      double confidence, Head.Scale said, OptionalInt asked, boolean real) {
    Head.Classes ours = classes(first, "first");
    Head.Classes theirs = classes(second, "second");
    int axis = axis(first, ours, asked, "first");
    int theirAxis = axis(second, theirs, asked, "second");
    int count = ours.shape().get(axis);
    ScoreRows rows = ScoreRows.along(ours.shape(), axis);
    ScoreRows theirRows = ScoreRows.along(theirs.shape(), theirAxis);
    if (Math.max(rows.count(), theirRows.count()) > 1
        && (!rows.equals(theirRows) || Layouts.conflict(ours.shape(), theirs.shape()))) {
      throw new Refusal(
          ("the first network picks along axis " + axis + " of scores " + ours.shape())
              + (", but the second along axis " + theirAxis + " of " + theirs.shape()));
    }
    if (count != theirs.shape().get(theirAxis)) {
      throw new Refusal(
          ("the first network picks among " + count + " scores, but the second among ")
              + theirs.shape().get(theirAxis));
    }
    Head.Ranking left = Objects.requireNonNull(ours.rankings().get(axis));
    Head.Ranking right = Objects.requireNonNull(theirs.rankings().get(theirAxis));
    // In float32 an increasing map can make ties, so it is part of what is bounded.
    Graph x = real ? left.ranked() : left.picked();
    Graph y = real ? right.ranked() : right.picked();
    Head.Scale scale = confidence > 0 ? scale(left, said) : Head.Scale.LOGITS;
    if (confidence > 0) {
      x = scale == Head.Scale.SOFTMAX ? left.odds() : left.scores();
      // The two margins cancel best if both are on one scale.
      y = x.equals(left.ranked()) ? y : right.picked();
    }
    Remarks remarks =
        leavingOut(
            port -> port.name().equals(ours.output()),
            port -> port.name().equals(theirs.output()),
            "The verdict is about " + Names.quoted(ours.output()) + ", and leaves out ");
    if (rows.count() > 1) {
      remarks =
          remarks.with(
              ("Each of " + rows.count() + " rows has its own class, along axis " + axis)
                  + (" of the scores " + ours.shape() + "."));
    }
    ResolvedProperty.Classes classes =
        new ResolvedProperty.Classes(
            labels(ours, theirs, count, "first"),
            labels(theirs, ours, count, "second"),
            ours.shape(),
            axis,
            left.scores(),
            right.scores());
    Labels labels = Labels.of(classes.first(), classes.second());
    Violation violation =
        new Violation.TopOne(confidence, scale == Head.Scale.PROBABILITIES, labels, rows);
    return new ResolvedProperty(x, y, violation, classes, remarks);
  }

  private static Head.Classes classes(Model model, String which) {
    if (model.head() instanceof Head.Unreadable unreadable) {
      throw new Refusal(
          "top-1 of the " + which + " network: " + unreadable.why(), Refusal.Needs.OUTPUT);
    }
    return (Head.Classes) model.head();
  }

  private static int axis(Model model, Head.Classes head, OptionalInt asked, String which) {
    try {
      return ClassAxis.of(model, head, asked);
    } catch (Refusal refusal) {
      throw new Refusal("top-1 of the " + which + " network: " + refusal.getMessage(), refusal);
    }
  }

  /** A network without labels has its indices, which say nothing about other labels. */
  private static List<String> labels(
      Head.Classes classes, Head.Classes other, int count, String which) {
    if (!classes.labels().isEmpty()) {
      return classes.labels();
    }
    if (!other.labels().isEmpty() && !other.labels().equals(indices(count))) {
      throw new Refusal(
          ("the "
                  + which
                  + " network has no labels to set against "
                  + Names.list(other.labels(), 4))
              + "; to compare the places of the largest scores, choose those",
          Refusal.Needs.OUTPUT);
    }
    return indices(count);
  }

  private static List<String> indices(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static Head.Scale scale(Head.Ranking ranking, Head.Scale said) {
    boolean softmax = said == Head.Scale.PROBABILITIES && ranking.scale() == Head.Scale.SOFTMAX;
    Head.Scale scale = softmax || said == Head.Scale.UNKNOWN ? ranking.scale() : said;
    if (scale == Head.Scale.UNKNOWN) {
      throw new Refusal(
          "the first network's last layers do not tell whether its scores are logits or"
              + " probabilities; say which",
          Refusal.Needs.SCORES);
    }
    return scale;
  }

  private static void addOthers(
      List<ModelPort> ports, Predicate<ModelPort> kept, Set<String> names) {
    for (ModelPort port : ports) {
      if (!kept.test(port)) {
        names.add(port.name());
      }
    }
  }

  private Remarks leavingOut(Predicate<ModelPort> ours, Predicate<ModelPort> theirs, String start) {
    Set<String> names = new LinkedHashSet<>();
    addOthers(first.outputs(), ours, names);
    addOthers(second.outputs(), theirs, names);
    if (names.isEmpty()) {
      return Remarks.NONE;
    }
    List<String> leftOut = List.copyOf(names);
    String kind = names.size() == 1 ? "the output " : "the outputs ";
    return new Remarks(false, leftOut, List.of(start + kind + Names.list(leftOut, SHOWN) + "."));
  }
}
