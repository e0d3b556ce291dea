package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.search.schedule.Frontier;
import org.jspecify.annotations.Nullable;

/**
 * A piece that waits to be bounded, with what is cached of it.
 *
 * @param parent nothing for a root
 * @param bound the bound on the violation here, as far as it is known
 * @param routes the only parts of a root that are asked about, or none if all of it is
 */
record Subproblem(
    Piece piece, @Nullable ParentBounds parent, Change change, double bound, List<Route> routes)
    implements Frontier.Job {
  /** What sets a piece apart from the one that its cached bounds are of. */
  enum Change {
    /** At most its box. */
    BOX,
    /** Its newest split. */
    SPLIT,
    /** All its decisions, since the bounds are the root's. */
    ROUTE
  }

  private static final int OVERHEAD_BYTES = 256;

  static Subproblem root(Piece piece, List<Route> routes) {
    return new Subproblem(piece, null, Change.BOX, Double.POSITIVE_INFINITY, routes);
  }

  static Subproblem child(Piece piece, ParentBounds parent, Change change, double bound) {
    return new Subproblem(piece, parent, change, bound, List.of());
  }

  boolean isRoot() {
    return parent == null;
  }

  /** Counts what it shares with its sibling in full. */
  @Override
  public long bytes() {
    Split splits = piece.splits();
    return OVERHEAD_BYTES
        + (splits == null || splits.clip == null ? 0 : splits.clip.bytes())
        + (change == Change.SPLIT ? 0 : 2L * Double.BYTES * piece.lower().length)
        + (parent == null ? 0 : parent.bytes());
  }
}
