"""Two prepared models, and the commands on them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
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
    """Two ONNX or TFLite models, loaded and matched once. Any thread may ask it any questions.

    Samples size dynamic axes, so those of another length load the models again.
    The keywords are the command line's flags. Bad input raises ValueError.
    """

    def __init__(self, first: Model, second: Model, **flags: Unpack[LoadFlags]) -> None:
        require_known("Pair", flags, keywords_of("check", True))
        try:
            self._loader = exchange_for("check", {"first": first, "second": second, **flags})
            sources = (first, second, *(flags.get("fix") or {}).values())
            self._stamps = {
                file: _stamp(file) for file in sources if isinstance(file, str | os.PathLike)
            }
            models = self._loader.prepare()
        except Exception as failure:
            raise translated(failure) from None
        self._loaded = None if models is None else (models, Layout(models.first()))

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
            models, layout = self._sized_for(exchange)
            word, *remarks = str(run_interruptibly(exchange, command, models)).splitlines()
        except Exception as failure:
            raise translated(failure) from None
        for remark in remarks:
            warnings.warn(remark, stacklevel=3)
        return exchange, word, layout

    def _sized_for(self, exchange: Any) -> tuple[Any, Layout]:
        """Loads the models again if a call's samples give their dynamic axes other sizes."""
        loaded = self._loaded
        if loaded is None or not exchange.fits(loaded[0]):
            for file, stamp in self._stamps.items():
                if _stamp(file) != stamp:
                    raise ValueError(
                        f"{file} is needed at other sizes, but has changed; make a new Pair"
                    )
            models = self._loader.prepareFor(exchange)
            loaded = self._loaded = (models, Layout(models.first()))
        return loaded


def _stamp(file: File) -> tuple[int, int, int] | None:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def assert_equivalent(
    first: Model, second: Model, spec: File | Spec | None = None, **flags: Unpack[AssertFlags]
) -> Result:
    """Raises AssertionError unless the property is proved, so also if the verdict is unknown.

    With `at_least`, it need only be proved for that share of the samples.
    """
    __tracebackhide__ = True
    require_known("assert_equivalent", flags, frozenset(options_of("check")))
    asking: dict[str, Any] = dict(flags)
    loading = {key: asking.pop(key) for key in flags if key in keywords_of("check", True)}
    result = Pair(first, second, **loading).check(spec, **asking)
    if not result:
        raise AssertionError(result._failure())
    return result
