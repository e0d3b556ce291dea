package org.hexagondiff.tflite;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Convolutions;
import org.hexagondiff.lowering.DynamicRounding;
import org.hexagondiff.lowering.Kernel;
import org.hexagondiff.lowering.MatrixProducts;
import org.hexagondiff.lowering.litert.Accumulation;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators with weights, which are their second input. */
final class LinearOperators {
  /** The schema's numbers for the types that quantized_bias_type may name. */
  private static final int INT32 = 2;

  private static final int INT64 = 4;

  private final OperatorCall call;
  private final int input;
  private final int bias;
  private final StoredTensor stored;

  /** With the output channels first. */
  private final Constant weights;

  private LinearOperators(OperatorCall call, int input, int bias, int... order) {
    this.call = call;
    this.input = input;
    this.bias = bias;
    stored = call.input(1);
    call.delegateIfStoredBut(input);
    Constant given = call.constant(1);
    if (given.rank() != order.length || given.size() == 0) {
      throw Shapes.mismatch(call.held(input).shape(), given.shape());
    }
    stored.requireChannelsAlong(order[0]);
    weights = order.length == 2 ? given : (Constant) call.transposed(given, order);
  }

  static void convolution(OperatorCall call) {
    call.takeImages(0);
    LinearOperators layer = new LinearOperators(call, 0, 2, 0, 3, 1, 2);
    int groups = call.value(0).shape()[1] / layer.weights.shape()[1];
    if (groups > 1
        && !call.isQuantised()
        && layer.stored.isQuantised()
        && layer.stored.scaleCount() == 1) {
      throw new Refusal("with groups and float inputs, LiteRT reads past its weights' one scale");
    }
    boolean spanning = groups > 1 || layer.hasSeveralScales();
    layer.slide(groups, 3, call.options.choice(6), dynamic(spanning));
  }

  /** Some runtimes read the depth_multiplier, and others take it from the shapes. */
  static void depthwise(OperatorCall call) {
    call.takeImages(0);
    LinearOperators layer = new LinearOperators(call, 0, 2, 3, 0, 1, 2);
    int channels = call.value(0).shape()[1];
    if ((long) channels * call.options.integer(3) != layer.weights.shape()[0]) {
      throw new Refusal("its depth_multiplier does not fit its weights");
    }
    layer.slide(channels, 4, 0, DynamicRounding.SPANNING);
  }

  /** The options from {@code fused} on are the activation and the dilations. */
  private void slide(int groups, int fused, int sumType, DynamicRounding rounding) {
    int[] shape = call.value(0).shape();
    int[] dilations = {call.options.integer(fused + 2, 1), call.options.integer(fused + 1, 1)};
    Kernel plain = kernel(dilations);
    Kernel kernel = call.padsSame() ? plain.same(shape, true) : plain;
    boolean unread = plain.samePadding(shape, 0) < 0 || plain.samePadding(shape, 1) < 0;
    boolean narrow = call.output().type() != ElementType.INT16;
    if (call.padsSame() && unread && narrow && weights.shape()[2] * weights.shape()[3] > 1) {
      call.refuseOn(
          Backend.XNNPACK, "shifts the windows of SAME padding whose stride exceeds their size");
    }
    int[] read = call.operator.inputs();
    if (call.has(bias) && call.lowering.staysHalf(read[1]) != call.lowering.staysHalf(read[bias])) {
      call.refuseOn(
          Backend.XNNPACK,
          "misreads float16 weights or biases unless both are float16 and only layers read them");
    }
    if (call.isQuantised() && !call.has(bias)) {
      throw new Refusal("a quantised convolution needs a bias");
    }
    finish(
        call.real(0),
        call.fused(fused),
        sumType,
        rounding,
        (x, shifts) -> Convolutions.of(call, x, weights, shifts, kernel, groups));
  }

  private Kernel kernel(int[] dilations) {
    int[] taps = {weights.shape()[2], weights.shape()[3]};
    int[] strides = {call.options.integer(2), call.options.integer(1)};
    return new Kernel(taps, strides, dilations, new int[4], false);
  }

  /** It undoes the shape of a convolution whose input has the given shape. */
  static void transposed(OperatorCall call) {
    call.takeImages(2);
    LinearOperators layer = new LinearOperators(call, 2, 3, 0, 3, 1, 2);
    int[] given = call.integers(0);
    Computed image = call.real(2);
    if (given.length != 4
        || Shapes.size(given) == 0
        || given[0] != image.shape()[0]
        || given[3] != layer.weights.shape()[0]) {
      throw Shapes.mismatch(call.held(2).shape(), given);
    }
    int[] shape = Shapes.permuted(given, new int[] {0, 3, 1, 2});
    Kernel plain = layer.kernel(new int[] {1, 1});
    Kernel kernel = call.padsSame() ? plain.same(shape, true) : plain;
    for (int a = 0; a < 2; a++) {
      int room = shape[2 + a] + kernel.pads()[a] + kernel.pads()[2 + a] - kernel.span(a);
      if (room < 0 || room / kernel.strides()[a] + 1 != image.shape()[2 + a]) {
        throw Shapes.mismatch(call.held(2).shape(), given);
      }
    }
    for (int a = 0; a < 2; a++) {
      if (call.padsSame() && kernel.taps()[a] < kernel.strides()[a]) {
        call.keepFromXnnpack();
      }
    }
    Constant flipped = (Constant) call.transposed(layer.weights, 1, 0, 2, 3);
    int[] lengths = {given[1], given[2]};
    layer.finish(
        image,
        call.fused(3),
        call.options.choice(4),
        DynamicRounding.SPANNING,
        (x, shifts) -> Convolutions.transposed(call, x, flipped, shifts, kernel, 1, lengths));
  }

  static void dense(OperatorCall call) {
    OperatorCall.requireUnset("weights_format", call.options.choice(1));
    LinearOperators layer = new LinearOperators(call, 0, 2, 0, 1);
    Computed given = call.real(0);
    int outputs = layer.weights.shape()[0];
    int inputs = layer.weights.shape()[1];
    boolean keeps = call.options.flag(2);
    int last = given.rank() - 1;
    if (given.size() % inputs != 0 || (keeps && (last < 0 || given.shape()[last] != inputs))) {
      throw Shapes.mismatch(given.shape(), layer.weights.shape());
    }
    if (layer.stored.isQuantised()
        && !call.isQuantised()
        && last >= 0
        && given.shape()[last] != inputs) {
      call.refuseOn(Backend.XNNPACK, "misreads an input that it must flatten");
    }
    int rows = given.size() / inputs;
    int[] shape = keeps ? Shapes.with(given.shape(), last, outputs) : new int[] {rows, outputs};
    Constant columns = (Constant) call.transposed(layer.weights, 1, 0);
    layer.finish(
        given.reshaped(rows, inputs),
        call.fused(0),
        call.options.choice(4),
        dynamic(call.options.flag(3)),
        (x, shifts) -> MatrixProducts.rowsTimes(call, x, columns, shifts).reshaped(shape));
  }

  /** Its third option is for quantised weights. */
  static void matrixProduct(OperatorCall call) {
    call.require(ElementType.FLOAT32, 0, 1);
    call.give(MatrixProducts.of(call, factor(call, 0), factor(call, 1)));
  }

  private static Value factor(OperatorCall call, int side) {
    Value x = call.value(side);
    if (x.rank() < 2) {
      throw call.input(side).refusal("is no matrix");
    }
    int last = x.rank() - 1;
    int[] order = Shapes.with(Shapes.with(Shapes.range(x.rank()), last, last - 1), last - 1, last);
    return call.options.flag(side) ? call.transposed(x, order) : x;
  }

  private boolean hasSeveralScales() {
    for (int c = 1; c < stored.scaleCount(); c++) {
      if (stored.codes(c).scale() != stored.codes(0).scale()) {
        return true;
      }
    }
    return false;
  }

  /** The floats as 8-bit weights meet them. XNNPACK always gives them a zero point. */
  private Computed rounded(Computed x, DynamicRounding rounding) {
    boolean centred = rounding == DynamicRounding.CENTRED;
    String cause =
        centred ? "quantises its input with a zero point" : "breaks ties in a way of its own";
    call.graph.departures.note(Backend.XNNPACK, new Departure(call.name, cause, null));
    if (call.graph.departures.backend() != Backend.XNNPACK) {
      return rounding.of(call, x, x.shape()[0]);
    }
    DynamicRounding own =
        centred && !call.delegation().isTaken() ? rounding : DynamicRounding.SPANNING;
    return own.of(call, x, x.shape()[0], "xnnpack");
  }

  private static DynamicRounding dynamic(boolean spanning) {
    return spanning ? DynamicRounding.SPANNING : DynamicRounding.CENTRED;
  }

  /** Applies the layer, which takes an input and a bias, in the arithmetic of its types. */
  private void finish(
      Computed x,
      Clamp clamp,
      int sumType,
      DynamicRounding rounding,
      BiFunction<Computed, Constant, Value> layer) {
    if (call.isQuantised()) {
      Accumulation.Kernels kernels = kernels(sumType);
      Accumulation sums = accumulation(clamp);
      Value real = layer.apply(x, sums.realBias());
      int run = weights.rank() == 2 ? 1 : real.shape()[2] * real.shape()[3];
      call.give(sums.requantised(real, run, kernels));
      return;
    }
    call.require(ElementType.FLOAT32, input);
    Constant shifts = Constant.scalar(0);
    if (call.has(bias)) {
      call.require(ElementType.FLOAT32, bias);
      shifts = call.constant(bias).reshaped(call.constant(bias).size());
      if (shifts.size() != weights.shape()[0]) {
        throw Shapes.mismatch(weights.shape(), shifts.shape());
      }
    }
    Computed read = x;
    if (stored.isQuantised()) {
      stored.weightScales(weights.shape()[0], ElementType.INT8);
      read = rounded(x, rounding);
    } else {
      call.require(ElementType.FLOAT32, 1);
    }
    call.give(clamp.of(call, layer.apply(read, shifts)));
  }

  private Accumulation accumulation(Clamp clamp) {
    ElementType type = call.output().type();
    call.require(type, input);
    float[] scales =
        stored.weightScales(
            weights.shape()[0], type == ElementType.UINT8 ? type : ElementType.INT8);
    if (call.has(bias) && !call.input(bias).isCentred()) {
      throw call.input(bias).refusal("is a bias without a scale, or with a zero point");
    }
    return new Accumulation(
        call.integer(clamp),
        call.input(input).codes(),
        weights,
        scales,
        call.has(bias) ? call.constant(bias) : null);
  }

  /**
   * A bias tells the width of the sums. Without one, LiteRT's optimised dense layer takes 32 bits.
   */
  private Accumulation.Kernels kernels(int sumType) {
    ElementType type = call.output().type();
    boolean dense = weights.rank() == 2;
    Set<Backend> wide = EnumSet.noneOf(Backend.class);
    if (type == ElementType.INT16 && sumType != INT32) {
      wide.add(Backend.LITERT);
      wide.add(Backend.MICRO);
      if (call.has(bias) || !dense) {
        wide.add(Backend.XNNPACK);
      }
    }
    if (sumType != 0 && sumType != (wide.isEmpty() ? INT32 : INT64)) {
      throw OperatorCall.unsupported("quantized_bias_type", sumType);
    }
    if (call.has(bias)) {
      call.input(bias).require(wide.isEmpty() ? ElementType.INT32 : ElementType.INT64);
    }
    boolean oneScale = type == ElementType.UINT8 || (dense && stored.scaleCount() == 1);
    return new Accumulation.Kernels(wide, oneScale);
  }
}
