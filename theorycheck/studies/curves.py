"""A measured curve: its worst case over a family, its bootstrap and its log-log slope."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

from theorycheck.errors import InputError

Floats = NDArray[np.float64]

RESAMPLES = 1000
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Curve:
    """The runs behind one series.

    `samples` has shape (runs, points), or (runs, points, members) for a family of instances, whose
    worst mean counts at each point. `against` names its bound where that is not the study's first.
    """

    name: str
    x: ArrayLike
    samples: ArrayLike
    role: Literal["subject", "control", "baseline"] = "subject"
    against: str | None = None


@dataclass(frozen=True)
class Estimate:
    """A statistic of shape (...) and its value in each bootstrap resample, (RESAMPLES, ...)."""

    value: Floats
    resampled: Floats
    runs: int

    def band(self) -> tuple[Floats, Floats]:
        """The percentile interval, widened as Student's t would: with few runs it is too narrow."""
        quantile = stdtrit(self.runs - 1, (1 - CONFIDENCE) / 2)
        tail = ndtr(quantile * np.sqrt(self.runs / (self.runs - 1)))
        low, high = np.nanquantile(self.resampled, [tail, 1 - tail], axis=0)
        return np.minimum(low, self.value), np.maximum(high, self.value)

    @property
    def low(self) -> Floats:
        return self.band()[0]

    @property
    def high(self) -> Floats:
        return self.band()[1]

    def text(self, form: str) -> str:
        """A single number with its band, each in the format `form`."""
        value, low, high = (format(float(each), form) for each in (self.value, *self.band()))
        return f"{value} (band {low} to {high})"

    def __getitem__(self, points: slice | NDArray[np.bool_]) -> "Estimate":
        return Estimate(self.value[points], self.resampled[:, points], self.runs)

    def __mul__(self, factor: float | Floats) -> "Estimate":
        return Estimate(self.value * factor, self.resampled * factor, self.runs)

    def __truediv__(self, divisor: float | Floats) -> "Estimate":
        return Estimate(self.value / divisor, self.resampled / divisor, self.runs)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference of two statistics of the same resamples."""
        return Estimate(self.value - other.value, self.resampled - other.resampled, self.runs)


def bootstrap(curve: Curve, rng: np.random.Generator, *, worst_is_least: bool = False) -> Estimate:
    """The family's worst mean at each point. Runs are resampled whole: their points correlate."""
    samples = _checked_samples(curve)
    runs = len(samples)
    weights = rng.multinomial(runs, np.full(runs, 1 / runs), size=RESAMPLES) / runs
    worst = np.min if worst_is_least else np.max
    # Centring keeps the band of a curve that is the same in every run free of rounding.
    spread = samples - samples[0]
    mean = samples[0] + spread.mean(axis=0)
    resampled = samples[0] + np.tensordot(weights, spread, axes=1)
    return Estimate(worst(mean, axis=-1), worst(resampled, axis=-1), runs)


def log_log_slope(x: ArrayLike, y: ArrayLike) -> Floats:
    """The least-squares slope of log y in log x, for y of shape (..., points).

    Points that have no logarithm are left out. The slope is NaN where fewer than two remain.
    """
    x, y = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    usable = (x > 0) & (y > 0)
    log_x = np.log(np.where(usable, x, 1))
    log_y = np.log(np.where(usable, y, 1))
    with np.errstate(invalid="ignore"):
        centre = log_x.sum(axis=-1, keepdims=True) / usable.sum(axis=-1, keepdims=True)
        offset = np.where(usable, log_x - centre, 0)
        return np.asarray((offset * log_y).sum(axis=-1) / (offset**2).sum(axis=-1))


def slope_estimate(x: Floats, curve: Estimate) -> Estimate | None:
    """The log-log slope, or None where the curve or many resamples have none."""
    slope = log_log_slope(x, curve.value)
    resampled = log_log_slope(x, curve.resampled)
    if np.isnan(slope) or np.isnan(resampled).mean() > 1 - CONFIDENCE:
        return None
    return Estimate(slope, resampled, curve.runs)


def _checked_samples(curve: Curve) -> Floats:
    """The samples, with shape (runs, points, members)."""
    x = np.asarray(curve.x, dtype=float)
    samples = np.asarray(curve.samples, dtype=float)
    if x.ndim != 1 or x.size == 0 or not np.isfinite(x).all() or (np.diff(x) <= 0).any():
        raise InputError(f"curve {curve.name!r}: x must be a list of increasing finite numbers")
    if samples.ndim not in (2, 3) or samples.shape[1] != len(x) or len(samples) < 2:
        raise InputError(
            f"curve {curve.name!r}: the samples have shape {samples.shape}, but must have"
            f" (runs, {len(x)}) or (runs, {len(x)}, members), with at least 2 runs"
        )
    if not np.isfinite(samples).all():
        raise InputError(f"curve {curve.name!r}: a sample is not finite")
    return samples.reshape(len(samples), len(x), -1)
