"""Finds the jars that the package holds, and a Java that can run them."""

import os
import re
import shutil
import sys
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
    homes = [Path(stated)] if stated else _usual_homes()
    for home in homes:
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


def _usual_homes() -> list[Path]:
    java = shutil.which("java")
    on_path = [Path(java).resolve().parent.parent] if java else []
    # On macOS the java on PATH only forwards to one of these.
    on_macos = sorted(Path("/Library/Java/JavaVirtualMachines").glob("*/Contents/Home"))
    return [*on_path, Path(sys.prefix) / "lib" / "jvm", *on_macos]


def _version(home: Path) -> int:
    try:
        release = (home / "release").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return 0
    stated = re.search(r'^JAVA_VERSION="(\d+)', release, re.MULTILINE)
    return int(stated[1]) if stated else 0
