package org.hexagondiff.bound;

/**
 * A constant plus multiples of some neurons of a pair. Each number may be a few roundings from the
 * one that is meant, relative to itself.
 */
public final class Form {
  final int[] tensors;
  final int[] neurons;
  final double[] coefficients;
  final double constant;
  int terms;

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

  Form cleared() {
    terms = 0;
    return this;
  }
}
