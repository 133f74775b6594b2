"""The domains of numbers, vectors and matrices."""

import math
import numbers
from typing import Any, Literal

import numpy as np

from theorycheck.arithmetic import Array, Exact, Number, elimination, exact, to_float
from theorycheck.arithmetic.arrays import read_float
from theorycheck.claims.variables import (
    ArrayDomain,
    Extent,
    Rounding,
    Sizes,
    measure,
    require_extent,
    sizes_named,
    spell,
)
from theorycheck.errors import InputError


def _open_gap(bound: float) -> float:
    """How close the search comes to an open end, as a share of the range."""
    # Floats keep their precision next to 0, but 1 - gamma loses it next to 1.
    return 1e-12 if bound == 0 else 1e-7


def _array(x: Array) -> Array:
    """Unlike `np.asarray`, it keeps the kind of array with which a tape records a decoding."""
    return np.asanyarray(x)


def _as_shape(shape: Extent | tuple[Extent, ...] | list[Extent]) -> tuple[Extent, ...]:
    return tuple(shape) if isinstance(shape, tuple | list) else (shape,)


def _last_axis_shape(kind: str, shape: tuple[Any, ...]) -> tuple[Extent, ...]:
    if not shape:
        raise InputError(f'{kind} needs a shape, as in {kind}(3) or {kind}("n")')
    return _as_shape(shape[0]) if len(shape) == 1 else shape


class Real(ArrayDomain):
    """Numbers from `low` to `high`. `log=True` spreads the search evenly over the magnitudes."""

    def __init__(
        self,
        low: Number,
        high: Number,
        *,
        shape: Extent | tuple[Extent, ...] = (),
        open: bool | Literal["low", "high"] = False,
        log: bool = False,
    ) -> None:
        super().__init__(_as_shape(shape))
        if open not in (True, False, "low", "high"):
            raise InputError(f'open must be True, False, "low" or "high", not {open!r}')
        if not all(isinstance(bound, numbers.Real | Exact) for bound in (low, high)):
            raise InputError(f"Real's bounds must be numbers, not {low!r} and {high!r}")
        self.low, self.high, self.log = low, high, log
        self.open_low, self.open_high = open in (True, "low"), open in (True, "high")
        self._start, self._stop = float(to_float(low)), float(to_float(high))
        if not math.isfinite(self._stop - self._start):
            raise InputError(f"Real({low}, {high}) needs finite bounds, to give the search a range")
        if self._start > self._stop or (self._start == self._stop and open):
            raise InputError(f"Real({low}, {high}) is empty: no number lies in {self._interval()}")
        if log and self._start <= 0:
            raise InputError(f"Real({low}, {high}, log=True) needs a lower bound above 0")
        if not log:
            self.unit = 1 / max(min(self._stop - self._start, max(self._stop, -self._start)), 1)

    def _interval(self) -> str:
        left, right = "(" if self.open_low else "[", ")" if self.open_high else "]"
        return f"{left}{self._start:.12g}, {self._stop:.12g}{right}"

    def describe(self) -> str:
        return f"{'numbers' if self.shape else 'a number'} in {self._interval()}{self.of_shape()}"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        if self.open_low or self.open_high:
            margins = _open_gap(self._start) * self.open_low, _open_gap(self._stop) * self.open_high
            cube = cube.clip(margins[0], 1 - margins[1])
        if self.log:
            return _array(self._start ** (1 - cube) * self._stop**cube)
        return _array(self._start * (1 - cube) + self._stop * cube)

    def place(self, pattern: Array) -> Array:
        if self.log or self._start >= 0:
            return np.abs(pattern)
        if self._stop <= 0:
            return 1 - np.abs(pattern)
        zero = self._start / (self._start - self._stop)
        return np.asarray(zero + pattern * np.where(pattern > 0, 1 - zero, zero))

    def _exact_bounds(self) -> list[Exact]:
        """An irrational bound is moved inwards by a hair, to a rational."""
        low, high = (
            read_float(x) if isinstance(x, float) else exact(x) for x in (self.low, self.high)
        )
        return [
            Exact(low.value.upper().fmpq()) if low.is_ball else low,
            Exact(high.value.lower().fmpq()) if high.is_ball else high,
        ]

    def _contains(self, x: Array) -> Array:
        low, high = self._exact_bounds()
        above = x > low if self.open_low else x >= low
        return np.asarray(above & (x < high if self.open_high else x <= high))

    def _nearest_member(self, end: int, rounding: Rounding) -> Any:
        """The lower (0) or upper (1) bound, or a round number inside it if it is open or long."""
        bounds = self._exact_bounds()
        if len(str(bounds[end])) < 30 and not (self.open_low, self.open_high)[end]:
            return bounds[end]
        shares = np.array([1e-14, 1e-12, 1e-9, 1e-6, 1e-4, 1e-3, 0.01, 0.03, 0.1, 0.2, 0.5])
        candidates = rounding(self.decode(abs(end - shares), {}))
        middle = exact(sum(bound.as_fraction() for bound in bounds) / 2)
        return next(iter(candidates[self._contains(candidates)]), middle)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        rounded = np.array(rounding(value), dtype=object)
        outside = ~self._contains(rounded)
        is_high = np.asarray(to_float(rounded) > (self._start + self._stop) / 2)
        for end, strays in enumerate((outside & ~is_high, outside & is_high)):
            if strays.any():
                rounded[strays] = self._nearest_member(end, rounding)
        return rounded[()]

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        strays = value[~self._contains(value)]
        return f"{strays[0]} is not in {self._interval()}" if len(strays) else None

    def simple_values(self) -> list[float]:
        corners = [float(self.place(np.array(level))) for level in (0.0, 1.0)]
        open_ends = [0.0] * self.open_low + [1.0] * self.open_high
        return [corner for corner in corners if corner not in open_ends] + [0.5] * bool(open_ends)


class Index(ArrayDomain):
    """Integers from 0 to `count` - 1, such as a state or a sequence of actions."""

    is_continuous = False

    def __init__(self, count: Extent, *, shape: Extent | tuple[Extent, ...] = ()) -> None:
        super().__init__(_as_shape(shape))
        require_extent(count, "an Index's count", least=1)
        self.count = count

    def sizes_named(self) -> list[str]:
        return super().sizes_named() + sizes_named(self.count)

    def describe(self) -> str:
        return (
            f"{'indices' if self.shape else 'an index'} below {spell(self.count)}{self.of_shape()}"
        )

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        count = measure(self.count, sizes)
        return np.asarray(np.minimum((cube * count).astype(int), count - 1))

    def place(self, pattern: Array) -> Array:
        return np.abs(pattern)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return exact(np.rint(value).astype(int))

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        count = measure(self.count, sizes)
        for entry in value.flat:
            if not (0 <= entry < count and entry == math.floor(entry)):
                return f"{entry} is not an index below {count}"
        return None


class Simplex(ArrayDomain):
    """Probability vectors along the last axis."""

    def __init__(self, *shape: Extent) -> None:
        super().__init__(_last_axis_shape("Simplex", shape))

    def describe(self) -> str:
        rows = "probability vectors" if len(self.shape) > 1 else "a probability vector"
        return rows + self.of_shape()

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        # In square roots of the weights, divergences are as well conditioned near 0 as elsewhere.
        weights = cube * cube
        weights = weights + (weights.sum(axis=-1, keepdims=True) == 0)
        return _array(weights / weights.sum(axis=-1, keepdims=True))

    def place(self, pattern: Array) -> Array:
        return np.asarray(np.sqrt(np.abs(pattern)))

    def snap(self, value: Array, rounding: Rounding) -> Any:
        # Rounding the weights, not the probabilities, keeps ties and zeros.
        weights = rounding(value.clip(0) / value.max(axis=-1, keepdims=True))
        return weights / weights.sum(axis=-1, keepdims=True)

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if (value < 0).any():
            return f"the probability {value.min()} is negative"
        for total in value.sum(axis=-1, keepdims=True).flat:
            if total != 1:
                return f"a row sums to {total}, not to 1"
        return None


def _into_ball(cube: Array) -> Array:
    vectors = 2 * cube - 1
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    return _array(vectors / np.maximum(lengths, 1))


def _snap_into_ball(vectors: Array, rounding: Rounding) -> Array:
    """Rows that were on the unit sphere stay on it, by stereographic projection."""
    rounded: Array = rounding(vectors)
    for row in np.ndindex(vectors.shape[:-1]):
        vector, square = vectors[row], (rounded[row] ** 2).sum()
        if square > 1 or (square < 1 and vector @ vector > 1 - 1e-14):
            pole = np.argmax(np.abs(vector))
            plane = rounding(vector / (np.linalg.norm(vector) + abs(vector[pole])))
            plane[pole] = exact(0)
            square = (plane**2).sum()
            rounded[row] = 2 * plane / (1 + square)
            rounded[row][pole] = int(np.sign(vector[pole])) * (1 - square) / (1 + square)
    return rounded


class Ball(ArrayDomain):
    """Vectors along the last axis, of 2-norm at most 1."""

    def __init__(self, *shape: Extent) -> None:
        super().__init__(_last_axis_shape("Ball", shape))

    def describe(self) -> str:
        return (
            f"{'vectors' if len(self.shape) > 1 else 'a vector'} in the unit ball{self.of_shape()}"
        )

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        return _into_ball(cube)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return _snap_into_ball(value, rounding)

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        for square in (value * value).sum(axis=-1, keepdims=True).flat:
            if square > 1:
                return f"a vector has squared norm {square}, above 1"
        return None


class Symmetric(ArrayDomain):
    """Symmetric matrices with entries in [-1, 1]. `Symmetric(5, "d")` is five d by d matrices."""

    adjective = "symmetric"

    def __init__(self, *shape: Extent) -> None:
        stack = _last_axis_shape(type(self).__name__, shape)
        super().__init__((*stack, stack[-1]))

    def describe(self) -> str:
        noun = f"{self.adjective} matrices" if len(self.shape) > 2 else f"a {self.adjective} matrix"
        return f"{noun} with entries in [-1, 1]{self.of_shape()}"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        rows, columns = np.sort(np.indices(cube.shape[-2:]), axis=0)
        return _array(2 * cube[..., rows, columns] - 1)

    def free(self, shape: tuple[int, ...]) -> Array:
        return np.broadcast_to(np.tri(shape[-1], dtype=bool).T, shape)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return rounding(((value + value.mT) / 2).clip(-1, 1))

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if (abs(value) > 1).any():
            return f"an entry has size {abs(value).max()}, above 1"
        return "a matrix is not symmetric" if (value != value.mT).any() else None


class PSD(Symmetric):
    """Positive semidefinite matrices with entries in [-1, 1]."""

    adjective = "positive semidefinite"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        factors = _into_ball(cube)
        return factors @ factors.mT

    def free(self, shape: tuple[int, ...]) -> Array:
        return np.ones(shape, dtype=bool)

    def snap(self, value: Array, rounding: Rounding) -> Any:
        rounded = super().snap(value, rounding)
        for matrix in np.ndindex(value.shape[:-2]):
            if not elimination.is_psd(rounded[matrix]):
                spectrum, vectors = np.linalg.eigh(value[matrix])
                kept = spectrum >= 1e-14 * spectrum[-1]
                roots = vectors[:, kept] * np.sqrt(spectrum[kept].clip(0))
                factor = _snap_into_ball(roots, rounding)
                rounded[matrix] = elimination.product(factor, factor.T)
        return rounded

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        if problem := super().problem(value, sizes):
            return problem
        matrices = value.reshape(-1, *value.shape[-2:])
        return None if all(map(elimination.is_psd, matrices)) else "a matrix is not semidefinite"
