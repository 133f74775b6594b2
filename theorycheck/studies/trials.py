"""A few long training runs, some of which may diverge, and Student's t intervals over them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from theorycheck.errors import Diverged, InputError
from theorycheck.results import Series
from theorycheck.studies.curves import CONFIDENCE, Floats

#: What one run measured at each checkpoint, or else a sentence on how it diverged.
Trial = list[float] | list[list[float]] | str


def attempt(measurements: Iterable[ArrayLike]) -> Trial:
    """Follow a lazy run to its end. Of one that diverges, no number is kept."""
    rows: list[ArrayLike] = []
    try:
        for row in measurements:
            if not np.isfinite(row).all():
                raise Diverged("NaN or infinity in a measurement")
            rows.append(row)
    except Diverged as error:
        return f"{error}, on the way to checkpoint {len(rows) + 1}"
    finished: Trial = np.array(rows, dtype=float).tolist()
    return finished


def finished(trials: Sequence[Trial]) -> Floats:
    """The trials that did not diverge, stacked along a new first axis."""
    return np.array([trial for trial in trials if not isinstance(trial, str)], dtype=float)


def divergences(trials: Mapping[str, Sequence[Trial]]) -> str:
    """Sentences that name every diverged run; empty if there is none."""
    said = [
        f"Run {number} of {len(runs)} of {name} diverged: {run}."
        for name, runs in trials.items()
        for number, run in enumerate(runs, start=1)
        if isinstance(run, str)
    ]
    ending = (
        "The curves leave out diverged runs, and a learner with fewer than 2 others has no curve."
        " That flatters a learner, so no comparison is made."
    )
    return " ".join([*said, ending]) if said else ""


@dataclass(frozen=True)
class Interval:
    """A mean, and its 95% interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, samples: ArrayLike) -> "Interval":
        """Student's t interval. For paired runs, give their differences."""
        mean, variance, count = _moments(samples)
        return cls._around(mean, variance, count - 1)

    @classmethod
    def between(cls, first: ArrayLike, second: ArrayLike) -> "Interval":
        """Welch's interval for the first mean minus the second, from independent runs."""
        (mean, u, m), (other, v, n) = _moments(first), _moments(second)
        freedom = (u + v) ** 2 / (u**2 / (m - 1) + v**2 / (n - 1)) if u + v else 1
        return cls._around(mean - other, u + v, freedom)

    @classmethod
    def _around(cls, mean: float, variance: float, freedom: float) -> "Interval":
        reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * np.sqrt(variance))
        return cls(mean, mean - reach, mean + reach)

    def within(self, least: float, most: float) -> "Interval":
        """Cut to the values that the quantity can take."""
        return Interval(self.mean, max(self.low, min(least, self.mean)), min(self.high, most))

    def __str__(self) -> str:
        return f"{self.mean:z.3f} (95% interval {self.low:z.3f} to {self.high:z.3f})"


def series_of(
    name: str,
    x: Sequence[int],
    samples: Floats,
    most: float,
    role: Literal["subject", "baseline"],
) -> Series:
    """The mean of samples (runs, points) of a quantity between 0 and `most`, with its interval."""
    points = [Interval.of(column).within(0, most) for column in samples.T]
    return Series(
        name=name,
        x=[float(place) for place in x],
        mean=[point.mean for point in points],
        low=[point.low for point in points],
        high=[point.high for point in points],
        role=role,
    )


def _moments(samples: ArrayLike) -> tuple[float, float, int]:
    """The mean, the variance of that mean, and the number of samples."""
    values = np.asarray(samples, dtype=float)
    if len(values) < 2:
        raise InputError(f"an interval needs at least 2 runs, not {len(values)}")
    return float(values.mean()), float(values.var(ddof=1) / len(values)), len(values)
