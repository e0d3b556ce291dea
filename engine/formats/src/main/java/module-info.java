/** Readers of model, query and sample files. It is no API. */
// Its readers are compiled after it, and the FlatBuffers library is no module of its own.
@SuppressWarnings({"module", "requires-automatic"})
module org.hexagondiff.formats {
  requires com.google.protobuf;
  requires flatbuffers.java;
  requires org.apache.commons.csv;
  requires org.apache.commons.io;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.hexagondiff.model;

  exports org.hexagondiff.onnx to
      org.hexagondiff;
  exports org.hexagondiff.samples to
      org.hexagondiff;
  exports org.hexagondiff.tflite to
      org.hexagondiff;
  exports org.hexagondiff.vnnlib to
      org.hexagondiff;
}
