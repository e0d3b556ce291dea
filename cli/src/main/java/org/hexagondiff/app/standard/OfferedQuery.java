package org.hexagondiff.app.standard;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Result;
import org.hexagondiff.Specification;
import org.hexagondiff.Specification.Declaration;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.Request;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.report.Models;
import org.jspecify.annotations.Nullable;

/** A query and the models that are offered for its networks. */
public record OfferedQuery(Path query, List<Model> models) {
  /** A model for the network of this name, or with null for the only one that needs a model. */
  public record Model(@Nullable String name, Path file) {
    /** Reads the value of {@code --network}. */
    public static Model parse(String text) {
      int equals = text.indexOf('=');
      if (equals == 0 || equals == text.length() - 1) {
        throw new InvalidInputException("--network takes NAME=FILE, not '" + text + "'");
      }
      return new Model(
          equals < 0 ? null : text.substring(0, equals), Path.of(text.substring(equals + 1)));
    }
  }

  /** Loads everything and answers the query as written. Loading counts towards the limit. */
  public QueryAnswer answer(Optional<Duration> limit, Flags flags, RequestListener listener)
      throws IOException {
    Flags asked = flags.without().add(Option.SPEC.flag, query.toString());
    if (limit.isPresent()) {
      asked.set("--timeout", BigDecimal.valueOf(limit.get().toNanos(), 9).toString());
    }
    Request request = new Request(new Question.AsWritten(), asked);
    Options options = listener.following(SearchFlags.options(flags, listener.cancellation()));
    Specification specification = Specification.read(query);
    List<Network> networks = load(specification, flags);
    Models pair =
        ModelFlags.match(
            "the first model", networks.get(0), "the second", networks.get(networks.size() - 1));
    Posed posed = request.poseQuery(specification, pair, listener);
    Result result = posed.ask(request.limited(options, 1)).result();
    listener.detail(result.subproblems() + " subproblems on " + result.kernels() + " kernels");
    result.notes().forEach(listener::note);
    if (result.reason().isPresent()) {
      listener.note(result.reason().get().description());
    }
    return new QueryAnswer(specification, result);
  }

  private List<Network> load(Specification specification, Flags flags) {
    Map<String, Path> files = filesByName(specification);
    List<Network> networks = new ArrayList<>();
    for (Declaration declared : specification.declarations()) {
      String name = declared.name();
      // The lists of VNN-COMP name a model for an equal-to network too.
      Path earlier = declared.equalTo().map(files::get).orElse(null);
      Path file = files.getOrDefault(name, earlier);
      if (file == null) {
        throw new InvalidInputException(query + ": no model is given for the network " + name);
      }
      networks.add(file.equals(earlier) ? networks.get(0) : ModelFlags.load(flags, file));
    }
    return networks;
  }

  private Map<String, Path> filesByName(Specification specification) {
    List<String> names = new ArrayList<>();
    for (Declaration declared : specification.declarations()) {
      names.add(declared.name());
    }
    Map<String, Path> files = new HashMap<>();
    for (Model model : models) {
      // Version 1.0 does not name its network, so any name stands for it.
      String name =
          model.name() == null || specification.version() == 1 ? names.get(0) : model.name();
      if (!names.contains(name)) {
        throw new InvalidInputException(
            query + ": there is no network '" + name + "', only " + String.join(" and ", names));
      }
      if (files.put(name, model.file()) != null) {
        throw new InvalidInputException(
            query + ": more than one model is given for the network " + name);
      }
    }
    return files;
  }
}
