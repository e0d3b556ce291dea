"""The hexagondiff command, which hands over to the launcher."""

import os
import subprocess
import sys

from ._install import HOME, java_home

_INTERNAL_ERROR = 4


def main() -> int:
    try:
        os.environ["JAVA_HOME"] = str(java_home())
    except RuntimeError as missing:
        print(f"error: {missing}", file=sys.stderr)
        return _INTERNAL_ERROR
    if sys.platform == "win32":
        return subprocess.call([HOME / "bin" / "hexagondiff.cmd", *sys.argv[1:]])
    os.execv("/bin/sh", ["sh", str(HOME / "bin" / "hexagondiff"), *sys.argv[1:]])
