package org.hexagondiff.graph;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class PatchTest {
  /** One patch jumps between positions and windows, some of which lie wholly in the padding. */
  @Test
  void listsWhatEachTapReads() {
    SplittableRandom random = new SplittableRandom(1);
    Patch patch = new Patch();
    for (int round = 0; round < 300; round++) {
      int groups = random.nextInt(1, 4);
      Window window =
          new Window(groups * random.nextInt(1, 4), groups, groups, axis(random), axis(random));
      for (int move = 0; move < 20; move++) {
        int position = random.nextInt(window.outputPositions());
        int group = random.nextInt(groups);
        patch.moveTo(window, position);
        List<List<Integer>> listed = new ArrayList<>();
        for (int k = 0; k < patch.count; k++) {
          listed.add(List.of(patch.entries[k], patch.origin(group) + patch.offsets[k]));
        }
        assertEquals(tapByTap(window, position, group), listed, window + " at " + position);
      }
    }
  }

  private static List<List<Integer>> tapByTap(Window window, int position, int group) {
    List<List<Integer>> reads = new ArrayList<>();
    int channels = window.inputsPerGroup();
    for (int entry = 0; entry < window.filterSize(); entry++) {
      int source = window.source(position, entry / channels);
      int channel = group * channels + entry % channels;
      if (source != Window.OUTSIDE) {
        reads.add(List.of(entry, channel * window.inputPositions() + source));
      }
    }
    return reads;
  }

  private static Window.Axis axis(SplittableRandom random) {
    return new Window.Axis(
        random.nextInt(1, 9),
        random.nextInt(1, 7),
        random.nextInt(1, 5),
        random.nextInt(1, 4),
        random.nextInt(1, 4),
        random.nextInt(-1, 5));
  }
}
