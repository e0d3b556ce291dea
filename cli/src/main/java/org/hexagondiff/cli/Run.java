package org.hexagondiff.cli;

import java.util.Optional;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.cli.report.History;

/**
 * One finished call of the engine.
 *
 * @param region what it covered, unless a query's inputs do not form boxes
 * @param result what it established
 * @param answer the same in words
 * @param history how it got there
 */
public record Run(Optional<Region> region, Result result, Answer answer, History history) {}
