"""From any counterexample to the smallest one, in small fractions, and to the worst one."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.checking.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.checking.examining import Evidence, Examiner, is_clear
from theorycheck.checking.measuring import Measure
from theorycheck.checking.mutating import PICKERS, resized
from theorycheck.checking.probe import Probe
from theorycheck.checking.sampling import structured
from theorycheck.claims import witnesses
from theorycheck.claims.space import Instance, Layout, Point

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
    pickers = [*PICKERS[:3], *(partial(_without, index) for index in range(1, 4))]
    layouts = list(_smaller_layouts(probe, point.layout))
    for layout in layouts:
        for pick in pickers if layout.dimension != point.layout.dimension else pickers[:1]:
            if probe.spent < stop and fails((candidate := resized(point, layout, pick)).floats()):
                return candidate
    # Dropping entries spoils a narrow violation, so look for it again.
    for layout in layouts:
        if objective is None or probe.spent > stop or not layout.dimension:
            continue
        valid = [(p, objective(p, seen.parts)) for p, seen in structured(probe, layout, 12)]
        fresh = max(valid, key=lambda pair: -2 if pair[1] is None else pair[1])[0]
        for start in (resized(point, layout, PICKERS[0]), fresh):
            subspace = Subspace(start) if layout.dimension < 40 else few_directions(probe, start)
            candidate, _ = climb(probe, subspace, objective, (stop - probe.spent) / 5, goal=1e-3)
            if fails(candidate.floats()):
                return candidate
    return None


def shrink(
    probe: Probe, point: Point, fails: Predicate, budget: float, objective: Objective | None = None
) -> Point:
    """Smaller sizes first; then whole arrays, and then single entries, become 0, 1 or equal."""
    stop = probe.spent + 0.7 * budget
    while smaller := _at_smaller_sizes(probe, point, fails, objective, stop):
        point = smaller
    stop = probe.spent + 0.3 * budget
    slots = point.layout.slots
    spans = [(slot, slot.span) for slot in slots]
    spans += [(s, slice(i, i + 1)) for s in slots for i in range(s.span.start, s.span.stop)]
    for slot, span in spans:
        for level in (0.0, 1.0):
            cube = point.cube.copy()
            cube[span] = slot.domain.place(np.array(level))
            if (cube == point.cube).all():
                break
            if probe.spent < stop and fails(Point(point.layout, cube).floats()):
                point = Point(point.layout, cube)
                break
    return point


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


def smallest_and_worst(
    examiner: Examiner, first: Evidence, budget: float
) -> tuple[Evidence, Evidence]:
    probe, point = examiner.probe, first.point
    assert point is not None
    probe.listeners = []
    found = [each for each in probe.observe(point).parts if each.fails]
    was_clear, was_finite = any(map(is_clear, found)), violation(point, found) is not None

    def fails(instance: Instance) -> bool:
        parts = [each for each in probe.run(instance).parts if each.fails and not each.is_sampled]
        if was_finite:
            parts = [each for each in parts if violation(point, [each]) is not None]
        return any(is_clear(each) or each.gap == 0 for each in parts) if was_clear else bool(parts)

    peak = evolve(probe, point, violation, budget / 6)
    if peak.layout.dimension:
        subspace = Subspace(peak) if peak.layout.dimension < 100 else few_directions(probe, peak)
        higher, _ = climb(probe, subspace, violation, budget / 6)
        peak = max(peak, higher, key=lambda p: violation(p, probe.observe(p).parts) or -1)
    height = violation(peak, probe.observe(peak).parts) or 0

    def is_nearly_worst(instance: Instance) -> bool:
        reached = violation(peak, probe.run(instance).parts) or 0
        return reached > 0 and (1 - reached) <= 1.01 * (1 - height) and reached >= 0.99 * height

    worst = _certified(examiner, peak, is_nearly_worst) or first
    # The first violation found is often the simplest; a narrow one needs the room of the peak.
    start = point if (violation(point, found) or 1) > 1e-3 or worst is first else peak
    smallest = (
        _certified(examiner, shrink(probe, start, fails, 2 * budget / 3, violation), fails)
        or _certified(examiner, point, fails)
        or first
    )
    candidates = (smallest, worst, first)
    return smallest, max(candidates, key=lambda each: each.certificate.closest.closeness())
