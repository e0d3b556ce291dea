package org.hexagondiff.onnx.call;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Operators by name. Those outside ONNX's own domain are named {@code domain.Operator}. */
public final class OperatorTable {
  private final Map<String, OnnxOperator> operators = new HashMap<>();
  private final Map<String, Form> forms = new HashMap<>();

  /** A second operator of one name takes the nodes to which the first objects. */
  public void put(String name, OnnxOperator operator) {
    OnnxOperator first = operators.get(name);
    operators.put(name, first == null ? operator : new Either(first, operator));
  }

  /** The same, and declares the form of every operator of that name. */
  public void put(String name, OnnxOperator operator, Form form) {
    put(name, operator);
    forms.put(name, form);
  }

  /** Replaces an operator by one that extends it. */
  public void wrap(String name, UnaryOperator<OnnxOperator> extension) {
    operators.put(name, extension.apply(Objects.requireNonNull(operators.get(name))));
  }

  /** Adds an operator of onnxruntime's domain. */
  public void putRuntime(String name, OnnxOperator operator) {
    put("com.microsoft." + name, operator);
  }

  public void putRuntime(String name, OnnxOperator operator, Form form) {
    put("com.microsoft." + name, operator, form);
  }

  public Form form(String name) {
    return forms.getOrDefault(name, Form.OTHER);
  }

  public @Nullable OnnxOperator find(String name) {
    return operators.get(name);
  }

  /** The sorted names, without those that only compute constants. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Map.Entry<String, OnnxOperator> entry : operators.entrySet()) {
      if (!entry.getValue().isForConstants()) {
        names.add(entry.getKey());
      }
    }
    Collections.sort(names);
    return List.copyOf(names);
  }

  private record Either(OnnxOperator first, OnnxOperator second) implements OnnxOperator {
    @Override
    public boolean tracksDrift() {
      return first.tracksDrift() || second.tracksDrift();
    }

    @Override
    public boolean isForConstants() {
      return first.isForConstants() && second.isForConstants();
    }

    @Override
    public Value lower(NodeCall call) {
      return (first.objection(call.varying()) == null ? first : second).lower(call);
    }

    @Override
    public @Nullable String objection(Set<Integer> varying) {
      return first.objection(varying) == null ? null : second.objection(varying);
    }

    @Override
    public boolean readsValuesOf(int input) {
      return first.readsValuesOf(input) || second.readsValuesOf(input);
    }
  }
}
