package org.hexagondiff.cli;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class CommandArchitectureTest {
  private static final JavaClasses CLI =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.hexagondiff.cli", "org.hexagondiff.app");

  @Test
  void packagesHaveNoCycles() {
    slices().matching("org.hexagondiff.(**)").should().beFreeOfCycles().check(CLI);
  }
}
