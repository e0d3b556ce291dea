package org.hexagondiff.app.report.text;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Network;
import org.hexagondiff.Parting;
import org.hexagondiff.Port;
import org.hexagondiff.Score;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Outputs;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;

/** Prints the parts of a result for a person. */
public final class ResultText {
  private static final int MAX_OUTPUTS = 20;
  private static final int MAX_APART = 8;
  private static final int MAX_LEADING = 4;
  private static final int MAX_INPUTS = 8;
  private static final int MAX_TOKENS = 128;

  /** Enough to tell any two float32 values apart. */
  private static final int VALUE_DIGITS = 9;

  private final PrintStream out;
  private final Problem problem;

  public ResultText(PrintStream out, Problem problem) {
    this.out = out;
    this.problem = problem;
  }

  /** Prints the answer, and what is needed to read it correctly. */
  public void headline(Answer answer, List<String> notes) {
    headline(out, answer.in(problem.arithmetic()), notes);
  }

  /** The same for an answer that is about no region. */
  public static void headline(PrintStream out, Answer answer, List<String> notes) {
    out.println(answer.line());
    for (String note : notes) {
      out.println("note: " + Words.printable(note));
    }
  }

  /** Prints what can be done about an open question. */
  public void advice(Advice advice) {
    TextTable table = new TextTable(2);
    for (Advice.Line line : advice.lines()) {
      table.row(line.name(), Words.printable(line.text()));
    }
    out.println();
    table.print(out);
    if (!advice.command().isEmpty()) {
      out.println("    " + Words.printable(advice.command()));
    }
  }

  /** Prints the interval of the difference, and what it took. */
  public void totals(OptionalDouble bound, boolean evaluated, OptionalDouble found, String effort) {
    String norm = Claims.measure(problem.question());
    String basis = evaluated ? "evaluated" : "proven";
    new TextTable(2)
        .row(basis + " bound" + norm, Numbers.up(bound))
        .row("largest difference found" + norm, Numbers.down(found))
        .row("arithmetic", Words.of(problem.arithmetic()))
        .row("time", effort)
        .print(out);
  }

  /** Prints what it took, where the outputs' difference is beside the question. */
  public void totals(String effort) {
    new TextTable(2)
        .row("arithmetic", Words.of(problem.arithmetic()))
        .row("time", effort)
        .print(out);
  }

  /** Prints the interval of each output. */
  public void intervals(List<Difference> outputs) {
    List<Integer> shown = Outputs.widest(outputs, MAX_OUTPUTS);
    TextTable table = new TextTable(3).row("output", "found", "bound");
    for (int i : shown) {
      Difference output = outputs.get(i);
      table.row(
          Words.printable(problem.models().first().output(i).toString()),
          Numbers.down(output.found()),
          Numbers.up(output.bound()));
    }
    out.println();
    table.print(out);
    leftOut(outputs.size() - shown.size());
  }

  /** Prints an input, and there both networks' outputs, or the scores that decided the class. */
  public void counterexample(String whose, Witness witness) {
    out.println();
    out.println("counterexample" + whose + Words.place(witness) + ":" + inputs(witness));
    if (Claims.isAboutClasses(problem.question())) {
      scores(witness);
      return;
    }
    double[] first = witness.first();
    double[] second = witness.second();
    int furthest = witness.furthest().flat();
    List<Integer> shown = Outputs.telling(witness, MAX_APART);
    TextTable table = new TextTable(5).row("output", " first", " second", " difference");
    for (int i : shown) {
      table.row(
          Words.printable(witness.output(i).toString()),
          signed(first[i], VALUE_DIGITS),
          signed(second[i], VALUE_DIGITS),
          signed(second[i] - first[i], 6),
          i == furthest ? "<- furthest apart" : "");
    }
    table.print(out);
    leftOut(first.length - shown.size());
  }

  private void scores(Witness witness) {
    List<Score> shown = Outputs.leading(witness.scores(), MAX_LEADING);
    TextTable table = new TextTable(4).row("class", " first's score", " second's score");
    for (Score score : shown) {
      String whose = score.firstPicks() ? "first" : score.secondPicks() ? "second" : "";
      table.row(
          Words.printable(score.label()),
          signed(score.first(), VALUE_DIGITS),
          signed(score.second(), VALUE_DIGITS),
          whose.isEmpty() ? "" : "<- the " + whose + "'s class" + Claims.row(witness));
    }
    table.print(out);
    if (shown.size() < witness.scores().size()) {
      out.println("  and " + (witness.scores().size() - shown.size()) + " more, with lower scores");
    }
  }

  /** Prints where the models part. */
  public void parting(Parting parting) {
    out.println();
    out.println(Words.printable(Claims.parting(parting)));
    if (parting.more() > 0) {
      out.println("  " + Claims.further(parting));
    }
  }

  /** Prints the input at which float32 breaks a proof. */
  public void float32Input(Witness witness) {
    out.println();
    out.println("float32 breaks it" + Words.place(witness) + ":" + inputs(witness));
  }

  private void leftOut(int outputs) {
    if (outputs > 0) {
      out.println("  and " + outputs + " more, which --json prints");
    }
  }

  /** Token ids and the move of an inner tensor get a line each. */
  private String inputs(Witness witness) {
    Network network = problem.models().first();
    double[] input = witness.input();
    StringBuilder lines = new StringBuilder();
    boolean named = network.varied().isPresent();
    int from = 0;
    for (Port port : network.inputs()) {
      if (port.role() == Port.Role.FREE) {
        named |= port.isSampled();
        String name = Words.printable(port.name());
        double[] values = Arrays.copyOfRange(input, from, from + port.size());
        from += port.size();
        boolean move = network.varied().isPresent() && from == input.length;
        lines
            .append(System.lineSeparator())
            .append("  ")
            .append(
                values(
                    move ? "move of " + name : name,
                    values,
                    port.isSampled() ? MAX_TOKENS : MAX_INPUTS));
      }
    }
    return named ? lines.toString() : " " + values("input", input, MAX_INPUTS);
  }

  private static String values(String name, double[] input, int most) {
    StringBuilder text = new StringBuilder(name);
    for (int i = 0; i < Math.min(input.length, most); i++) {
      text.append(' ').append(Numbers.nearest(input[i], VALUE_DIGITS));
    }
    if (input.length > most) {
      text.append(" ... (--json prints all ").append(input.length).append(')');
    }
    return text.toString();
  }

  private static String signed(double value, int digits) {
    return (value < 0 ? "" : " ") + (Double.isNaN(value) ? "none" : Numbers.nearest(value, digits));
  }
}
