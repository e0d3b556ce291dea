package org.hexagondiff.onnx;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.hexagondiff.tensor.Shapes;

/** Writes small ONNX models. The input is called x, and the last node's result is the output. */
public final class Sketch {
  public static final int FLOAT = 1;
  public static final int UINT8 = 2;
  public static final int INT8 = 3;
  public static final int INT16 = 5;
  public static final int INT32 = 6;
  public static final int INT64 = 7;
  public static final int BOOL = 9;
  public static final int HALF = 10;
  public static final int DOUBLE = 11;
  public static final int UINT4 = 21;
  public static final int INT4 = 22;

  /** An attribute, among a node's arguments. */
  public record Setting(String name, Object value) {}

  /** An argument that stands for an earlier node's result, counted from 0. */
  public record Result(int node) {}

  /** The result of the node before, or the input. */
  public static final Object LAST = new Object();

  /** An argument that adds neither an input nor an attribute. */
  public static final Object NOTHING = new Object();

  /** Random float32 weights between two limits. */
  public record Weights(double least, double greatest, int... shape) {}

  /** In a function, the value of its caller's attribute, which has this type. */
  public record Reference(String name, int type) {}

  private static final Wire.Opset LOCAL =
      Wire.Opset.newBuilder().setDomain("local").setVersion(1).build();

  public final Wire.Graph.Builder graph = Wire.Graph.newBuilder();
  private final List<Wire.Function> functions = new ArrayList<>();
  private final int opset;
  private final Random random = new Random(1);
  private String last = "x";

  public Sketch(int opset, int... shape) {
    this.opset = opset;
    graph.addInput(port("x", FLOAT, shape));
  }

  public static Wire.Port port(String name, int type, int... shape) {
    Wire.Shape.Builder dimensions = Wire.Shape.newBuilder();
    for (int size : shape) {
      Wire.Dimension.Builder dimension = Wire.Dimension.newBuilder();
      dimensions.addDimension(size < 0 ? dimension : dimension.setSize(size));
    }
    Wire.TensorType.Builder tensor =
        Wire.TensorType.newBuilder().setElement(type).setShape(dimensions);
    return Wire.Port.newBuilder()
        .setName(name)
        .setType(Wire.Type.newBuilder().setTensor(tensor))
        .build();
  }

  public static Setting with(String name, Object value) {
    return new Setting(name, value);
  }

  public static Setting list(String name, long... values) {
    return new Setting(name, values);
  }

  public static Result resultOf(int node) {
    return new Result(node);
  }

  public static Weights weights(int... shape) {
    return new Weights(-1, 1, shape);
  }

  public static Weights positive(int... shape) {
    return new Weights(0.5, 2, shape);
  }

  public static Wire.Tensor longs(long... values) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(INT64).addDims(values.length);
    Arrays.stream(values).forEach(tensor::addLongs);
    return tensor.build();
  }

  public static Wire.Tensor index(long value) {
    return longs(value).toBuilder().clearDims().build();
  }

  public static Wire.Tensor floats(float... values) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(FLOAT).addDims(values.length);
    for (float value : values) {
      tensor.addFloats(value);
    }
    return tensor.build();
  }

  /** A scalar, or a vector of several values. */
  public static Wire.Tensor ints(int type, int... values) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(type);
    Arrays.stream(values).forEach(tensor::addInts);
    return (values.length == 1 ? tensor : tensor.addDims(values.length)).build();
  }

  /** Random codes of at most 8 bits, as raw bytes. */
  public static Wire.Tensor codes(int type, int... shape) {
    int size = Shapes.size(shape);
    byte[] bytes = new byte[type == INT4 || type == UINT4 ? (size + 1) / 2 : size];
    new Random(size).nextBytes(bytes);
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(type);
    Arrays.stream(shape).forEach(tensor::addDims);
    return tensor.setRaw(ByteString.copyFrom(bytes)).build();
  }

  /** The same elements in another shape. */
  public static Wire.Tensor shaped(Wire.Tensor tensor, int... shape) {
    Wire.Tensor.Builder shaped = tensor.toBuilder().clearDims();
    Arrays.stream(shape).forEach(shaped::addDims);
    return shaped.build();
  }

  /** A tensor of one integer throughout. */
  public static Wire.Tensor filled(int type, int value, int... shape) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(type);
    Arrays.stream(shape).forEach(tensor::addDims);
    return tensor.addAllInts(Collections.nCopies(Shapes.size(shape), value)).build();
  }

  /** Appends a node on the last result. */
  public Sketch then(String kind, Object... arguments) {
    return node(kind, Stream.concat(Stream.of(LAST), Arrays.stream(arguments)).toArray());
  }

  /**
   * Appends a node. A kind may start with its domain, or ms or ml, and a colon. A number is a
   * float32 scalar.
   */
  public Sketch node(String kind, Object... arguments) {
    String result = "t" + graph.getNodeCount();
    Wire.Node.Builder node = ofKind(kind).setName("n" + graph.getNodeCount()).addOutput(result);
    for (Object argument : arguments) {
      if (argument instanceof Setting setting) {
        node.addAttribute(attribute(setting));
      } else if (argument != NOTHING) {
        node.addInput(operand(argument));
      }
    }
    graph.addNode(node);
    last = result;
    return this;
  }

  /** Appends an If whose branches each apply one operator to the last result. */
  public Sketch branch(Object condition, String yes, String no) {
    return node("If", condition, with("then_branch", body(yes)), with("else_branch", body(no)));
  }

  private Wire.Graph body(String kind) {
    return body(List.of(), List.of(last + kind), line(last + kind + " = " + kind + " " + last));
  }

  /** An inner graph. */
  public static Wire.Graph body(List<Wire.Port> inputs, List<String> outputs, Wire.Node... nodes) {
    try {
      // A name, which onnxruntime asks for and the reader has no field for.
      Wire.Graph.Builder body = Wire.Graph.newBuilder().mergeFrom(new byte[] {0x12, 1, 'b'});
      outputs.forEach(name -> body.addOutput(Wire.Port.newBuilder().setName(name)));
      return body.addAllInput(inputs).addAllNode(List.of(nodes)).build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A node of an inner graph or a function, written as {@code output = Kind input input}. */
  public static Wire.Node line(String text, Setting... settings) {
    List<String> words = List.of(text.split(" ", -1));
    Wire.Node.Builder node = ofKind(words.get(2)).addOutput(words.get(0));
    Arrays.stream(settings).forEach(setting -> node.addAttribute(attribute(setting)));
    return node.addAllInput(words.subList(3, words.size())).build();
  }

  private static Wire.Node.Builder ofKind(String kind) {
    List<String> parts = List.of((kind.contains(":") ? kind : ":" + kind).split(":", -1));
    Map<String, String> domains = Map.of("ms", "com.microsoft", "ml", "ai.onnx.ml");
    Wire.Node.Builder node = Wire.Node.newBuilder().setOperator(parts.get(1));
    node.setDomain(domains.getOrDefault(parts.get(0), parts.get(0)));
    return parts.size() > 2 ? node.setOverload(parts.get(2)) : node;
  }

  /** A function from x to y. */
  public static Wire.Function.Builder function(String name, Wire.Node... nodes) {
    return Wire.Function.newBuilder()
        .setName(name)
        .addInput("x")
        .addOutput("y")
        .addAllNode(List.of(nodes));
  }

  /** Adds a function, which nodes call as {@code local:Name} or {@code local:Name:overload}. */
  public Sketch defining(Wire.Function.Builder function) {
    if (function.getOpsetCount() == 0) {
      function.addOpset(Wire.Opset.newBuilder().setVersion(opset));
    }
    functions.add(function.setDomain("local").addOpset(LOCAL).build());
    return this;
  }

  /** Gives the last node more outputs. */
  public Sketch also(String... outputs) {
    int at = graph.getNodeCount() - 1;
    graph.setNode(at, graph.getNode(at).toBuilder().addAllOutput(List.of(outputs)));
    return this;
  }

  /** Puts random weights in the input's place, and adds a new input of one number to the result. */
  public Sketch onConstants() {
    int[] shape =
        graph.getInput(0).getType().getTensor().getShape().getDimensionList().stream()
            .mapToInt(dimension -> (int) Math.max(1, dimension.getSize()))
            .toArray();
    String stored = operand(new Weights(-4, 4, shape));
    for (int n = 0; n < graph.getNodeCount(); n++) {
      Wire.Node node = graph.getNode(n);
      List<String> inputs =
          node.getInputList().stream().map(name -> name.equals("x") ? stored : name).toList();
      graph.setNode(n, node.toBuilder().clearInput().addAllInput(inputs));
    }
    graph.setInput(0, port("x", FLOAT, 1));
    return then("Cast", with("to", FLOAT)).then("Add", "x");
  }

  private String operand(Object argument) {
    if (argument == LAST) {
      return last;
    }
    if (argument instanceof Result result) {
      return "t" + result.node();
    }
    if (argument instanceof String name) {
      return name;
    }
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(FLOAT);
    if (argument instanceof Number number) {
      tensor.addFloats(number.floatValue());
    } else if (argument instanceof Weights weights) {
      Arrays.stream(weights.shape()).forEach(tensor::addDims);
      for (int i = Shapes.size(weights.shape()); i > 0; i--) {
        tensor.addFloats((float) random.nextDouble(weights.least(), weights.greatest()));
      }
    } else {
      tensor = ((Wire.Tensor) argument).toBuilder();
    }
    String name = "c" + graph.getInitializerCount();
    graph.addInitializer(tensor.setName(name));
    return name;
  }

  public static Wire.Attribute attribute(Setting setting) {
    Wire.Attribute.Builder attribute = Wire.Attribute.newBuilder().setName(setting.name());
    Object value = setting.value();
    if (value instanceof Double number) {
      attribute.setType(1).setNumber(number.floatValue());
    } else if (value instanceof Reference reference) {
      attribute.setType(reference.type()).setReference(reference.name());
    } else if (value instanceof Integer integer) {
      attribute.setType(2).setInteger(integer);
    } else if (value instanceof String text) {
      attribute.setType(3).setText(text);
    } else if (value instanceof Wire.Tensor tensor) {
      attribute.setType(4).setTensor(tensor);
    } else if (value instanceof Wire.Graph body) {
      attribute.setType(5).setGraph(body);
    } else if (value instanceof String[] texts) {
      attribute
          .setType(8)
          .addAllStrings(Arrays.stream(texts).map(ByteString::copyFromUtf8).toList());
    } else if (value instanceof float[] numbers) {
      attribute.setType(6).addAllNumbers(floats(numbers).getFloatsList());
    } else {
      attribute.setType(7).addAllIntegers(longs((long[]) value).getLongsList());
    }
    return attribute.build();
  }

  public Wire.Model model() {
    Wire.Graph.Builder whole = graph.clone();
    if (whole.getOutputCount() == 0) {
      whole.addOutput(Wire.Port.newBuilder().setName(last));
    }
    Wire.Model.Builder model =
        Wire.Model.newBuilder()
            .setGraph(whole)
            .addOpset(Wire.Opset.newBuilder().setVersion(opset))
            .addOpset(Wire.Opset.newBuilder().setDomain("com.microsoft").setVersion(1));
    if (graph.getNodeList().stream().anyMatch(node -> node.getDomain().equals("ai.onnx.ml"))) {
      model.addOpset(Wire.Opset.newBuilder().setDomain("ai.onnx.ml").setVersion(2));
    }
    return (functions.isEmpty() ? model : model.addAllFunction(functions).addOpset(LOCAL)).build();
  }

  /** The file's bytes, led by the IR version that onnxruntime asks for. */
  public static byte[] bytes(Wire.Model model) {
    return ByteString.copyFrom(new byte[] {8, 10}).concat(model.toByteString()).toByteArray();
  }

  public Path save(Path folder) {
    try {
      return Files.write(folder.resolve("model.onnx"), bytes(model()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("opset " + opset + ":");
    for (Wire.Node node : graph.getNodeList()) {
      text.append(' ').append(node.getOperator());
      node.getAttributeList().forEach(attribute -> text.append('/').append(attribute.getName()));
    }
    return text.toString();
  }
}
