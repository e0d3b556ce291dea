package org.hexagondiff.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.hexagondiff.graph.Refusal;

/** Refuses the files that training frameworks save, by name and with the line that exports them. */
public final class ForeignModels {
  /** How many of a file's first bytes tell. */
  public static final int START = 512;

  private static final String FROM_TORCH =
      "torch.onnx.export(model.eval(), (example_input,), \"model.onnx\")";

  private static final String TORCH_ENTRY =
      "(?s)[^/\\x00]*/(data\\.pkl|\\.?data/|code/|version|archive_format|serialized_).*";

  private static final String KERAS_ENTRY =
      "(?s)(metadata\\.json|config\\.json|model\\.weights\\.h5).*";

  /** Where the name of a zip archive's first entry begins. */
  private static final int ENTRY = 30;

  private ForeignModels() {}

  /** Refuses a SavedModel's folder, or the graph in it. */
  static void refuse(Path file) {
    if (file.endsWith("saved_model.pb") || Files.exists(file.resolve("saved_model.pb"))) {
      throw refusal("a TensorFlow SavedModel", "", converted("from_saved_model(folder)"));
    }
  }

  /** No ONNX or TFLite file begins as these do. The name may be empty. */
  public static void refuse(byte[] bytes, String name) {
    String start = new String(bytes, 0, Math.min(bytes.length, START), ISO_8859_1);
    String entry =
        start.startsWith("PK\3\4") && start.length() > ENTRY ? start.substring(ENTRY) : "";
    boolean pickle = start.length() > 1 && start.charAt(0) == 0x80 && start.charAt(1) <= 5;
    if ((!entry.isEmpty() && entry.matches(TORCH_ENTRY))
        || (pickle && (start.startsWith("\212\nl\374\234F\371", 2) || start.contains("torch")))) {
      throw refusal("a PyTorch file", "load the model and ", FROM_TORCH);
    }
    if ((!entry.isEmpty() && entry.matches(KERAS_ENTRY)) || start.startsWith("\211HDF\r\n")) {
      String kind = entry.isEmpty() ? "an HDF5 file, as Keras saves" : "a Keras file";
      throw refusal(kind, "load the model and ", converted("from_keras_model(model)"));
    }
    if (name.toLowerCase(Locale.ROOT).endsWith(".safetensors") && start.startsWith("{", 8)) {
      throw refusal(
          "weights in safetensors, with no graph", "load them in PyTorch and ", FROM_TORCH);
    }
  }

  private static String converted(String source) {
    return "open(\"model.tflite\", \"wb\").write(tf.lite.TFLiteConverter." + source + ".convert())";
  }

  private static Refusal refusal(String kind, String first, String line) {
    return new Refusal(kind + ", not ONNX or TFLite; " + first + "export it with: " + line);
  }
}
