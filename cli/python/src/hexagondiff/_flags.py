"""The command line's flags as keywords, and their way into Java."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._jvm import java_class, translated


class ModelProto(Protocol):
    def SerializeToString(self) -> bytes: ...


File: TypeAlias = str | os.PathLike[str]
Model: TypeAlias = File | bytes | ModelProto
Values: TypeAlias = File | ArrayLike | Mapping[str, ArrayLike]


class Spec:
    """A VNN-LIB file that is read once, for any number of calls."""

    def __init__(self, file: File) -> None:
        self.file = os.fspath(file)
        try:
            self._java = java_class("app.ask.Exchange").read(self.file)
        except Exception as failure:
            raise translated(failure) from None


Runtime = Literal["standard", "onnxruntime", "litert", "xnnpack", "micro"]


class LoadFlags(TypedDict, total=False):
    output: str | None
    second_output: str | None
    runtime: Runtime | None
    second_runtime: Runtime | None
    vary: str | None
    fix: Mapping[str, File | ArrayLike] | None
    shape: Mapping[str, Sequence[int]] | None


class SearchFlags(TypedDict, total=False):
    timeout: float | None
    threads: int | None
    max_subproblems: int | None
    arithmetic: Literal["real", "float32"] | None
    no_attack: bool
    no_optimise: bool
    no_neuron_splits: bool


class AroundFlags(TypedDict, total=False):
    around: Values | None
    radius: float | None
    shift: float | None
    scale: float | None
    along: Values | None
    between: bool
    radii: Values | None
    clip: tuple[float, float] | None


class RegionFlags(AroundFlags, total=False):
    ranges: File | tuple[ArrayLike, ArrayLike] | None


class DistanceFlags(TypedDict, total=False):
    norm: Literal["linf", "l2", "l1"] | None
    rtol: float | None


class PropertyFlags(DistanceFlags, total=False):
    epsilon: float | None
    top1: bool
    confidence: float | None
    scores: Literal["logits", "probabilities"] | None
    class_axis: int | None


class CheckFlags(PropertyFlags, RegionFlags, SearchFlags, total=False):
    at_least: float | None
    counterexamples: File | None


class BoundFlags(DistanceFlags, RegionFlags, SearchFlags, total=False):
    gap: float | None


class RadiusFlags(PropertyFlags, AroundFlags, SearchFlags, total=False):
    of: Literal["radius", "shift", "scale"] | None


class BlameFlags(PropertyFlags, RegionFlags, SearchFlags, total=False):
    pass


class DiffFlags(TypedDict, total=False):
    tolerance: float | None
    around: Values | None
    output: str | None
    fix: Mapping[str, File | ArrayLike] | None
    shape: Mapping[str, Sequence[int]] | None
    timeout: float | None
    threads: int | None


class AssertFlags(CheckFlags, LoadFlags, total=False):
    pass


class _Option(NamedTuple):
    flag: str
    kind: str
    loads: bool


@functools.cache
def options_of(command: str) -> dict[str, _Option]:
    """Returns a command's rows of Java's table of options, by keyword."""
    rows = map(str.split, str(java_class("app.ask.Exchange").options(command)).splitlines())
    return {keyword: _Option(flag, kind, loads == "true") for keyword, flag, kind, loads in rows}


@functools.cache
def keywords_of(command: str, loading: bool) -> frozenset[str]:
    """Returns those that load the models, or else those that ask about them."""
    return frozenset(key for key, option in options_of(command).items() if option.loads == loading)


def require_known(function: str, given: Mapping[str, object], known: frozenset[str]) -> None:
    if not given.keys() <= known:
        unknown = min(given.keys() - known)
        raise TypeError(f"{function}() got an unexpected keyword argument '{unknown}'")


def exchange_for(command: str, keywords: Mapping[str, Any]) -> Any:
    """Returns a Java Exchange that holds the keywords as flags."""
    options = options_of(command)
    words: list[str] = []
    attached: list[tuple[str, Any]] = []
    for keyword, value in keywords.items():
        name, kind, _ = options[keyword]
        if value is None:
            continue
        if kind == "SWITCH":
            words += (name, "") if value else ()
        elif kind == "LIMITS":
            words += (name, _joined(",", value))
        elif kind == "NAMED_VALUES":
            for port, sizes in value.items():
                words += (name, f"{port}={_joined('x', sizes)}")
        elif kind == "NAMED_FILES":
            for port, values in value.items():
                words += (name, f"{port}={os.fspath(values) if _is_file(values) else 'an array'}")
                attached += [] if _is_file(values) else [(keyword, {port: values})]
        elif kind in ("MODEL", "FILE") and not _is_file(value):
            words += (name, value.file if isinstance(value, Spec) else keyword)
            attached.append((keyword, value))
        else:
            words += (name, _text(value))
    exchange = java_class("app.ask.Exchange")("\0".join(words))
    for keyword, value in attached:
        _attach(exchange, keyword, options[keyword], value)
    return exchange


def _is_file(value: object) -> bool:
    return isinstance(value, str) or hasattr(value, "__fspath__")


def _joined(separator: str, value: Any) -> str:
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return separator.join(map(_text, value)) if several else _text(value)


def _text(value: Any) -> str:
    # A NumPy float32 prints as the shortest decimal that rounds to it, which is another number.
    text = repr(float(value)) if isinstance(value, np.floating) else str(value)
    text = os.fspath(value) if hasattr(value, "__fspath__") else text
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character")
    return text


def _attach(exchange: Any, keyword: str, option: _Option, value: Any) -> None:
    if keyword == "spec":
        if not isinstance(value, Spec):
            raise TypeError("spec must be a path or a Spec; give samples as around=")
        exchange.attachSpecification(value._java)
    elif option.kind == "MODEL":
        exchange.attachModel(option.flag, _serialised(keyword, value))
    elif keyword == "ranges":
        if not (isinstance(value, tuple) and len(value) == 2):
            raise TypeError("ranges must be a path, or a tuple of two arrays: (low, high)")
        _attach_arrays(exchange, keyword, {"low": value[0], "high": value[1]})
    else:
        _attach_arrays(exchange, keyword, value if isinstance(value, Mapping) else {"": value})


def _serialised(keyword: str, model: Any) -> bytes:
    if isinstance(model, bytes | bytearray | memoryview):
        return bytes(model)
    if not hasattr(model, "SerializeToString"):
        kind = type(model).__name__
        problem = f"{keyword} must be a path, bytes or an onnx.ModelProto, not {kind}"
        raise TypeError(problem + _export_advice(model))
    return bytes(model.SerializeToString())


def _export_advice(model: object) -> str:
    packages = {kind.__module__.partition(".")[0] for kind in type(model).__mro__}
    if "torch" in packages:
        return '; export it with: torch.onnx.export(model.eval(), (example_input,), "model.onnx")'
    if packages & {"keras", "tf_keras"}:
        return "; pass tf.lite.TFLiteConverter.from_keras_model(model).convert()"
    return ""


def _attach_arrays(exchange: Any, keyword: str, arrays: Mapping[str, ArrayLike]) -> None:
    if not arrays:
        raise ValueError(f"{keyword}: there are no arrays")
    for key, values in arrays.items():
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise ValueError(f"{keyword}: the values are complex, not real")
        flat = array.astype(np.float64, copy=False).ravel()
        shape = " ".join(map(str, array.shape))
        exchange.attachArray(f"--{keyword}", key, flat, shape, "\0".join(_labels(values, array)))


def _labels(table: Any, array: np.ndarray[Any, Any]) -> list[str]:
    """Returns the names of a data frame's columns, or of the entries of a series or a column."""
    if isinstance(table, list | tuple) and array.ndim == 2 and hasattr(table[0], "keys"):
        each = [_labels(row, array[0]) for row in table]
        if any(labels != each[0] for labels in each):
            raise ValueError("the rows have different labels; put them in one data frame")
        return each[0]
    columns = getattr(table, "column_names", getattr(table, "columns", ()))
    index = getattr(table, "index", ())
    # The index of a list is a method.
    rows = list(index) if isinstance(index, Iterable) else []
    if array.ndim == 1 or (len(rows) == array.size > 1 and isinstance(rows[0], str | tuple)):
        columns = rows
    # The levels of a MultiIndex travel with the unit separator between them.
    return [_joined("\x1f", name) for name in columns]
