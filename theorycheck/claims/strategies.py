"""Domains as Hypothesis strategies."""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from theorycheck.claims.space import Point, Space
from theorycheck.claims.variables import Domain, assemble

#: Coordinates past this many repeat the first ones, since Hypothesis has a small buffer.
_MAX_DRAWN = 1024
#: Two bytes give a multiple of 1/_GRID, which has the small denominators as divisors.
_GRID = 55440


def points(space: Space, most_numbers: int = _MAX_DRAWN) -> st.SearchStrategy[Point]:
    """Drawn as bytes: Hypothesis draws those fastest, and shrinks them to the cube's corner."""
    size_bytes = 4 * len(space.sizes)

    def decode(data: bytes) -> Point:
        draws = iter(np.frombuffer(data[:size_bytes], ">u4").tolist())
        layout = space.choose(lambda name, low, high: low + next(draws) % (high - low + 1))
        layout = layout or space.smallest()
        integers = np.frombuffer(data[size_bytes:], ">u2")
        return Point(layout, np.resize(integers % (_GRID + 1), layout.dimension) / _GRID)

    largest = space.choose(lambda name, low, high: high)
    numbers = min(largest.dimension if largest else most_numbers, most_numbers)
    # Hypothesis mixes in constants of the right length from whatever modules are loaded. Those
    # are short, so one seed gives the same points in every process.
    length = size_bytes + 2 * max(numbers, 16)
    return st.binary(min_size=length, max_size=length).map(decode)


def strategy(**variables: Domain) -> st.SearchStrategy[dict[str, Any]]:
    """A strategy for whole instances, in floats, from the same arguments as `forall`."""

    def values(point: Point) -> dict[str, Any]:
        floats = point.floats()
        return {name: assemble(name, domain, floats) for name, domain in variables.items()}

    return points(Space(variables)).map(values)
