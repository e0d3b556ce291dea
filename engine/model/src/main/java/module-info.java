/** Shaped graphs, regions and violations, whichever file they came from. It is no API. */
@SuppressWarnings("module") // Its readers are compiled after it.
module org.hexagondiff.model {
  requires transitive org.jspecify;

  exports org.hexagondiff.activation to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.activation.curve to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.activation.elementary to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.graph to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.lowering.litert to
      org.hexagondiff.formats;
  exports org.hexagondiff.model to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.lowering to
      org.hexagondiff.formats;
  exports org.hexagondiff.query to
      org.hexagondiff.formats,
      org.hexagondiff;
  exports org.hexagondiff.tensor to
      org.hexagondiff.formats,
      org.hexagondiff;
}
