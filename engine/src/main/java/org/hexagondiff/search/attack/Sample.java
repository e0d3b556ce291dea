package org.hexagondiff.search.attack;

/** An input with both networks' outputs. Nobody writes to the arrays. */
@SuppressWarnings("ArrayRecordComponent")
public record Sample(double[] input, double[] first, double[] second) {}
