package org.hexagondiff.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.hexagondiff.files.ForeignModels;
import org.hexagondiff.files.ModelBytes;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;

/** Parses a model file, once a pass that keeps nothing has found it within the limits. */
final class ModelFile {
  private static final String DAMAGED = "not an ONNX model, or one that is cut short or damaged";

  private ModelFile() {}

  static Wire.Model read(Path file, MemoryBudget budget) {
    byte[] bytes = ModelBytes.read(file, ModelFile::length);
    budget.grant(ModelLimits.MEMORY_PER_BYTE * bytes.length);
    // The tensors stay where they are in these bytes, which nobody else has.
    CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
    in.enableAliasing(true);
    try {
      return Wire.Model.parseFrom(in);
    } catch (IOException e) {
      throw new Refusal(DAMAGED, e);
    }
  }

  private static int length(InputStream in, boolean packed) throws IOException {
    try {
      return FieldCounter.check(in, packed);
    } catch (InvalidProtocolBufferException e) {
      throw new Refusal(DAMAGED, e);
    }
  }

  static Wire.Model read(byte[] bytes, MemoryBudget budget) {
    ForeignModels.refuse(bytes, "");
    if (bytes.length > ModelLimits.BYTES) {
      throw ModelLimits.tooLarge("the model");
    }
    ModelLimits.requireRoom(bytes.length);
    try {
      budget.grant(
          ModelLimits.MEMORY_PER_BYTE * FieldCounter.check(new ByteArrayInputStream(bytes), false));
      return Wire.Model.parseFrom(bytes);
    } catch (IOException e) {
      throw new Refusal(DAMAGED, e);
    }
  }
}
