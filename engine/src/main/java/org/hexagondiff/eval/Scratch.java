package org.hexagondiff.eval;

/** The working arrays that all convolutions of an evaluator share. They only grow. */
final class Scratch {
  final Area staged = new Area();
  final Area panel = new Area();
  final Area sums = new Area();

  /** An array of doubles, and one for the same numbers in a float32 run. */
  static final class Area {
    double[] doubles = {};
    float[] floats = {};

    void reserve(int length, boolean float32) {
      if (doubles.length < length) {
        doubles = new double[length];
      }
      if (float32 && floats.length < length) {
        floats = new float[length];
      }
    }

    void narrow(int length) {
      double[] from = doubles;
      float[] to = floats;
      for (int i = 0; i < length; i++) {
        to[i] = (float) from[i];
      }
    }

    void widen(int length) {
      float[] from = floats;
      double[] to = doubles;
      for (int i = 0; i < length; i++) {
        to[i] = from[i];
      }
    }
  }
}
