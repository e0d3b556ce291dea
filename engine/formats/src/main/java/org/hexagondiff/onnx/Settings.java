package org.hexagondiff.onnx;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.hexagondiff.tensor.Names;

/**
 * Finds the valid attribute values that no operator here honours. That needs no shapes, so all of a
 * model's can be told at once. The operators still refuse them, and every value that is invalid.
 */
final class Settings {
  private Settings() {}

  /** Words to follow the operator's name, for each such attribute. */
  static List<String> objections(Step step) {
    List<String> objections = new ArrayList<>();
    for (Wire.Attribute attribute : step.attributes()) {
      String name = attribute.getName();
      if (name.equals("kernel_shape") && attribute.getIntegersCount() > 2) {
        objections.add("over " + attribute.getIntegersCount() + " spatial axes");
      } else if (!isHonoured(attribute)) {
        String text = Names.clean(attribute.getText());
        objections.add("with " + name + " = " + (text.isEmpty() ? attribute.getInteger() : text));
      }
    }
    return objections;
  }

  private static boolean isHonoured(Wire.Attribute attribute) {
    long value = attribute.getInteger();
    return switch (attribute.getName()) {
      case "channels_last",
          "is_packed_batching",
          "past_present_share_buffer",
          "qk_output",
          "training_mode" ->
          value == 0;
      case "smooth_softmax" -> value <= 0;
      case "spatial" -> value == 1;
      case "accuracy_level" -> value <= 4;
      case "stash_type" -> value == 1 || value == 11;
      case "post_transform" -> Set.of("NONE", "SOFTMAX", "LOGISTIC").contains(attribute.getText());
      case "equation" -> !attribute.getText().matches(".*([A-Za-z])[A-Za-z. ]*\\1.*");
      default -> true;
    };
  }
}
