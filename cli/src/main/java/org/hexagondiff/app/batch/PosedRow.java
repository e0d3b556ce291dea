package org.hexagondiff.app.batch;

import java.util.List;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Division;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Part;
import org.hexagondiff.Question;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Samples;
import org.hexagondiff.Specification;
import org.hexagondiff.app.ask.Around;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Place;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.report.Models;

/**
 * A row's question with its files read.
 *
 * @param specification its VNN-LIB file, if it has one
 * @param regions else that of its ranges, or one for each sample
 */
record PosedRow(
    Models models,
    Question question,
    Arithmetic arithmetic,
    Optional<Specification> specification,
    List<Region> regions) {
  static PosedRow of(Instance instance, LoadedInputs inputs, RequestListener listener) {
    instance.checkLayout();
    Question question = instance.question();
    Flags flags = instance.flags();
    Arithmetic arithmetic = SearchFlags.arithmetic(flags);
    if (question instanceof Question.AsWritten) {
      instance.file(Option.SPEC);
    }
    noteIdleMoves(instance, listener);
    Place place = Place.of(flags);
    if (place == Place.SPEC) {
      return ofFile(instance, question, arithmetic, inputs, listener);
    }
    instance.file(Option.SECOND);
    Models models = inputs.models(instance, listener);
    List<Region> regions =
        place == Place.RANGES
            ? List.of(Samples.readRanges(instance.file(Option.RANGES), models.first()))
            : new Around(flags).regions(models.first(), listener);
    return new PosedRow(models, question, arithmetic, Optional.empty(), regions);
  }

  private static PosedRow ofFile(
      Instance instance,
      Question question,
      Arithmetic asked,
      LoadedInputs inputs,
      RequestListener listener) {
    Specification specification = inputs.specification(instance);
    boolean asWritten = question instanceof Question.AsWritten;
    checkNetworkCount(instance, asWritten && specification.networkCount() == 1);
    if (asWritten) {
      specification.warnings().forEach(listener::warning);
    } else if (specification.assertsMoreThanRegion()) {
      listener.note(
          "epsilon, top1 and bound rows use only a file's input region, and leave aside its other assertions");
    }
    boolean rounds = asWritten && specification.arithmetic() == Arithmetic.FLOAT32;
    return new PosedRow(
        inputs.models(instance, listener),
        question,
        rounds ? Arithmetic.FLOAT32 : asked,
        Optional.of(specification),
        List.of());
  }

  /** Asks about the file, or else the only region. */
  Result ask(Options options) {
    return specification.isPresent()
        ? question.ask(models.pair(), specification.get(), options)
        : question.ask(models.pair(), regions.get(0), options);
  }

  /** Cuts the question, or the options' part of it. */
  Division divide(int parts, Options options) {
    Options exact = options.withArithmetic(arithmetic);
    if (specification.isPresent()) {
      return Division.of(models.pair(), question, specification.get(), parts, exact);
    }
    if (regions.size() > 1) {
      throw new InvalidInputException(
          "split takes one region, but there are "
              + regions.size()
              + "; give each sample its own row of a batch");
    }
    return Division.of(models.pair(), question, regions.get(0), parts, exact);
  }

  /** Returns what the parts of the question must cover. */
  Part whole() {
    return specification.isPresent()
        ? Part.whole(models.pair(), question, specification.get())
        : Part.whole(regions.get(0).boxCount());
  }

  /** A list may hold such a column as a remark on its VNN-LIB files. */
  private static void noteIdleMoves(Instance instance, RequestListener listener) {
    for (Option column : Option.COLUMNS) {
      if (instance.has(column)
          && column.scope == Option.Scope.MOVES
          && !instance.has(Option.AROUND)) {
        listener.note(column.title + " is left aside in rows that have no samples in around");
      }
    }
  }

  /** A forgotten second network must not pass as a network that is equivalent to itself. */
  private static void checkNetworkCount(Instance instance, boolean oneNetwork) {
    if (!oneNetwork) {
      instance.file(Option.SECOND);
    } else if (instance.has(Option.SECOND)
        && !instance.file(Option.SECOND).equals(instance.file(Option.FIRST))) {
      throw new InvalidInputException(
          instance.file(Option.SPEC)
              + ": the query is about one network; leave second empty, or compare the two with"
              + " the property epsilon or top1");
    }
  }
}
