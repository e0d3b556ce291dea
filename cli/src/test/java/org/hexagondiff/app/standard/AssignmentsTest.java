package org.hexagondiff.app.standard;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.hexagondiff.Specification.Tensor;
import org.hexagondiff.app.ask.OutputGuard;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssignmentsTest {
  private static final List<Variable> VARIABLES =
      List.of(
          new Variable(new Tensor("X", "float32", List.of(1, 2)), new double[] {0.1, -2}),
          new Variable(new Tensor("Y", "Real", List.of()), new double[] {0x1p-12}));

  @Test
  void textIsLosslessAndHasNoExponent() {
    assertEquals(
        "X float32 [1,2]\n0.10000000149011612\n-2.0\nY Real []\n0.000244140625\n",
        Assignments.tensors(VARIABLES));
    assertEquals(
        "((X_0 0.10000000149011612)\n (X_1 -2.0)\n (Y_0 0.000244140625))\n",
        Assignments.pairs(VARIABLES));
  }

  @Test
  void tensorProtosHoldShapeTypeNameAndData(@TempDir Path folder) throws IOException {
    Assignments.serialise(VARIABLES, folder, new OutputGuard());
    assertEquals("08010802" + "1001" + "420158" + "4a08cdcccc3d000000c0", hex(folder, "X.pb"));
    assertEquals("100b" + "420159" + "4a08000000000000303f", hex(folder, "Y.pb"));
  }

  private static String hex(Path folder, String name) throws IOException {
    return HexFormat.of().formatHex(Files.readAllBytes(folder.resolve(name)));
  }
}
