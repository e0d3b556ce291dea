package org.hexagondiff.vnnlib;

import org.hexagondiff.query.Formula;

/** One conjunct of the query, never itself an "and", with the line on which it starts. */
record Assertion(Formula formula, int line) {}
