package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.tensor.Names;

/**
 * Sets the labels of columns or rows against a model's inputs. A label names an input as {@code
 * gain} does, or one of its values as {@code audio_3} and {@code audio[3]} do.
 */
final class InputNames {
  private static final Pattern NUMBERED = Pattern.compile("(.+?)[_. \\[]?(\\d{1,9})]?");

  private static final Pattern BETWEEN_NAMES = Pattern.compile("[\\s,;:=#()'\"]+|[.](?!\\S)");
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** Stands between the levels of a label that has several, as in pandas' MultiIndex. */
  private static final String LEVEL = "\u001f";

  /** The label at a place, which names an input, and perhaps a value of it by its number. */
  private record Named(int place, int input, int number) {}

  private static final Comparator<Named> ORDER =
      Comparator.comparingInt(Named::input).thenComparingInt(Named::number);

  private final List<ModelPort> inputs;
  private final List<String> names = new ArrayList<>();
  private final List<String> stems = new ArrayList<>();

  InputNames(List<ModelPort> inputs) {
    this.inputs = inputs;
    for (ModelPort input : inputs) {
      names.add(input.name());
      stems.add(ModelPort.stem(input.name()));
    }
  }

  boolean knows(String label) {
    return named(label, 0).input >= 0;
  }

  boolean varies(String label) {
    return size(named(label, 0).input) > 0;
  }

  /** An input that does not vary has no values in a sample, but its name is no other's. */
  private int size(int input) {
    return input >= 0 && inputs.get(input).use() == ModelPort.Use.FREE
        ? inputs.get(input).size()
        : 0;
  }

  /** Returns the place of each of the inputs' values, or none unless all of them have a label. */
  List<Integer> places(List<String> labels) {
    List<Named> found = new ArrayList<>();
    int[] counts = new int[inputs.size()];
    for (int place = 0; place < labels.size(); place++) {
      Named named = named(labels.get(place), place);
      if (size(named.input) > 0) {
        found.add(named);
        counts[named.input]++;
      }
    }
    for (int input = 0; input < counts.length; input++) {
      if (counts[input] != size(input)) {
        return List.of();
      }
    }
    found.sort(ORDER);
    return found.stream().map(Named::place).toList();
  }

  /** For values that go by their places: refuses a label that says otherwise. */
  void requireInPlace(List<String> labels) {
    int place = 0;
    for (int input = 0; input < inputs.size(); input++) {
      for (int end = place + size(input); place < end; place++) {
        int named = suggested(labels.get(place));
        if (named >= 0 && named != input) {
          throw new Refusal(
              (shown(labels.get(place)) + " stands in the place of the input ")
                  + (Names.quoted(names.get(input)) + "; name every value after its input,")
                  + (" or keep their order: "
                      + Names.list(names.stream().filter(this::varies).toList(), 8)));
        }
      }
    }
  }

  /** Returns an array with a label for each value of a row, in the inputs' order. */
  NumberArray ordered(NumberArray array, List<String> labels) {
    List<Integer> places = places(labels);
    if (places.isEmpty() && labels.size() == SampleRows.joined(inputs).size()) {
      requireInPlace(labels);
    }
    return places.isEmpty() ? array : array.picked(labels.size(), places);
  }

  /** Returns whether the label names an input, perhaps with more words after the name. */
  boolean suggests(String label) {
    return suggested(label) >= 0;
  }

  /** A unit may follow the name, as in "Wheel speed (km/h)" and "angle_deg". */
  private int suggested(String label) {
    int named = named(label, 0).input;
    if (named >= 0) {
      return named;
    }
    if (label.contains(LEVEL)) {
      return Arrays.stream(label.split(LEVEL, -1)).mapToInt(this::suggested).max().orElse(-1);
    }
    String words = words(ModelPort.stem(label));
    for (int input = 0; input < inputs.size(); input++) {
      boolean longer = named < 0 || stems.get(input).length() > stems.get(named).length();
      if (size(input) > 0 && longer && words.startsWith(words(stems.get(input)))) {
        named = input;
      }
    }
    return named;
  }

  private static String words(String text) {
    return BETWEEN_WORDS.matcher(text + " ").replaceAll(" ");
  }

  static String shown(String label) {
    return Names.quoted(label.replace(LEVEL, ", "));
  }

  /** Returns the inputs that a comment mentions, in its order. */
  List<String> mentioned(String comment) {
    List<String> found = new ArrayList<>();
    for (String word : knows(comment) ? new String[] {comment} : BETWEEN_NAMES.split(comment, -1)) {
      if (varies(word) && !found.contains(word)) {
        found.add(word);
      }
    }
    return found;
  }

  /** Returns whether labels that each name an input, or a value of one, do so in their order. */
  boolean areInOrder(List<String> labels) {
    List<Named> found = labels.stream().map(label -> named(label, 0)).toList();
    return found.equals(found.stream().sorted(ORDER).toList());
  }

  /** A name may be any level, or go on in the next, as in ("audio", 3) and ("wheel", "speed"). */
  private Named namedInLevels(String label, int place) {
    String[] levels = label.split(LEVEL, -1);
    Named found = named(String.join("_", levels), place);
    boolean whole = found.input >= 0;
    for (int k = 0; !whole && k < levels.length; k++) {
      Named level = named(levels[k], place);
      Named longer = k + 1 < levels.length ? named(levels[k] + "_" + levels[k + 1], place) : level;
      level = longer.input >= 0 ? longer : level;
      if (level.input >= 0 && found.input >= 0 && level.input != found.input) {
        throw new Refusal(
            "the label " + shown(label) + " names two inputs; keep one of its levels");
      }
      found = found.input < 0 ? level : found;
    }
    return found;
  }

  private Named named(String label, int place) {
    if (label.contains(LEVEL)) {
      return namedInLevels(label, place);
    }
    int input = input(label);
    Matcher numbered = NUMBERED.matcher(label);
    return input < 0 && numbered.matches()
        ? new Named(place, input(numbered.group(1)), Integer.parseInt(numbered.group(2)))
        : new Named(place, input, -1);
  }

  private int input(String name) {
    return names.contains(name) ? names.indexOf(name) : stems.indexOf(ModelPort.stem(name));
  }
}
