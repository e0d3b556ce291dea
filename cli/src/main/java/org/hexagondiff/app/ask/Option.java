package org.hexagondiff.app.ask;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.hexagondiff.app.report.Words;

/**
 * The table of options. A row is a flag of its scope's commands, a keyword in Python and, if a
 * verdict depends on it, a column of a list and part of the row's fingerprint.
 *
 * <p>Stored fingerprints hash the files in this order, so rows that name files must keep theirs.
 */
public enum Option {
  FIRST(Scope.MODELS, Kind.MODEL, "", "The first model, ONNX or TFLite."),
  SECOND(Scope.MODELS, Kind.MODEL, "", "The second model."),
  SPEC(Scope.SPEC, Kind.FILE, "", "The region as VNN-LIB, unless --ranges or --around."),
  EPSILON(Scope.EPSILON, Kind.NUMBER, "E", "Prove that the outputs are at most E apart."),
  RTOL(
      Scope.RTOL,
      Kind.NUMBER,
      "R",
      "Count only what an output differs by beyond R * |first|.",
      "0"),
  NORM(Scope.NORM, Kind.WORD, "linf|l2|l1", "How the outputs' distance is measured.", "linf"),
  TOP_1(Scope.PROPERTY, Kind.SWITCH, "", "Prove that both networks pick the same class."),
  CONFIDENCE(
      Scope.CLASSES,
      Kind.NUMBER,
      "D",
      "With --top-1: only where the first network gives a class a probability of at least D."),
  SCORES(
      Scope.CLASSES,
      Kind.WORD,
      "logits|probabilities",
      "With --confidence: what the first network's outputs are.",
      "inferred"),
  CLASS_AXIS(
      Scope.CLASSES,
      Kind.NUMBER,
      "AXIS",
      "With --top-1: the axis of the scores that holds the classes, if their shape does not tell."),
  AT_LEAST(
      Scope.GATE,
      Kind.NUMBER,
      "SHARE",
      "With --around: pass if the property holds for this share of the samples, such as 0.97."),
  GAP(
      Scope.GAP,
      Kind.NUMBER,
      "G",
      "Stop once the bound is at most 1 + G times the difference found.",
      "0.05"),
  OF(Scope.RADIUS, Kind.WORD, "radius|shift|scale", "What is searched for.", "radius"),
  TOLERANCE(
      Scope.DIFF,
      Kind.NUMBER,
      "T",
      "How far a number may be from the first model's, relative to it, and count as rounded.",
      "2^-20"),
  ARITHMETIC(
      Scope.ARITHMETIC,
      Kind.WORD,
      "real|float32",
      "With float32, a proof also covers a runtime's rounding."),
  RUNTIME(
      Scope.RUNTIME,
      Kind.WORD,
      "standard|onnxruntime|litert|xnnpack|micro",
      "Cover this runtime alone, not all that run the models' format."),
  SECOND_RUNTIME(
      Scope.SECOND, Kind.WORD, "RUNTIME", "The second model's runtime, if it is another."),
  OUTPUT(Scope.LOADING, Kind.NAME, "NAME", "Compare only this output of models that have several."),
  SECOND_OUTPUT(
      Scope.SECOND, Kind.NAME, "NAME", "The second model's output, if its name is another."),
  FIX(
      Scope.LOADING,
      Kind.NAMED_FILES,
      "NAME=FILE",
      "Hold an input at the values of a .npy or CSV file."),
  SHAPE(
      Scope.LOADING,
      Kind.NAMED_VALUES,
      "NAME=SIZES",
      "Give an input's dynamic axes their sizes, such as x=1x16."),
  RANGES(Scope.RANGES, Kind.FILE, "FILE.csv", "The region as each input's low and high."),
  AROUND(Scope.AROUND, Kind.FILE, "SAMPLES", "Ask about each sample of a .npy, .npz or CSV file."),
  VARY(
      Scope.VARY,
      Kind.NAME,
      "TENSOR",
      "Move this inner tensor, such as the embeddings, in place of the inputs."),
  RADIUS(Scope.MOVES, Kind.NUMBER, "R", "Each input moves by itself, by up to R.", "0"),
  SHIFT(Scope.MOVES, Kind.NUMBER, "S", "All inputs move together, by up to S.", "0"),
  SCALE(Scope.MOVES, Kind.NUMBER, "G", "All inputs share one factor from 1 - G to 1 + G.", "0"),
  ALONG(Scope.MOVES, Kind.FILE, "FILE", "Add each row of FILE times its own factor in [-1, 1]."),
  BETWEEN(Scope.MOVES, Kind.SWITCH, "", "Move from each sample to the next."),
  RADII(Scope.MOVES, Kind.FILE, "FILE", "Each input moves by its own radius."),
  CLIP(Scope.MOVES, Kind.LIMITS, "LO,HI", "Last, keep every input within these limits."),
  COUNTEREXAMPLES(
      Scope.SAVING,
      Kind.NAME,
      "DIR",
      "Write each sample's counterexample to DIR/sample-N.json, or the region's to DIR/region.json."),
  PART(Scope.PART, Kind.FILE, "", "A part that split has written."),
  TIMEOUT(Scope.LIMITS, Kind.NUMBER, "SECONDS", "Give up after this long, for each sample or row."),
  THREADS(Scope.LIMITS, Kind.NUMBER, "N", "Use N threads.", "all cores"),
  MAX_SUBPROBLEMS(Scope.SEARCH, Kind.NUMBER, "N", "Give up after bounding N subproblems."),
  NO_ATTACK(Scope.SEARCH, Kind.SWITCH, "", "Do not search for counterexamples."),
  NO_OPTIMISE(Scope.SEARCH, Kind.SWITCH, "", "Do not tighten bounds by gradient steps."),
  NO_NEURON_SPLITS(Scope.SEARCH, Kind.SWITCH, "", "Split only inputs.");

  /** The options that a list may have as columns. */
  public static final List<Option> COLUMNS = columns();

  /** The options of which a question needs one, to state its region. */
  public static final List<Option> REGIONS = List.of(SPEC, RANGES, AROUND);

  private static final String ANY_ROW = "epsilon top1 spec bound";

  /** The commands that take an option, and the properties of the rows that read it as a column. */
  public enum Scope {
    MODELS("diff check bound radius blame", ANY_ROW),
    SPEC("check bound blame split", ANY_ROW),
    PROPERTY("check radius blame split", ""),
    EPSILON("check radius blame split batch merge", "epsilon"),
    RTOL("check bound radius blame split batch merge", "epsilon bound"),
    NORM("check bound radius blame split batch merge", "epsilon bound"),
    CLASSES("check radius blame split batch merge", "top1"),
    /** A row without samples leaves it aside. */
    GATE("check batch merge", "epsilon top1"),
    SAVING("check", ""),
    GAP("bound batch merge", "bound"),
    RADIUS("radius", ""),
    DIFF("diff", ""),
    ARITHMETIC("check bound radius blame split batch merge verify vnncomp", ANY_ROW),
    /** How a model is read. */
    LOADING("diff check bound radius blame split batch merge verify vnncomp inspect", ANY_ROW),
    RUNTIME("check bound radius blame split batch merge verify vnncomp inspect", ANY_ROW),
    /** How the second model is read, where that differs. */
    SECOND("check bound radius blame split batch merge inspect", ANY_ROW),
    RANGES("check bound blame split batch merge", ANY_ROW),
    AROUND("diff check bound radius blame split batch merge", ANY_ROW),
    /** How the samples may move. A row without samples leaves these aside. */
    MOVES("check bound radius blame split batch merge", ANY_ROW),
    /** What moves in place of the inputs, which changes how the models are read. */
    VARY("check bound radius blame split batch merge", ANY_ROW),
    PART("", ANY_ROW),
    /** What changes the effort, and not the question. */
    LIMITS("diff check bound radius blame split batch verify vnncomp", ""),
    /** The same, for the commands that search. */
    SEARCH("check bound radius blame split batch verify vnncomp", "");

    private final String commands;
    private final String properties;

    Scope(String commands, String properties) {
      this.commands = commands;
      this.properties = properties;
    }
  }

  /** How a value is written. */
  public enum Kind {
    MODEL,
    FILE,
    NUMBER,
    /** One of the label's keywords, in either case. */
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

  public final Scope scope;
  public final Kind kind;

  /** What stands for the value in the help. */
  public final String label;

  public final String help;

  /** The value that means the same as none, which a fingerprint leaves out; may be empty. */
  public final String usual;

  /** The name of the column, and of Python's keyword. */
  public final String title = name().toLowerCase(Locale.ROOT).replace("top_1", "top1");

  /** The name on the command line, such as {@code --rtol} or {@code SPEC}. */
  public final String flag;

  Option(Scope scope, Kind kind, String label, String help) {
    this(scope, kind, label, help, "");
  }

  Option(Scope scope, Kind kind, String label, String help, String usual) {
    this.scope = scope;
    this.kind = kind;
    this.label = label;
    this.help = help;
    this.usual = usual;
    flag = scope == Scope.MODELS || scope == Scope.SPEC ? name() : "--" + Words.of(this);
  }

  /** Returns the option that has this name on the command line. */
  static Option ofFlag(String flag) {
    return valueOf(flag.replace("--", "").replace('-', '_').toUpperCase(Locale.ROOT));
  }

  /** Returns the options of a command. */
  public static List<Option> of(String command) {
    List<Option> options = new ArrayList<>();
    for (Option option : values()) {
      if (holds(option.scope.commands, command)) {
        options.add(option);
      }
    }
    return options;
  }

  /** Returns whether a row with this property reads the column. */
  public boolean serves(String property) {
    return scope.properties.equals(ANY_ROW) || holds(scope.properties, property);
  }

  /** Returns the files that its values name, if it is an option that names files. */
  public List<Path> files(List<String> values) {
    List<Path> files = new ArrayList<>();
    for (String value : namesFiles() ? values : List.<String>of()) {
      files.add(
          Path.of(kind == Kind.NAMED_FILES ? value.substring(value.indexOf('=') + 1) : value));
    }
    return files;
  }

  /** Returns whether a verdict depends on the contents of what the value names. */
  public boolean namesFiles() {
    return kind == Kind.MODEL || kind == Kind.FILE || kind == Kind.NAMED_FILES;
  }

  /** Returns whether it has a bearing on the loaded models. */
  public boolean loads() {
    return scope == Scope.MODELS
        || scope == Scope.LOADING
        || scope == Scope.RUNTIME
        || scope == Scope.VARY
        || scope == Scope.SECOND;
  }

  private static boolean holds(String words, String word) {
    return (" " + words + " ").contains(" " + word + " ");
  }

  private static List<Option> columns() {
    List<Option> columns = new ArrayList<>();
    for (Option option : values()) {
      if (!option.scope.properties.isEmpty()) {
        columns.add(option);
      }
    }
    return List.copyOf(columns);
  }
}
