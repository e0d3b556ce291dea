package org.hexagondiff.cli.batch;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Specification;

/** The networks, pairs and specifications of a run: each made once, and dropped after its rows. */
final class Inputs {
  private final Cache<List<String>, Network> networks = new Cache<>();
  private final Cache<List<String>, NetworkPair> pairs = new Cache<>();
  private final Cache<String, Specification> specifications = new Cache<>();
  private final Optional<String> outputGiven;

  Inputs(List<Instance> instances, Optional<String> outputGiven) {
    this.outputGiven = outputGiven;
    for (Instance instance : instances) {
      networks.reserve(networkKey(instance, "first"));
      networks.reserve(networkKey(instance, second(instance)));
      pairs.reserve(pairKey(instance));
      specifications.reserve(instance.cell("spec"));
    }
  }

  Specification specification(Instance instance) {
    return specifications.get(
        instance.cell("spec"), () -> Specification.read(instance.file("spec")));
  }

  /** Returns the row's pair, which is the first network twice if the row names no second. */
  NetworkPair pair(Instance instance) {
    return pairs.get(
        pairKey(instance),
        () -> NetworkPair.prepare(network(instance, "first"), network(instance, second(instance))));
  }

  /** Ends a row's use of its inputs. */
  void release(Instance instance) {
    networks.release(networkKey(instance, "first"));
    networks.release(networkKey(instance, second(instance)));
    pairs.release(pairKey(instance));
    specifications.release(instance.cell("spec"));
  }

  private Network network(Instance instance, String column) {
    Path file = instance.file(column);
    return networks.get(
        networkKey(instance, column),
        () ->
            !output(instance).isEmpty()
                ? Network.load(file, output(instance))
                : Network.load(file));
  }

  private String output(Instance instance) {
    return outputGiven.orElse(instance.cell("output"));
  }

  private static String second(Instance instance) {
    return instance.has("second") ? "second" : "first";
  }

  private List<String> networkKey(Instance instance, String column) {
    return List.of(instance.cell(column), output(instance));
  }

  private List<String> pairKey(Instance instance) {
    return List.of(instance.cell("first"), instance.cell(second(instance)), output(instance));
  }
}
