"""Two prepared models, and the commands on them."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ._flags import (
    AssertFlags,
    BlameFlags,
    BoundFlags,
    CheckFlags,
    File,
    LoadFlags,
    Model,
    RadiusFlags,
    Spec,
    exchange_for,
    keywords_of,
    options_of,
    require_known,
)
from ._interrupt import run_interruptibly
from ._jvm import translated
from ._results import Blame, Layout, Radii, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Pair:
    """Two ONNX models, loaded and matched once. Any thread may ask it any number of questions.

    The keywords are the command line's flags. Bad input raises ValueError.
    """

    def __init__(self, first: Model, second: Model, **flags: Unpack[LoadFlags]) -> None:
        require_known("Pair", flags, keywords_of("check", True))
        try:
            exchange = exchange_for("check", {"first": first, "second": second, **flags})
            self._models = exchange.prepare()
        except Exception as failure:
            raise translated(failure) from None
        self._layout = Layout(self._models.first())

    def check(self, spec: File | Spec | None = None, **flags: Unpack[CheckFlags]) -> Result:
        """Proves a property on a region, or finds a counterexample."""
        return Result(*self._run("check", {"spec": spec, **flags}))

    def bound(self, spec: File | Spec | None = None, **flags: Unpack[BoundFlags]) -> Result:
        """Encloses the largest difference on a region between `found` and `bound`."""
        return Result(*self._run("bound", {"spec": spec, **flags}))

    def radius(self, **flags: Unpack[RadiusFlags]) -> Radii:
        """Finds how far around each sample a property holds."""
        return Radii(*self._run("radius", flags))

    def blame(self, spec: File | Spec | None = None, **flags: Unpack[BlameFlags]) -> Blame:
        """Ranks the second model's weights and quantisers by their share of the difference."""
        return Blame(*self._run("blame", {"spec": spec, **flags}))

    def _run(self, command: str, keywords: Mapping[str, Any]) -> tuple[Any, str, Layout]:
        require_known(command, keywords, keywords_of(command, False))
        try:
            exchange = exchange_for(command, keywords)
            word, *remarks = str(run_interruptibly(exchange, command, self._models)).splitlines()
        except Exception as failure:
            raise translated(failure) from None
        for remark in remarks:
            warnings.warn(remark, stacklevel=3)
        return exchange, word, self._layout


def assert_equivalent(
    first: Model, second: Model, spec: File | Spec | None = None, **flags: Unpack[AssertFlags]
) -> Result:
    """Raises AssertionError unless the property is proved, so also if the verdict is unknown."""
    __tracebackhide__ = True
    require_known("assert_equivalent", flags, frozenset(options_of("check")))
    asking: dict[str, Any] = dict(flags)
    loading = {key: asking.pop(key) for key in flags if key in keywords_of("check", True)}
    result = Pair(first, second, **loading).check(spec, **asking)
    if result.verdict != "equivalent":
        raise AssertionError(str(result))
    return result
