package org.hexagondiff.pair;

import static org.hexagondiff.pair.Signatures.UNRELATED;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;

/**
 * Chooses twins among the free layers by how they behave on sample inputs. The most alike go first,
 * and a twin is skipped if it crosses an earlier one. Unlike an alignment of two sequences, this
 * does not depend on the order in which an exporter wrote parallel branches.
 */
final class LayerPairing {
  /** The layers of the second network with which one layer is compared, nearest in depth first. */
  private static final int RIVALS = 48;

  /** The channels on which two layers are compared. */
  private static final int PROBES = 16;

  /** The most by which the channel counts of a twin may differ, as a factor. */
  private static final int MOST_PRUNING = 32;

  /** Limits the memory for one layer's signatures. */
  private static final int MOST_CHANNELS = 1 << 15;

  /** Limits the memory for the signatures of all feature maps that are taken apart. */
  private static final int MOST_SINGLE_NEURONS = 1 << 17;

  /** Channels nearer than this are as good as equal. */
  private static final double EQUAL = 1e-9;

  /** The affinity of layers of one shape about which the samples say nothing. */
  private static final double BENEFIT_OF_DOUBT = Double.MIN_NORMAL;

  private final Union union;
  private final TwinOrder order;
  private final BooleanSupplier stop;
  private final List<Site> firsts = new ArrayList<>();
  private final List<Site> seconds = new ArrayList<>();

  /** Each tensor's values on one sample. */
  private double[][] sampled = {};

  /** A non-linear layer that belongs to one network. */
  private record Site(int tensor, Layer layer, Channels channels) {
    boolean isJoint() {
      return LayerParts.of(layer).role() == LayerParts.Role.JOINT;
    }

    Site takenApart() {
      return new Site(tensor, layer, Channels.ofSingleNeurons(layer.size()));
    }
  }

  private record Candidate(Site first, Site second, double affinity)
      implements Comparable<Candidate> {
    @Override
    public int compareTo(Candidate other) {
      return Double.compare(other.affinity, affinity);
    }
  }

  private LayerPairing(Union union, TwinOrder order, BooleanSupplier stop) {
    this.stop = stop;
    this.union = union;
    this.order = order;
    int[][] origins = Channels.origins(union);
    for (int t = 0; t < union.size(); t++) {
      if (order.isFree(t) && (union.pairableInFirst(t) || union.pairableInSecond(t))) {
        Site site = new Site(t, union.layer(t), Channels.of(origins[t]));
        (union.pairableInFirst(t) ? firsts : seconds).add(site);
      }
    }
  }

  /** Gives up, with some twins missing, once {@code stop} is true. */
  static void pair(Union union, TwinOrder order, BooleanSupplier stop) {
    boolean inFirst = false;
    boolean inSecond = false;
    for (int t = 0; t < union.size(); t++) {
      inFirst |= order.isFree(t) && union.pairableInFirst(t);
      inSecond |= order.isFree(t) && union.pairableInSecond(t);
    }
    if (!inFirst || !inSecond) {
      return;
    }
    LayerPairing pairing = new LayerPairing(union, order, stop);
    pairing.joinBest(pairing.byChannel());
    pairing.joinBest(pairing.byNeuron());
  }

  private List<Candidate> byChannel() {
    List<Candidate> candidates = new ArrayList<>();
    for (int i = 0; i < firsts.size(); i++) {
      Site first = firsts.get(i);
      List<Site> rivals = new ArrayList<>();
      int level = 0;
      for (int j = 0; j < seconds.size(); j++) {
        if (comparable(first, seconds.get(j))) {
          rivals.add(seconds.get(j));
          level += (long) j * firsts.size() < (long) i * seconds.size() ? 1 : 0;
        }
      }
      int from = Math.max(0, Math.min(level - RIVALS / 2, rivals.size() - RIVALS));
      for (Site second : rivals.subList(from, Math.min(rivals.size(), from + RIVALS))) {
        candidates.add(new Candidate(first, second, 0));
      }
    }
    return candidates;
  }

  private static boolean comparable(Site first, Site second) {
    long smaller = Math.min(first.layer.size(), second.layer.size());
    return first.channels.positions() == second.channels.positions()
        && Math.max(first.layer.size(), second.layer.size())
            <= (first.isJoint() ? 1 : MOST_PRUNING) * smaller
        && Sameness.sameKind(first.layer, second.layer);
  }

  /**
   * A second try for feature maps that the other network has transposed, or holds as dense layers.
   */
  private List<Candidate> byNeuron() {
    List<Candidate> candidates = new ArrayList<>();
    int room = MOST_SINGLE_NEURONS;
    for (Site first : firsts) {
      int size = first.layer.size();
      for (Site second : seconds) {
        if (order.isFree(first.tensor)
            && order.isFree(second.tensor)
            && (first.channels.positions() > 1 || second.channels.positions() > 1)
            && size <= Math.min(MOST_CHANNELS, room / 2)
            && Sameness.sameShape(first.layer, second.layer)) {
          candidates.add(new Candidate(first.takenApart(), second.takenApart(), 0));
          room -= 2 * size;
        }
      }
    }
    return candidates;
  }

  private void joinBest(List<Candidate> candidates) {
    Map<Integer, Signatures> signatures = sample(candidates);
    List<Candidate> ranked = new ArrayList<>();
    for (Candidate candidate : candidates) {
      double affinity = stop.getAsBoolean() ? 0 : affinity(candidate, signatures);
      if (affinity > 0) {
        ranked.add(new Candidate(candidate.first, candidate.second, affinity));
      }
    }
    Collections.sort(ranked);
    for (Candidate candidate : ranked) {
      Site first = candidate.first;
      Site second = candidate.second;
      if (!stop.getAsBoolean() && order.allows(first.tensor, second.tensor)) {
        int[] partners =
            candidate.affinity == BENEFIT_OF_DOUBT || first.isJoint()
                ? Channels.identity(first.channels.count())
                : Assignment.of(
                    Objects.requireNonNull(signatures.get(first.tensor)),
                    Objects.requireNonNull(signatures.get(second.tensor)));
        int[] neurons = first.channels.neuronPartners(partners, second.channels);
        if (LayerParts.of(first.layer).commutes() && areCrossed(first, second, neurons)) {
          union.exchangeOperands(second.tensor);
        }
        order.join(first.tensor, second.tensor, neurons);
      }
    }
  }

  /** Whether one product has its factors in the other order. */
  private boolean areCrossed(Site first, Site second, int[] partners) {
    int[] a = first.layer.inputs();
    int[] b = second.layer.inputs();
    return sampled.length > 0
        && gap(a[0], b[1], partners) + gap(a[1], b[0], partners)
            < gap(a[0], b[0], partners) + gap(a[1], b[1], partners);
  }

  private double gap(int first, int second, int[] partners) {
    double total = 0;
    for (int j = 0; j < partners.length; j++) {
      total += partners[j] < 0 ? 0 : Math.abs(sampled[first][j] - sampled[second][partners[j]]);
    }
    return total;
  }

  private Map<Integer, Signatures> sample(List<Candidate> candidates) {
    Map<Integer, Signatures> signatures = new HashMap<>();
    int samples = Sampler.samples(union);
    for (Candidate candidate : candidates) {
      for (Site site : List.of(candidate.first, candidate.second)) {
        if (site.channels.count() <= MOST_CHANNELS && !signatures.containsKey(site.tensor)) {
          signatures.put(site.tensor, new Signatures(site.channels, samples));
        }
      }
    }
    if (!signatures.isEmpty()) {
      sampled = Sampler.fill(union, signatures, stop);
    }
    return signatures;
  }

  /** Positive if the layers are related, and the larger the nearer their channels are. */
  private static double affinity(Candidate candidate, Map<Integer, Signatures> signatures) {
    Signatures first = signatures.get(candidate.first.tensor);
    Signatures second = signatures.get(candidate.second.tensor);
    double affinity = Double.NaN;
    if (first != null && second != null) {
      affinity = first.count() < second.count() ? probe(first, second) : probe(second, first);
    }
    if (!Double.isNaN(affinity)) {
      return affinity;
    }
    return candidate.first.layer.size() == candidate.second.layer.size() ? BENEFIT_OF_DOUBT : 0;
  }

  /** Looks for some channels of the smaller layer in the larger. NaN if they are all silent. */
  private static double probe(Signatures smaller, Signatures larger) {
    int[] voiced = new int[smaller.count()];
    int count = 0;
    for (int c = 0; c < voiced.length; c++) {
      if (!smaller.isSilent(c)) {
        voiced[count++] = c;
      }
    }
    int probes = Math.min(PROBES, count);
    double total = 0;
    for (int probe = 0; probe < probes; probe++) {
      int channel = voiced[probe * count / probes];
      double best = smaller.distance(channel, larger, channel, UNRELATED);
      for (int c = 0; c < larger.count(); c++) {
        best = smaller.distance(channel, larger, c, best);
      }
      total += Math.log(UNRELATED / Math.max(best, EQUAL));
    }
    return total / probes;
  }
}
