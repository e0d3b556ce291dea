package org.hexagondiff.property;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.query.Labels;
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

  public PropertyResolver(Model first, Model second) {
    this.first = first;
    this.second = second;
  }

  public ResolvedProperty distance(Violation.Distance violation) {
    Remarks remarks = onDistance;
    if (remarks == null) {
      requireNumbers(first, "first");
      requireNumbers(second, "second");
      requireSameKeys();
      remarks = onNumbers();
      onDistance = remarks;
    }
    if (violation.rtol() > 0) {
      remarks =
          remarks.with(
              ("Each difference is what is left after " + (float) violation.rtol())
                  + " times the size of the first network's output is taken off.");
    }

    return new ResolvedProperty(
        first.graph(), second.graph(), violation, List.of(), List.of(), remarks);
  }

  /** The remarks on a verdict about the compared outputs. */
  public Remarks onNumbers() {
    Predicate<ModelPort> compared = port -> port.use() == ModelPort.Use.COMPARED;
    return leavingOut(compared, compared, "The verdict leaves out ");
  }

  public static void requireNumbers(Model model, String which) {
    if (model.compared().isEmpty()) {
      throw new Refusal(
          "the " + which + " network's output is a label, which has no distance; compare classes",
          Refusal.Needs.TOP_1);
    }
  }

  private void requireSameKeys() {
    for (int k = 0; k < Math.min(first.compared().size(), second.compared().size()); k++) {
      ModelPort ours = first.compared().get(k);
      List<String> theirs = second.compared().get(k).keys();
      if (!ours.keys().isEmpty() && !theirs.isEmpty() && !ours.keys().equals(theirs)) {
        throw new Refusal(
            ("the output " + Names.quoted(ours.name()) + " lists the classes ")
                + (Names.list(ours.keys(), 4) + " in the first network, but ")
                + (Names.list(theirs, 4) + " in the second"));
      }
    }
  }

  /**
   * The same class, wherever the first network has the confidence.
   *
   * @param said what the first network's scores are said to be, if that is known
   * @param real whether the networks are read as real functions
   */
  public ResolvedProperty topOne(double confidence, Head.Scale said, boolean real) {
    Head.Classes ours = classes(first, "first");
    Head.Classes theirs = classes(second, "second");
    List<String> firstLabels = labels(ours, theirs, "first");
    List<String> secondLabels = labels(theirs, ours, "second");
    if (firstLabels.size() != secondLabels.size()) {
      throw new Refusal(
          ("the first network picks among " + firstLabels.size() + " scores, but the second among ")
              + secondLabels.size());
    }
    // In float32 an increasing map can make ties, so it is part of what is bounded.

    Graph x = real ? ours.ranked() : ours.picked();
    Graph y = real ? theirs.ranked() : theirs.picked();
    Head.Scale scale = confidence > 0 ? scale(ours, said) : Head.Scale.LOGITS;
    if (confidence > 0) {
      x = scale == Head.Scale.SOFTMAX ? ours.odds() : ours.scores();
      // The two margins cancel best if both are on one scale.
      y = x.equals(ours.ranked()) ? y : theirs.picked();
    }
    Remarks remarks =
        leavingOut(
            port -> port.name().equals(ours.output()),
            port -> port.name().equals(theirs.output()),
            "The verdict is about " + Names.quoted(ours.output()) + ", and leaves out ");
    if (ours.rows() || theirs.rows()) {
      remarks = remarks.with("The scores have several rows; the class is the largest of them all.");
    }
    Violation violation =
        new Violation.TopOne(
            confidence, scale == Head.Scale.PROBABILITIES, Labels.of(firstLabels, secondLabels));
    return new ResolvedProperty(x, y, violation, firstLabels, secondLabels, remarks);
  }

  private static Head.Classes classes(Model model, String which) {
    if (model.head() instanceof Head.Unreadable unreadable) {
      throw new Refusal(
          "top-1 of the " + which + " network: " + unreadable.why(), Refusal.Needs.OUTPUT);
    }
    Head.Classes classes = (Head.Classes) model.head();
    if (count(classes) == 1) {
      throw new Refusal(
          ("top-1 of the " + which + " network: it has a single score, so its class never changes;")
              + " compare that score",
          Refusal.Needs.EPSILON);
    }
    return classes;
  }

  private static int count(Head.Classes classes) {
    return classes.picked().layer(classes.picked().logits()).size();
  }

  /** A network without labels has its indices, which say nothing about other labels. */
  private static List<String> labels(Head.Classes classes, Head.Classes other, String which) {
    if (!classes.labels().isEmpty()) {
      return classes.labels();
    }
    if (!other.labels().isEmpty() && !other.labels().equals(indices(count(other)))) {
      throw new Refusal(
          ("the "
                  + which
                  + " network has no labels to set against "
                  + Names.list(other.labels(), 4))
              + "; to compare the places of the largest scores, choose those",
          Refusal.Needs.OUTPUT);
    }
    return indices(count(classes));
  }

  private static List<String> indices(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static Head.Scale scale(Head.Classes classes, Head.Scale said) {
    boolean softmax = said == Head.Scale.PROBABILITIES && classes.scale() == Head.Scale.SOFTMAX;
    Head.Scale scale = softmax || said == Head.Scale.UNKNOWN ? classes.scale() : said;
    if (scale == Head.Scale.UNKNOWN) {
      throw new Refusal(
          "the first network's last layers do not tell whether its scores are logits or"
              + " probabilities; say which",
          Refusal.Needs.SCORES);
    }
    return scale;
  }

  private Remarks leavingOut(Predicate<ModelPort> ours, Predicate<ModelPort> theirs, String start) {
    Set<String> names = new LinkedHashSet<>();
    first.outputs().stream().filter(ours.negate()).forEach(port -> names.add(port.name()));
    second.outputs().stream().filter(theirs.negate()).forEach(port -> names.add(port.name()));
    if (names.isEmpty()) {
      return Remarks.NONE;
    }
    List<String> leftOut = List.copyOf(names);
    String kind = names.size() == 1 ? "the output " : "the outputs ";
    return new Remarks(false, leftOut, List.of(start + kind + Names.list(leftOut, SHOWN) + "."));
  }
}
