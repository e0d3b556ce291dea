package org.hexagondiff.graph;

/** What a person calls a layer. */
public final class LayerName implements Layer.Visitor<String> {
  private LayerName() {}

  public static String of(Layer layer) {
    return layer.accept(new LayerName());
  }

  @Override
  public String input(Layer.Input layer) {
    return "Input";
  }

  @Override
  public String dense(Layer.Dense layer) {
    return "Dense";
  }

  @Override
  public String convolution(Layer.Convolution layer) {
    Window window = layer.window();
    return "Convolution "
        + (window.rows().taps() + "x" + window.columns().taps())
        + (" to " + window.outputChannels())
        + ("x" + window.rows().output() + "x" + window.columns().output())
        + (window.groups() == 1 ? "" : " in " + window.groups() + " groups");
  }

  @Override
  public String sparse(Layer.Sparse layer) {
    return "Sparse";
  }

  @Override
  public String sum(Layer.Sum layer) {
    return "Sum";
  }

  @Override
  public String nonlinear(Layer.Nonlinear layer) {
    return layer.activation().name();
  }

  @Override
  public String quantize(Layer.Quantize layer) {
    return "Quantize";
  }

  @Override
  public String half(Layer.Half layer) {
    return "Float16";
  }

  @Override
  public String product(Layer.Product layer) {
    return layer.isElementwise()
        ? "Product"
        : "Product "
            + layer.rows()
            + "x"
            + layer.inner()
            + " by "
            + layer.inner()
            + "x"
            + layer.columns();
  }

  @Override
  public String softmax(Layer.Softmax layer) {
    return "Softmax";
  }
}
