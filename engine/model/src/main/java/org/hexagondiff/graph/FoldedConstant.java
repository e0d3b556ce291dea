package org.hexagondiff.graph;

/**
 * The values of a tensor that depends on no input.
 *
 * @param errors limits on how far each value is from the real number
 * @param drifts limits on how far a float32 runtime's value is from the real number
 * @param derivation identifies the real numbers
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FoldedConstant(
    double[] values, double[] errors, double[] drifts, String derivation) {}
