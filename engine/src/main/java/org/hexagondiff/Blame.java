package org.hexagondiff;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Which parts of the second network cause its difference from the first. Each change is made to the
 * first network alone, and the two are run.
 *
 * @param total the difference of the whole pair, over all the regions
 * @param culprits the changes, the largest share first
 * @param unexplained an estimate: the largest difference that no culprit accounts for. It is empty,
 *     and so are the culprits, if the call was stopped before it could rank them.
 * @param unmatched the weight tensors that have no counterpart in the first network
 * @param keep the repair, if a property was given and the culprits were ranked
 */
public record Blame(
    Result total,
    List<Culprit> culprits,
    OptionalDouble unexplained,
    List<String> unmatched,
    Optional<Keep> keep) {
  /** How a part differs from the first network. */
  public enum Kind {
    /** A dense layer or a convolution has other numbers. */
    WEIGHTS,
    /** It rounds and saturates a computed tensor to integers. */
    QUANTISER,
    /** It rounds a computed tensor to float16. */
    FLOAT16,
    /** Other stored numbers differ, such as a normaliser's. */
    CONSTANTS,
    /** A node was dropped, added, replaced or rewired. */
    NODE
  }

  /**
   * One change, with the difference that it causes alone.
   *
   * @param kind how it differs
   * @param name the second network's stored tensor or rounding, or the node that differs
   * @param nodes the first network's nodes that must all be kept for it to go away. For a rounding
   *     they are those that write and read the tensor.
   * @param share an estimate: its typical difference, as a share of the sum over all culprits
   * @param found an estimate: the largest difference seen
   * @param bound the proven limit of that difference over the region, if there was time for one
   */
  public record Culprit(
      Kind kind,
      String name,
      List<String> nodes,
      double share,
      double found,
      OptionalDouble bound) {
    /** Returns the first of its nodes. */
    public String node() {
      return nodes.get(0);
    }
  }

  /**
   * The nodes to keep in float. The <em>repaired model</em> is the second network, with those nodes
   * as the first has them and without the roundings that only they needed. It is no file: a
   * converter that is given the nodes may make a slightly different model, which needs its own
   * proof.
   *
   * @param nodes the first network's names for them, the most useful first. A Gemm's ends in {@code
   *     _MatMul} if onnxruntime's dynamic quantiser, which knows it so, made the second.
   * @param bytes the size of their weights in float32
   * @param status what is known of the repaired model
   */
  public record Keep(List<String> nodes, long bytes, Status status) {
    /** Whether the property holds. */
    public enum Status {
      /** The second network has it as it is, on all its runtimes. There are no nodes. */
      UNNEEDED,
      /** It is proved on every region, in real numbers and with each rounding to the nearest. */
      PROVED,
      /** It held at every input that was tried, and is not proved. */
      MEASURED,
      /** No nodes were found with which it holds. */
      NOT_FOUND
    }
  }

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
    return new BlameRun(pair, regions, norm, options).blame(null);
  }

  /**
   * Ranks them, and seeks a few nodes to {@link #keep} so that a property holds on every region.
   *
   * @throws InvalidInputException also if it cannot be told what the property means for them
   */
  public static Blame of(
      NetworkPair pair, List<Region> regions, Property property, Options options) {
    return new BlameRun(pair, regions, new Question.Holds(property).norm(), options)
        .blame(property);
  }

  /** Returns whether more is unexplained than any culprit causes. */
  public boolean mostlyUnexplained() {
    double most = culprits.stream().mapToDouble(Culprit::found).max().orElse(0);
    // Less than this is the rounding of the evaluation itself.
    return unexplained.orElse(0) > Math.max(most, 1e-6 * total.found().orElse(0));
  }
}
