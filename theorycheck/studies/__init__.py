"""Studies: empirical curves held against a claimed rate.

`repeat` plans independent runs, and `judge` turns their `Curve`s and a `Bound` into a `Finding`.
"""

from theorycheck.results import Bound, Effort, Finding
from theorycheck.studies.curves import Curve, log_log_slope
from theorycheck.studies.outcome import judge
from theorycheck.studies.plan import Plan
from theorycheck.studies.repetition import Samples, by_effort, repeat

__all__ = [
    "Bound",
    "Curve",
    "Effort",
    "Finding",
    "Plan",
    "Samples",
    "by_effort",
    "judge",
    "log_log_slope",
    "repeat",
]
