package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Lexer.quote;
import static org.hexagondiff.vnnlib.Lexer.refusal;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;
import org.hexagondiff.vnnlib.Lexer.Token;
import org.hexagondiff.vnnlib.Signature.Tensor;
import org.jspecify.annotations.Nullable;

/** Version 2.0: one or two networks, each with named input and output tensors. */
final class TensorScope implements Scope {
  private static final int MOST_TENSORS = 1024;

  /** A tensor's place in its network's flat input or output; a tied one is the second's input. */
  private record Placed(Tensor tensor, Source source, int offset, boolean tied) {}

  private final Lexer lexer;
  private final Map<String, Placed> variables = new HashMap<>();
  private final List<Signature> networks = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private @Nullable String queryType;

  /** Reads the operand of {@code vnnlib-version}. */
  TensorScope(Lexer lexer) throws IOException {
    this.lexer = lexer;
    int line = lexer.line();
    String version = lexer.word("a version such as <2.0>");
    for (int i = 0; i < 2 && lexer.token() == Token.WORD; i++) {
      version += lexer.word("'>'");
    }
    if (!version.equals("<2.0>") && !version.equals("2.0")) {
      throw refusal(line, "the version " + quote(version) + " is not supported, only <2.0>");
    }
  }

  @Override
  public int version() {
    return 2;
  }

  @Override
  public void command(String name, int line) throws IOException {
    if (!name.equals("declare-network")) {
      throw refusal(line, "the command " + quote(name) + " is not part of VNN-LIB 2.0");
    }
    if (networks.size() == 2) {
      throw refusal(line, "a third network is not supported");
    }
    networks.add(network(line));
  }

  private Signature network(int line) throws IOException {
    String name = newName();
    String equalTo = null;
    Signature relative = null;
    List<Tensor> inputs = new ArrayList<>();
    List<Tensor> outputs = new ArrayList<>();
    while (lexer.accept(Token.OPEN)) {
      int at = lexer.line();
      String clause = lexer.word("a declaration");
      switch (clause) {
        case "equal-to", "isomorphic-to" -> {
          if (relative != null) {
            throw refusal(at, "a network may have only one equal-to or isomorphic-to");
          }
          relative = earlier(lexer.word("a network's name"), at);
          equalTo = clause.equals("equal-to") ? relative.name() : null;
        }
        case "declare-input" -> declare(inputs, Source.INPUT, at);
        case "declare-output" ->
            declare(outputs, networks.isEmpty() ? Source.FIRST : Source.SECOND, at);
        case "declare-hidden" ->
            throw refusal(at, "hidden nodes (declare-hidden) are not supported");
        default -> throw refusal(at, quote(clause) + " is not part of a network's declaration");
      }
      lexer.expect(Token.CLOSE);
    }
    if (lexer.token() != Token.CLOSE) {
      throw lexer.expected("'(' or ')'");
    }
    if (inputs.isEmpty() || outputs.isEmpty()) {
      throw refusal(line, "the network " + quote(name) + " needs an input and an output");
    }
    Signature network =
        new Signature(
            name,
            equalTo,
            relative != null && equalTo == null,
            List.copyOf(inputs),
            List.copyOf(outputs));
    if (!networks.isEmpty()) {
      requireSameSize(networks.get(0).input(), network.input());
      requireSameSize(networks.get(0).output(), network.output());
    }
    return network;
  }

  private Signature earlier(String name, int line) {
    if (networks.isEmpty() || !networks.get(0).name().equals(name)) {
      throw refusal(line, quote(name) + " is not a network declared earlier");
    }
    return networks.get(0);
  }

  private static void requireSameSize(Tensor first, Tensor second) {
    if (first.size() != second.size()) {
      throw refusal(
          second.line(),
          "networks of different sizes are not supported: "
              + (quote(first.name()) + " has " + first.size() + " elements and ")
              + (quote(second.name()) + " has " + second.size()));
    }
  }

  private void declare(List<Tensor> earlier, Source source, int line) throws IOException {
    int offset = earlier.stream().mapToInt(Tensor::size).sum();
    Tensor tensor = tensor(line);
    if (earlier.size() == MOST_TENSORS || (long) offset + tensor.size() > Limits.ELEMENTS) {
      String limit = MOST_TENSORS + " tensors or " + Limits.ELEMENTS + " elements together";
      throw refusal(line, quote(tensor.name()) + " is past the limit of " + limit);
    }
    earlier.add(tensor);
    boolean tied = source == Source.INPUT && !networks.isEmpty();
    variables.put(tensor.name(), new Placed(tensor, source, offset, tied));
  }

  private Tensor tensor(int line) throws IOException {
    String name = newName();
    String type = lexer.word("a type");
    if (!type.equalsIgnoreCase("real") && !type.equalsIgnoreCase("float32")) {
      throw refusal(line, "the type " + quote(type) + " is not supported, only real and float32");
    }
    if (queryType != null && !queryType.equalsIgnoreCase(type)) {
      throw refusal(line, "the types real and float32 cannot be mixed");
    }
    queryType = type;
    List<Integer> shape = new ArrayList<>();
    long size = 1;
    lexer.expect(Token.OPEN_INDEX);
    while (!lexer.accept(Token.CLOSE_INDEX)) {
      if (!shape.isEmpty()) {
        lexer.expect(Token.COMMA);
      }
      int dimension = lexer.natural();
      shape.add(dimension);
      size *= dimension;
      if (size == 0) {
        throw refusal(line, quote(name) + " has a dimension of 0");
      }
      if (size > Limits.ELEMENTS || shape.size() > Limits.RANK) {
        String limit = Limits.ELEMENTS + " elements or " + Limits.RANK + " dimensions";
        throw refusal(line, quote(name) + " is past the limit of " + limit);
      }
    }
    if (lexer.token() == Token.WORD) {
      throw refusal(line, quote(lexer.word("a name")) + " after a shape is not supported");
    }
    return new Tensor(name, type, List.copyOf(shape), (int) size, line);
  }

  /** Names become file names when an assignment is saved, so the grammar is kept strictly. */
  private String newName() throws IOException {
    int line = lexer.line();
    String name = lexer.word("a name");
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (!Character.isLetter(c) && (i == 0 || !(Character.isDigit(c) || c == '_'))) {
        throw refusal(line, quote(name) + " is not a name: a letter, then letters, digits or _");
      }
    }
    if (!names.add(name)) {
      throw refusal(line, quote(name) + " is declared twice");
    }
    return name;
  }

  @Override
  public Term variable() throws IOException {
    int line = lexer.line();
    String name = lexer.word("a number or a variable");
    Placed placed = variables.get(name);
    if (placed == null) {
      throw refusal(line, quote(name) + " is not declared");
    }
    int index = placed.offset() + flatIndex(placed.tensor(), line);
    return new Term(placed.source(), placed.tied() ? ~index : index, BigDecimal.ONE);
  }

  private int flatIndex(Tensor tensor, int line) throws IOException {
    List<Integer> shape = tensor.shape();
    int flat = 0;
    int axis = 0;
    if (lexer.accept(Token.OPEN_INDEX)) {
      for (; !lexer.accept(Token.CLOSE_INDEX); axis++) {
        if (axis > 0 && !lexer.accept(Token.COMMA)) {
          throw lexer.expected("',' or ']'");
        }
        int index = lexer.natural();
        if (axis == shape.size() || index >= shape.get(axis)) {
          throw badIndex(tensor, line);
        }
        flat = flat * shape.get(axis) + index;
      }
    }
    if (axis < shape.size()) {
      throw badIndex(tensor, line);
    }
    return flat;
  }

  private static Refusal badIndex(Tensor tensor, int line) {
    return refusal(
        line,
        quote(tensor.name())
            + (" has the shape " + tensor.shape())
            + " and takes one index per dimension, from 0 to below its length");
  }

  @Override
  public List<Signature> networks() {
    if (networks.isEmpty()) {
      throw new Refusal("no network is declared");
    }
    return List.copyOf(networks);
  }

  @Override
  public String inputName(int network, int index) {
    int rest = index;
    for (Tensor input : networks.get(network).inputs()) {
      if (rest < input.size()) {
        return elementName(input, rest);
      }
      rest -= input.size();
    }
    throw new IndexOutOfBoundsException(index);
  }

  private static String elementName(Tensor input, int index) {
    StringBuilder name = new StringBuilder(input.name());
    int stride = input.size();
    for (int axis = 0; axis < input.shape().size(); axis++) {
      int dimension = input.shape().get(axis);
      stride /= dimension;
      name.append(axis == 0 ? '[' : ',').append(index / stride % dimension);
    }
    return input.shape().isEmpty() ? input.name() : name.append(']').toString();
  }
}
