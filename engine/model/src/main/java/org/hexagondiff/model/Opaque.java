package org.hexagondiff.model;

import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Numbers;
import org.jspecify.annotations.Nullable;

/**
 * An operator whose meaning is not known, in an {@link Outline}. It corresponds to one that is
 * written alike. Its layer only holds a place among the tensors, and the operands are what it
 * reads. Some, such as a lookup in a table, can be run all the same.
 */
public final class Opaque implements Activation {
  /** Begins the text of an attribute that is a digest. Two may differ and mean the same. */
  public static final String DIGEST = "#";

  /** The attribute of a lookup that says how many rows its table has. */
  public static final String ROWS = "rows of the table";

  private final String operator;
  public final String version;
  public final Map<String, String> attributes;
  public final List<Integer> operands;
  public final List<Numbers> constants;

  private final @Nullable DoubleUnaryOperator function;

  /**
   * Takes all that decides the result.
   *
   * @param version the definition under which the operator is read
   * @param attributes its settings, and the types and shapes of its inputs, as text
   */
  public Opaque(
      String operator,
      String version,
      Map<String, String> attributes,
      List<Integer> operands,
      List<Numbers> constants) {
    this(operator, version, attributes, operands, constants, null);
  }

  private Opaque(
      String operator,
      String version,
      Map<String, String> attributes,
      List<Integer> operands,
      List<Numbers> constants,
      @Nullable DoubleUnaryOperator function) {
    this.operator = operator;
    this.version = version;
    this.attributes = attributes;
    this.operands = operands;
    this.constants = constants;
    this.function = function;
  }

  @Override
  public String name() {
    return operator;
  }

  /** The same operator, whose layer gives these values in a run. */
  public Opaque running(DoubleUnaryOperator function) {
    return new Opaque(operator, version, attributes, operands, constants, function);
  }

  public boolean isRunnable() {
    return function != null;
  }

  @Override
  public double value(double x) {
    return function == null ? Double.NaN : function.applyAsDouble(x);
  }

  @Override
  public double derivative(double x) {
    return Double.NaN;
  }

  @Override
  public double valueError(double x) {
    return Double.POSITIVE_INFINITY;
  }

  @Override
  public double steepest(double lower, double upper) {
    return Double.POSITIVE_INFINITY;
  }

  @Override
  public boolean admits(double lower, double upper) {
    return false;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return Double.POSITIVE_INFINITY;
  }
}
