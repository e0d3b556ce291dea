"""Finds the jars that the package holds, and a Java that can run them."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HOME = Path(__file__).parent
JAR = HOME / "lib" / "hexagondiff.jar"

_OLDEST_JAVA = 17
_ADVICE = (
    "HexagonDiff needs JDK 17 or later. Install one (`apt install openjdk-17-jdk-headless`,"
    " `brew install openjdk` or `conda install -c conda-forge openjdk`), and put its java on PATH"
    " or set JAVA_HOME."
)
_LIBRARIES = ("lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll")


def java_home() -> Path:
    """Returns JAVA_HOME, or else the home of the first Java found that is new enough."""
    stated = os.environ.get("JAVA_HOME")
    for home in [Path(stated)] if stated else _usual_homes():
        if _version(home) >= _OLDEST_JAVA:
            return home
    cause = f"JAVA_HOME is {stated}, which is not one." if stated else "None was found."
    raise RuntimeError(f"{_ADVICE} {cause}")


def jvm_library() -> Path:
    home = java_home()
    for name in _LIBRARIES:
        if (home / name).exists():
            return home / name
    raise RuntimeError(f"{_ADVICE} {home} has no server JVM.")


def _usual_homes() -> Iterator[Path]:
    java = shutil.which("java")
    if java:
        yield Path(java).resolve().parent.parent
        # On macOS, and under version managers, that java only forwards to the real one.
        command = [java, "-XshowSettings:properties", "-version"]
        settings = subprocess.run(command, capture_output=True, text=True, errors="replace").stderr
        yield from map(Path, re.findall(r"(?m)^\s*java\.home = (.+)$", settings))
    yield Path(sys.prefix) / "lib" / "jvm"


def _version(home: Path) -> int:
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return 0
    stated = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return int(stated[1]) if stated else 0
