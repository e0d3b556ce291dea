package org.hexagondiff.tflite;

import java.util.Arrays;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Kernel;
import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.lowering.Pooling;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.Coded;
import org.hexagondiff.lowering.litert.IntegerMeans;
import org.hexagondiff.lowering.litert.IntegerSoftmax;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators on windows, axes or rows of one tensor. */
final class GroupOperators {
  private GroupOperators() {}

  static void pool(OperatorCall call) {
    call.takeImages(0);
    Value x = call.moved(0);
    int[] taps = {call.options.integer(4), call.options.integer(3)};
    int[] strides = {call.options.integer(2), call.options.integer(1)};
    Kernel plain = new Kernel(taps, strides, new int[] {1, 1}, new int[4], false);
    Kernel kernel = call.padsSame() ? plain.same(x.shape(), true) : plain;
    Clamp clamp = call.fused(5);
    Aggregate aggregate =
        call.operator.kind().equals("MAX_POOL_2D") ? Aggregate.MAX : Aggregate.MEAN;
    if (!call.isQuantised()) {
      call.require(ElementType.FLOAT32);
      call.give(clamp.of(call, Pooling.of(call, aggregate, x, kernel, false)));
    } else if (aggregate == Aggregate.MEAN) {
      call.give(IntegerMeans.averagePool(call.integer(clamp), call.coded(0), kernel));
    } else {
      call.give(IntegerMeans.maxPool(call.integer(clamp), call.coded(0), kernel));
    }
  }

  static void reduction(OperatorCall call) {
    Aggregate aggregate =
        switch (call.operator.kind()) {
          case "MEAN" -> Aggregate.MEAN;
          case "SUM" -> Aggregate.SUM;
          case "REDUCE_MAX" -> Aggregate.MAX;
          case "REDUCE_MIN" -> Aggregate.MIN;
          default -> Aggregate.PRODUCT;
        };
    int rank = call.held(0).value().rank();
    int[] axes =
        Arrays.stream(call.integers(1)).map(a -> Shapes.axis(a, rank)).distinct().toArray();
    boolean keep = call.options.flag(0);
    if (call.isQuantised() && aggregate == Aggregate.MEAN) {
      call.delegateIfStoredBut(0);
      call.give(IntegerMeans.mean(call.integer(Clamp.NONE), call.coded(0), axes, keep));
      return;
    }
    // A quantised SUM is left out: LiteRT's reference kernel reads its int8 codes as uint8.
    if (aggregate != Aggregate.MAX && aggregate != Aggregate.MIN) {
      boolean counts = aggregate != Aggregate.MEAN && call.isOfIndices();
      call.require(counts ? ElementType.INT32 : ElementType.FLOAT32);
    }
    call.give(aggregate.over(call, call.moved(0), axes, keep));
  }

  static void softmax(OperatorCall call) {
    float beta = call.options.number(0);
    if (!(beta > 0 && beta <= Float.MAX_VALUE)) {
      throw OperatorCall.unsupported("beta", beta);
    }
    Computed x = call.real(0);
    Computed real =
        Normalisations.probabilities(call, call.affine(rows(x), beta, 0), 1).reshaped(x.shape());
    if (call.isQuantised()) {
      Coded codes = new Coded(x, call.input(0).codes());
      call.give(new IntegerSoftmax(call.integer(Clamp.NONE), codes, beta).of(real));
    } else {
      call.require(ElementType.FLOAT32, 0);
      call.give(real);
    }
  }

  static void logSoftmax(OperatorCall call) {
    call.require(ElementType.FLOAT32, 0);
    Computed x = call.real(0);
    call.give(Normalisations.logSoftmax(call, rows(x), 1).reshaped(x.shape()));
  }

  private static Computed rows(Computed x) {
    return (Computed) x.grouped(Shapes.axis(-1, x.rank()), x.rank());
  }
}
