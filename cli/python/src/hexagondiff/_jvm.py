"""Starts the JVM in this process, and turns its exceptions into Python's."""

import faulthandler
import functools
import os
import threading
from typing import Any

from ._install import JAR, jvm_library

_FLAGS = (
    # Lets the engine add the Vector API itself, without the JVM's warning.
    "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
    "-Dsun.misc.unsafe.memory.access=allow",
    "-XX:-UsePerfData",
    "-XX:MaxRAMPercentage=50",
    # Leaves Ctrl-C and SIGTERM to Python.
    "-Xrs",
)
_starting = threading.Lock()


@functools.cache
def java_class(name: str) -> Any:
    """Returns a class under org.hexagondiff. The first call starts the JVM, unless one runs."""
    # Not at the top, so that the hexagondiff command does not wait for it.
    import jpype

    with _starting:
        if jpype.isJVMStarted():
            jpype.addClassPath(JAR)
        else:
            # The JVM handles SIGSEGV as a matter of course. A later faulthandler.disable(), which
            # pytest calls as it ends, would remove that handler and crash the process.
            faulthandler.disable()
            jpype.startJVM(
                str(jvm_library()),
                *_FLAGS,
                *os.environ.get("HEXAGONDIFF_OPTS", "").split(),
                classpath=[str(JAR)],
                interrupt=True,
            )
    return jpype.JClass(f"org.hexagondiff.{name}")


def translated(failure: Exception) -> Exception:
    """Returns a Java exception as a Python one with the command line's message."""
    import jpype

    if not isinstance(failure, jpype.JException):
        return failure
    failures = java_class("app.ask.Failures")
    kind = ValueError if failures.isBadInput(failure) else RuntimeError
    return kind(str(failures.describe(failure, True)))
