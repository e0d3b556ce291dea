package org.hexagondiff.cli;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.Port;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.text.TextTable;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code inspect}: shows one or two models as they were read, and how their neurons match. */
final class InspectCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "MODEL", true, "An ONNX or TFLite model.");
    Arguments.addFile(spec, "SECOND", false, "A model to match it with.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) {
    arguments.requireOrder("MODEL.onnx [SECOND.onnx]");
    List<Network> networks = new ArrayList<>();
    // A malformed flag is one error, not one for each model.
    LoadOptions given = ModelFlags.options(arguments);
    LoadOptions options = arguments.hasFile(1) ? given.forPair() : given;
    int code = ExitCode.OK;
    for (int index = 0; arguments.hasFile(index); index++) {
      try {
        Path file = arguments.file(index);
        Network network =
            index == 0
                ? Network.load(file, options)
                : ModelFlags.loadSecond(
                    arguments, file, networks.isEmpty() ? null : networks.get(0));
        print(terminal.out(), file.toString(), network);
        networks.add(network);
      } catch (InvalidInputException refusal) {
        // Go on, so that one run tells everything that is wrong with both models.
        terminal.error(Failures.describe(refusal));
        code = ExitCode.BAD_INPUT;
      }
    }
    if (networks.size() == 2) {
      Models models =
          ModelFlags.match(
              arguments.file(0).toString(),
              networks.get(0),
              arguments.file(1).toString(),
              networks.get(1));
      models.describeMatching().forEach(terminal.out()::println);
    }
    return code;
  }

  private static void print(PrintStream out, String file, Network network) {
    out.println(Words.printable(file) + ":");
    TextTable ports = new TextTable(4);
    for (Port port : network.inputs()) {
      ports.row(cells("input", port));
    }
    for (Port port : network.outputs()) {
      ports.row(cells("output", port));
    }
    ports.print(out);
    for (String layer : network.layers()) {
      out.println("  " + Words.printable(layer));
    }
    out.flush();
  }

  private static String[] cells(String side, Port port) {
    String role =
        switch (port.role()) {
          case FREE, COMPARED -> "";
          case FIXED -> "held by --fix";
          case UNUSED -> "nothing reads it";
          case LABEL -> "a label, which only --top-1 compares";
          case LEFT_OUT -> "left out";
        };
    // An output that is left out is not computed, so its shape is not known.
    String shape = port.role() == Port.Role.LEFT_OUT ? "" : " " + port.shape();
    return new String[] {side, Words.printable(port.name()), port.type() + shape, role};
  }
}
