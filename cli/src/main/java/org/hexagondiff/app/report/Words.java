package org.hexagondiff.app.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.hexagondiff.Matching;
import org.hexagondiff.Survey;
import org.hexagondiff.Witness;

/** Names and constants as they are printed. */
public final class Words {
  private Words() {}

  /** Returns a constant as the command line spells it, such as {@code subproblem-limit}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns constants as the command line spells them. */
  public static List<String> of(Enum<?>[] constants) {
    List<String> words = new ArrayList<>();
    for (Enum<?> constant : constants) {
      words.add(of(constant));
    }
    return words;
  }

  /** Says where in its region a witness lies, such as " at shift 0.25"; nothing for a box. */
  public static String place(Witness witness) {
    StringJoiner place = new StringJoiner(", ", " at ", "").setEmptyValue("");
    for (Map.Entry<String, Double> parameter : witness.parameters().entrySet()) {
      place.add(parameter.getKey() + " " + Numbers.nearest(parameter.getValue(), 9));
    }
    return place.toString();
  }

  /** Returns a survey's notes; one that is not about all samples says about how many. */
  public static List<String> notes(Survey survey) {
    return notes(survey.notes(), survey.tally().total());
  }

  /** The same, given how many of all samples each note is about. */
  public static List<String> notes(Map<String, Integer> counts, int total) {
    List<String> notes = new ArrayList<>();
    for (Map.Entry<String, Integer> note : counts.entrySet()) {
      String share = " (" + note.getValue() + " of " + total + " samples)";
      notes.add(note.getKey() + (note.getValue() < total ? share : ""));
    }
    return notes;
  }

  /** Counts the neurons by how they were matched. */
  public static String census(Matching matching) {
    return (matching.shared() + " neurons shared, " + matching.paired() + " paired, ")
        + (matching.unpaired() + " unpaired");
  }

  /** Turns into spaces whatever would break a line, drive a terminal or be illegal in XML. */
  public static String printable(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      boolean illegal = c == 0xFFFE || c == 0xFFFF || Character.getType(c) == Character.SURROGATE;
      line.appendCodePoint(illegal || Character.isISOControl(c) ? ' ' : c);
    }
    return line.toString();
  }

  /** The same without spaces at either end, for a cell. */
  public static String oneLine(String text) {
    return printable(text).strip();
  }
}
