"""Views of a command's JSON, which is rendered when a figure is first read."""

from __future__ import annotations

import html
import json
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Verdict = Literal["equivalent", "different", "unknown"]
Array = NDArray[np.floating[Any]]
T = TypeVar("T")


class _Key(Generic[T]):
    """An attribute that is the JSON key of its name, or None if that is absent."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, view: Any, owner: type | None = None) -> T:
        return cast(T, self if view is None else view.json.get(self._name))


@dataclass(frozen=True)
class Interval:
    """The largest difference lies between the one found and the proven bound."""

    found: float | None
    bound: float | None


@dataclass(frozen=True, eq=False)
class Witness:
    """An input in the model's shape, and both networks' outputs there.

    With several inputs, `input` runs through them all. `inputs` has each by its name, in the
    model's own type. `output` is the name and the index of the output that is furthest apart.
    For top-1, `scores` has what the "first" and the "second" network give the two `labels`. On
    several rows, `row` indexes the one that they are about, as in `first.argmax(axis)[row]`.
    """

    input: Array
    inputs: dict[str, NDArray[Any]]
    first: Array
    second: Array
    parameters: dict[str, float]
    labels: tuple[str, ...]
    row: tuple[int, ...] = ()
    output: tuple[str, tuple[int, ...]] | None = None
    scores: dict[str, list[float | None]] | None = None


class Layout:
    """The shapes and types of a pair's first network."""

    def __init__(self, network: Any) -> None:
        self._input = tuple(map(int, network.inputShape()))
        self._output = tuple(map(int, network.outputShape()))
        self._type = str(network.inputType())
        self._ports = [
            (str(port.name()), str(port.type()), tuple(map(int, port.shape())), int(port.size()))
            for port in network.inputs()
            if port.role().name() == "FREE"
        ]

    def witness(self, fields: dict[str, Any] | None) -> Witness | None:
        if fields is None:
            return None
        flat = np.array(fields["input"], dtype=np.float64)
        inputs, start = {}, 0
        for name, kind, shape, size in self._ports:
            inputs[name] = _cast(flat[start : start + size], kind).reshape(shape)
            start += size
        output = fields.get("output")
        return Witness(
            input=_typed(flat, self._type).reshape(self._input),
            inputs=inputs,
            first=np.array(fields["first"], dtype=np.float64).reshape(self._output),
            second=np.array(fields["second"], dtype=np.float64).reshape(self._output),
            parameters=fields.get("parameters", {}),
            labels=tuple(fields.get("labels", ())),
            row=tuple(fields.get("row", ())),
            output=(output["name"], tuple(output["index"])) if output else None,
            scores=fields.get("scores"),
        )


def _cast(values: Array, kind: str) -> NDArray[Any]:
    """The nearest values of the model's type."""
    return (values if "float" in kind else np.rint(values)).astype(kind)


def _typed(values: Array, kind: str) -> Array:
    """Casts to the model's type, unless that would give another input."""
    cast_values = _cast(values, kind)
    return cast_values if np.array_equal(cast_values, values) else values


class _View:
    json: dict[str, Any]
    _layout: Layout

    def _witness(self, key: str) -> Witness | None:
        return self._layout.witness(self.json.get(key))


class _Sample(_View):
    sample = _Key[int]()

    def __init__(self, fields: dict[str, Any], layout: Layout) -> None:
        self.json = fields
        self._layout = layout


class _Answer(_View):
    def __init__(self, exchange: Any, word: str) -> None:
        self._exchange = exchange
        self._word = word

    @cached_property
    def json(self) -> dict[str, Any]:  # type: ignore[override]
        """What the command prints with --json."""
        return dict(json.loads(str(self._exchange.json())))

    def report(self) -> str:
        """Returns the self-contained page that --report writes."""
        return str(self._exchange.html())

    def __bool__(self) -> bool:
        """Whether the command would exit with 0."""
        return self._word in ("equivalent", "passed", "bounded", "ranked", "identical", "rounded")

    def __repr__(self) -> str:
        return str(self._exchange.text()).rstrip()

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles from the notebook.
        page = html.escape(self.report())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'


class _Reply(_Answer):
    def __init__(self, exchange: Any, word: str, layout: Layout) -> None:
        super().__init__(exchange, word)
        self._layout = layout

    norm = _Key[str]()
    arithmetic = _Key[str]()
    matching = _Key[dict[str, int] | None]()
    runtimes = _Key[list[str]]()
    second_runtimes = _Key[list[str]]()


class _Remarks(_View):
    vacuous = _Key[bool]()
    left_out = _Key[list[str]]()
    notes = _Key[list[str]]()


class _Findings(_Remarks):
    found = _Key[float | None]()
    reason = _Key[str | None]()
    outlook = _Key[dict[str, Any] | None]()
    subproblems = _Key[int]()
    seconds = _Key[float]()
    kernels = _Key[str]()
    evaluated = _Key[bool]()
    runtime = _Key[dict[str, Any] | None]()
    undefined = _Key[list[dict[str, str]] | None]()
    partial = _Key[bool | None]()

    @property
    def outputs(self) -> list[Interval]:
        return [Interval(**output) for output in self.json.get("outputs", ())]

    @cached_property
    def counterexample(self) -> Witness | None:
        return self._witness("counterexample")


class SampleResult(_Sample, _Findings):
    """What check or bound established around one sample."""

    verdict = _Key[Verdict]()
    bound = _Key[float | None]()

    def __repr__(self) -> str:
        return f"<sample {self.sample}: {self.verdict}, found {self.found}, bound {self.bound}>"


class Result(_Reply, _Findings):
    """What check or bound established, about all samples together if there are several."""

    next = _Key[str | None]()
    summary = _Key[dict[str, int] | None]()
    gate = _Key[dict[str, Any] | None]()
    parting = _Key[dict[str, Any] | None]()

    def _failure(self) -> str:
        return str(self._exchange.failure()).rstrip()

    @property
    def verdict(self) -> Verdict:
        """It is about every sample, whatever a gate allows. For bound, equivalent means that the
        gap was reached."""
        plain = self._word in ("equivalent", "different")
        return cast(Verdict, self._word if plain else self.json["verdict"])

    @property
    def bound(self) -> float | None:
        """The proven limit of the difference, whatever the verdict."""
        bound = float(self._exchange.bound())
        return bound if math.isfinite(bound) else None

    @cached_property
    def worst(self) -> Witness | None:
        """For bound: the input with the largest difference found."""
        return self._witness("worst")

    @cached_property
    def samples(self) -> list[SampleResult]:
        return [SampleResult(fields, self._layout) for fields in self.json.get("samples", ())]


class Reach(_Sample, _Remarks):
    """The largest size proved around one sample, and the smallest with a counterexample."""

    proved = _Key[float | None]()
    refuted = _Key[float | None]()
    points = _Key[list[dict[str, Any]]]()
    subproblems = _Key[int]()
    seconds = _Key[float]()

    @cached_property
    def counterexample(self) -> Witness | None:
        return self._witness("counterexample")

    def __repr__(self) -> str:
        return f"<sample {self.sample}: proved {self.proved}, refuted {self.refuted}>"


class Radii(_Reply, _Remarks):
    """What radius established: `proved` holds around every sample, and `refuted` fails for one."""

    proved = _Key[float | None]()
    refuted = _Key[float | None]()
    of = _Key[str]()
    subproblems = _Key[int]()
    outlook = _Key[dict[str, Any] | None]()
    next = _Key[str | None]()

    @cached_property
    def samples(self) -> list[Reach]:
        return [Reach(fields, self._layout) for fields in self.json["samples"]]


@dataclass(frozen=True)
class Culprit:
    """A part of the second model, and the difference that it causes alone.

    `bound` is proved; `share` and `found` are estimates. It goes away if all its `nodes`
    are kept in float. They are the first model's, and `node` is the first of them.
    """

    name: str
    kind: str
    node: str
    nodes: list[str]
    share: float
    found: float
    bound: float | None


class Blame(_Reply):
    """What blame established; `bound` and `found` are those of the whole pair."""

    bound = _Key[float | None]()
    found = _Key[float | None]()
    unexplained = _Key[float | None]()
    unmatched = _Key[list[str]]()
    keep = _Key[list[str] | None]()
    keep_bytes = _Key[int | None]()
    keep_status = _Key[str | None]()
    left_out = _Key[list[str]]()
    notes = _Key[list[str]]()

    @cached_property
    def culprits(self) -> list[Culprit]:
        """The largest share first."""
        return [Culprit(**fields) for fields in self.json["culprits"]]
