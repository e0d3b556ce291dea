package org.hexagondiff.app.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.hexagondiff.Network;
import org.hexagondiff.Question;
import org.hexagondiff.Specification;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.Request;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.report.Models;

/** The networks, pairs and specifications of a run: each made once, and dropped after its rows. */
final class LoadedInputs {

  private final Cache<List<String>, Network> networks = new Cache<>();
  private final Cache<List<String>, Models> pairs = new Cache<>();
  private final Cache<String, Specification> specifications = new Cache<>();
  private final Provenance provenance;

  LoadedInputs(List<Instance> instances, Provenance provenance) {
    this.provenance = provenance;
    for (Instance instance : instances) {
      networks.reserve(networkKey(instance, Option.FIRST));
      networks.reserve(networkKey(instance, second(instance)));
      pairs.reserve(pairKey(instance));
      specifications.reserve(instance.text(Option.SPEC));
    }
  }

  /** Poses a row's question on the files that are loaded already, or loads them. */
  Posed pose(Instance instance, RequestListener listener) {
    instance.checkLayout();
    Question question = instance.question();
    Flags flags = instance.flags();
    boolean asWritten = question instanceof Question.AsWritten;
    if (asWritten) {
      instance.file(Option.SPEC);
    }
    Request request = new Request(question, flags);
    boolean oneNetwork = false;
    if (instance.has(Option.SPEC)) {
      Specification specification = specification(instance);
      flags.attach(specification);
      oneNetwork = asWritten && specification.networkCount() == 1;
    }
    // A forgotten second network must not pass as a network that is equivalent to itself.
    if (!oneNetwork) {
      instance.file(Option.SECOND);
    }
    // A list may hold such a column as a remark on its VNN-LIB files.
    for (Option column : Option.COLUMNS) {
      if (column.scope == Option.Scope.MOVES && instance.has(column) && !instance.uses(column)) {
        listener.note(column.title + " is left aside in rows that have no samples in around");
      }
    }
    return request.pose(models(instance), listener);
  }

  private Specification specification(Instance instance) {
    return specifications.get(
        instance.text(Option.SPEC),
        provenance.version(instance, Option.SPEC),
        () -> Specification.read(instance.file(Option.SPEC)));
  }

  /** Returns the row's pair, which is the first network twice if the row names no second. */
  private Models models(Instance instance) {
    String version = version(instance, Option.FIRST) + version(instance, second(instance));
    Map<String, List<Integer>> shapes = instance.flags().sampleShapes();
    return pairs.get(
        pairKey(instance), version, shapes, pair -> pair.isSizedFor(shapes), () -> match(instance));
  }

  /** Ends a row's use of its inputs. */
  void release(Instance instance) {
    networks.release(networkKey(instance, Option.FIRST));
    networks.release(networkKey(instance, second(instance)));
    pairs.release(pairKey(instance));
    specifications.release(instance.text(Option.SPEC));
  }

  private Models match(Instance instance) {
    Flags flags = instance.flags();
    Map<String, List<Integer>> shapes = flags.sampleShapes();
    Network first =
        networks.get(
            networkKey(instance, Option.FIRST),
            version(instance, Option.FIRST),
            shapes,
            network -> network.isSizedFor(shapes),
            () -> ModelFlags.load(flags, instance.file(Option.FIRST)));
    // The second may have taken its sizes from another first.
    Option column = second(instance);
    Network second =
        column == Option.FIRST
            ? first
            : networks.get(
                networkKey(instance, column),
                version(instance, column),
                List.of(shapes, first.inputs()),
                network -> network.isSizedFor(shapes) && network.inputSize() == first.inputSize(),
                () -> ModelFlags.loadSecond(flags, instance.file(column), first));
    return ModelFlags.match(instance.text(Option.FIRST), first, instance.text(column), second);
  }

  private String version(Instance instance, Option model) {
    return provenance.version(instance, model) + provenance.version(instance, Option.FIX);
  }

  private static Option second(Instance instance) {
    return instance.has(Option.SECOND) ? Option.SECOND : Option.FIRST;
  }

  private static List<String> networkKey(Instance instance, Option model) {
    List<String> key = new ArrayList<>(List.of(instance.text(model)));
    for (Option column : Option.COLUMNS) {
      if (column.scope == Option.Scope.LOADING
          || column == Option.RUNTIME
          || column == Option.VARY
          || (column.scope == Option.Scope.SECOND && model == Option.SECOND)) {
        key.add(instance.text(column));
      }
    }
    return key;
  }

  private static List<String> pairKey(Instance instance) {
    List<String> key = networkKey(instance, second(instance));
    key.add(instance.text(Option.FIRST));
    return key;
  }
}
