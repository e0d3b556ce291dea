package org.hexagondiff.cli.standard;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code supports}: reports one capability as the VNN-LIB standard asks a solver to. */
public final class SupportsCommand implements Subcommand {
  private enum Capability {
    ONNX_OPSET_VERSIONS("The oldest and the newest opset."),
    ONNX_ELEMENT_TYPES("The types that a query may declare."),
    ONNX_OPERATORS("The operators that a model may use."),
    VNNLIB_VERSIONS("The oldest and the newest version."),
    HIDDEN_NODE_THEORIES("Whether a query may declare hidden nodes."),
    MULTIPLE_INPUT_OUTPUT_THEORIES("Whether a network may have several inputs or outputs."),
    MULTIPLE_NETWORK_THEORIES("How networks may be related. At most two, with tied inputs."),
    MULTIPLE_NODE_COMPARISON_THEORIES("Whether a comparison may mix tensors of one network."),
    ARITHMETIC_COMPLEXITY_THEORIES("The arithmetic that a comparison may use."),
    OPTIMISED_DISJUNCTIVE_REASONING("Whether an 'or' is searched without multiplying it out."),
    SERIALISE_ASSIGNMENTS("Whether verify can write an assignment as TensorProto files.");

    private final String help;

    Capability(String help) {
      this.help = help;
    }

    String option() {
      return "--" + Words.of(this);
    }

    List<String> answer() {
      return switch (this) {
        case ONNX_OPSET_VERSIONS -> List.of("" + Network.oldestOpset(), "" + Network.newestOpset());
        case ONNX_ELEMENT_TYPES -> List.of("real", "float32");
        case ONNX_OPERATORS -> Network.supportedOperators();
        case VNNLIB_VERSIONS -> List.of("1.0", "2.0");
        case HIDDEN_NODE_THEORIES -> List.of("NH");
        case MULTIPLE_INPUT_OUTPUT_THEORIES -> List.of("SIO", "MIO");
        case MULTIPLE_NETWORK_THEORIES -> List.of("SNET", "MENET", "MINET", "MNET");
        case MULTIPLE_NODE_COMPARISON_THEORIES -> List.of("SNC", "MNC");
        case ARITHMETIC_COMPLEXITY_THEORIES -> List.of("BND", "OUTC", "LIN");
        case OPTIMISED_DISJUNCTIVE_REASONING, SERIALISE_ASSIGNMENTS -> List.of("true");
      };
    }
  }

  @Override
  public void declare(CommandSpec spec) {
    for (Capability capability : Capability.values()) {
      Arguments.addFlag(spec, capability.option(), capability.help);
    }
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) {
    List<Capability> asked = new ArrayList<>();
    for (Capability capability : Capability.values()) {
      if (arguments.has(capability.option())) {
        asked.add(capability);
      }
    }
    if (asked.size() != 1) {
      throw new InvalidInputException(
          "supports takes exactly one capability (see hexagondiff supports --help)");
    }
    for (String line : asked.get(0).answer()) {
      terminal.out().print(line + "\n");
    }
    return ExitCode.OK;
  }
}
