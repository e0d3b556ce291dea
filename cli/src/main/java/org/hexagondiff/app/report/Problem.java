package org.hexagondiff.app.report;

import org.hexagondiff.Arithmetic;
import org.hexagondiff.Question;

/**
 * What a result is about.
 *
 * @param models the networks
 * @param question what was asked of them
 * @param region where, in words
 * @param arithmetic what a proof covers
 */
public record Problem(Models models, Question question, String region, Arithmetic arithmetic) {}
