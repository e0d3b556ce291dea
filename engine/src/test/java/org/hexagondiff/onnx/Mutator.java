package org.hexagondiff.onnx;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.onnx.catalogue.Sketches;

/** Damages valid models field by field, which reaches further than damaging their bytes. */
final class Mutator {
  private static final List<Wire.Model> SEEDS = Sketches.all().stream().map(Sketch::model).toList();
  private static final List<Wire.Node> NODES =
      SEEDS.stream().flatMap(model -> model.getGraph().getNodeList().stream()).toList();
  private static final long[] EXTREMES = {
    Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 26, 65_536, 100, -100
  };
  private static final float[] NUMBERS = {
    0,
    -0f,
    1,
    -1,
    0.5f,
    2,
    3,
    6,
    Float.MIN_VALUE,
    Float.MAX_VALUE,
    Float.NEGATIVE_INFINITY,
    Float.NaN
  };

  /** Chooses a number below its argument. */
  private final IntUnaryOperator choice;

  Mutator(IntUnaryOperator choice) {
    this.choice = choice;
  }

  byte[] next() {
    Wire.Model.Builder model = pick(SEEDS).toBuilder();
    Wire.Graph.Builder graph = model.getGraph().toBuilder();
    for (int round = below(3); round >= 0; round--) {
      int node = below(graph.getNodeCount());
      int kind = below(8);
      if (kind == 0) {
        model.setOpset(0, Wire.Opset.newBuilder().setVersion(8 + below(14)));
      } else if (kind == 1) {
        int[] shape = new int[below(5)];
        Arrays.setAll(shape, unused -> 1 + below(6));
        graph.setInput(0, Sketch.port("x", below(8) == 0 ? Sketch.HALF : Sketch.FLOAT, shape));
      } else if (kind < 4 && graph.getInitializerCount() > 0) {
        int at = below(graph.getInitializerCount());
        graph.setInitializer(at, tensor(graph.getInitializer(at).toBuilder()));
      } else {
        graph.setNode(node, node(graph.getNode(node).toBuilder()));
      }
    }
    byte[] bytes = Sketch.bytes(model.setGraph(graph).build());
    if (below(8) == 7) {
      bytes[below(bytes.length)] = (byte) below(256);
    }
    return bytes;
  }

  private Wire.Node.Builder node(Wire.Node.Builder node) {
    Wire.Node other = pick(NODES);
    String name = pick(List.of("x", "", "t0", "t1", "c0", "c1", "c2"));
    int kind = below(8);
    if (kind == 0) {
      return node.addInput(name);
    }
    if (kind == 1 && node.getInputCount() > 0) {
      return node.setInput(below(node.getInputCount()), name);
    }
    if (kind == 2) {
      return node.addAllAttribute(other.getAttributeList());
    }
    if (kind == 3 || node.getAttributeCount() == 0) {
      node.setOperator(other.getOperator()).setDomain(other.getDomain());
      return node.clearAttribute().addAllAttribute(other.getAttributeList());
    }
    int at = below(node.getAttributeCount());
    if (kind == 4) {
      return node.removeAttribute(at);
    }
    Wire.Attribute.Builder attribute = node.getAttribute(at).toBuilder();
    if (attribute.getIntegersCount() > 0) {
      attribute.setIntegers(below(attribute.getIntegersCount()), integer());
    } else if (attribute.hasInteger()) {
      attribute.setInteger(integer());
    } else if (attribute.hasNumber()) {
      attribute.setNumber(NUMBERS[below(NUMBERS.length)]);
    }
    return node.setAttribute(at, attribute);
  }

  private Wire.Tensor.Builder tensor(Wire.Tensor.Builder tensor) {
    int kind = below(6);
    if (kind == 0) {
      Wire.Tensor other =
          pick(SEEDS).getGraph().getInitializerList().stream().findFirst().orElse(Sketch.longs());
      return other.toBuilder().setName(tensor.getName());
    }
    if (kind == 1) {
      return below(2) == 0 ? tensor.addDims(integer()) : tensor.setType(below(24));
    }
    if (tensor.getLongsCount() > 0) {
      return tensor.setLongs(below(tensor.getLongsCount()), integer());
    }
    if (tensor.getFloatsCount() > 0) {
      return tensor.setFloats(below(tensor.getFloatsCount()), NUMBERS[below(NUMBERS.length)]);
    }
    return tensor.getIntsCount() > 0 ? tensor.setInts(0, below(256)) : tensor;
  }

  private long integer() {
    return below(6) == 0 ? EXTREMES[below(EXTREMES.length)] : below(9) - 3;
  }

  private <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  private int below(int bound) {
    return choice.applyAsInt(bound);
  }
}
