package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Ceilings on bounds and subproblems for the trained pairs, which need no clock. A change that
 * lowers a figure should lower its ceiling.
 */
class TightnessGateTest {
  @ParameterizedTest
  @CsvSource({
    "cnn_fp16w, 0.0257",
    "cnn_qdq_channel, 2.15",
    "mlp_distilled, 1.69",
    "mlp_gelu_fp16w, 0.00238",
    "mlp_pruned, 0.462",
    "mlp_qdq_tensor, 0.805",
    "mlp_relu_fp16w, 0.00317",
    "mlp_sigmoid_fp16w, 0.00156",
    "mlp_softmax_fp16w, 0.000138",
    "mlp_tanh_fp16w, 0.00129",
    "mlp_true_fp16, 0.0525",
    "mlp_weight_int8, 0.0953"
  })
  void theCheapPassIsNoLooser(String pair, double ceiling) {
    Options root =
        Options.defaults().withAttack(false).withOptimisation(false).withMaxSubproblems(1);
    Result result =
        Testdata.standardPair(pair).verify(Testdata.region(pair, "box"), Property.epsilon(0), root);
    assertTrue(result.bound().orElseThrow() <= ceiling, result.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "cnn_fp16w, 0.02, 60",
    "mlp_distilled, 0.001, 600",
    "mlp_gelu_fp16w, 0.05, 15",
    "mlp_pruned, 0.001, 5",
    "mlp_relu_fp16w, 0.02, 20",
    "mlp_softmax_fp16w, 0.02, 45",
    "mlp_weight_int8, 0.05, 25"
  })
  void anIntervalClosesInNoMoreSubproblems(String pair, double gap, long ceiling) {
    Options options = Options.defaults().withMaxSubproblems(ceiling);
    Result result =
        Testdata.pair(pair).bound(Testdata.region(pair, "box"), Norm.LINF, gap, options);
    assertEquals(Verdict.EQUIVALENT, result.verdict(), result.toString());
  }

  /** The largest difference in this box of 64 inputs is 0.00289921. */
  @ParameterizedTest
  @CsvSource({"0.0029, EQUIVALENT, 20", "0.00289922, EQUIVALENT, 30", "0.002898, DIFFERENT, 30"})
  void aFewKinksAreSettledExactly(double epsilon, Verdict verdict, long ceiling) {
    Region box = Testdata.region("mlp_relu_fp16w", "box");
    Options options = Options.defaults().withMaxSubproblems(ceiling);
    Result result = Testdata.pair("mlp_relu_fp16w").verify(box, Property.epsilon(epsilon), options);
    assertEquals(verdict, result.verdict(), result.toString());
  }
}
