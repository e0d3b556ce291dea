"""What needs a process of its own: signals, the command, and finding Java."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest

from hexagondiff import _flags, _install

COMMAND = Path(sysconfig.get_path("scripts")) / "hexagondiff"

ENDLESS = """
import os, signal, sys, threading
import hexagondiff as hd
pair = hd.Pair(*sys.argv[1:])
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
box = ([0] * 64, [1] * 64)
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    pair.bound(ranges=box, gap=0, timeout=1e6, threads=1)
except KeyboardInterrupt:
    print("interrupted")
print(pair.check(ranges=box, epsilon=1e6).verdict)
"""

AS_PYTEST_ENDS = """
import faulthandler, sys
import hexagondiff as hd
hd.Pair(*sys.argv[1:])
faulthandler.disable()
print(open("/proc/self/status").read())
"""


def finished(*command, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs POSIX signals")
def test_ctrl_c_stops_a_search_and_leaves_the_pair_usable(models):
    process = finished(sys.executable, "-c", ENDLESS, *models)
    assert process.stdout.split() == ["interrupted", "equivalent"], process.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads the signal handlers from /proc")
def test_the_jvm_keeps_its_signal_handler_when_pytest_ends(models):
    status = finished(sys.executable, "-X", "faulthandler", "-c", AS_PYTEST_ENDS, *models).stdout
    caught = int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16)
    assert caught >> (signal.SIGSEGV - 1) & 1


def test_the_vector_kernels_load_without_a_warning(models, folder):
    check = "import sys, hexagondiff as h; print(h.Pair(*sys.argv[1:3]).check(sys.argv[3]).kernels)"
    vectors = {"HEXAGONDIFF_OPTS": "-Dhexagondiff.kernels=vector"}
    process = finished(sys.executable, "-c", check, *models, folder / "query.vnnlib", **vectors)
    assert process.stdout.startswith("vector"), process.stderr
    assert "WARNING" not in process.stderr


def test_command_gives_the_verdicts_exit_code(models, folder):
    process = finished(COMMAND, "check", *models, folder / "box.vnnlib", "--epsilon", "0.001")
    assert (process.returncode, process.stdout.split(":")[0]) == (1, "different")
    assert finished(COMMAND, "--version").stdout.strip() == metadata.version("hexagondiff")


@pytest.mark.parametrize("command", ["check", "bound", "radius", "blame"])
def test_keywords_are_the_commands_flags(command):
    flags = set(re.findall(r"(?m)^ {6}(--[\w-]+)", finished(COMMAND, command, "--help").stdout))
    keywords = getattr(_flags, f"{command.capitalize()}Flags").__annotations__
    options = _flags.options_of(command)
    named = {options[keyword].flag for keyword in {**keywords, **_flags.LoadFlags.__annotations__}}
    assert named == flags - {"--json", "--report"}


def test_old_java_says_what_to_install(models, tmp_path):
    (tmp_path / "release").write_text('JAVA_VERSION="11.0.2"\n')
    load = "import sys, hexagondiff; hexagondiff.Pair(*sys.argv[1:])"
    library = finished(sys.executable, "-c", load, *models, JAVA_HOME=str(tmp_path))
    command = finished(COMMAND, "--version", JAVA_HOME=str(tmp_path))
    assert "needs JDK 17 or later. Install one" in library.stderr
    assert "needs JDK 17 or later. Install one" in command.stderr
    assert command.returncode == 4


def test_no_java_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(RuntimeError, match=r"apt install openjdk-17.*None was found"):
        _install.java_home()


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_a_java_that_only_forwards_is_followed(tmp_path, monkeypatch):
    home = _install.java_home()
    shim = tmp_path / "java"
    shim.write_text(f'#!/bin/sh\nexec "{home}/bin/java" "$@"\n')
    shim.chmod(0o755)
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert _install.java_home().samefile(home)
