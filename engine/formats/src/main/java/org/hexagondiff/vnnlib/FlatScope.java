package org.hexagondiff.vnnlib;

import static org.hexagondiff.vnnlib.Lexer.quote;
import static org.hexagondiff.vnnlib.Lexer.refusal;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.query.Formula.Source;
import org.hexagondiff.query.Formula.Term;
import org.hexagondiff.vnnlib.Lexer.Token;
import org.hexagondiff.vnnlib.Signature.Tensor;

/** Version 1.0: one network, whose elements are declared one by one as X_i and Y_j. */
final class FlatScope implements Scope {
  private final Lexer lexer;
  private final BitSet inputs = new BitSet();
  private final BitSet outputs = new BitSet();
  private int inputLine = 1;
  private int outputLine = 1;

  FlatScope(Lexer lexer) {
    this.lexer = lexer;
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public void command(String name, int line) throws IOException {
    switch (name) {
      case "declare-const" -> declare(lexer.word("a name"), line);
      case "declare-fun" -> {
        String variable = lexer.word("a name");
        lexer.expect(Token.OPEN);
        lexer.expect(Token.CLOSE);
        declare(variable, line);
      }
      case "set-logic" -> lexer.word("a logic");
      case "check-sat", "get-model", "exit" -> {}
      case "declare-network", "vnnlib-version" ->
          throw refusal(line, "a file of version 2.0 must begin with (vnnlib-version <2.0>)");
      default -> throw refusal(line, "the command " + quote(name) + " is not supported");
    }
  }

  private void declare(String name, int line) throws IOException {
    int index = index(name);
    if (index < 0) {
      throw refusal(line, quote(name) + " is not supported; variables are X_0, ... and Y_0, ...");
    }
    if (index >= Limits.ELEMENTS) {
      throw refusal(line, quote(name) + " is past the limit of " + Limits.ELEMENTS + " elements");
    }
    String type = lexer.word("a type");
    if (!type.equalsIgnoreCase("real")) {
      throw refusal(line, "the type " + quote(type) + " is not supported; use Real");
    }
    boolean input = name.charAt(0) == 'X';
    BitSet declared = input ? inputs : outputs;
    if (declared.get(index)) {
      throw refusal(line, quote(name) + " is declared twice");
    }
    if (declared.isEmpty()) {
      if (input) {
        inputLine = line;
      } else {
        outputLine = line;
      }
    }
    declared.set(index);
  }

  @Override
  public Term variable() throws IOException {
    int line = lexer.line();
    String name = lexer.word("a number or a variable");
    int index = index(name);
    boolean input = name.charAt(0) == 'X';
    if (index < 0 || !(input ? inputs : outputs).get(index)) {
      throw refusal(line, quote(name) + " is not declared");
    }
    return new Term(input ? Source.INPUT : Source.FIRST, index, BigDecimal.ONE);
  }

  /** A leading zero would give one element two names. */
  private static int index(String name) {
    boolean named = name.startsWith("X_") || name.startsWith("Y_");
    return named && (name.length() == 3 || !name.startsWith("0", 2))
        ? Decimals.natural(name, 2)
        : -1;
  }

  @Override
  public List<Signature> networks() {
    if (inputs.isEmpty()) {
      throw new Refusal("no input is declared; the file is empty or not VNN-LIB");
    }
    Tensor input = tensor("X", inputs, inputLine);
    return List.of(
        new Signature("N", null, false, List.of(input), List.of(tensor("Y", outputs, outputLine))));
  }

  private static Tensor tensor(String name, BitSet declared, int line) {
    int size = declared.length();
    int gap = declared.nextClearBit(0);
    if (gap < size) {
      throw refusal(line, name + "_" + (size - 1) + " is declared but not " + name + "_" + gap);
    }
    return new Tensor(name, "real", List.of(size), size, line);
  }

  @Override
  public String inputName(int network, int index) {
    return "X_" + index;
  }
}
