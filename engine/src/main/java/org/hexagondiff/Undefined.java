package org.hexagondiff;

import org.hexagondiff.tensor.Names;

/**
 * The first node of a model that gave no finite number, when it was run on an input of the region.
 *
 * @param inFirst whether that is the first model
 * @param node the node's name
 * @param nan whether it gave NaN, and not an infinity
 * @param input which input that was, such as "the sample"
 */
public record Undefined(boolean inFirst, String node, boolean nan, String input) {
  /** Returns it as a clause for a person. */
  public String description() {
    return ("node " + Names.quoted(node) + " of the " + (inFirst ? "first" : "second") + " model")
        + (" gives " + (nan ? "NaN" : "an infinity") + " at " + input);
  }
}
