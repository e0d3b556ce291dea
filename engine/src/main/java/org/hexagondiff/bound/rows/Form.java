package org.hexagondiff.bound.rows;

/**
 * A constant plus multiples of some neurons of a pair. Each number may be a few roundings from the
 * one that is meant, relative to itself.
 */
public final class Form {
  public final int[] tensors;
  public final int[] neurons;
  public final double[] coefficients;
  public final double constant;
  public int terms;

  /** A constant with room for {@code capacity} terms. */
  public Form(int capacity, double constant) {
    tensors = new int[capacity];
    neurons = new int[capacity];
    coefficients = new double[capacity];
    this.constant = constant;
  }

  /** Adds a term and returns this form. */
  public Form plus(double coefficient, int tensor, int neuron) {
    tensors[terms] = tensor;
    neurons[terms] = neuron;
    coefficients[terms++] = coefficient;
    return this;
  }

  /** Its value at these values of the tensors, with no bound on the rounding. */
  public double value(double[][] values) {
    double value = constant;
    for (int k = 0; k < terms; k++) {
      value += coefficients[k] * values[tensors[k]][neurons[k]];
    }
    return value;
  }

  public Form cleared() {
    terms = 0;
    return this;
  }
}
