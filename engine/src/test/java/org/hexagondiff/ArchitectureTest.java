package org.hexagondiff;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Layer;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  /** From the top down. Packages on one level do not use each other either. */
  private static final List<List<String>> LEVELS =
      List.of(
          List.of("org.hexagondiff"),
          List.of("org.hexagondiff.ports..", "org.hexagondiff.property.."),
          List.of(
              "org.hexagondiff.onnx..",
              "org.hexagondiff.tflite..",
              "org.hexagondiff.vnnlib..",
              "org.hexagondiff.samples.."),
          List.of("org.hexagondiff.files.."),
          List.of("org.hexagondiff.blame.."),
          List.of("org.hexagondiff.search.."),
          List.of("org.hexagondiff.bound.."),
          List.of("org.hexagondiff.relax.."),
          List.of("org.hexagondiff.pair.."),
          List.of("org.hexagondiff.diff.."),
          List.of("org.hexagondiff.eval..", "org.hexagondiff.lowering.."),
          List.of(
              "org.hexagondiff.query..",
              "org.hexagondiff.runtime..",
              "org.hexagondiff.activation..",
              "org.hexagondiff.model.."),
          List.of("org.hexagondiff.tensor.."),
          List.of("org.hexagondiff.graph..", "org.hexagondiff.kernel.."));

  private static final JavaClasses ENGINE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.hexagondiff");

  @Test
  void everyPackageHasALevel() {
    classes().should().resideInAnyPackage(packagesDownTo(LEVELS.size() - 1, "")).check(ENGINE);
  }

  @Test
  void packagesUseOnlyThoseBelowThem() {
    for (int level = 1; level < LEVELS.size(); level++) {
      for (String name : LEVELS.get(level)) {
        noClasses()
            .that()
            .resideInAPackage(name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(packagesDownTo(level, name))
            .allowEmptyShould(true)
            .check(ENGINE);
      }
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("org.hexagondiff.(**)").should().beFreeOfCycles().check(ENGINE);
  }

  @Test
  void onlyKernelsUseTheVectorApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage("org.hexagondiff.kernel..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.incubator.vector")
        .check(ENGINE);
  }

  @Test
  void atMostEightClassesHaveACaseForEachKindOfLayer() {
    List<String> visitors =
        ENGINE.stream()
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
  void noKindOfLayerCanBeLeftOut() {
    for (Class<?> visitor : List.of(Layer.Visitor.class, Layer.Affine.Kinds.class)) {
      assertTrue(Arrays.stream(visitor.getMethods()).noneMatch(method -> method.isDefault()));
    }
  }

  private static String[] packagesDownTo(int level, String except) {
    return LEVELS.subList(0, level + 1).stream()
        .flatMap(List::stream)
        .filter(name -> !name.equals(except))
        .toArray(String[]::new);
  }
}
