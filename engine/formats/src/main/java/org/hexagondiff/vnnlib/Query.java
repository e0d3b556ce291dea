package org.hexagondiff.vnnlib;

import java.util.List;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Case;
import org.jspecify.annotations.Nullable;

/**
 * A file as read.
 *
 * @param version 1 or 2
 * @param cases the query as written; empty if it is vacuous
 * @param boxes the inputs that the file allows when comparisons of outputs are left aside
 * @param notRegion why those inputs are not exactly {@code boxes}, or why there are none
 * @param beyondBoxes whether the file asserts more than its boxes
 */
public record Query(
    int version,
    List<Signature> networks,
    List<Case> cases,
    List<Box> boxes,
    @Nullable String notRegion,
    boolean beyondBoxes,
    List<String> warnings) {}
