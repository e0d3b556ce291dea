package org.hexagondiff.app.standard;

import java.nio.file.Path;
import org.hexagondiff.InvalidInputException;
import org.jspecify.annotations.Nullable;

/**
 * A model that is offered for one of a query's networks.
 *
 * @param name the network's name, or null for the only network that needs a model
 */
public record OfferedModel(@Nullable String name, Path file) {
  /** Reads the value of {@code --network}. */
  public static OfferedModel parse(String text) {
    int equals = text.indexOf('=');
    if (equals == 0 || equals == text.length() - 1) {
      throw new InvalidInputException("--network takes NAME=FILE, not '" + text + "'");
    }
    return new OfferedModel(
        equals < 0 ? null : text.substring(0, equals), Path.of(text.substring(equals + 1)));
  }
}
