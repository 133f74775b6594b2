"""Logarithmic axes that still have a place for zero, and the frame that they make."""

import math
from collections.abc import Iterable

from theorycheck.report.figures.drawing import Point, Sheet, shortened
from theorycheck.report.numbers import approximate, power_of_ten
from theorycheck.report.palette import GRID, MUTED

#: The share of a logarithmic axis that is set aside for zero, when some value is zero.
ZERO_SHARE = 0.1
MARGIN = 0.04


class Axis:
    """Places values between 0 and 1. It is logarithmic unless asked to be `linear`."""

    def __init__(self, values: Iterable[float], *, linear: bool = False, ticks: int = 6) -> None:
        found = list(values) or [1.0]
        self.linear = linear or max(found) <= 0
        self._least = min(found)
        self._has_zero = not self.linear and self._least <= 0
        self._ticks = ticks
        scaled = [self._scale(value) for value in found if self.linear or value > 0]
        self._low, self._high = min(scaled), max(scaled)
        size = max(abs(self._low), abs(self._high)) if self.linear else 1.0
        if self._high - self._low <= 1e-3 * size:
            padding = 0.3 * size if size > 1e-300 else 0.25
            self._low, self._high = self._low - padding, self._high + padding
        self._start = MARGIN + ZERO_SHARE * self._has_zero

    def place(self, value: float) -> float:
        if not self.linear and value <= 0:
            return MARGIN if self._has_zero else 0.0
        share = (self._scale(value) - self._low) / (self._high - self._low)
        return min(1.0, max(0.0, self._start + share * (1 - MARGIN - self._start)))

    def ticks(self) -> list[tuple[float, str]]:
        """Places and labels."""
        values = self._even_ticks() if self.linear else self._logarithmic_ticks()
        zero = [(MARGIN, "0" if self._least == 0 else "≤ 0")] if self._has_zero else []
        labels = [approximate(value, 5) for value in values]
        exponents = [math.log10(value) for value in values if not self.linear]
        if any(abs(e) > 3 for e in exponents) and all(abs(e - round(e)) < 1e-3 for e in exponents):
            labels = [power_of_ten(round(exponent)) for exponent in exponents]
        return zero + list(zip(map(self.place, values), labels, strict=True))

    def _scale(self, value: float) -> float:
        # A quarter, so that the difference of two huge values cannot overflow.
        return value / 4 if self.linear else math.log10(value)

    def _logarithmic_ticks(self) -> list[float]:
        slack = (self._high - self._low) * MARGIN * 0.9
        low, high = max(self._low - slack, -320), min(self._high + slack, 308)
        if high - low < 0.7:
            return _multiples(10**low, 10**high, self._ticks + 1)
        stride = math.ceil((high - low) / self._ticks)
        factors = (1, 2, 5) if high - low <= self._ticks / 3 else (1,)
        return [
            factor * 10.0**power
            for power in range(math.floor(low), math.floor(high) + 1)
            for factor in factors
            if power % stride == 0 and low <= power + math.log10(factor) <= high
        ]

    def _even_ticks(self) -> list[float]:
        return _multiples(max(4 * self._low, -1e307), min(4 * self._high, 1e307), self._ticks)


def _multiples(low: float, high: float, most: int) -> list[float]:
    """Evenly spaced round numbers in a range."""
    rough = (high - low) / most
    if rough < 1e-305:
        return []
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next((unit * factor for factor in (1, 2, 5) if unit * factor >= rough), unit * 10)
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


class Frame:
    """A rectangle of a sheet with an axis along each side."""

    LEFT, TOP, BELOW = 50, 6, 30

    def __init__(self, x: Axis, y: Axis, width: float, height: float) -> None:
        """`width` and `height` include the labels."""
        self.sheet = Sheet()
        self.x, self.y = x, y
        self.left, self.right = self.LEFT, width - 12
        self.top, self.bottom = self.TOP, height - self.BELOW

    def at(self, x: float, y: float) -> Point:
        return self._across(self.x.place(x)), self._up(self.y.place(y))

    def trace(self, xs: Iterable[float], ys: Iterable[float]) -> list[Point]:
        return [self.at(x, y) for x, y in zip(xs, ys, strict=False)]

    def draw_axes(self, x_label: str, y_label: str, *, with_y: bool = True) -> None:
        sheet = self.sheet
        for place, label in self.x.ticks():
            x = self._across(place)
            sheet.line([(x, self.top), (x, self.bottom)], GRID, 0.5)
            sheet.text((x, self.bottom + 11), label, 8.5, text_anchor="middle", fill=MUTED)
        for place, label in self.y.ticks() if with_y else []:
            y = self._up(place)
            sheet.line([(self.left, y), (self.right, y)], GRID, 0.5)
            sheet.text((self.left - 4, y + 3), label, 8.5, text_anchor="end", fill=MUTED)
        corner = (self.left, self.bottom)
        sheet.line([(self.left, self.top), corner, (self.right, self.bottom)], MUTED, 0.6)

        x_label = shortened(x_label, int((self.right - self.left) / 4))
        y_label = shortened(y_label, int((self.bottom - self.top) / 3.9))
        sheet.text((self._across(0.5), self.bottom + 25), x_label, text_anchor="middle")
        sheet.text((-self._up(0.5), 9), y_label, text_anchor="middle", transform="rotate(-90)")

    def _across(self, place: float) -> float:
        return self.left + place * (self.right - self.left)

    def _up(self, place: float) -> float:
        return self.bottom - place * (self.bottom - self.top)
