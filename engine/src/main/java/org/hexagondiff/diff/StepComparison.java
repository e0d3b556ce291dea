package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.hexagondiff.diff.Finding.Doubt;
import org.hexagondiff.diff.Finding.Kind;
import org.hexagondiff.diff.WeightComparison.Side;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.model.Opaque;
import org.jspecify.annotations.Nullable;

/**
 * Two steps of one kind, on trial as partners. If it is {@link #settled} and finds nothing, they
 * compute the same from their sources, with every number within the tolerance.
 */
final class StepComparison {
  final Step first;
  final Step second;
  final List<Finding> findings = new ArrayList<>();

  /** Whether all sources had partners. Else what the steps read is not compared. */
  final boolean settled;

  double deviation;

  /** Whether no number rounded on the way to being compared. */
  boolean exact = true;

  /** How unlike the weights are: see {@link WeightComparison#distance}. */
  double distance;

  @Nullable RowComparison rows;

  private final double tolerance;
  private final int @Nullable [] layout;
  private boolean fits;
  private @Nullable WeightComparison changedWeights;

  /** Whether the weights differ by rounding alone, though neither side has a scale left to fold. */
  private boolean foldedApart;

  private @Nullable InputScales[] folded = {null, null};

  /** {@code order} is that of an output's rows, if its layout differs. */
  StepComparison(Step first, Step second, int @Nullable [] order, double tolerance) {
    this.first = first;
    this.second = second;
    this.tolerance = tolerance;
    layout = order;
    settled = isSettled(first) && isSettled(second);
    fits = first.size() == second.size() && first.operands.length == second.operands.length;
    fits &= first.isPointwise() == second.isPointwise();
    for (int k = 0; fits && k < first.operands.length; k++) {
      fits = first.rows(k) == second.rows(k);
    }
    if (settled && fits) {
      rows = RowComparison.of(first, second, order, tolerance);
    }
    compareOwn();
    exact &= first.form.node(first.tensor).derivation().isEmpty();
    exact &= second.form.node(second.tensor).derivation().isEmpty();
    if (rows != null && folded[0] == null) {
      absorb(rows.gap, rows.isExact());
      if (!rows.agrees()) {
        findings.add(0, rows.finding());
      }
    } else if (settled && !fits && findings.isEmpty()) {
      setOtherwise("its size " + first.size() + " becomes " + second.size());
    }
  }

  static boolean isSettled(Step step) {
    for (Step source : step.sources) {
      if (!source.aligned) {
        return false;
      }
    }
    return true;
  }

  boolean agrees() {
    return settled && findings.isEmpty() && changedWeights == null;
  }

  /** Makes the steps partners, and completes the findings. */
  void accept() {
    first.partner = second;
    second.partner = first;
    first.aligned = first.size() == second.size();
    second.aligned = first.aligned;
    second.order = first.kind == Step.Kind.LINEAR ? null : order();
    if (changedWeights != null) {
      findings.add(changedWeights.finding(first, second));
    }
    if (foldedApart) {
      // A wider tolerance is for the numbers themselves, not for what cancelled within them.
      Objects.requireNonNull(first.weights).assumeFolded(Math.min(1, Gap.FLOAT32 / tolerance));
    }
    for (InputScales scales : folded) {
      if (scales != null) {
        scales.foldShifts();
      }
    }
  }

  /** For where no other finding tells why a source had no partner: it found one only later. */
  void addIfUnread(List<Finding> all) {
    if (!settled) {
      add(Kind.WIRING, "rewired", "it reads other nodes", Doubt.ALWAYS);
      all.addAll(findings);
    }
  }

  /** Whether both come from their sources by the very same layers, so that nothing was folded. */
  boolean isVerbatim() {
    boolean same = rows != null && rows.order == null && deviation == 0;
    Node ours = first.form.node(first.tensor);
    Node other = second.form.node(second.tensor);
    if (first.kind == Step.Kind.OPAQUE) {
      same &= ours.derivation().equals(other.derivation());
    } else if (first.kind != Step.Kind.OUTPUT && first.kind != Step.Kind.SUM) {
      same = same && NormalForm.isSame(ours, other);
    }
    for (int k = 0; same && k < first.operands.length; k++) {
      int theirs = second.operands[Objects.requireNonNull(rows).swapped ? 1 - k : k];
      boolean opened = first.kind == Step.Kind.SUM;
      same = first.form.isSamePath(first.operands[k], opened, second.form, theirs);
    }
    return same;
  }

  boolean foldsInputs() {
    return folded[0] != null;
  }

  int @Nullable [] order() {
    return rows != null && rows.wired ? rows.order : layout;
  }

  private void compareOwn() {
    Layer a = first.layer;
    Layer b = second.layer;
    switch (first.kind) {
      case LINEAR ->
          linear(Objects.requireNonNull(first.weights), Objects.requireNonNull(second.weights));
      case FUNCTION ->
          function(((Layer.Nonlinear) a).activation(), ((Layer.Nonlinear) b).activation());
      case PRODUCT -> product((Layer.Product) a, (Layer.Product) b);
      case SOFTMAX -> softmax(((Layer.Softmax) a).starts(), ((Layer.Softmax) b).starts());
      case QUANTIZE -> quantize((Layer.Quantize) a, (Layer.Quantize) b);
      case OPAQUE ->
          opaque(Objects.requireNonNull(Step.opaque(a)), Objects.requireNonNull(Step.opaque(b)));
      case INPUT, SUM, HALF, OUTPUT -> {}
    }
  }

  private void linear(Weights a, Weights b) {
    boolean comparable = a.values.length() == b.values.length() && a.bias.length == b.bias.length;
    boolean alike = a.window.equals(b.window);
    if (!alike && (settled || !comparable)) {
      setOtherwise(a.geometryAgainst(b));
    }
    if (!comparable) {
      distance = 1;
      return;
    }
    int[] order = alike ? order() : null;
    WeightComparison weights =
        new WeightComparison(
            new Side(a.values, a.gains), new Side(b.values, b.gains), order, tolerance);
    if (alike && rows != null && rows.wired && rows.gap.changed > 0) {
      weights = withInputsFolded(weights, order);
    }
    distance = weights.distance();
    absorb(weights.gap, weights.exact && folded[0] == null);
    changedWeights = weights.gap.changed > 0 ? weights : null;
    foldedApart =
        changedWeights == null
            && weights.gap.deviation > 0
            && folded[0] == null
            && Arrays.equals(a.gains, b.gains);
  }

  /**
   * Tries whether a normalisation before the layer is folded into one side's weights. Doing so
   * always would blur a small change in it among the many terms of a bias.
   */
  private WeightComparison withInputsFolded(WeightComparison plain, int @Nullable [] order) {
    InputScales a = InputScales.of(first);
    InputScales b = InputScales.of(second);
    if (a == null || b == null || (plain.gap.changed == 0 && a.shifts() == b.shifts())) {
      return plain;
    }
    WeightComparison weights = new WeightComparison(a.weights(), b.weights(), order, tolerance);
    if (weights.gap.changed > 0) {
      return plain;
    }
    folded = new InputScales[] {a, b};
    return weights;
  }

  private void function(Activation a, Activation b) {
    if (a.equals(b)) {
      return;
    }
    Gap gap = new Gap(tolerance);
    if (a instanceof Rectifier x && b instanceof Rectifier y) {
      gap.add(x.leak(), y.leak());
    } else {
      gap.add(0, Math.max(a.distanceTo(b), Double.MIN_VALUE), 1);
    }
    absorb(gap, false);
    if (gap.changed > 0 && !a.name().equals(b.name())) {
      add(Kind.OPERATOR, "replaced", a.name() + " becomes " + b.name(), Doubt.IF_OFFSET);
    } else if (gap.changed > 0) {
      String what = a instanceof Rectifier ? "its slope " + gap.furthest() : "another " + a.name();
      add(Kind.ATTRIBUTES, "set otherwise", what, Doubt.IF_OFFSET);
    }
  }

  private void product(Layer.Product a, Layer.Product b) {
    boolean alike = a.rows() == b.rows() && a.inner() == b.inner() && a.columns() == b.columns();
    if (settled && !alike && (a.inner() > 1 || b.inner() > 1)) {
      setOtherwise(first.title() + " becomes " + second.title());
    }
  }

  private void softmax(int[] ours, int[] theirs) {
    int[] order = order();
    boolean same = fits && ours.length == theirs.length;
    for (int g = 0; same && g + 1 < theirs.length; g++) {
      int found = Arrays.binarySearch(ours, order == null ? theirs[g] : order[theirs[g]]);
      int group = found >= 0 ? found : -found - 2;
      same = ours[group + 1] - ours[group] == theirs[g + 1] - theirs[g];
      for (int j = theirs[g]; same && j < theirs[g + 1]; j++) {
        int at = order == null ? j : order[j];
        same = at >= ours[group] && at < ours[group + 1];
      }
    }
    if (settled && !same) {
      setOtherwise("its softmax is over other elements");
    }
  }

  private void quantize(Layer.Quantize a, Layer.Quantize b) {
    double[] ours = a.steps();
    double[] theirs = b.steps();
    if (!Arrays.deepEquals(LayerParts.of(a).wiring(), LayerParts.of(b).wiring())) {
      add(Kind.QUANTISER, "changed", "it rounds by another rule", Doubt.IF_RUNS_AGREE);
    }
    int[] order = order();
    Gap gap = new Gap(tolerance);
    for (int j = 0; fits && j < theirs.length; j++) {
      gap.add(ours[order == null ? j : order[j]], theirs[j]);
    }
    // A runtime's kernel depends on more than the real number that it approximates.
    absorb(gap, a.rule() == null);
    if (gap.changed > 0) {
      add(Kind.QUANTISER, "changed", "the step " + gap.furthest(), Doubt.IF_OFFSET);
    }
  }

  private void opaque(Opaque a, Opaque b) {
    if (!a.name().equals(b.name())) {
      add(Kind.OPERATOR, "replaced", a.name() + " becomes " + b.name(), Doubt.ALWAYS);
      return;
    }
    TreeSet<String> keys = new TreeSet<>(a.attributes.keySet());
    keys.addAll(b.attributes.keySet());
    List<String> changes = new ArrayList<>();
    boolean doubtful = !a.version.equals(b.version);
    if (doubtful) {
      changes.add(a.version + " becomes " + b.version);
    }
    for (String key : keys) {
      String ours = a.attributes.getOrDefault(key, "unset");
      String theirs = b.attributes.getOrDefault(key, "unset");
      if (!ours.equals(theirs)) {
        changes.add(key + " " + ours + " becomes " + theirs);
        doubtful |= ours.equals("unset") || theirs.equals("unset");
        doubtful |= ours.startsWith(Opaque.DIGEST) || theirs.startsWith(Opaque.DIGEST);
      }
    }
    if (!changes.isEmpty() && settled) {
      Doubt doubt = doubtful ? Doubt.ALWAYS : Doubt.IF_OFFSET;
      add(Kind.ATTRIBUTES, "set otherwise", String.join(", ", changes), doubt);
    }
    for (int k = 0; k < Math.min(a.constants.size(), b.constants.size()); k++) {
      if (a.constants.get(k).length() == b.constants.get(k).length()) {
        WeightComparison weights =
            new WeightComparison(
                Side.plain(a.constants.get(k)), Side.plain(b.constants.get(k)), null, tolerance);
        distance = Math.max(distance, weights.distance());
        absorb(weights.gap, true);
        if (weights.gap.changed > 0) {
          findings.add(weights.finding(List.of(first.name), List.of(second.name), first.tensor));
        }
      }
    }
  }

  private void absorb(Gap gap, boolean exactNumbers) {
    deviation = Math.max(deviation, gap.deviation);
    exact &= exactNumbers;
  }

  private void setOtherwise(String detail) {
    add(Kind.ATTRIBUTES, "set otherwise", detail, Doubt.IF_RUNS_AGREE);
  }

  private void add(Kind kind, String how, String detail, Doubt doubt) {
    findings.add(
        new Finding(
            kind,
            List.of(first.name),
            List.of(second.name),
            how,
            detail,
            Double.NaN,
            doubt,
            first.tensor));
  }
}
