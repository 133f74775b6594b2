"""Where to start each climb, and what it aims at, for claims with explicit constants."""

from theorycheck.checking.archive import Archive, Elite, Part
from theorycheck.checking.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.checking.measuring import NOISE, Measure
from theorycheck.checking.mutating import mutated, resized, shaken, stretch
from theorycheck.checking.probe import Probe
from theorycheck.checking.sampling import draw_layout, structured
from theorycheck.claims.patterns import log_uniform
from theorycheck.claims.space import Point

#: Up to this many numbers, a climb moves all of them from the start.
_SMALL = 14
#: A relation that comes this close to equality may hide a narrow violation.
_NEARLY_TIGHT = -0.1
#: Above this a climb has found a violation, and the examiner has already ruled on it.
_VIOLATED = 1e-9


def by_score(index: int) -> Objective:
    """A relation's own score. A plateau of ties leads nowhere, so it is ruled out."""

    def objective(point: Point, parts: list[Measure]) -> float | None:
        if index >= len(parts):
            return None
        found = parts[index]
        is_plain = found.odds is None and not found.is_hidden
        return None if is_plain and (found.is_tie or found.gap > 0) else found.score()

    return objective


def _smooth_objective(probe: Probe, index: int, start: Measure) -> Objective:
    """The relative violation, or the absolute one where a side of 0 makes the other flat."""
    is_absolute = start.small * start.large <= 0 or probe.choices.random() < 0.2
    # Some climbs trust tiny sides, since a tail bound can fail at 1e-20.
    noise = NOISE if probe.choices.random() < 0.85 else 0.0

    def objective(point: Point, parts: list[Measure]) -> float | None:
        if index >= len(parts):
            return None
        found = parts[index]
        if is_absolute and found.odds is None and abs(found.small - found.large) < 1e300:
            return (found.gap - noise) / (start.scale + NOISE)
        return found.margin(noise)

    return objective


def _pick_elite(probe: Probe, elites: list[Elite]) -> Elite:
    ranked = sorted(elites, key=lambda elite: -elite.score)
    return ranked[int(len(ranked) * probe.choices.random() ** 2)]


def _start(probe: Probe, part: Part, index: int) -> tuple[Point, Measure] | None:
    """The best of a few new points, or a step away from a good point or an equality case."""
    kind = probe.choices.random()
    if kind < 0.5 or not part.best:
        tried = structured(probe, draw_layout(probe), 10)
    else:
        elites = part.ties if kind < 0.7 and part.ties else part.best
        origin = _pick_elite(probe, list(elites.values())).point
        points = [mutated(probe, origin) for _ in range(3)]
        if probe.choices.random() < 0.4:
            points = [shaken(probe, origin, log_uniform(probe.choices, 1e-3, 0.3))]
        tried = [(point, probe.observe(point)) for point in points]
    objective = by_score(index)
    valid = [(p, seen.parts[index]) for p, seen in tried if objective(p, seen.parts) is not None]
    return max(valid, key=lambda pair: pair[1].score(), default=None)


def _one_climb(probe: Probe, part: Part, index: int, budget: float) -> None:
    probe.trial_seed = probe.fresh_seed()
    if not (start := _start(probe, part, index)):
        return
    point, found = start
    dimension = point.layout.dimension
    if dimension and not found.is_sampled:
        objective = _smooth_objective(probe, index, found)
        if dimension > _SMALL:
            point, _ = climb(probe, few_directions(probe, point), objective, budget / 12, _VIOLATED)
        if dimension <= _SMALL or (probe.choices.random() < 0.3 and budget > 100 * dimension):
            point, _ = climb(probe, Subspace(point), objective, budget / 6, _VIOLATED)
    if found.about or not dimension or probe.choices.random() < 0.4:
        evolve(probe, point, by_score(index), min(150 if found.about else 60, budget / 10))


def hunt(probe: Probe, archive: Archive, budget: float) -> None:
    """Climb on each inequality in turn. One that is always tied has nothing to climb."""
    stop = probe.spent + budget
    targets = [
        (index, part)
        for index, part in enumerate(archive.parts)
        if not part.latest.is_hidden and part.best
    ]
    while targets and probe.spent < stop:
        index, part = probe.choices.choice(targets)
        _one_climb(probe, part, index, budget)


def hunt_in_full(probe: Probe, archive: Archive, budget: float) -> None:
    """Climb in all coordinates of the largest instances, where a tight bound may just fail."""
    for index, part in enumerate(archive.parts):
        is_plain = not part.latest.is_hidden and part.latest.odds is None
        if not (is_plain and part.closest and part.closest.score > _NEARLY_TIGHT and part.best):
            continue
        large = [e for e in part.best.values() if _SMALL < e.point.layout.dimension <= 700]
        if not large:
            continue
        width = max(elite.point.layout.dimension for elite in large)
        stop = probe.spent + min(budget, 200 * width) / len(archive.parts)
        while probe.spent + 4 * width < stop:
            top = max(large, key=lambda elite: elite.point.layout.dimension)
            origin = top if probe.choices.random() < 0.6 else _pick_elite(probe, large)
            layout = origin.point.layout
            if layout is top.point.layout:
                layout = probe.space.choose(lambda name, low, high: high) or layout
                layout = layout if layout.dimension <= 700 else origin.point.layout
            point = resized(origin.point, layout, stretch)
            point = shaken(probe, point, probe.choices.choice([0.003, 0.03, 0.3]))
            if by_score(index)(point, parts := probe.observe(point).parts) is not None:
                objective = _smooth_objective(probe, index, parts[index])
                climb(probe, Subspace(point), objective, stop - probe.spent, _VIOLATED)


def hunt_for_use(probe: Probe, archive: Archive, budget: float) -> None:
    """Before a bound is called vacuous, look for an instance at which it says something."""
    for index, part in enumerate(archive.parts):

        def headroom(point: Point, parts: list[Measure], index: int = index) -> float | None:
            return parts[index].headroom if index < len(parts) else None

        for _ in range(5):
            if part.most_useful and not part.beats_trivial:
                start = evolve(probe, part.most_useful.point, headroom, budget / 10)
                climb(probe, Subspace(start), headroom, budget / 10, goal=0)


def hunt_for_valid(probe: Probe, archive: Archive, budget: float) -> None:
    """Where sampling met the hypotheses seldom or never, walk towards them and then about."""
    stop = probe.spent + budget
    while probe.spent < stop:
        tried = structured(probe, draw_layout(probe), 6)
        point, _ = min(tried, key=lambda pair: 0 if pair[1].parts else pair[1].excess)
        evolve(probe, point, lambda point, parts: 0.0, min(budget / 4, 250))
