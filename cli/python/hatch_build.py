"""Builds the jars, and puts them in the package with the launchers, laid out as in the archive."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CONTENTS = {
    "cli/target/lib": "lib",
    "cli/hexagondiff": "bin/hexagondiff",
    "cli/src/dist/hexagondiff.cmd": "bin/hexagondiff.cmd",
    # The launcher checks this pair once, to learn which classes a run loads.
    "testdata/mlp_relu_fp16w": "testdata/mlp_relu_fp16w",
}


class JarsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if (Path(self.root) / "src/hexagondiff/lib").is_dir():
            return  # A source distribution already holds them.
        checkout = Path(self.root).resolve().parents[1]
        maven = shutil.which("mvn")
        if maven is None:
            raise RuntimeError("building HexagonDiff needs JDK 17 or later and Maven 3.8 or later")
        build = [maven, "-B", "-q", "-Dquick", "-pl", "cli", "-am", "package"]
        subprocess.run(build, cwd=checkout, check=True)
        package = "hexagondiff" if self.target_name == "wheel" else "src/hexagondiff"
        for source, target in CONTENTS.items():
            build_data["force_include"][str(checkout / source)] = f"{package}/{target}"
