"""Where to start each climb, and what it aims at, for claims with explicit constants."""

from theorycheck.claims.space import Point
from theorycheck.search.archive import Archive, Elite, Part, closeness
from theorycheck.search.candidates import Pauses
from theorycheck.search.climbing import Objective, Subspace, climb, evolve, few_directions
from theorycheck.search.measuring import NOISE, Measure
from theorycheck.search.moves import mutated, resized, shaken, stretch
from theorycheck.search.patterns import log_uniform
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import draw_layout, structured

#: A climb moves all coordinates from the start up to _SMALL numbers, and never past _LARGE.
_SMALL, _LARGE = 14, 700
#: A relation that comes this close to equality may hide a narrow violation.
_NEARLY_TIGHT = -0.1
#: Above this a climb has found a violation, and the judge should see it.
_VIOLATED = 1e-9
#: The share of the climbs that start from new points.
_FRESH = 0.5


def by_score(index: int) -> Objective:
    """A relation's own score. A plateau of ties leads nowhere, so it is ruled out."""

    def objective(point: Point, parts: list[Measure]) -> float | None:
        if index >= len(parts):
            return None
        found = parts[index]
        return None if found.is_plain and (found.is_tie or found.gap > 0) else found.score()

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


def _start(probe: Probe, part: Part, index: int, kind: float) -> tuple[Point, Measure] | None:
    """The best of a few new points, or a step away from a good point or an equality case."""
    if kind < _FRESH or not part.best:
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


def _one_climb(probe: Probe, part: Part, index: int, budget: float) -> Pauses:
    probe.trial_seed = probe.fresh_seed()
    kind = probe.choices.random()
    start = _start(probe, part, index, kind)
    yield None
    if not start:
        return
    point, found = start
    dimension = point.layout.dimension
    if dimension and not found.is_sampled:
        objective = _smooth_objective(probe, index, found)
        if dimension > _SMALL:
            point, _ = climb(probe, few_directions(probe, point), objective, budget / 12, _VIOLATED)
        if dimension <= _SMALL or (probe.choices.random() < 0.3 and budget > 100 * dimension):
            point, _ = climb(probe, Subspace(point), objective, budget / 6, _VIOLATED)
        with probe.heard_by():
            for end in probe.observe(point).parts[index : index + 1] if kind < _FRESH else ():
                part.ends.append(closeness(end.small, end.large) or 0.0)
        yield None
    if found.about or not dimension or probe.choices.random() < 0.4:
        evolve(probe, point, by_score(index), min(150 if found.about else 60, budget / 10))
        yield None


def _scout(probe: Probe, part: Part, index: int, budget: float) -> None:
    """One climb in all coordinates, where a bound may look slack only because there are many."""
    best = max(part.best.values(), key=lambda elite: elite.score)
    is_slack = best.measure.is_plain and best.score <= _NEARLY_TIGHT
    if is_slack and _SMALL < best.point.layout.dimension < budget / 5:
        objective = _smooth_objective(probe, index, best.measure)
        climb(probe, Subspace(best.point), objective, budget, _VIOLATED)


def hunt(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """Climb on each inequality in turn. One that is always tied has nothing to climb."""
    stop = probe.spent + budget
    targets = [
        (index, part)
        for index, part in enumerate(archive.parts)
        if not part.latest.is_hidden and part.best
    ]

    def climb_until(spent: float) -> Pauses:
        while targets and probe.spent < spent:
            index, part = probe.choices.choice(targets)
            yield from _one_climb(probe, part, index, budget)

    yield from climb_until(stop - budget / 2)
    for index, part in targets:
        _scout(probe, part, index, budget / 2 / len(targets))
        yield None
    yield from climb_until(stop)


def _large_start(probe: Probe, part: Part) -> Point | None:
    """Near a case of equality, or near the best large instance, stretched to the largest sizes."""

    def large(elites: dict[tuple[int, ...], Elite]) -> list[Elite]:
        return [each for each in elites.values() if _SMALL < each.point.layout.dimension <= _LARGE]

    ties, best, kind = large(part.ties), large(part.best), probe.choices.random()
    if ties and kind < 0.45:
        origin = probe.choices.choice(ties).point
    elif not best:
        return None
    elif kind < 0.65:
        origin = _pick_elite(probe, best).point
    else:
        origin = max(best, key=lambda elite: elite.point.layout.dimension).point
        largest = probe.space.largest()
        if largest and largest.dimension <= _LARGE:
            origin = resized(origin, largest, stretch)
    return shaken(probe, origin, probe.choices.choice([0.003, 0.03, 0.1, 0.3]))


def _climb_symmetric(probe: Probe, index: int, budget: float) -> Pauses:
    """Many short climbs at the largest sizes, each from an unselected point with few values.

    The best of several random starts is nearly always on its way to a case of equality.
    """
    stop, largest = probe.spent + budget, probe.space.largest()
    while largest and largest.dimension > _SMALL and probe.spent < stop:
        [(point, seen)] = structured(probe, largest, 1)
        has_few_values = len(set(point.cube.tolist())) <= 6 * len(largest.slots)
        if has_few_values and by_score(index)(point, seen.parts) is not None:
            objective = _smooth_objective(probe, index, seen.parts[index])
            climb(probe, few_directions(probe, point), objective, 120, _VIOLATED)
        yield None


def nearly_tight(archive: Archive) -> dict[int, Part]:
    return {
        index: part
        for index, part in enumerate(archive.parts)
        if part.latest.is_plain
        and part.best
        and part.closest
        and part.closest.score > _NEARLY_TIGHT
    }


def mutate_the_best(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """Changes of size, of index and of path, which no gradient shows."""
    for index, part in enumerate(archive.parts):
        for _ in range(4 if part.best and not part.latest.is_hidden else 0):
            start = _pick_elite(probe, list(part.best.values())).point
            evolve(probe, start, by_score(index), budget / 4 / len(archive.parts))
            yield None


def hunt_in_full(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """Climb in all coordinates of large instances, where a tight bound may just fail."""
    tight = nearly_tight(archive)
    for index, part in tight.items():
        width = min(max(elite.point.layout.dimension for elite in part.best.values()), _LARGE)
        share = min(budget, 250 * width) / len(tight)
        stop = probe.spent + share
        yield from _climb_symmetric(probe, index, 0.3 * share)
        while probe.spent + 4 * width < stop and (point := _large_start(probe, part)):
            if by_score(index)(point, parts := probe.observe(point).parts) is not None:
                objective = _smooth_objective(probe, index, parts[index])
                climb(probe, Subspace(point), objective, stop - probe.spent, _VIOLATED)
            yield None


def hunt_for_use(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """Before a bound is called vacuous, look for an instance at which it says something."""
    for index, part in enumerate(archive.parts):

        def headroom(point: Point, parts: list[Measure], index: int = index) -> float | None:
            return parts[index].headroom if index < len(parts) else None

        for _ in range(5):
            if part.most_useful and not part.beats_trivial:
                start = evolve(probe, part.most_useful.point, headroom, budget / 10)
                climb(probe, Subspace(start), headroom, budget / 10, goal=0)
                yield None


def hunt_for_valid(probe: Probe, budget: float) -> Pauses:
    """Where sampling met the hypotheses seldom or never, walk towards them and then about."""
    stop = probe.spent + budget
    while probe.spent < stop:
        tried = structured(probe, draw_layout(probe), 6)
        point, _ = min(tried, key=lambda pair: 0 if pair[1].parts else pair[1].excess)
        evolve(probe, point, lambda point, parts: 0.0, min(budget / 4, 250))
        yield None
