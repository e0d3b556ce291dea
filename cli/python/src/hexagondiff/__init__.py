"""Proves two neural networks equivalent on a region, or finds an input on which they differ."""

from ._diff import Apart, Change, Diff, diff
from ._flags import Spec
from ._pair import Pair, assert_equivalent
from ._results import Blame, Culprit, Interval, Radii, Reach, Result, SampleResult, Witness

__all__ = [
    "Apart",
    "Blame",
    "Change",
    "Culprit",
    "Diff",
    "Interval",
    "Pair",
    "Radii",
    "Reach",
    "Result",
    "SampleResult",
    "Spec",
    "Witness",
    "assert_equivalent",
    "diff",
]
