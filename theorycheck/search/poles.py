"""A huge ratio is either the top of a hill, or on the way to a pole. Walk up to it and see.

This needs no formula, so it also serves where a pole is irrational, or trials are sampled.
"""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from theorycheck.claims.domains import Real
from theorycheck.claims.space import Point

#: Smaller ratios are left to the other ladders.
HUGE = 1e4
_MOST_STEPS = 120


def _towards(point: Point, other: np.ndarray, share: float) -> Point:
    return Point(point.layout, (point.cube + share * (other - point.cube)).clip(0, 1))


def _is_at_an_open_end(point: Point) -> bool:
    """Of those that the search stays 1e-7 away from, which are all but 0."""
    for slot in point.layout.slots:
        if isinstance(domain := slot.domain, Real):
            part = point.part(slot)
            is_low = domain.open_low and domain.low != 0 and part.min() < 1e-6
            if is_low or (domain.open_high and domain.high != 0 and part.max() > 1 - 1e-6):
                return True
    return False


def approach(
    start: Point, other: np.ndarray, ratio: Callable[[Point], float]
) -> dict[float, Point]:
    """1 / distance -> a point, on the line from the cube `other` to the peak near `start`."""
    peak, height, stride = start, ratio(start), 1e-2
    for _ in range(_MOST_STEPS):
        for point in (_towards(peak, other, stride), _towards(peak, other, -stride)):
            if (value := ratio(point)) > height * (1 + 1e-6):
                peak, height = point, value
                break
        else:
            stride /= 3
        if stride < 1e-14:
            break
    decades = range(1, 7 if _is_at_an_open_end(peak) else 11)
    return {10.0**decade: _towards(peak, other, 10.0**-decade) for decade in decades}


def is_pole(ratios: Sequence[float]) -> bool:
    """Whether the ratio is huge, and its last rises are by a steady factor."""
    if len(ratios) < 4 or min(ratios[-4:]) <= 0 or ratios[-1] < HUGE:
        return False
    rises = [math.log(after / before) for before, after in pairwise(ratios[-4:])]
    return min(rises) > 0.5 and rises[-1] > 0.85 * min(rises[:-1])
