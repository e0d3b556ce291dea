package org.hexagondiff.app.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class WordsTest {
  @Test
  void scalarKernelsAreNamedUnlessTheRunEndedBeforeTheOthersCouldCome() {
    assertEquals("1 subproblem in 0.050 s", Words.effort(1, 0.05, "scalar"));
    assertTrue(Words.effort(1, 5, "scalar").endsWith(", scalar kernels"));
    assertTrue(Words.effort(1, 0.05, "vector-512").endsWith(", vector-512 kernels"));
  }
}
