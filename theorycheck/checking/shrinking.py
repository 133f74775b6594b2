"""From any counterexample to the smallest one, in small fractions, and to the worst one."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np

from theorycheck.arithmetic import Array, exact_mode
from theorycheck.checking.certify import recompiled
from theorycheck.checking.climbing import (
    Objective,
    Subspace,
    climb,
    evolve,
    few_directions,
    value_of,
)
from theorycheck.checking.examining import Evidence, Examiner
from theorycheck.checking.measuring import Measure
from theorycheck.checking.mutating import PICKERS, Picker, resized
from theorycheck.checking.probe import Probe
from theorycheck.checking.sampling import structured
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Layout, Point, Slot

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
        for smaller in sorted(step for step in steps if step < size):
            nearby = probe.space.near(layout.sizes | {name: smaller})
            if nearby and sum(nearby.sizes.values()) < sum(layout.sizes.values()):
                yield nearby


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
    while smaller := _at_smaller_sizes(probe, point, fails, objective, stop):
        point = smaller
    slots = point.layout.slots
    arrays = ((slot, slot.span) for slot in slots)
    entries = ((s, slice(i, i + 1)) for s in slots for i in range(s.span.start, s.span.stop))
    return _simplified(probe, point, chain(arrays, entries), fails, probe.spent + 0.3 * budget)


def in_small_fractions(examiner: Examiner, point: Point, fails: Predicate) -> Iterator[Instance]:
    """Exact instances near the point that still fail in floats, simplest first."""
    for rounding in ROUNDINGS[:: 1 if point.layout.dimension < 2000 else 6]:
        instance = examiner.freeze(point, rounding)
        if fails(witnesses.in_floats(examiner.probe.space, instance)):
            yield instance
    yield examiner.freeze(point)


def _certified(examiner: Examiner, point: Point, fails: Predicate) -> Evidence | None:
    instances = in_small_fractions(examiner, point, fails)
    for _, instance in zip(range(_EXACT_ATTEMPTS), instances, strict=False):
        certificate = examiner.decide(instance)
        if certificate.status == "violated":
            return Evidence(instance, certificate, point=point)
    return None


def _worst(examiner: Examiner, point: Point, budget: float) -> Evidence | None:
    probe = examiner.probe
    peak = evolve(probe, point, violation, budget / 2)
    height = value_of(violation, peak, probe.observe(peak))
    subspace = Subspace(peak) if peak.layout.dimension < 100 else few_directions(probe, peak)
    higher, new_height = climb(probe, subspace, violation, budget / 2)
    if new_height > height:
        peak, height = higher, new_height

    def is_nearly_worst(instance: Instance) -> bool:
        reached = violation(peak, probe.run(instance).parts) or 0
        return reached >= 0.99 * height > 0 and 1 - reached <= 1.01 * (1 - height)

    return _certified(examiner, peak, is_nearly_worst)


def _smallest(examiner: Examiner, point: Point, budget: float) -> Evidence | None:
    probe = examiner.probe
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
            frozen = witnesses.snapped(space, instance, witnesses.to_digits(9))
        if not fails(instance) or probe.counts.exact_runs > last_exact_run:
            return False
        return examiner.decide(frozen).status == "violated"

    # Where floats led the way into an ill-conditioned corner, go again and check each step.
    space = recompiled(probe.claim).space
    for predicate in (fails, fails_exactly):
        smaller = shrink(probe, point, predicate, budget, violation if predicate is fails else None)
        if smallest := _certified(examiner, smaller, fails):
            return smallest
    return None


def smallest_and_worst(examiner: Examiner, first: Evidence, budget: float) -> list[Evidence]:
    assert first.point is not None
    examiner.probe.listeners = []
    worst = _worst(examiner, first.point, budget / 3) or first
    # The first violation found is often the simplest; a faint one needs the room of the worst.
    is_faint = value_of(violation, first.point, examiner.probe.observe(first.point)) < 1e-3
    for start in [worst, first] if is_faint else [first, worst]:
        if start.point and (smallest := _smallest(examiner, start.point, 2 * budget / 3)):
            break
    else:
        smallest = worst
    return [smallest, max(smallest, worst, key=lambda each: each.certificate.closest.closeness())]
