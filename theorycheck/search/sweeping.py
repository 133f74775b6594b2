"""Try the whole numbers of a domain, its sizes and indices, in every combination."""

import math
from collections.abc import Generator, Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from theorycheck.claims.domains import Index
from theorycheck.claims.space import Layout, Point, Space
from theorycheck.claims.variables import measure
from theorycheck.search.patterns import Recipe
from theorycheck.search.probe import Probe
from theorycheck.tape.shelf import like

#: What listing one choice of the sizes costs, in evaluations.
_LISTING = 0.002

Cube = tuple[float, ...]


class Swept(NamedTuple):
    #: How many values of each whole number were tried in every combination, and if that is all.
    values: int
    is_all: bool
    #: The combinations that were tried.
    cases: int


def _cases(layout: Layout, most: int) -> Iterator[Cube]:
    """Cubes with each index at each of its first `most` values, and all else in the middle."""
    axes: list[list[float]] = []
    for slot in layout.slots:
        count = measure(slot.domain.count, layout.sizes) if isinstance(slot.domain, Index) else 1
        values = [(value + 0.5) / count for value in range(min(count, most))]
        axes += [values] * math.prod(slot.shape)
    return product(*axes)


def every_point(space: Space, limit: int) -> list[Point] | None:
    """All instances of a space of sizes and indices, or None if there are more than `limit`."""
    if space.has_reals:
        return None
    layouts = filter(None, map(space.layout, space.every_choice()))
    points = (Point(each, np.array(cube)) for each in layouts for cube in _cases(each, limit + 1))
    found = list(islice(points, limit + 1))
    return found if len(found) <= limit else None


def _is_all(space: Space, values: int) -> bool:
    """Whether no size and no index has more values than this."""
    choices = list(space.first(values).every_choice())
    counts = (measure(each.count, sizes) for each in space.indices.values() for sizes in choices)
    return not space.has_more_choices_than(len(choices)) and max(counts, default=0) <= values


def _new_points(layout: Layout, most: int, done: set[tuple[Layout, Cube]]) -> Iterator[Point]:
    for cube in _cases(layout, most):
        if (layout, cube) not in done:
            done.add((layout, cube))
            yield Point(layout, np.array(cube))


def _try(probe: Probe, middle: Point) -> None:
    """Real numbers are tried in the middle, at the top and in a pattern."""
    layout, cubes = middle.layout, [middle.cube]
    if probe.space.has_reals:
        recipe = Recipe(probe.choices.getrandbits(48), probe.noise)
        cubes += [np.ones(layout.dimension), recipe.cube(layout)]
    probe.observe_all(layout, like(middle, np.array(cubes)))


def sweep(probe: Probe, budget: float) -> Generator[None, None, Swept]:
    """Outwards from the lower bounds, so that higher upper bounds take nothing from the lowest."""
    space, stop = probe.space, probe.spent + budget
    done: set[tuple[Layout, Cube]] = set()
    swept = 0
    while probe.spent < stop:
        values = swept + 1 + swept // 8
        for layout in map(space.layout, space.first(values).every_choice()):
            probe.spent += _LISTING
            for point in _new_points(layout, values, done) if layout else []:
                if probe.spent >= stop:
                    return Swept(swept, False, len(done))
                _try(probe, point)
                yield None
        swept = values
        if _is_all(space, values):
            return Swept(swept, True, len(done))
    return Swept(swept, False, len(done))
