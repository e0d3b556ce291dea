package org.hexagondiff.query;

/** One box and the violation sought in it. A property holds when no case has a counterexample. */
public record Case(Box box, Violation violation) {}
