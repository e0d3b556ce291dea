package org.hexagondiff;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.ports.DeclaredShapes;
import org.hexagondiff.property.ComparedOutputs;
import org.hexagondiff.property.DeclaredNetworks;
import org.hexagondiff.property.Remarks;
import org.hexagondiff.query.Case;
import org.hexagondiff.vnnlib.Query;
import org.hexagondiff.vnnlib.QueryReader;
import org.hexagondiff.vnnlib.Signature;

/** A VNN-LIB 1.0 or 2.0 file. Immutable. */
public final class Specification {
  /**
   * What the file declares of one network. Version 1.0 names none, and declares the network {@code
   * N} with the flat tensors {@code X} and {@code Y}.
   *
   * @param name the network's name
   * @param equalTo the earlier network that is the same model, if any
   * @param inputs each of its inputs
   * @param outputs each of its outputs
   */
  public record Declaration(
      String name, Optional<String> equalTo, List<Tensor> inputs, List<Tensor> outputs) {}

  /**
   * A declared input or output.
   *
   * @param name the variable's name
   * @param type {@code real} or {@code float32}, in the file's spelling
   * @param shape the dimensions; none for a scalar
   */
  public record Tensor(String name, String type, List<Integer> shape) {}

  private final Path file;
  private final Query query;

  private Specification(Path file, Query query) {
    this.file = file;
    this.query = query;
  }

  /**
   * Reads a VNN-LIB file, gzipped if its name ends in {@code .gz}.
   *
   * @throws InvalidInputException if it is unreadable, malformed, unsupported or past a limit
   */
  public static Specification read(Path file) {
    try {
      return new Specification(file, QueryReader.read(file));
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  /**
   * Returns the file's input boxes, leaving its comparisons of outputs aside.
   *
   * @throws InvalidInputException if the file allows no input, or if what it allows is neither a
   *     box nor one union of boxes
   */
  public Region region() {
    if (query.notRegion() != null) {
      throw new InvalidInputException(file + ": " + query.notRegion());
    }
    return new Region(query.boxes(), this);
  }

  /** Returns whether the file asserts anything that {@link #region} leaves aside. */
  public boolean assertsMoreThanRegion() {
    return query.beyondBoxes();
  }

  /** Returns the major version of the format: 1 or 2. */
  public int version() {
    return query.version();
  }

  /** Returns how many networks the file speaks of: one or two. */
  public int networkCount() {
    return query.networks().size();
  }

  /** Returns the networks in the file's order. */
  public List<Declaration> declarations() {
    List<Declaration> declarations = new ArrayList<>();
    for (Signature network : query.networks()) {
      declarations.add(
          new Declaration(
              network.name(),
              Optional.ofNullable(network.equalTo()),
              network.inputs().stream().map(Specification::tensor).toList(),
              network.outputs().stream().map(Specification::tensor).toList()));
    }
    return List.copyOf(declarations);
  }

  private static Tensor tensor(Signature.Tensor tensor) {
    return new Tensor(tensor.name(), tensor.type(), tensor.shape());
  }

  /** Returns the arithmetic that the file's types demand. */
  public Arithmetic arithmetic() {
    return query.networks().get(0).input().isFloat32() ? Arithmetic.FLOAT32 : Arithmetic.REAL;
  }

  /** Returns one-line warnings about the query as written, such as that it is vacuous. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    for (String warning : query.warnings()) {
      warnings.add(file + ": " + warning);
    }
    return List.copyOf(warnings);
  }

  /** Refuses networks whose inputs are not the declared ones. */
  void requireInputs(Model first, Model second) {
    for (int n = 0; n < networkCount(); n++) {
      require(query.networks().get(n).inputs(), (n == 0 ? first : second).free(), "input");
    }
  }

  /** The query as written, once the models are known to fit it; empty if it is vacuous. */
  List<Case> cases(Model first, Model second) {
    requireInputs(first, second);
    try {
      DeclaredNetworks.require(query.networks(), first, second);
      for (int n = 0; n < networkCount(); n++) {
        Signature declared = query.networks().get(n);
        Model model = n == 0 ? first : second;
        // A box in version 1.0 need not declare any output.
        if (declared.output().size() > 0) {
          ComparedOutputs.requireNumbers(model, n == 0 ? "first" : "second");
          DeclaredShapes.require(declared.outputs(), model.compared(), "output");
        }
      }
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
    return query.cases();
  }

  private void require(List<Signature.Tensor> declared, List<ModelPort> ports, String kind) {
    try {
      DeclaredShapes.require(declared, ports, kind);
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  /** Adds what an answer to the query as written must say. */
  Remarks remarks(Model first, Model second, Remarks given) {
    Remarks others = DeclaredNetworks.noted(query.networks(), first, second, given);
    Remarks remarks =
        arithmetic() == Arithmetic.REAL
            ? others
            : others.with(
                "The query's literals, sums and products are read as exact real numbers; only the"
                    + " networks and the limits of the inputs are rounded to float32.");
    return query.cases().isEmpty()
        ? remarks.neverMet(
            "The premise is never met: the query's own assertions contradict each other.")
        : remarks;
  }
}
