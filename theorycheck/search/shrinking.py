"""From any counterexample to a small one with a clear margin, and to the worst one."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from theorycheck.arithmetic import Array, exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Layout, Point
from theorycheck.errors import InputError
from theorycheck.search.candidates import Candidate
from theorycheck.search.climbing import (
    Subspace,
    climb,
    evolve,
    few_directions,
    value_of,
)
from theorycheck.search.legibility import CLEAR
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import PICKERS, Picker, resized
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import structured
from theorycheck.search.tidying import Tidier
from theorycheck.search.work import Work

#: Whether the claim still fails, in floats, at an instance.
Predicate = Callable[[Instance], bool]

_GRIDS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 25, 32, 50, 100)
ROUNDINGS = [
    *map(witnesses.on_grid, _GRIDS),
    witnesses.to_digits(1),
    witnesses.to_digits(2),
    witnesses.on_grid(1000),
    witnesses.on_grid(10_000),
    *map(witnesses.to_digits, (3, 4, 6, 9, 12)),
]
#: Exact runs that rounding to small fractions may use up.
_EXACT_ATTEMPTS = 5
#: Making a number exact takes as long as handling this many floats.
_FREEZING = 20
_LEAST_TIDYING = 100
#: The worst witness has to be run exactly, so it grows to no more than this many numbers, and to
#: the cost of this many plain evaluations.
_MOST_NUMBERS, _MOST_COST = 400, 20


def violation(point: Point, parts: list[Measure]) -> float | None:
    """The largest relative violation. An infinite side says nothing about the best constant."""
    finite = [each for each in parts if math.isfinite(each.small + each.large) or each.odds]
    margins = [
        each.margin(1e-9) if each.small * each.large > 0 or each.odds else math.tanh(each.gap / 1e3)
        for each in finite
        if not each.is_sampled
    ]
    return max(margins, default=None)


def _without(index: int, old: int, new: int) -> Array:
    return np.delete(np.arange(old), index % old)[np.minimum(np.arange(new), old - 2)]


def _smaller_layouts(probe: Probe, layout: Layout) -> Iterator[Layout]:
    for name, size in layout.sizes.items():
        low = probe.space.sizes[name].bounds(layout.sizes)[0]
        steps = {low, low + 1, low + 2, (low + size) // 2, (low + 3 * size) // 4, size - 1}
        for step in sorted(step for step in steps if step < size):
            other = probe.space.near(layout.sizes | {name: step})
            if other and sum(other.sizes.values()) < sum(layout.sizes.values()):
                yield other


def _failing_part(probe: Probe, point: Point) -> int:
    parts = probe.observe(point).parts
    return max(range(len(parts)), key=lambda part: parts[part].margin(), default=0)


def _climbed(probe: Probe, start: Point, budget: float, goal: float) -> Point:
    """From this point or, more often, from a fresh one of its sizes."""
    layout = start.layout
    if probe.choices.random() < 0.7:
        tried = structured(probe, layout, 8)
        untied = [pair for pair in tried if not any(each.is_tie for each in pair[1].parts)]
        start = max(untied or tried, key=lambda pair: value_of(violation, *pair))[0]
    subspace = Subspace(start) if layout.dimension < 40 else few_directions(probe, start)
    return climb(probe, subspace, violation, budget, goal=goal)[0]


def _at_smaller_sizes(
    work: Work, point: Point, fails: Predicate, goal: float | None, stop: float
) -> Point | None:
    probe = work.probe
    pickers: list[Picker] = [*PICKERS[:3]]
    pickers += [partial(_without, index) for index in range(1, 4)]
    layouts = list(_smaller_layouts(probe, point.layout))
    for layout in layouts:
        for pick in pickers if layout.dimension != point.layout.dimension else pickers[:1]:
            if probe.spent < stop and fails((candidate := resized(point, layout, pick)).floats()):
                return candidate
    if goal is None or not layouts or probe.spent > stop:
        return None
    # Dropping entries spoils a narrow violation, so look for it again.
    part = _failing_part(probe, point)
    for layout in (layouts[:1] * 3 + layouts) * 2:
        if probe.spent > stop or not layout.dimension:
            continue
        starts = [resized(point, layout, pick) for pick in PICKERS]
        share = (stop - probe.spent) / 5
        candidate = work.climbed_on_tape(starts, part, share / 2) or _climbed(
            probe, probe.choices.choice(starts), share, goal
        )
        if fails(candidate.floats()):
            return candidate
    return None


def _with_plain_parts(probe: Probe, point: Point, fails: Predicate, stop: float) -> Point:
    """Scalars, and then whole arrays, at a corner of the cube."""
    for slot in sorted(point.layout.slots, key=lambda slot: bool(slot.shape)):
        for value in slot.domain.simple_values():
            cube = point.cube.copy()
            cube[slot.span] = value
            if probe.spent > stop or (cube == point.cube).all():
                break
            if fails(Point(point.layout, cube).floats()):
                point = Point(point.layout, cube)
                break
    return point


def shrink(
    work: Work, point: Point, fails: Predicate, budget: float, goal: float | None = None
) -> Point:
    """Smaller sizes. With a `goal`, a violation that is lost on the way is climbed back to it."""
    probe, stop = work.probe, work.deadline(budget)
    point = _with_plain_parts(probe, point, fails, stop)
    while reduced := _at_smaller_sizes(work, point, fails, goal, stop):
        point = reduced
    return point


def in_small_fractions(
    work: Work, point: Point, fails: Predicate, budget: float
) -> Iterator[Instance]:
    """Exact instances near the point that still fail in floats, simplest first."""
    probe, price = work.probe, _FREEZING * point.layout.dimension
    affordable = max(int(100 * budget * max(probe.claim.cost, 1) / max(price, 1)), 3)
    for rounding in ROUNDINGS[:: math.ceil(len(ROUNDINGS) / affordable)]:
        work.charge_numbers(price)
        instance = probe.freeze(point, rounding)
        if fails(witnesses.in_floats(probe.space, instance)):
            yield instance
    yield probe.freeze(point)


def worse(work: Work, point: Point, budget: float) -> Iterator[Candidate]:
    """Candidates for the largest violation near a point, best first."""
    probe, half = work.probe, budget / 2 / work.weight
    most_numbers = max(point.layout.dimension, _MOST_NUMBERS)
    most_cost = max(probe.surcharge(point.layout), _MOST_COST)

    def while_small(other: Point, parts: list[Measure]) -> float | None:
        is_dear = other.layout.dimension > most_numbers or probe.surcharge(other.layout) > most_cost
        return None if is_dear else violation(other, parts)

    peak = evolve(probe, point, while_small, half)
    height = value_of(violation, peak, probe.observe(peak))
    subspace = Subspace(peak) if peak.layout.dimension < 100 else few_directions(probe, peak)
    higher, new_height = climb(probe, subspace, violation, half)
    if new_height > height:
        peak, height = higher, new_height
    # Finite differences get nowhere with a narrow violation in many numbers.
    for _ in range(2 if height < 4 * CLEAR else 0):
        taped = work.climbed_on_tape([peak], _failing_part(probe, peak), half / 2)
        if taped and (new_height := value_of(violation, taped, probe.observe(taped))) > height:
            peak, height = taped, new_height

    def is_nearly_worst(instance: Instance) -> bool:
        reached = violation(peak, work.run(instance)) or 0
        return reached >= 0.99 * height > 0 and 1 - reached <= 1.01 * (1 - height)

    instances = islice(in_small_fractions(work, peak, is_nearly_worst, budget), _EXACT_ATTEMPTS)
    return (Candidate(instance, point=peak) for instance in instances)


class Shrinker:
    """The way from one violation to a plain one."""

    def __init__(self, work: Work, start: Point) -> None:
        self.work, self.start = work, start
        found = [each for each in work.run(start.floats()) if each.fails]
        self._was_finite = violation(start, found) is not None
        # Shrinking must not slide from a real violation into one made by rounding.
        self._least_gap = min([1e-6, *(each.gap / 10 for each in found)])
        self._least_margin = min([1e-6, *(each.margin(0) / 10 for each in found)])
        #: The margin at the start, or 0 if floats see no violation there.
        self.room = self._margin_of(found) or 0.0

    def _margin_of(self, parts: list[Measure]) -> float | None:
        margins = [
            # A tie under a strict relation is as clear as can be.
            each.margin(0) or 1.0
            for each in parts
            if each.fails and not each.is_sampled
            if each.gap >= self._least_gap and each.margin(0) >= self._least_margin
            if not self._was_finite or violation(self.start, [each]) is not None
        ]
        return max(margins, default=None)

    def margin(self, floats: Instance) -> float | None:
        return self._margin_of(self.work.run(floats))

    def plainest(self, budget: float, *, climbs: bool, refutes: Predicate | None = None) -> Tidier:
        """Smaller sizes that keep a clear margin, or half of a narrow one, and then tidy values.

        `refutes` takes an exact instance, and if it is given it has to pass every step.
        """
        work, wanted = self.work, min(CLEAR, self.room / 2)

        def fails(floats: Instance) -> bool:
            margin = self.margin(witnesses.with_indices(work.probe.space, floats))
            if margin is None or margin < wanted or refutes is None:
                return margin is not None and margin >= wanted
            with exact_mode():
                frozen = witnesses.snapped(work.probe.exact_space, floats, witnesses.to_digits(9))
            return refutes(frozen)

        goal = max(2 * wanted, 1e-3) if climbs else None
        point = shrink(work, self.start, fails, budget / 2, goal)
        tidier = Tidier(work, point.floats(), self.margin, refutes)
        tidier.tidy(max(budget / 2, _LEAST_TIDYING))
        return tidier


def rounder(probe: Probe, instance: Instance) -> Iterator[Instance]:
    """In short fractions, an inner point may meet its equations exactly, and bounds are easier."""
    floats = witnesses.in_floats(probe.exact_space, instance)
    for denominator in (1, 2, 10):
        with exact_mode():
            rounded = witnesses.snapped(probe.exact_space, floats, witnesses.on_grid(denominator))
        yield rounded


def nearby(probe: Probe, instance: Instance) -> Iterator[Instance]:
    """Exact instances around one that floats cannot follow: off its ties, or at other sizes."""
    space = probe.exact_space
    floats = witnesses.in_floats(space, instance)
    moving = [path for path, domain in space.arrays.items() if domain.is_continuous]
    for spread in (1e-2, 1e-2, 1e-4, 1e-4, 1e-6, 1e-6) if moving else ():
        shifts = {p: spread * probe.noise.standard_normal(np.shape(floats[p])) for p in moving}
        moved = floats | {path: floats[path] * (1 + shifts[path]) for path in moving}
        with exact_mode():
            neighbour = witnesses.snapped(space, moved, witnesses.to_digits(9))
        yield neighbour
    for name in space.sizes:
        for size in (instance[name] - 1, instance[name] + 1, instance[name] // 2):
            with suppress(InputError):
                witnesses.require_sizes(space, instance | {name: size})
                yield instance | {name: size}
