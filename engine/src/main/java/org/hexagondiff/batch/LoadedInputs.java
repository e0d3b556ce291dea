package org.hexagondiff.batch;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Specification;
import org.hexagondiff.batch.list.Instance;

/** The networks, pairs and specifications of a run: each made once, and dropped after its rows. */
final class LoadedInputs {
  private final Cache<List<String>, Network> networks = new Cache<>();
  private final Cache<List<String>, NetworkPair> pairs = new Cache<>();
  private final Cache<String, Specification> specifications = new Cache<>();
  private final Provenance provenance;

  LoadedInputs(List<Instance> instances, Provenance provenance) {
    this.provenance = provenance;
    for (Instance instance : instances) {
      networks.reserve(networkKey(instance, "first"));
      networks.reserve(networkKey(instance, second(instance)));
      pairs.reserve(pairKey(instance));
      specifications.reserve(instance.cell("spec"));
    }
  }

  Specification specification(Instance instance) {
    return specifications.get(
        instance.cell("spec"),
        provenance.version(instance, "spec"),
        () -> Specification.read(instance.file("spec")));
  }

  /** Returns the row's pair, which is the first network twice if the row names no second. */
  NetworkPair pair(Instance instance) {
    return pairs.get(
        pairKey(instance),
        provenance.version(instance, "first") + " " + provenance.version(instance, "second"),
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
        provenance.version(instance, column),
        () ->
            instance.has("output")
                ? Network.load(file, instance.cell("output"))
                : Network.load(file));
  }

  private static String second(Instance instance) {
    return instance.has("second") ? "second" : "first";
  }

  private static List<String> networkKey(Instance instance, String column) {
    return List.of(instance.cell(column), instance.cell("output"));
  }

  private static List<String> pairKey(Instance instance) {
    return List.of(
        instance.cell("first"), instance.cell(second(instance)), instance.cell("output"));
  }
}
