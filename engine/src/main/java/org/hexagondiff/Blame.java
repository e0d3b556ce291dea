package org.hexagondiff;

import java.util.List;
import java.util.OptionalDouble;

/**
 * Which parts of the second network cause its difference from the first. All of them are restored
 * to the first's, and each is then put back alone and compared with that restored network.
 *
 * @param total the difference of the whole pair, on the region where it is worst
 * @param culprits the weight tensors and roundings that differ, the largest share first
 * @param unexplained an estimate: the largest difference seen with all culprits restored. It is
 *     empty, and so are the culprits, if the call was stopped before it could rank them.
 * @param unmatched the weight tensors that have no counterpart in the first network
 */
public record Blame(
    Result total, List<Culprit> culprits, OptionalDouble unexplained, List<String> unmatched) {
  /** How a part differs from the first network. */
  public enum Kind {
    /** Its stored numbers are others. */
    WEIGHTS,
    /** It rounds and saturates a computed tensor to integers. */
    QUANTISER,
    /** It rounds a computed tensor to float16. */
    FLOAT16
  }

  /**
   * One part, with the difference that it causes alone.
   *
   * @param kind how it differs
   * @param name the ONNX name of the stored tensor, or for a rounding that of its node
   * @param node the name of the node that it is part of
   * @param share an estimate: its typical difference, as a share of the sum over all culprits
   * @param found an estimate: the largest difference seen
   * @param bound the proven limit of that difference over the region, if there was time for one
   */
  public record Culprit(
      Kind kind, String name, String node, double share, double found, OptionalDouble bound) {}

  /**
   * Ranks the culprits on a region. The timeout, a minute unless one is set, is for the whole call.
   *
   * @throws InvalidInputException if the region does not fit the networks
   */
  public static Blame of(NetworkPair pair, Region region, Norm norm, Options options) {
    return of(pair, List.of(region), norm, options);
  }

  /** Ranks the culprits on several regions together. */
  public static Blame of(NetworkPair pair, List<Region> regions, Norm norm, Options options) {
    return new BlameRun(pair, regions, norm, options).run();
  }
}
