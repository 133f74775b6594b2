"""The points that the swarm screens on a tape, and the climbs that it starts from them."""

from collections.abc import Sequence

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Point
from theorycheck.search.grading import graded
from theorycheck.search.pairs import Noise, paired
from theorycheck.search.patterns import Recipe


def _shaken(noise: Noise, cubes: Array, count: int) -> Array:
    """Copies that are moved by up to a third of the range, and often by far less."""
    copies = cubes[np.arange(count) % len(cubes)]
    spreads = 0.3 * 0.1 ** (3 * noise.random((count, 1)) ** 2)
    copies += spreads * noise.uniform(-1, 1, copies.shape)
    return copies.clip(0, 1, out=copies)


def batch(noise: Noise, layout: Layout, count: int, anchors: Sequence[Point]) -> Array:
    """(count, dimension): patterned, uniform and graded, and half near any anchors."""
    near, quarter = count // 2 * bool(anchors), count // 4 // (1 + bool(anchors))
    recipes = (Recipe(int(seed), noise) for seed in noise.integers(2**48, size=min(quarter, 10)))
    patterned = paired(noise, layout, np.array([recipe.cube(layout) for recipe in recipes]))
    groups = [
        patterned,
        _shaken(noise, patterned, quarter - len(patterned)),
        noise.random((quarter, layout.dimension)),
        graded(noise, layout, count - near - 2 * quarter),
    ]
    if anchors:
        exactly = np.array([point.cube for point in anchors[:near]])
        groups += [exactly, _shaken(noise, exactly, near - len(exactly))]
    return np.vstack(groups)


def zeros_and_floors(noise: Noise, layout: Layout, cubes: Array) -> tuple[Array, Array]:
    """Where each coordinate's array is zero, and the least scale on which each climb moves it.

    With a low floor a climb moves in logarithms, and so keeps what is graded in its start.
    """
    lengths = [slot.span.stop - slot.span.start for slot in layout.slots]
    zeros = np.repeat([slot.domain.place(np.zeros(())) for slot in layout.slots], lengths)
    units = np.repeat([slot.domain.unit for slot in layout.slots], lengths)
    floors = noise.choice([1, 0.3, 0.2, 0.1, 0.01, 1e-4], (len(cubes), 1)) * units
    largest = abs(cubes - zeros).max(axis=1, keepdims=True)
    return zeros, np.minimum(floors, 3 * largest + 1e-9)
