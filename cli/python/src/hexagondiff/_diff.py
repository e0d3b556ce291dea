"""Whether a conversion changed a model, for every input at once."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ._flags import DiffFlags, Model, exchange_for, options_of, require_known
from ._interrupt import run_interruptibly
from ._jvm import translated
from ._results import _Answer, _Key

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Change:
    """One difference between the graphs, at these nodes of each model."""

    kind: str
    first: list[str]
    second: list[str]
    description: str
    size: float | None


@dataclass(frozen=True)
class Apart:
    """How far apart the runs were after a node; None if just one model gave NaN."""

    first: str
    second: str
    difference: float | None
    size: float


class Diff(_Answer):
    """What diff established. It is true if the verdict is identical or rounded."""

    verdict = _Key[Literal["identical", "rounded", "changed", "unknown"]]()
    summary = _Key[list[str]]()
    conditions = _Key[list[str]]()
    notes = _Key[list[str]]()
    tolerance = _Key[float]()
    deviation = _Key[float]()
    runs = _Key[int]()
    seconds = _Key[float]()

    @cached_property
    def changes(self) -> list[Change]:
        """In the order of the first graph."""
        return [Change(**fields) for fields in self.json["changes"]]

    @cached_property
    def layers(self) -> list[Apart]:
        return [Apart(**fields) for fields in self.json["layers"]]

    @cached_property
    def outputs(self) -> list[Apart]:
        return [Apart(**fields) for fields in self.json["outputs"]]


def diff(first: Model, second: Model, **flags: Unpack[DiffFlags]) -> Diff:
    """Compares two models' graphs for every input, and runs both. Bad input raises ValueError."""
    require_known("diff", flags, frozenset(options_of("diff")))
    try:
        exchange = exchange_for("diff", {"first": first, "second": second, **flags})
        word, *remarks = str(run_interruptibly(exchange, "diff", None)).splitlines()
    except Exception as failure:
        raise translated(failure) from None
    for remark in remarks:
        warnings.warn(remark, stacklevel=2)
    return Diff(exchange, word)
