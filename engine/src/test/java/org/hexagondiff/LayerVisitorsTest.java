package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.junit.jupiter.api.Test;

/** What a new kind of layer costs. Most code should read its field, terms or parts instead. */
class LayerVisitorsTest {
  @Test
  void atMostEightClassesHaveACaseForEachKind() {
    List<String> visitors =
        new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("org.hexagondiff")
                .stream()
                .filter(type -> !type.isInterface())
                .filter(
                    type ->
                        type.isAssignableTo(Layer.Visitor.class)
                            || type.isAssignableTo(Layer.Affine.Kinds.class))
                .map(JavaClass::getName)
                .sorted()
                .toList();
    assertTrue(!visitors.isEmpty() && visitors.size() <= 8, visitors.toString());
  }

  @Test
  void noCaseCanBeLeftOut() {
    for (Class<?> visitor : List.of(Layer.Visitor.class, Layer.Affine.Kinds.class)) {
      assertTrue(Arrays.stream(visitor.getMethods()).noneMatch(method -> method.isDefault()));
    }
  }
}
