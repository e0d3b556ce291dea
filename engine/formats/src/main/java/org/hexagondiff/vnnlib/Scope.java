package org.hexagondiff.vnnlib;

import java.io.IOException;
import java.util.List;
import org.hexagondiff.query.Formula.Term;

/** The declarations and variable names of one version of the format. */
sealed interface Scope permits FlatScope, TensorScope {
  int version();

  /** Reads the operands of a command other than {@code assert}, or refuses the command. */
  void command(String name, int line) throws IOException;

  /**
   * Reads a variable, as a term with coefficient one. An input of the second network has the
   * complement of its index, until it is merged with the first network's.
   */
  Term variable() throws IOException;

  /** Returns the networks, once the whole file has been read. */
  List<Signature> networks();

  /** Returns an element of a network's input as the file would spell it. */
  String inputName(int network, int index);
}
