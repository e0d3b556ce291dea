package org.hexagondiff.kernel.packed;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.hexagondiff.kernel.simd.Simd;

/** {@link Packs} on the Vector API. */
public final class PacksVector implements Packs {
  private static final VectorSpecies<Float> FLOATS = Simd.SPECIES.withLanes(float.class);
  private static final int LANES = FLOATS.length();

  /** Sixteen sums need the 32 registers that come with 512 bits. */
  private static final boolean MANY_REGISTERS = LANES == 16;

  @Override
  public void multiply(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outers,
      float[] strips,
      int from,
      int to,
      int rows) {
    int lane = 0;
    for (; lane + LANES < rows; lane += 2 * LANES) {
      int n = 0;
      for (; MANY_REGISTERS && n + 4 < outers; n += 8) {
        largeTile(weights, columns, first, inners, n, strips, from + lane, to + n * STRIP + lane);
      }
      for (; n < outers; n += 4) {
        wideTile(weights, columns, first, inners, n, strips, from + lane, to + n * STRIP + lane);
      }
    }
    for (int n = 0; lane < rows && n < outers; n += 8) {
      narrowTile(weights, columns, first, inners, n, strips, from + lane, to + n * STRIP + lane);
    }
  }

  /** Eight strips by two vectors. */
  private static void largeTile(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outer,
      float[] strips,
      int from,
      int to) {
    FloatVector a0 = FloatVector.zero(FLOATS);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    FloatVector e0 = a0;
    FloatVector e1 = a0;
    FloatVector f0 = a0;
    FloatVector f1 = a0;
    FloatVector g0 = a0;
    FloatVector g1 = a0;
    FloatVector h0 = a0;
    FloatVector h1 = a0;
    for (int k = 0; k < inners; k++) {
      int at = columns[first + k] + outer;
      FloatVector s0 = FloatVector.fromArray(FLOATS, strips, from + k * STRIP);
      FloatVector s1 = FloatVector.fromArray(FLOATS, strips, from + k * STRIP + LANES);
      FloatVector w = broadcast(FLOATS, weights[at]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      a1 = FMA ? s1.fma(w, a1) : s1.mul(w).add(a1);
      w = broadcast(FLOATS, weights[at + 1]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      b1 = FMA ? s1.fma(w, b1) : s1.mul(w).add(b1);
      w = broadcast(FLOATS, weights[at + 2]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      c1 = FMA ? s1.fma(w, c1) : s1.mul(w).add(c1);
      w = broadcast(FLOATS, weights[at + 3]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      d1 = FMA ? s1.fma(w, d1) : s1.mul(w).add(d1);
      w = broadcast(FLOATS, weights[at + 4]);
      e0 = FMA ? s0.fma(w, e0) : s0.mul(w).add(e0);
      e1 = FMA ? s1.fma(w, e1) : s1.mul(w).add(e1);
      w = broadcast(FLOATS, weights[at + 5]);
      f0 = FMA ? s0.fma(w, f0) : s0.mul(w).add(f0);
      f1 = FMA ? s1.fma(w, f1) : s1.mul(w).add(f1);
      w = broadcast(FLOATS, weights[at + 6]);
      g0 = FMA ? s0.fma(w, g0) : s0.mul(w).add(g0);
      g1 = FMA ? s1.fma(w, g1) : s1.mul(w).add(g1);
      w = broadcast(FLOATS, weights[at + 7]);
      h0 = FMA ? s0.fma(w, h0) : s0.mul(w).add(h0);
      h1 = FMA ? s1.fma(w, h1) : s1.mul(w).add(h1);
    }
    a0.intoArray(strips, to);
    a1.intoArray(strips, to + LANES);
    b0.intoArray(strips, to + STRIP);
    b1.intoArray(strips, to + STRIP + LANES);
    c0.intoArray(strips, to + 2 * STRIP);
    c1.intoArray(strips, to + 2 * STRIP + LANES);
    d0.intoArray(strips, to + 3 * STRIP);
    d1.intoArray(strips, to + 3 * STRIP + LANES);
    e0.intoArray(strips, to + 4 * STRIP);
    e1.intoArray(strips, to + 4 * STRIP + LANES);
    f0.intoArray(strips, to + 5 * STRIP);
    f1.intoArray(strips, to + 5 * STRIP + LANES);
    g0.intoArray(strips, to + 6 * STRIP);
    g1.intoArray(strips, to + 6 * STRIP + LANES);
    h0.intoArray(strips, to + 7 * STRIP);
    h1.intoArray(strips, to + 7 * STRIP + LANES);
  }

  /** Four strips by two vectors. C2 loads all weights first, so a larger tile spills its sums. */
  private static void wideTile(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outer,
      float[] strips,
      int from,
      int to) {
    FloatVector a0 = FloatVector.zero(FLOATS);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    for (int k = 0; k < inners; k++) {
      int at = columns[first + k] + outer;
      FloatVector s0 = FloatVector.fromArray(FLOATS, strips, from + k * STRIP);
      FloatVector s1 = FloatVector.fromArray(FLOATS, strips, from + k * STRIP + LANES);
      FloatVector w = broadcast(FLOATS, weights[at]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      a1 = FMA ? s1.fma(w, a1) : s1.mul(w).add(a1);
      w = broadcast(FLOATS, weights[at + 1]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      b1 = FMA ? s1.fma(w, b1) : s1.mul(w).add(b1);
      w = broadcast(FLOATS, weights[at + 2]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      c1 = FMA ? s1.fma(w, c1) : s1.mul(w).add(c1);
      w = broadcast(FLOATS, weights[at + 3]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      d1 = FMA ? s1.fma(w, d1) : s1.mul(w).add(d1);
    }
    a0.intoArray(strips, to);
    a1.intoArray(strips, to + LANES);
    b0.intoArray(strips, to + STRIP);
    b1.intoArray(strips, to + STRIP + LANES);
    c0.intoArray(strips, to + 2 * STRIP);
    c1.intoArray(strips, to + 2 * STRIP + LANES);
    d0.intoArray(strips, to + 3 * STRIP);
    d1.intoArray(strips, to + 3 * STRIP + LANES);
  }

  /** Eight strips by one vector. */
  private static void narrowTile(
      float[] weights,
      int[] columns,
      int first,
      int inners,
      int outer,
      float[] strips,
      int from,
      int to) {
    FloatVector a0 = FloatVector.zero(FLOATS);
    FloatVector b0 = a0;
    FloatVector c0 = a0;
    FloatVector d0 = a0;
    FloatVector e0 = a0;
    FloatVector f0 = a0;
    FloatVector g0 = a0;
    FloatVector h0 = a0;
    for (int k = 0; k < inners; k++) {
      int at = columns[first + k] + outer;
      FloatVector s0 = FloatVector.fromArray(FLOATS, strips, from + k * STRIP);
      FloatVector w = broadcast(FLOATS, weights[at]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      w = broadcast(FLOATS, weights[at + 1]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      w = broadcast(FLOATS, weights[at + 2]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      w = broadcast(FLOATS, weights[at + 3]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      w = broadcast(FLOATS, weights[at + 4]);
      e0 = FMA ? s0.fma(w, e0) : s0.mul(w).add(e0);
      w = broadcast(FLOATS, weights[at + 5]);
      f0 = FMA ? s0.fma(w, f0) : s0.mul(w).add(f0);
      w = broadcast(FLOATS, weights[at + 6]);
      g0 = FMA ? s0.fma(w, g0) : s0.mul(w).add(g0);
      w = broadcast(FLOATS, weights[at + 7]);
      h0 = FMA ? s0.fma(w, h0) : s0.mul(w).add(h0);
    }
    a0.intoArray(strips, to);
    b0.intoArray(strips, to + STRIP);
    c0.intoArray(strips, to + 2 * STRIP);
    d0.intoArray(strips, to + 3 * STRIP);
    e0.intoArray(strips, to + 4 * STRIP);
    f0.intoArray(strips, to + 5 * STRIP);
    g0.intoArray(strips, to + 6 * STRIP);
    h0.intoArray(strips, to + 7 * STRIP);
  }

  @Override
  public void lines(
      float[] strips, int at, int count, float[] table, int lines, int sum, int rows) {
    for (int lane = 0; lane < rows; lane += LANES) {
      FloatVector total = FloatVector.fromArray(FLOATS, strips, sum + lane);
      for (int k = 0; k < count; k++) {
        int record = lines + k * RECORD;
        FloatVector a = FloatVector.fromArray(FLOATS, strips, at + lane + k * STRIP);
        FloatVector size = a.abs();
        a.mul(broadcast(FLOATS, table[record]))
            .add(size.mul(broadcast(FLOATS, table[record + 1])))
            .intoArray(strips, at + lane + k * STRIP);
        total =
            total.add(
                size.mul(broadcast(FLOATS, table[record + 2]))
                    .add(a.mul(broadcast(FLOATS, table[record + 3]))));
      }
      total.intoArray(strips, sum + lane);
    }
  }

  @Override
  public void turningLines(
      float[] strips, int at, int turns, int count, float[] table, int sum, int rows) {
    for (int lane = 0; lane < rows; lane += LANES) {
      turningColumn(strips, at + lane, turns + lane, count, table, sum + lane);
    }
  }

  private static void turningColumn(
      float[] strips, int at, int turns, int count, float[] table, int sum) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector one = broadcast(FLOATS, 1f);
    FloatVector total = FloatVector.fromArray(FLOATS, strips, sum);
    for (int k = 0; k < count; k++) {
      int record = k * RECORD;
      FloatVector a = FloatVector.fromArray(FLOATS, strips, at + k * STRIP);
      FloatVector size = a.abs();
      FloatVector turn =
          FloatVector.fromArray(FLOATS, strips, turns + k * STRIP)
              .add(broadcast(FLOATS, table[record + TURNING]));
      turn = zero.blend(turn, turn.compare(GT, zero)).blend(one, turn.compare(GT, one));
      FloatVector more = a.sub(size).mul(broadcast(FLOATS, table[record + TURNING + 1])).mul(turn);
      a.mul(broadcast(FLOATS, table[record + X_LINES]))
          .add(size.mul(broadcast(FLOATS, table[record + X_LINES + 1])))
          .add(more)
          .intoArray(strips, at + k * STRIP);
      total =
          total.add(
              size.mul(broadcast(FLOATS, table[record + TURNING + 3]))
                  .add(more.mul(broadcast(FLOATS, table[record + TURNING + 2]))));
    }
    total.intoArray(strips, sum);
  }

  @Override
  public void hexagons(
      float[] strips, int onX, int onD, int count, float[] table, int sum, int rows) {
    for (int lane = 0; lane < rows; lane += LANES) {
      column(strips, onX + lane, onD + lane, count, table, sum + lane);
    }
  }

  private static void column(float[] strips, int onX, int onD, int count, float[] table, int sum) {
    FloatVector zero = FloatVector.zero(FLOATS);
    FloatVector total = FloatVector.fromArray(FLOATS, strips, sum);
    for (int k = 0; k < count; k++) {
      int record = k * RECORD;
      FloatVector s = FloatVector.fromArray(FLOATS, strips, onX + k * STRIP);
      FloatVector b = FloatVector.fromArray(FLOATS, strips, onD + k * STRIP);
      FloatVector c = s.mul(broadcast(FLOATS, table[record + INVERSE_BETA]));
      FloatVector r =
          zero.blend(b.blend(c, c.abs().compare(LT, b.abs())), c.mul(b).compare(GT, zero));
      FloatVector beta = broadcast(FLOATS, table[record + BETA]);
      FloatVector a = s.sub(r.mul(beta));
      FloatVector t = b.sub(r);
      FloatVector aSize = a.abs();
      FloatVector rSize = r.abs();
      FloatVector tSize = t.abs();
      FloatVector ofX =
          a.mul(broadcast(FLOATS, table[record + X_LINES]))
              .add(aSize.mul(broadcast(FLOATS, table[record + X_LINES + 1])));
      FloatVector ofY =
          r.mul(broadcast(FLOATS, table[record + Y_LINES]))
              .add(rSize.mul(broadcast(FLOATS, table[record + Y_LINES + 1])));
      FloatVector planeX =
          t.mul(broadcast(FLOATS, table[record + PLANES]))
              .add(tSize.mul(broadcast(FLOATS, table[record + PLANES + 1])));
      FloatVector planeD =
          t.mul(broadcast(FLOATS, table[record + PLANES + 2]))
              .add(tSize.mul(broadcast(FLOATS, table[record + PLANES + 3])));
      ofX.add(planeX).add(ofY.mul(beta)).intoArray(strips, onX + k * STRIP);
      planeD.add(ofY).intoArray(strips, onD + k * STRIP);
      FloatVector gaps =
          aSize
              .mul(broadcast(FLOATS, table[record + X_LINES + 2]))
              .add(tSize.mul(broadcast(FLOATS, table[record + PLANES + 4])));
      FloatVector rest =
          rSize
              .mul(broadcast(FLOATS, table[record + Y_LINES + 2]))
              .add(r.mul(broadcast(FLOATS, table[record + Y_LINES + 3])));
      total = total.add(gaps.add(rest));
    }
    total.intoArray(strips, sum);
  }

  @Override
  public void addSizes(
      float[] strips, int at, int count, float[] factors, int first, int sum, int rows) {
    for (int lane = 0; lane < rows; lane += 2 * LANES) {
      FloatVector total0 = FloatVector.fromArray(FLOATS, strips, sum + lane);
      FloatVector total1 = FloatVector.fromArray(FLOATS, strips, sum + lane + LANES);
      for (int k = 0; k < count; k++) {
        FloatVector factor = broadcast(FLOATS, factors[first + k]);
        int from = at + lane + k * STRIP;
        total0 = total0.add(FloatVector.fromArray(FLOATS, strips, from).abs().mul(factor));
        total1 = total1.add(FloatVector.fromArray(FLOATS, strips, from + LANES).abs().mul(factor));
      }
      total0.intoArray(strips, sum + lane);
      total1.intoArray(strips, sum + lane + LANES);
    }
  }
}
