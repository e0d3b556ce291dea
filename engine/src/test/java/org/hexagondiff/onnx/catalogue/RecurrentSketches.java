package org.hexagondiff.onnx.catalogue;

import static org.hexagondiff.onnx.Sketch.INT32;
import static org.hexagondiff.onnx.Sketch.UINT8;
import static org.hexagondiff.onnx.Sketch.codes;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;

final class RecurrentSketches extends Sketches {
  private static final List<String> FUNCTIONS =
      List.of(
          "Relu",
          "Tanh",
          "Sigmoid",
          "Softsign",
          "Softplus",
          "LeakyRelu",
          "Elu",
          "ThresholdedRelu",
          "HardSigmoid",
          "ScaledTanh",
          "Affine");

  private final Random random = new Random(3);

  @Override
  void write() {
    for (int i = 0; i < RANDOM_MODELS; i++) {
      layer("RNN", 1, 1);
      layer("GRU", 3, 2);
      layer("LSTM", 4, 3);
    }
    on(14, 1, 1, 3)
        .node("GRU", "x", weights(1, 9, 3), weights(1, 9, 3), "", "", "x", with("hidden_size", 3));
    on(14, 3, 1, 2)
        .then(
            "LSTM",
            weights(1, 8, 2),
            weights(1, 8, 2),
            with("hidden_size", 2),
            with("activations", new String[] {"HardSigmoid", "Elu", "LeakyRelu"}));
    for (int directions = 1; directions <= 2; directions++) {
      int[] each = directions == 1 ? new int[] {1} : new int[] {2, 12};
      Sketch.Weights scales = new Sketch.Weights(0.002, 0.004, each);
      Wire.Tensor zeros = Sketch.filled(UINT8, 128, each);
      on(14, 3, 1, 4)
          .then(
              "ms:DynamicQuantizeLSTM",
              codes(UINT8, directions, 4, 12),
              codes(UINT8, directions, 3, 12),
              weights(directions, 24),
              "",
              "",
              "",
              "",
              scales,
              zeros,
              scales,
              zeros,
              with("hidden_size", 3),
              with("direction", directions == 1 ? "forward" : "bidirectional"));
    }
  }

  private void layer(String kind, int gates, int functions) {
    int steps = random.nextInt(1, 5);
    int batch = random.nextInt(1, 3);
    int inputs = random.nextInt(1, 4);
    int size = random.nextInt(1, 4);
    String direction = List.of("forward", "reverse", "bidirectional").get(random.nextInt(3));
    int directions = direction.equals("bidirectional") ? 2 : 1;
    Wire.Tensor.Builder lengths = Wire.Tensor.newBuilder().setType(INT32).addDims(batch);
    random.ints(batch, 1, steps + 1).forEach(lengths::addInts);
    List<Object> arguments = new ArrayList<>();
    arguments.add(weights(directions, gates * size, inputs));
    arguments.add(weights(directions, gates * size, size));
    arguments.add(random.nextBoolean() ? weights(directions, 2 * gates * size) : "");
    arguments.add(random.nextBoolean() ? lengths.build() : "");
    arguments.add(random.nextBoolean() ? weights(directions, batch, size) : "");
    if (gates == 4) {
      arguments.add(random.nextBoolean() ? weights(directions, batch, size) : "");
      arguments.add(random.nextBoolean() ? weights(directions, 3 * size) : "");
      arguments.add(with("input_forget", random.nextInt(4) / 3));
    } else if (gates == 3) {
      arguments.add(with("linear_before_reset", random.nextInt(2)));
    }
    arguments.add(with("hidden_size", size));
    arguments.add(with("direction", direction));
    boolean unusual = random.nextBoolean();
    if (unusual || random.nextInt(3) == 0) {
      arguments.add(with("clip", random.nextDouble(0.3, 1.5)));
    }
    if (unusual) {
      String[] names = new String[directions * functions];
      Arrays.setAll(
          names,
          i -> gates == 1 && i > 0 ? names[0] : FUNCTIONS.get(random.nextInt(FUNCTIONS.size())));
      arguments.add(with("activations", names));
      arguments.add(
          with(
              "activation_alpha",
              Arrays.copyOf(new float[] {0.3f, 0.6f, 0.2f, 0.7f, 0.4f, 0.1f}, names.length)));
      arguments.add(
          with(
              "activation_beta",
              Arrays.copyOf(new float[] {0.5f, 0.2f, 0.9f, 0.4f, 0.3f, 0.8f}, names.length)));
    }
    Sketch sketch =
        on(random.nextBoolean() ? 9 : 14, steps, batch, inputs).then(kind, arguments.toArray());
    int output = random.nextInt(gates == 4 ? 3 : 2);
    if (output > 0) {
      String[] later = Arrays.copyOf(new String[] {"h", "c"}, output);
      sketch.also(later).node("Identity", later[output - 1]);
    }
  }
}
