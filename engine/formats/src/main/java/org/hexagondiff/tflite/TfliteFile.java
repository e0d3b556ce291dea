package org.hexagondiff.tflite;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Names;

/**
 * The tables of a TFLite file. Every index among them has been checked.
 *
 * @param subgraphs the model, and then the conditions and bodies of its loops
 * @param outputNames those of the signature, which are the model's own, or else the tensors'
 * @param allowsHalves whether its metadata lets a runtime compute and sum in float16
 */
record TfliteFile(List<Subgraph> subgraphs, List<String> outputNames, boolean allowsHalves) {
  /** Stands for an optional input that is left out. */
  static final int ABSENT = -1;

  private static final int VERSION = 3;
  private static final int CUSTOM = 32;

  /** Its operators are in the order in which they run. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Subgraph(
      List<StoredTensor> tensors, int[] inputs, int[] outputs, List<Operator> operators) {}

  /** One node, whose {@code fields} hold its options. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Operator(String kind, int[] inputs, int[] outputs, int[] intermediates, Fields fields) {}

  /** Whether a file starts as a TFLite file does. */
  static boolean isMarked(ByteBuffer start) {
    return start.limit() >= 8
        && start.slice(4, 4).equals(ByteBuffer.wrap(new byte[] {'T', 'F', 'L', '3'}));
  }

  static TfliteFile parse(ByteBuffer bytes, MemoryBudget budget) {
    if (!isMarked(bytes)) {
      throw Fields.damaged();
    }
    Fields model = Fields.root(bytes, budget);
    if (model.integer(0) != VERSION) {
      throw new Refusal("TFLite schema " + model.integer(0) + " is not supported, only " + VERSION);
    }
    List<String> kinds = new ArrayList<>();
    for (Fields code : model.tables(1)) {
      // Numbers past 127 have a newer field.
      int number = Math.max(code.choice(0), code.integer(3));
      kinds.add(number == CUSTOM ? "CUSTOM " + Names.quoted(code.text(1)) : Builtins.name(number));
    }
    List<Fields> buffers = model.tables(4);
    List<Subgraph> subgraphs = new ArrayList<>();
    for (Fields subgraph : model.tables(2)) {
      subgraphs.add(subgraph(subgraph, kinds, buffers));
    }
    if (subgraphs.isEmpty() || subgraphs.get(0).outputs.length == 0) {
      throw new Refusal("not a TFLite model: it has no graph with an output");
    }
    boolean halves = false;
    for (Fields entry : model.tables(6)) {
      switch (entry.text(0)) {
        case "reduced_precision_support" ->
            halves |= !at(buffers, entry.integer(1)).text(0).endsWith("accfp32");
        case "COMPRESSION_METADATA" ->
            throw new Refusal(
                "its weights are compressed for TFLite Micro, which is not supported");
        default -> {} // The rest describes the model, or plans its memory.
      }
    }
    return new TfliteFile(subgraphs, outputNames(subgraphs.get(0), model.tables(7)), halves);
  }

  private static Subgraph subgraph(Fields subgraph, List<String> kinds, List<Fields> buffers) {
    List<StoredTensor> tensors = new ArrayList<>();
    for (Fields tensor : subgraph.tables(0)) {
      tensors.add(StoredTensor.of(tensor, buffers));
    }
    List<Operator> operators = new ArrayList<>();
    for (Fields operator : subgraph.tables(3)) {
      operators.add(
          new Operator(
              at(kinds, operator.integer(0)),
              indices(operator, 1, ABSENT, tensors),
              indices(operator, 2, 0, tensors),
              indices(operator, 8, 0, tensors),
              operator));
    }
    return new Subgraph(
        tensors, indices(subgraph, 1, 0, tensors), indices(subgraph, 2, 0, tensors), operators);
  }

  private static int[] indices(Fields table, int field, int least, List<StoredTensor> tensors) {
    int[] indices = table.integers(field);
    for (int index : indices) {
      if (index < least || index >= tensors.size()) {
        throw Fields.damaged();
      }
    }
    return indices;
  }

  private static List<String> outputNames(Subgraph main, List<Fields> signatures) {
    if (signatures.size() > 1 || (signatures.size() == 1 && signatures.get(0).integer(4) != 0)) {
      throw new Refusal("it has several signatures; convert the one to check by itself");
    }
    String[] named = new String[main.tensors.size()];
    for (Fields signature : signatures) {
      for (Fields output : signature.tables(1)) {
        at(main.tensors, output.integer(1));
        named[output.integer(1)] = output.text(0);
      }
    }
    List<String> names = new ArrayList<>();
    for (int output : main.outputs) {
      names.add(named[output] == null ? main.tensors.get(output).name() : named[output]);
    }
    return names;
  }

  /** The entry that an index in the file names. */
  static <T> T at(List<T> entries, int index) {
    if (index < 0 || index >= entries.size()) {
      throw Fields.damaged();
    }
    return entries.get(index);
  }

  Subgraph main() {
    return subgraphs.get(0);
  }
}
