package org.hexagondiff.cli.install;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.hexagondiff.app.report.Release;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher in an empty checkout, with a stand-in for Maven. */
@DisabledOnOs(OS.WINDOWS)
class CheckoutLauncherIT {
  private static final String BUILD = "mkdir -p cli/target && cp -R \"$BUILT\" cli/target/";

  @TempDir Path folder;
  private Path checkout;

  @BeforeEach
  void layOut() throws IOException {
    checkout = folder.resolve("my checkout");
    for (String module : List.of("engine/model", "engine/formats", "engine", "cli")) {
      Files.createDirectories(checkout.resolve(module).resolve("src/main"));
      Files.createFile(checkout.resolve(module).resolve("pom.xml"));
    }
    Files.createFile(checkout.resolve("pom.xml"));
    Files.copy(
        Path.of("hexagondiff"),
        checkout.resolve("cli/hexagondiff"),
        StandardCopyOption.COPY_ATTRIBUTES);
  }

  @Test
  void buildsOnFirstUseAndAfterAChange() throws Exception {
    Finished first = version(BUILD).expect(0);
    assertEquals(Release.VERSION, first.out().strip());
    assertTrue(first.err().contains("from Maven"));
    assertFalse(version(BUILD).expect(0).err().contains("from Maven"));
    Files.setLastModifiedTime(
        checkout.resolve("cli/target/lib/hexagondiff.jar"), FileTime.fromMillis(0));
    assertTrue(version(BUILD).expect(0).err().contains("from Maven"));
  }

  @Test
  void aFailedBuildGivesNoVerdict() throws Exception {
    assertEquals("", version("exit 1").expect(4).out());
  }

  private Finished version(String maven) throws Exception {
    Path mvn = Files.writeString(folder.resolve("mvn"), "#!/bin/sh\necho from Maven\n" + maven);
    assertTrue(mvn.toFile().setExecutable(true));
    Map<String, String> environment =
        Map.of(
            "PATH",
            folder + ":" + System.getenv("PATH"),
            "BUILT",
            Path.of("target/lib").toAbsolutePath().toString());
    return Finished.of(
        folder, environment, checkout.resolve("cli/hexagondiff").toString(), "--version");
  }
}
