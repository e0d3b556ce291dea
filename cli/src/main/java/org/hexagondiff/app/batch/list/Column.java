package org.hexagondiff.app.batch.list;

import java.util.List;
import java.util.Locale;
import org.hexagondiff.app.ask.Around;
import org.hexagondiff.app.report.Words;

/** The columns of a list that say what a row asks. Most stand for the flag of the same name. */
public enum Column {
  FIRST(Kind.MODEL),
  SECOND(Kind.MODEL),
  SPEC(Kind.FILE),
  EPSILON(Kind.NUMBER, "", "epsilon"),
  RTOL(Kind.NUMBER, "0", "epsilon", "bound"),
  NORM(Kind.WORD, "linf", "epsilon", "bound"),
  CONFIDENCE(Kind.NUMBER, "", "top1"),
  SCORES(Kind.WORD, "inferred", "top1"),
  GAP(Kind.NUMBER, "0.05", "bound"),
  ARITHMETIC(Kind.WORD, "real"),
  OUTPUT(Kind.NAME),
  SECOND_OUTPUT(Kind.NAME),
  FIX(Kind.NAMED_FILES),
  SHAPE(Kind.NAMED_VALUES),
  RANGES(Kind.FILE),
  AROUND(Kind.FILE),
  RADIUS(Kind.NUMBER, "0"),
  SHIFT(Kind.NUMBER, "0"),
  SCALE(Kind.NUMBER, "0"),
  ALONG(Kind.FILE),
  BETWEEN(Kind.SWITCH),
  RADII(Kind.FILE),
  CLIP(Kind.LIMITS),
  PART(Kind.FILE);

  /** The columns of which a row needs one, to state its region. */
  public static final List<Column> REGIONS = List.of(SPEC, RANGES, AROUND);

  /** How a cell is read. */
  public enum Kind {
    MODEL,
    FILE,
    NUMBER,
    /** A keyword, in either case. */
    WORD,
    NAME,
    /** True or false. */
    SWITCH,
    /** Two numbers. */
    LIMITS,
    /** Any number of NAME=FILE. */
    NAMED_FILES,
    /** Any number of NAME=VALUE. */
    NAMED_VALUES
  }

  private final String title = name().toLowerCase(Locale.ROOT);
  private final Kind kind;
  private final String usual;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> properties;

  Column(Kind kind) {
    this(kind, "");
  }

  /**
   * @param usual the value that means the same as an empty cell
   * @param properties those that use the column; none stands for all
   */
  Column(Kind kind, String usual, String... properties) {
    this.kind = kind;
    this.usual = usual;
    this.properties = List.of(properties);
  }

  /** Returns the name in a header. */
  public String title() {
    return title;
  }

  /** Returns the name on the command line, such as {@code --rtol} or {@code SPEC}. */
  public String flag() {
    return kind == Kind.MODEL || this == SPEC ? name() : "--" + Words.of(this);
  }

  public Kind kind() {
    return kind;
  }

  /** Returns whether a verdict depends on the contents of what the cell names. */
  public boolean namesFiles() {
    return kind == Kind.MODEL || kind == Kind.FILE || kind == Kind.NAMED_FILES;
  }

  String usual() {
    return usual;
  }

  boolean serves(String property) {
    return properties.isEmpty() || properties.contains(property);
  }

  /** Returns whether it says how the samples of {@code around} may move. */
  public boolean movesSamples() {
    return this == CLIP || Around.MOVES.contains(flag());
  }
}
