package org.hexagondiff.ports;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DynamicAxis;
import org.hexagondiff.model.InputShapes;
import org.hexagondiff.model.Layouts;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.SampledInputs;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether data may be cut into samples along the dynamic axes that were taken as 1. If such
 * an axis is time, the model's outputs on the pieces say nothing of its outputs on the whole.
 */
public final class BatchAxes {
  /** Far above what the order of a sum changes in doubles. */
  private static final double SAME = 1e-9;

  /** A dilated kernel or a pooling mixes nothing on two entries, so small models get more. */
  private static final int MOST_ENTRIES = 16;

  private static final double TRIED_TERMS = 1e6;

  private final Model model;
  private final Choices choices;

  /** Reads the model again. Null once no more need be found out. */
  private @Nullable Function<Choices, Model> reader;

  private @Nullable ModelPort suspect;
  private String why = "the model mixes its entries";

  public BatchAxes(Model model, Choices choices, @Nullable Function<Choices, Model> reader) {
    this.model = model;
    this.choices = choices;
    for (ModelPort port : model.free()) {
      DynamicAxis axis = defaulted(port);
      if (axis != null && DynamicAxis.isTime(axis.name())) {
        suspect = port;
        why = "it is named " + Names.quoted(axis.name());
        this.reader = null;
        return;
      }
      if (axis != null && suspect == null && !isPlainlyBatch(port, axis) && reader != null) {
        suspect = port;
        this.reader = reader;
      }
    }
  }

  /** Recurrent models take [time, 1, features], and their first axis is often misnamed. */
  private static boolean isPlainlyBatch(ModelPort port, DynamicAxis axis) {
    boolean timeFirst = axis.index() == 0 && port.shape().size() == 3 && port.shape().get(1) == 1;
    return DynamicAxis.isBatch(axis.name()) && !timeFirst;
  }

  private static @Nullable DynamicAxis defaulted(ModelPort port) {
    for (DynamicAxis axis : port.dynamic()) {
      if (axis.source() == DynamicAxis.Source.DEFAULT) {
        return axis;
      }
    }
    return null;
  }

  /** Refuses several samples if they may be the pieces of one input. */
  public synchronized void require(int samples) {
    if (samples < 2) {
      return;
    }
    if (reader != null) {
      suspect = mixes(reader) ? suspect : null;
      reader = null;
    }
    if (suspect != null) {
      String name = suspect.name();
      throw new Refusal(
          ("the dynamic axis of the input " + Names.quoted(name) + " may be no batch, as " + why)
              + ("; give " + InputShapes.spelt(name, stacked(suspect, samples)))
              + (" if this is one input, or " + InputShapes.spelt(name, suspect.shape()))
              + (" if it is " + samples + ","),
          Refusal.Needs.SHAPE);
    }
  }

  private static List<Integer> stacked(ModelPort port, int count) {
    List<Integer> shape = new ArrayList<>(port.shape());
    DynamicAxis axis = defaulted(port);
    if (axis != null) {
      shape.set(axis.index(), count);
    }
    return shape;
  }

  private int entries() {
    double terms = 1;
    for (Node node : model.graph().nodes()) {
      terms += node.layer().terms();
    }
    return (int) Math.max(2, Math.min(MOST_ENTRIES, TRIED_TERMS / terms));
  }

  /**
   * Returns whether this model has a say on samples that were cut for the first of a pair. It has
   * none if that names its batch, or if all entries share the step of a dynamic quantiser here.
   */
  @SuppressWarnings("ReferenceEquality")
  public boolean mayObjectTo(BatchAxes first) {
    for (Node node : model.graph().nodes()) {
      if (node.layer() instanceof Layer.Nonlinear f && f.activation() == Activations.INVERSE_STEP) {
        return false;
      }
    }
    return !first.areNamedBatches();
  }

  private boolean areNamedBatches() {
    boolean named = true;
    for (ModelPort port : model.free()) {
      DynamicAxis axis = defaulted(port);
      named &= axis == null || DynamicAxis.isBatch(axis.name());
    }
    return named;
  }

  /** Returns whether inputs may give other outputs together than each alone. */
  private boolean mixes(Function<Choices, Model> again) {
    Map<String, List<Integer>> shapes = new HashMap<>(choices.shapes());
    SplittableRandom random = new SplittableRandom(1);
    boolean rereads = choices.varied() != null || !SampledInputs.first(model.inputs()).isEmpty();
    List<ModelPort> ports =
        model.free().subList(0, model.free().size() - (choices.varied() == null ? 0 : 1));
    List<ModelPort> stackedPorts = new ArrayList<>();
    int entries = rereads ? 2 : entries();
    DoubleArrayList[] alone = new DoubleArrayList[entries];
    Arrays.setAll(alone, sample -> new DoubleArrayList());
    DoubleArrayList together = new DoubleArrayList();
    for (ModelPort port : ports) {
      List<Integer> shape = stacked(port, entries);
      stackedPorts.add(new ModelPort(port.name(), port.type(), shape, port.use(), List.of()));
      shapes.put(port.name(), shape);
      DynamicAxis axis = defaulted(port);
      long run = axis == null ? 1 : Layouts.size(shape.subList(axis.index() + 1, shape.size()));
      double range = port.type().contains("int") ? 100 : 1;
      for (long i = 0; i < Layouts.size(shape); i++) {
        // The entries get different ids, and masks that hide nothing.
        double value =
            port.isSampled()
                ? SampledInputs.standIn(port.name(), port.type(), i % run + i / run)
                : random.nextDouble(range);
        together.add(value);
        for (int sample = 0; sample < entries; sample++) {
          if (axis == null || i / run % entries == sample) {
            alone[sample].add(value);
          }
        }
      }
    }
    Choices plain = choices.withVaried(null);
    Model stacked;
    DoubleArrayList apart = new DoubleArrayList();
    try {
      stacked =
          again.apply(
              plain
                  .withShapes(shapes)
                  .withHeld(SampledInputs.values(stackedPorts, together.toArray())));
      for (DoubleArrayList sample : alone) {
        double[] input = sample.toArray();
        Model single =
            rereads ? again.apply(plain.withHeld(SampledInputs.values(ports, input))) : model;
        apart.addAll(new Evaluator(single.graph()).evaluate(input));
      }
    } catch (Refusal unreadable) {
      // Whether a runtime would take several is not known, so only the name can tell.
      why = "the model cannot be read with several entries along it";
      return !areNamedBatches();
    }
    if (stacked.graph().inputSize() != together.size()) {
      return true;
    }

    // Sorted, so that it does not matter where the outputs have that axis.
    double[] expected = apart.toSortedArray();
    double[] joint = new Evaluator(stacked.graph()).evaluate(together.toArray()).clone();
    Arrays.sort(joint);
    boolean mixes = joint.length != expected.length;
    for (int i = 0; !mixes && i < joint.length; i++) {
      mixes = Math.abs(joint[i] - expected[i]) > SAME * (1 + Math.abs(expected[i]));
    }
    return mixes;
  }
}
