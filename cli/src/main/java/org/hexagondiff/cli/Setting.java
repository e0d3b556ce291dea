package org.hexagondiff.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Matching;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.report.Numbers;
import org.hexagondiff.report.json.Json;

/** What a result is about. The question is absent when the VNN-LIB file states its own. */
record Setting(Models models, NetworkPair pair, Optional<Asked> question, Arithmetic arithmetic) {
  Norm norm() {
    return question.isPresent() ? question.get().norm() : Norm.LINF;
  }

  OptionalDouble limit() {
    return question.isPresent() ? question.get().limit() : OptionalDouble.empty();
  }

  boolean asksHowFar() {
    return question.orElse(null) instanceof Asked.HowFar;
  }

  boolean asksSameClass() {
    return question.orElse(null) instanceof Asked.SameClass;
  }

  static String effort(long subproblems, double seconds, String kernels) {
    return (Numbers.count(subproblems, "subproblem", "subproblems") + " in ")
        + (Numbers.seconds(seconds) + ", " + kernels + " kernels");
  }

  void write(Json json) throws IOException {
    JsonGenerator generator = json.generator();
    generator.writeStringField("norm", Arguments.word(norm()));
    generator.writeStringField("arithmetic", Arguments.word(arithmetic));
    Matching matching = pair.matching();
    generator.writeObjectFieldStart("matching");
    generator.writeNumberField("shared", matching.shared());
    generator.writeNumberField("paired", matching.paired());
    generator.writeNumberField("unpaired", matching.unpaired());
    generator.writeEndObject();
  }
}
