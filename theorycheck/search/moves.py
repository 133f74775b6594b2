"""Small random changes to a point, including changes of size."""

from collections.abc import Callable

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Point
from theorycheck.search.patterns import Recipe, log_uniform
from theorycheck.search.probe import Probe

#: The steps in which sizes grow. They begin short, since a run's cost may be exponential.
CAPS = (1, 2, 3, 4, 5, 6, 8, 11, 14, 20, 28, 40, 64, 100, 200, 500, 2000, 10**4, 10**6, 10**18)

#: (old length, new length) -> the old index to take for each new one.
Picker = Callable[[int, int], Array]


def next_cap(size: int) -> int:
    return next((cap for cap in CAPS if cap > size), size)


def stretch(old: int, new: int) -> Array:
    return np.arange(new) * old // new


def keep_start(old: int, new: int) -> Array:
    return np.minimum(np.arange(new), old - 1)


def keep_end(old: int, new: int) -> Array:
    return np.maximum(np.arange(old - new, old), 0)


def repeat(old: int, new: int) -> Array:
    return np.arange(new) % old


PICKERS = (stretch, keep_start, keep_end, repeat)


def resized(point: Point, layout: Layout, pick: Picker) -> Point:
    """The point at other sizes, with entries dropped or repeated along each axis."""
    cube = np.empty(layout.dimension)
    for old, new in zip(point.layout.slots, layout.slots, strict=True):
        part = point.part(old)
        for axis, (before, after) in enumerate(zip(old.shape, new.shape, strict=True)):
            if before != after:
                part = part.take(pick(before, after), axis)
        cube[new.span] = part.ravel()
    return Point(layout, cube)


def _with_other_size(probe: Probe, point: Point) -> Point:
    choices, sizes = probe.choices, dict(point.layout.sizes)
    name = choices.choice(list(sizes))
    size = sizes[name]
    nearby = round(size * log_uniform(choices, 0.7, 1.4))
    larger = next_cap(size)
    sizes[name] = choices.choice([size - 1, size + 1, size // 2, larger, larger, nearby])
    layout = probe.space.near(sizes)
    return resized(point, layout, choices.choice(PICKERS)) if layout else point


def shaken(probe: Probe, point: Point, spread: float) -> Point:
    step = spread * probe.noise.standard_normal(point.layout.dimension)
    return Point(point.layout, (point.cube + step).clip(0, 1))


def mutated(probe: Probe, point: Point) -> Point:
    choices, layout = probe.choices, point.layout
    if layout.sizes and (choices.random() < 0.15 or not layout.dimension):
        return _with_other_size(probe, point)
    if not layout.dimension:
        return point
    spread = log_uniform(choices, 1e-4, 0.5)
    if choices.random() < 0.15:
        return shaken(probe, point, spread)
    cube, slot = point.cube.copy(), choices.choice(layout.slots)
    part = cube[slot.span]
    entry, other = choices.randrange(len(part)), choices.randrange(len(part))
    # A change goes to one entry, or to all that are tied with it.
    target = entry if choices.random() < 0.6 else part == part[entry]
    zero = float(slot.domain.place(np.zeros(())))
    recipe = Recipe(choices.getrandbits(48), probe.noise)
    match choices.randrange(9):
        case 0 | 1:
            part[target] += spread * choices.gauss()
        case 2:
            part[target] = slot.domain.place(np.array(recipe.level()))
        case 3:
            anchor = choices.choice([zero, zero, 1.0])
            part[target] = anchor + (part[entry] - anchor) * log_uniform(choices, 0.05, 20)
        case 4:
            part[entry] = part[other]
        case 5:
            part[:] = recipe.fill(slot)
        case 6:
            part += spread * recipe.pattern(slot.shape).ravel()
        case 7:
            sibling = choices.choice([each for each in layout.slots if each.shape == slot.shape])
            part += choices.choice([1, 0.5, 0.9, -1]) * (point.cube[sibling.span] - part)
        case _:
            part[min(entry, other) : max(entry, other) + 1] = part[entry]
    return Point(layout, cube.clip(0, 1))
