package org.hexagondiff.onnx;

import com.google.protobuf.MessageLite;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.DoubleUnaryOperator;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Numbers;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.model.Opaque;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Names;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * All that decides the result of a node that is not lowered. It becomes an {@link Opaque} layer.
 */
final class Signature {
  private static final int FLOAT = 1;
  private static final int INT = 2;
  private static final int STRING = 3;
  private static final int FLOATS = 6;
  private static final int INTS = 7;
  private static final int GRAPHS = 10;
  private static final int EXTERNAL = 1;
  private static final int SHOWN = 16;

  final Map<String, String> attributes = new HashMap<>();

  private final Step step;
  private final NodeBuilder node;
  private final Map<String, Long> opsets;
  private final String version;
  private final List<Integer> operands = new ArrayList<>();
  private final List<Numbers> constants = new ArrayList<>();
  private String derivation = "";

  /** {@code opsets} has the version of each domain, ONNX's own under the empty name. */
  Signature(GraphBuilder graph, Step step, Map<String, Long> opsets) {
    this.step = step;
    this.opsets = opsets;
    node = new NodeBuilder(graph, step.name(), false);
    version = "the definition of opset " + definition(step.kind(), opsets).since();
    attributes.putAll(settings(step, opsets));
    for (Wire.Attribute attribute : step.attributes()) {
      if (text(attribute) == null) {
        attributes.put(attribute.getName(), digest(attribute));
      }
      addContext(attribute);
    }
  }

  private static Definitions.Definition definition(String kind, Map<String, Long> opsets) {
    String domain = kind.substring(0, Math.max(0, kind.lastIndexOf('.')));
    return Definitions.of(kind, opsets.getOrDefault(domain, 0L));
  }

  /** A node's attributes that are numbers or words, with the defaults of those that it omits. */
  static Map<String, String> settings(Step step, Map<String, Long> opsets) {
    Map<String, String> settings = new HashMap<>(definition(step.kind(), opsets).defaults());
    for (Wire.Attribute attribute : step.attributes()) {
      settings.compute(attribute.getName(), (name, usual) -> text(attribute));
    }
    return settings;
  }

  private static @Nullable String text(Wire.Attribute attribute) {
    return switch (attribute.getType()) {
      case FLOAT -> Float.toString(attribute.getNumber());
      case INT -> Long.toString(attribute.getInteger());
      case INTS ->
          attribute.getIntegersCount() > SHOWN ? null : attribute.getIntegersList().toString();
      case FLOATS ->
          attribute.getNumbersCount() > SHOWN ? null : attribute.getNumbersList().toString();
      case STRING -> attribute.getTextBytes().isValidUtf8() ? attribute.getText() : null;
      default -> null;
    };
  }

  /** A subgraph means what its operators do in the model's opsets, on data that it may not hold. */
  private void addContext(Wire.Attribute attribute) {
    if (attribute.getType() == GRAPHS) {
      throw step.blame(new Refusal("a list of subgraphs is not supported"));
    }
    requireInside(attribute.getTensor());
    attribute.getGraph().getInitializerList().forEach(this::requireInside);
    for (Wire.Node inner : attribute.getGraph().getNodeList()) {
      String kind = Step.kind(inner);
      attributes.put("inner " + kind, Opaque.DIGEST + definition(kind, opsets).since());
      inner.getAttributeList().forEach(this::addContext);
    }
  }

  private void requireInside(Wire.Tensor tensor) {
    if (tensor.getLocation() == EXTERNAL) {
      attributes.put("external data", unique());
    }
  }

  private static String digest(MessageLite message) {
    String bytes = message.toByteString().toString(StandardCharsets.ISO_8859_1);
    return Opaque.DIGEST + new Derivation(bytes).finish();
  }

  /** Text for what cannot be compared, so that it is like nothing else. */
  private static String unique() {
    return Opaque.DIGEST + UUID.randomUUID();
  }

  /** Adds a stored input whose element type is not read, such as strings. */
  void add(String role, Wire.Tensor tensor) {
    attributes.put(role, digest(tensor.toBuilder().clearName().build()));
    requireInside(tensor);
  }

  /** Adds an input. Of one that is not {@code shaped}, the value tells neither type nor shape. */
  void add(String role, Value value, boolean shaped) {
    String form = shaped ? value.type() + Arrays.toString(value.shape()) : Opaque.DIGEST;
    if (value instanceof Constant constant && !constant.type().isFloating()) {
      form = integers(form, constant);
    } else if (value instanceof Constant constant) {
      form = "stored " + form;
      constants.add(constant.numbers());
      derivation += constant.isExact() ? "" : role + constant.derivation();
    } else {
      operands.add(node.computed(value).tensor());
    }
    attributes.put(role, form);
  }

  /** No tolerance applies to them. Past 2^53, only the ends of the type are told apart. */
  private static String integers(String form, Constant constant) {
    double[] values = constant.values();
    for (double value : values) {
      if (Math.abs(value) >= 0x1p53 && Math.abs(value) != 0x1p63) {
        return unique();
      }
    }
    return values.length > SHOWN
        ? form + " " + new Derivation(form).with(values).finish()
        : form + " " + numbers(constant);
  }

  /** A few integers, or a single real number to float32's precision. */
  static String numbers(Constant constant) {
    return constant.type().isFloating() && constant.size() == 1
        ? Float.toString((float) constant.at(0))
        : Arrays.toString(Arrays.stream(constant.values()).mapToLong(v -> (long) v).toArray());
  }

  /** Adds the layer, for a result of this type and shape. */
  Computed result(String operator, ElementType type, int[] shape) {
    int[] any = node.budget.ints(Shapes.size(shape));
    return added(
        opaque(operator), node.graph.select(node.name, GraphBuilder.INPUT, any), type, shape);
  }

  /** Adds the layer of an operator that returns this input wherever it is a number. */
  Computed passing(Computed x) {
    Opaque opaque = opaque(step.kind()).running(DoubleUnaryOperator.identity());
    return added(opaque, x.tensor(), x.type(), x.shape());
  }

  private Opaque opaque(String operator) {
    return new Opaque(Names.clean(operator), version, Map.copyOf(attributes), operands, constants);
  }

  private Computed added(Opaque opaque, int input, ElementType type, int[] shape) {
    GraphBuilder graph = node.graph;
    Layer layer = new Layer.Nonlinear(input, graph.size(input), opaque);
    int tensor = graph.add(node.name, layer, derivation);
    graph.describe(tensor, shape);
    Grid grid = type.isFloating() ? null : Grid.unit(type);
    return new Computed(type, shape, tensor, grid, type == ElementType.FLOAT16);
  }
}
