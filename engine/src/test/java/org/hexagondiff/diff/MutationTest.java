package org.hexagondiff.diff;

import static org.hexagondiff.onnx.Sketch.weights;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession.SessionOptions.OptLevel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.hexagondiff.Diff;
import org.hexagondiff.DiffOptions;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.diff.Mutations.Mutant;
import org.hexagondiff.onnx.Sketch;
import org.hexagondiff.onnx.Wire;
import org.hexagondiff.onnx.catalogue.Sketches;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No change is missed, and no mere conversion is called one. {@code -Devery=1} tries them all. */
class MutationTest {
  private static final List<OptLevel> LEVELS = List.of(OptLevel.BASIC_OPT, OptLevel.EXTENDED_OPT);
  private static final int EVERY = Integer.getInteger("every", 60);

  private static final int EVERY_MUTANT = Math.min(EVERY, 3);

  private static List<Sketch> usual() {
    return List.of(
        Models.residualCnn(), Models.encoder(new Sketch(13, 1, 4, 6).then("Add", weights(4, 6))));
  }

  private static List<Sketch> catalogue() {
    return thinned(Sketches.distinct(), EVERY);
  }

  private static <T> List<T> thinned(List<T> all, int every) {
    return IntStream.range(0, all.size()).filter(k -> k % every == 0).mapToObj(all::get).toList();
  }

  @Test
  void eachMutationOfAUsualModelIsAChangeAtItsNode() {
    List<String> failures = new ArrayList<>();
    int tried = 0;
    for (Sketch sketch : usual()) {
      for (Mutant mutant : effective(sketch.model())) {
        Diff diff = Models.diff(sketch.model(), mutant.model());
        tried++;
        if (diff.verdict() != Diff.Verdict.CHANGED || !names(diff, mutant)) {
          failures.add("\n" + mutant + ": " + diff.verdict() + diff.changes());
        }
      }
    }
    assertEquals(List.of(), failures);
    assertTrue(tried > 40, tried + " mutants");
  }

  @Test
  void eachMutationIsFoundInAnOptimisedCopyToo(@TempDir Path folder) throws Exception {
    Wire.Model model = Models.residualCnn().model();
    byte[] copy = Models.optimised(model, OptLevel.EXTENDED_OPT, folder);
    List<String> failures = new ArrayList<>();
    for (Mutant mutant : effective(model)) {
      Diff diff = Models.diff(Sketch.bytes(mutant.model()), copy, DiffOptions.defaults());
      // The copy has lost the names of fused nodes, and of the tensors within them.
      boolean gone = mutant.kind().equals("dropped") || mutant.kind().startsWith("wire");
      if (diff.verdict() != Diff.Verdict.CHANGED || !(gone || names(diff, mutant))) {
        failures.add("\n" + mutant + ": " + diff.verdict() + diff.changes());
      }
    }
    assertEquals(List.of(), failures);
  }

  @Test
  void noMutationOfACatalogueModelIsMissed() {
    List<String> failures = new ArrayList<>();
    for (Sketch sketch : catalogue()) {
      List<Mutant> mutants =
          sketch.graph.getNodeCount() > 12 ? List.of() : effective(sketch.model());
      for (Mutant mutant : mutants) {
        Diff diff = Models.diff(sketch.model(), mutant.model());
        // A node that seldom acts may be dropped unseen, and then looks like another spelling.
        boolean unseen = mutant.kind().equals("dropped") && diff.verdict() == Diff.Verdict.UNKNOWN;
        if (diff.verdict() != Diff.Verdict.CHANGED && !unseen) {
          failures.add("\n" + sketch + ", " + mutant + ": " + diff.verdict() + diff.changes());
        }
      }
    }
    assertEquals(List.of(), failures);
  }

  @Test
  void optimisedCopiesOfUsualModelsLineUp(@TempDir Path folder) throws Exception {
    for (Sketch sketch : usual()) {
      for (OptLevel level : LEVELS) {
        byte[] copy = Models.optimised(sketch.model(), level, folder);
        Diff diff = Models.diff(Sketch.bytes(sketch.model()), copy, DiffOptions.defaults());
        assertTrue(diff.isUnchanged(), level + ": " + diff);
      }
    }
  }

  @Test
  void noCopyOfACatalogueModelIsCalledChanged(@TempDir Path folder) throws IOException {
    List<String> failures = new ArrayList<>();
    for (Sketch sketch : catalogue()) {
      assertEquals(Diff.Verdict.IDENTICAL, Models.diff(sketch, sketch).verdict(), sketch::toString);
      for (OptLevel level : LEVELS) {
        try {
          byte[] copy = Models.optimised(sketch.model(), level, folder);
          Diff diff = Models.diff(Sketch.bytes(sketch.model()), copy, DiffOptions.defaults());
          if (diff.verdict() == Diff.Verdict.CHANGED) {
            failures.add("\n" + sketch + ", " + level + ": " + diff.changes() + diff.outputs());
          }
        } catch (OrtException unread) {
          // onnxruntime lacks some operators, so there is no copy.
        }
      }
    }
    assertEquals(List.of(), failures);
  }

  private static boolean names(Diff diff, Mutant mutant) {
    return diff.changes().stream()
        .anyMatch(
            change ->
                change.firstNodes().contains(mutant.node())
                    || change.secondNodes().contains(mutant.node()));
  }

  /** The mutants that load, and that evaluation tells from the model. */
  private static List<Mutant> effective(Wire.Model model) {
    Network original = Network.load(Sketch.bytes(model), LoadOptions.defaults());
    return thinned(Mutations.of(model, 1), EVERY_MUTANT).stream()
        .filter(mutant -> differs(original, mutant))
        .toList();
  }

  private static boolean differs(Network original, Mutant mutant) {
    try {
      Network copy = Network.load(Sketch.bytes(mutant.model()), LoadOptions.defaults());
      if (!copy.outputShape().equals(original.outputShape())) {
        return true;
      }
      Random random = new Random(2);
      double least = mutant.kind().startsWith("weight") ? 1e-9 : 1e-5;
      for (int trial = 0; trial < 4; trial++) {
        double[] input = random.doubles(original.inputSize(), -2, 2).toArray();
        double[] ours = original.evaluate(input);
        double[] theirs = copy.evaluate(input);
        if (IntStream.range(0, ours.length).anyMatch(j -> Math.abs(ours[j] - theirs[j]) > least)) {
          return true;
        }
      }
      return false;
    } catch (InvalidInputException invalid) {
      return false;
    }
  }
}
