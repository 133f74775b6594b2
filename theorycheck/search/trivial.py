"""The instances at which nearly any inequality is an equality, true or not."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Point, Space
from theorycheck.search.peaks import Peaks, spread

#: Climbs creep up on a trivial case, so what is within this share of one counts too.
_NEAR = 0.05
_MOST_LOOKED_AT = 100


def _is_near(a: Array, b: Array) -> bool:
    return bool(abs(a - b).max() <= _NEAR * max(abs(a).max(), abs(b).max()))


def is_trivial(space: Space, point: Point) -> bool:
    """A size of 1, a variable of 0, an array whose rows agree, or two variables that do.

    Among functions or sets only the other sizes count: a true worst case may lie on one axis.
    """
    layout = point.layout
    for name, size in layout.sizes.items():
        if size <= 1 and space.sizes[name].high != size and name not in space.class_dimensions:
            return True
    if space.classes:
        return False
    floats, arrays = point.floats(), []
    for slot in (slot for slot in layout.slots if slot.domain.is_continuous):
        array = np.asarray(floats[slot.path])
        if abs(array).max() < _NEAR / 5:
            return True
        if array.ndim and len(array) > 1 and _is_near(array, array[0]):
            return True
        arrays.append(array)
    return any(a.shape == b.shape and _is_near(a, b) for a, b in combinations(arrays, 2))


def best_nontrivial(space: Space, visits: list[Peaks]) -> Iterator[Point]:
    """The highest such end of a climb, of all and of those at the largest sizes."""
    top = max((sum(peaks.layout.magnitudes) for peaks in visits), default=0)
    for chosen in (visits, [each for each in visits if sum(each.layout.magnitudes) == top]):
        points = spread(chosen, _MOST_LOOKED_AT)
        if point := next((each for each in points if not is_trivial(space, each)), None):
            yield point
