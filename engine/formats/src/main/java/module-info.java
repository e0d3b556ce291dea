/** Readers of model, query and sample files. It is no API. */
@SuppressWarnings("module") // Its readers are compiled after it.
module org.hexagondiff.formats {
  requires com.google.protobuf;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.hexagondiff.model;

  exports org.hexagondiff.onnx to
      org.hexagondiff;
  exports org.hexagondiff.samples to
      org.hexagondiff;
  exports org.hexagondiff.vnnlib to
      org.hexagondiff;
}
