"""From any counterexample to the smallest one, in small fractions, and to the worst one."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

import numpy as np

from theorycheck.arithmetic import Array, exact_mode
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Layout, Point, Slot
from theorycheck.errors import InputError
from theorycheck.search.candidates import Candidate
from theorycheck.search.climbing import (
    Objective,
    Subspace,
    climb,
    evolve,
    few_directions,
    value_of,
)
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import PICKERS, Picker, resized
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import structured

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
#: Exact runs that rounding to small fractions may use up, and that shrinking may.
_EXACT_ATTEMPTS, _EXACT_STEPS = 5, 60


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


def _at_smaller_sizes(
    probe: Probe, point: Point, fails: Predicate, objective: Objective | None, stop: float
) -> Point | None:
    pickers: list[Picker] = [*PICKERS[:3]]
    pickers += [partial(_without, index) for index in range(1, 4)]
    layouts = list(_smaller_layouts(probe, point.layout))
    for layout in layouts:
        for pick in pickers if layout.dimension != point.layout.dimension else pickers[:1]:
            if probe.spent < stop and fails((candidate := resized(point, layout, pick)).floats()):
                return candidate
    # Dropping entries spoils a narrow violation, so look for it again.
    for layout in (layouts[:1] * 3 + layouts) * 2:
        if objective is None or probe.spent > stop or not layout.dimension:
            continue
        start = resized(point, layout, probe.choices.choice(PICKERS))
        if probe.choices.random() < 0.7:
            tried = structured(probe, layout, 8)
            untied = [pair for pair in tried if not any(each.is_tie for each in pair[1].parts)]
            start = max(untied or tried, key=lambda pair: value_of(objective, *pair))[0]
        subspace = Subspace(start) if layout.dimension < 40 else few_directions(probe, start)
        candidate, _ = climb(probe, subspace, objective, (stop - probe.spent) / 5, goal=1e-3)
        if fails(candidate.floats()):
            return candidate
    return None


def _simplified(
    probe: Probe, point: Point, spans: Iterable[tuple[Slot, slice]], fails: Predicate, stop: float
) -> Point:
    for slot, span in spans:
        for value in slot.domain.simple_values():
            cube = point.cube.copy()
            cube[span] = value
            if probe.spent > stop or (cube == point.cube).all():
                break
            if fails(Point(point.layout, cube).floats()):
                point = Point(point.layout, cube)
                break
    return point


def shrink(
    probe: Probe, point: Point, fails: Predicate, budget: float, objective: Objective | None = None
) -> Point:
    """Plain scalars first, then smaller sizes, then whole arrays, and last single entries."""
    stop = probe.spent + 0.7 * budget
    scalars = [(slot, slot.span) for slot in point.layout.slots if not slot.shape]
    point = _simplified(probe, point, scalars, fails, stop)
    while reduced := _at_smaller_sizes(probe, point, fails, objective, stop):
        point = reduced
    slots = point.layout.slots
    arrays = ((slot, slot.span) for slot in slots)
    entries = ((s, slice(i, i + 1)) for s in slots for i in range(s.span.start, s.span.stop))
    return _simplified(probe, point, chain(arrays, entries), fails, probe.spent + 0.3 * budget)


def in_small_fractions(probe: Probe, point: Point, fails: Predicate) -> Iterator[Instance]:
    """Exact instances near the point that still fail in floats, simplest first."""
    for rounding in ROUNDINGS[:: 1 if point.layout.dimension < 2000 else 6]:
        instance = probe.freeze(point, rounding)
        if fails(witnesses.in_floats(probe.space, instance)):
            yield instance
    yield probe.freeze(point)


def _candidates(probe: Probe, point: Point, fails: Predicate) -> Iterator[Candidate]:
    instances = islice(in_small_fractions(probe, point, fails), _EXACT_ATTEMPTS)
    return (Candidate(instance, point=point) for instance in instances)


def worse(probe: Probe, point: Point, budget: float) -> Iterator[Candidate]:
    """Candidates for the largest violation near a point, best first."""
    peak = evolve(probe, point, violation, budget / 2)
    height = value_of(violation, peak, probe.observe(peak))
    subspace = Subspace(peak) if peak.layout.dimension < 100 else few_directions(probe, peak)
    higher, new_height = climb(probe, subspace, violation, budget / 2)
    if new_height > height:
        peak, height = higher, new_height

    def is_nearly_worst(instance: Instance) -> bool:
        reached = violation(peak, probe.run(instance).parts) or 0
        return reached >= 0.99 * height > 0 and 1 - reached <= 1.01 * (1 - height)

    return _candidates(probe, peak, is_nearly_worst)


def is_faint(probe: Probe, point: Point) -> bool:
    return value_of(violation, point, probe.observe(point)) < 1e-3


def smaller(probe: Probe, point: Point, budget: float, refutes: Predicate) -> Iterator[Candidate]:
    """Candidates for the smallest violation, best first. `refutes` takes an exact instance."""
    found = [each for each in probe.observe(point).parts if each.fails]
    was_finite = violation(point, found) is not None
    # Shrinking must not slide from a real violation into one made by rounding.
    least_gap = min([1e-6, *(each.gap / 10 for each in found)])
    least_margin = min([1e-6, *(each.margin(0) / 10 for each in found)])

    def fails(instance: Instance) -> bool:
        return any(
            each.gap >= least_gap and each.margin(0) >= least_margin
            for each in probe.run(instance).parts
            if each.fails and not each.is_sampled
            if not was_finite or violation(point, [each]) is not None
        )

    last_exact_run = probe.counts.exact_runs + _EXACT_STEPS

    def fails_exactly(instance: Instance) -> bool:
        with exact_mode():
            frozen = witnesses.snapped(probe.exact_space, instance, witnesses.to_digits(9))
        return fails(instance) and probe.counts.exact_runs <= last_exact_run and refutes(frozen)

    yield from _candidates(probe, shrink(probe, point, fails, budget, violation), fails)
    # Where floats led the way into an ill-conditioned corner, go again and check each step.
    yield from _candidates(probe, shrink(probe, point, fails_exactly, budget), fails)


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
