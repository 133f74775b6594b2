"""Families whose arrays grow with a size: a few blocks and a diagonal, the same at every size.

An instance that needs its dimension is usually symmetric. That leaves a dozen numbers to find,
however large the arrays, and what is good at one size is a good start at the next.
"""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.domains import PSD, Ball, Simplex
from theorycheck.claims.space import Layout, Point, Slot
from theorycheck.claims.variables import sizes_named
from theorycheck.search.climbing import INVALID, Objective, value_of
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import draw_layout

#: Along an axis: two blocks, and then what the axis has beyond the size, or beside it.
_CLASSES = 4
#: Blocks are first climbed at this size or the next, and only if they are few.
_FIRST_SIZE, _MOST_BLOCKS = 6, 60
#: A rise from one rung to the next, in the logarithm of the ratio, that earns a new budget.
_STEEP = 0.15


def _blocks(slot: Slot, size: int, first: int) -> Array:
    """(*shape,): the number of each entry's block. The first `first` of `size` places form one."""
    indices, blocks = np.indices(slot.shape), np.zeros(slot.shape, int)
    for index, length in zip(indices, slot.shape, strict=True):
        along = np.where(index < size, index >= first, 2 + np.minimum(index - size, 1))
        blocks = _CLASSES * blocks + (along if length >= size else np.minimum(index, _CLASSES - 1))
    long = [index for index, length in zip(indices, slot.shape, strict=True) if length >= size]
    return np.asarray(2 * blocks + (len(long) > 1 and long[-1] == long[-2]))


class Blocks:
    """Points of several layouts, from one vector with a number in [-1, 1] for each block."""

    def __init__(self, layouts: Sequence[Layout], name: str, share: float) -> None:
        self._places: dict[Layout, list[tuple[Array, Array]]] = {}
        numbered: dict[tuple[str, int], int] = {}
        for layout in layouts:
            size, self._places[layout] = layout.sizes[name], []
            for slot in layout.slots:
                blocks = _blocks(slot, size, max(int(share * size), 1))
                kinds, inverse = np.unique(blocks.ravel(), return_inverse=True)
                places = [numbered.setdefault((slot.path, kind), len(numbered)) for kind in kinds]
                self._places[layout].append((np.array(places)[inverse], _scales(slot, blocks)))
        self.dimension = len(numbered)

    def point(self, layout: Layout, numbers: Array) -> Point:
        cube = np.empty(layout.dimension)
        for slot, (places, scales) in zip(layout.slots, self._places[layout], strict=True):
            cube[slot.span] = slot.domain.place(numbers[places].clip(-1, 1) * scales)
        return Point(layout, cube)


def _scales(slot: Slot, blocks: Array) -> Array:
    """Flat. A block keeps its share of a row's mass, or of its length, as it grows."""
    if not isinstance(slot.domain, Simplex | Ball | PSD):
        return np.ones(blocks.size)
    rows = blocks.reshape(-1, slot.shape[-1])
    counts = np.concatenate([np.bincount(row)[row] for row in rows])
    return np.asarray(counts ** (-1.0 if isinstance(slot.domain, Simplex) else -0.5))


class Strategy:
    """The (1+1) evolution strategy that learns its covariance, and so can slide along a hypothesis.

    See Arnold and Hansen, "A (1+1)-CMA-ES for constrained optimisation", 2012.
    """

    def __init__(self, probe: Probe, blocks: Blocks) -> None:
        self.probe, self.blocks, n = probe, blocks, blocks.dimension
        self.best = probe.noise.uniform(-1, 1, n) * (probe.noise.random(n) < 0.7)
        self._shape, self._stride = np.eye(n), 0.3
        self._path, self._wall = np.zeros((2, n))

    def _stretch(self, direction: Array, by: float) -> None:
        inner = np.linalg.solve(self._shape, direction)
        self._shape += by * np.outer(direction, inner) / (inner @ inner + 1e-300)

    def climb(self, layout: Layout, objective: Objective, evaluations: int) -> float:
        """Go on from the best numbers so far, at these sizes. Gives the height reached."""
        probe, n = self.probe, self.blocks.dimension

        def tried(numbers: Array) -> tuple[float, bool]:
            point = self.blocks.point(layout, numbers)
            seen = probe.observe(point)
            return value_of(objective, point, seen), bool(seen.parts)

        (height, is_valid), self._stride = tried(self.best), max(self._stride, 0.1)
        for _ in range(evaluations):
            step = self._shape @ probe.noise.standard_normal(n)
            numbers = (self.best + self._stride * step).clip(-1, 1)
            value, is_met = tried(numbers)
            if is_valid and not is_met:
                self._wall += (step - self._wall) / (n + 2)
                self._stretch(self._wall, -0.1 / (n + 2))
                continue
            is_better = value > height
            self._stride = min(self._stride * math.exp((is_better - 0.2) * 2 / (1 + n / 2)), 1)
            if is_better:
                self.best, height, is_valid = numbers, value, is_met
                self._path += (step - self._path) * 2 / (n + 2)
                self._stretch(self._path, 0.3 / (n + 2))
        return height


def climb_blocks(
    probe: Probe, name: str, rungs: Sequence[int], objective: Objective, budget: float
) -> None:
    """Find good blocks at a middling size, and carry them to the others while the ratio rises."""
    choices, stop, drawn = probe.choices, probe.spent + budget, draw_layout(probe).sizes
    spare, share = choices.choice([0, 2, 2, 2]), choices.choice([0, 0.5, 0.5, 0.5])

    def pick(rung: int, other: str, low: int, high: int) -> int:
        follows = name in sizes_named(probe.space.sizes[other].low)
        return rung if other == name else low + spare if follows else drawn[other]

    layouts = [each for rung in rungs if (each := probe.space.choose(partial(pick, rung)))]
    larger = [layout for layout in layouts if layout.sizes[name] >= _FIRST_SIZE]
    if not larger or not 0 < (blocks := Blocks(layouts, name, share)).dimension <= _MOST_BLOCKS:
        return
    strategy, before = Strategy(probe, blocks), -math.inf
    for layout in larger:
        affordable = (stop - probe.spent) / 2 / (1 + probe.surcharge(layout))
        height = strategy.climb(layout, objective, int(min(affordable, 20 * blocks.dimension)))
        if height < before + 0.02:
            break
        if INVALID < before < height - _STEEP:
            # Large sizes are dear, and a ladder whose top is starved would seem to level off.
            stop = probe.spent + 4 * budget
        before = height
    for layout in layouts:
        probe.observe(blocks.point(layout, strategy.best))


def _power_law(path: str, x: Array) -> str:
    steps = np.log(np.arange(1, len(x) + 1))
    if not x.all():
        return ""
    slope, start = np.polyfit(steps, np.log(abs(x)), 1)
    is_close = np.linalg.norm(abs(x) - np.exp(start + slope * steps)) < 0.1 * np.linalg.norm(x)
    law = f"{math.exp(start):.2g} * t**({slope:.1f})"
    return f"the t-th entry of {path} is close to {law} in size" * bool(is_close)


def _form(slot: Slot, x: Array, name: str, size: int) -> str:
    if np.ptp(x) <= 0.02 * abs(x).max():
        return f"every entry of {slot.path} is about {x.mean():.2g}"
    for first, where in ((size // 2, "half"), (1, "one")):
        blocks = _blocks(slot, size, first)
        means = np.bincount(blocks.ravel(), x.ravel()) / np.bincount(blocks.ravel()).clip(1)
        if np.linalg.norm(x - means[blocks]) > 0.05 * np.linalg.norm(x):
            continue
        if x.shape == (size,):
            a, b = means[blocks[[0, -1]]]
            return (
                f"{slot.path} is about {a:.2g} on the first {where} of its places and {b:.2g} after"
            )
        return f"{slot.path} is a diagonal plus blocks, split after the first {where} of {name}"
    return _power_law(slot.path, x) if x.ndim == 1 else ""


def in_words(point: Point, name: str) -> str:
    """The form of the arrays that grow with a size, if each of them has one."""
    floats, size = point.floats(), point.layout.sizes[name]
    slots = [slot for slot in point.layout.slots if name in slot.domain.sizes_named()]
    forms = [_form(slot, np.asarray(floats[slot.path], float), name, size) for slot in slots]
    if not forms or not all(forms):
        return ""
    return f"At {name} = {size:,}, {'; '.join(forms)}."
