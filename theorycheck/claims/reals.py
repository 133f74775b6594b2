"""Real numbers between two bounds, which may depend on other variables."""

import math
import numbers
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import numpy as np

from theorycheck.arithmetic import Array, Exact, Number, exact, to_float
from theorycheck.arithmetic.arrays import read_float, wants_exact
from theorycheck.claims.variables import (
    ArrayDomain,
    Extent,
    Rounding,
    Sizes,
    as_shape,
    required_parameters,
    same_kind,
)
from theorycheck.errors import InputError

Values = Mapping[str, Any]


def _open_gap(bound: float) -> float:
    """How close the search comes to an open end, as a share of the range."""
    # Floats keep their precision next to 0, but 1 - gamma loses it next to 1.
    return 1e-12 if bound == 0 else 1e-7


class Real(ArrayDomain):
    """Numbers from `low` to `high`. `log=True` spreads the search evenly over the magnitudes.

    A bound may also name a size or a scalar variable, as "G" or "-G", or be a function of them.
    """

    def __new__(cls, low: Number = 0, high: Number = 0, **options: Any) -> Any:
        is_fixed = not any(isinstance(bound, str) or callable(bound) for bound in (low, high))
        return super().__new__(cls) if is_fixed else Between(low, high, **options)

    def __init__(
        self,
        low: Number,
        high: Number,
        *,
        shape: Extent | tuple[Extent, ...] = (),
        open: bool | Literal["low", "high"] = False,
        log: bool = False,
    ) -> None:
        super().__init__(as_shape(shape))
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
            return same_kind(self._start ** (1 - cube) * self._stop**cube)
        return same_kind(self._start * (1 - cube) + self._stop * cube)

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


def _names(bound: Any) -> list[str]:
    if callable(bound):
        return required_parameters(bound)
    return [bound.removeprefix("-")] if isinstance(bound, str) else []


def _value(bound: Any, values: Values) -> Number:
    if callable(bound):
        return bound(**{name: values[name] for name in _names(bound)})
    if isinstance(bound, str):
        return -values[bound[1:]] if bound.startswith("-") else values[bound]
    return read_float(bound) if isinstance(bound, float) and wants_exact() else bound


def _spelled(bound: Any) -> str:
    if callable(bound):
        return f"f({', '.join(_names(bound))})"
    return bound if isinstance(bound, str) else f"{to_float(bound):.12g}"


class Between(ArrayDomain):
    """A `Real` with a bound that names other variables.

    It decodes to shares of the way from one bound to the other, which `scaled` turns into values.
    """

    def __init__(self, low: Any, high: Any, *, log: bool = False, **options: Any) -> None:
        self.shares = Real(0, 1, **options)
        super().__init__(self.shares.shape)
        self.low, self.high, self.log = low, high, log
        for bound in (low, high):
            is_number = isinstance(bound, numbers.Real | Exact) and math.isfinite(to_float(bound))
            if not (is_number or isinstance(bound, str) or callable(bound)):
                raise InputError(
                    f"a Real's bound is a finite number, a name or a function, not {bound!r}"
                )
        self.open = options.get("open", False)
        self.names = list(dict.fromkeys(_names(low) + _names(high)))
        self._spans_zero = False
        with suppress(Exception):
            least, most = self.bounds(
                dict.fromkeys(self.names, 1 / exact(2) if wants_exact() else 0.5)
            )
            self._spans_zero = bool(least < 0 < most)

    def bounds(self, values: Values) -> tuple[Number, Number]:
        low, high = (_value(bound, values) for bound in (self.low, self.high))
        if np.ndim(low) or np.ndim(high):
            raise InputError("a Real's bound must be one number, not an array")
        convert = exact if wants_exact(low, high) else to_float
        return convert(low), convert(high)

    def describe(self) -> str:
        left, right = "[("[self.shares.open_low], "])"[self.shares.open_high]
        interval = f"{left}{_spelled(self.low)}, {_spelled(self.high)}{right}"
        return f"{'numbers' if self.shape else 'a number'} in {interval}{self.of_shape()}"

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        return self.shares.decode(cube, sizes)

    def scaled(self, shares: Number, values: Values) -> Number:
        """NaN where a bound is undefined."""
        try:
            low, high = self.bounds(values)
        except (ArithmeticError, ValueError):
            return shares * math.nan
        if self.log and low > 0:
            return low ** (1 - shares) * high**shares
        return low * (1 - shares) + high * shares

    def drawn(self, draw: Any, sizes: Sizes) -> Any:
        return self.scaled(super().drawn(draw, sizes), sizes)

    def place(self, pattern: Array) -> Array:
        return super().place(pattern) if self._spans_zero else np.abs(pattern)

    def given(self, instance: Values) -> ArrayDomain:
        with suppress(Exception):  # The range is empty or undefined there, as `problem` will say.
            low, high = self.bounds(instance)
            return Real(low, high, shape=self.shape, open=self.open, log=self.log and low > 0)
        return self

    def snap(self, value: Array, rounding: Rounding) -> Any:
        return rounding(np.nan_to_num(value))

    def contains(self, value: Number, values: Values) -> bool:
        """In floats, up to rounding."""
        low, high = self.bounds(values)
        slack = 0 if wants_exact() else 1e-14 * (abs(low) + abs(high))
        above = value > low if self.shares.open_low else value >= low - slack
        below = value < high if self.shares.open_high else value <= high + slack
        return bool(np.all(above & below))

    def problem(self, value: Array, sizes: Sizes) -> str | None:
        """Takes the whole instance."""
        try:
            if self.contains(value, sizes):
                return None
            return "it is not between {} and {}".format(*self.bounds(sizes))
        except (ArithmeticError, ValueError):
            return "a bound is undefined there"
