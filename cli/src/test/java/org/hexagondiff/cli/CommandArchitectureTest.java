package org.hexagondiff.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandArchitectureTest {
  private static final JavaClasses CLI =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.hexagondiff.cli");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("org.hexagondiff.(**)").should().beFreeOfCycles().check(CLI);
  }

  @Test
  void commandsLeaveTheEnginesInsideAlone() {
    String[] inside =
        Stream.of("onnx", "vnnlib", "search", "bound", "relax", "pair", "query", "graph", "kernel")
            .map(name -> "org.hexagondiff." + name + "..")
            .toArray(String[]::new);
    noClasses().should().dependOnClassesThat().resideInAnyPackage(inside).check(CLI);
  }

  @Test
  void noClassNameStandsTwiceInTheProject() throws IOException {
    Set<String> seen = new HashSet<>();
    List<String> twice = new ArrayList<>();
    for (String module : List.of("engine", "cli", "bench")) {
      try (Stream<Path> files = Files.walk(Path.of("..", module, "src"))) {
        files
            .map(file -> file.getFileName().toString())
            .filter(name -> name.matches("[A-Z]\\w*\\.java") && !seen.add(name))
            .forEach(twice::add);
      }
    }
    assertEquals(List.of(), twice);
  }
}
