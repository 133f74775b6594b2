"""The points at which mutants are tried before any climb."""

from collections.abc import Iterator

from theorycheck.checking.mutants.hypotheses import one_step_past
from theorycheck.checking.mutants.probing import MutantProbe
from theorycheck.claims.space import Point
from theorycheck.search.moves import PICKERS, resized, stretch
from theorycheck.search.patterns import Recipe
from theorycheck.search.peaks import spread
from theorycheck.search.sampling import draw_layout
from theorycheck.search.stages import Search

_HUGE, _MOST_NUMBERS = 10**18, 20_000


def stored(search: Search) -> Iterator[Point]:
    """In turn: the search's closest points, its random ones, its largest, and its climbs' ends."""
    parts = search.archive.parts
    elites = [each for part in parts for each in (*part.best.values(), *part.ties.values())]
    elites += [each for part in parts for each in part.nontrivial.values()]
    closest = sorted(elites, key=lambda each: (each.measure.scale < 1e-9, -each.measure.score()))
    largest = sorted(elites, key=lambda each: -sum(each.point.layout.magnitudes))
    queues = [
        [each.point for each in closest],
        [point for point, _ in search.archive.sample],
        [each.point for each in largest],
        spread(search.swarm.peaks, 40),
    ]
    turns = (queue[i] for i in range(max(map(len, queues))) for queue in queues if i < len(queue))
    return (point for point in dict.fromkeys(turns) if not point.layout.pinned)


def fresh(probe: MutantProbe) -> Iterator[Point]:
    """Uniform and structured points, without end. Most are small, since those cost least."""
    while True:
        layout = draw_layout(probe, probe.choices.choice([0.3, 0.5, 1]))
        yield Point(layout, probe.noise.random(layout.dimension))
        yield Point(layout, Recipe(probe.fresh_seed(), probe.noise).cube(layout))


def corners(probe: MutantProbe, point: Point) -> Iterator[Point]:
    """One size at an end of its range, and the others as they are or at the other end."""
    sizes = point.layout.sizes
    wanted = [dict.fromkeys(sizes, _HUGE)]
    for own, other in ((_HUGE, 0), (0, _HUGE)):
        for name in sizes:
            wanted += [dict.fromkeys(sizes, other) | {name: own}, sizes | {name: own}]
    for layout in dict.fromkeys(map(probe.space.near, wanted)):
        if layout and layout.dimension <= _MOST_NUMBERS:
            yield resized(point, layout, stretch)


def next_sizes(probe: MutantProbe, point: Point) -> Iterator[Point]:
    """One size is a step larger, and the entries are repeated in each way."""
    sizes = point.layout.sizes
    for name, size in sizes.items():
        layout = probe.space.near(sizes | {name: size + 1 + size // 4})
        if layout and layout != point.layout and layout.dimension <= _MOST_NUMBERS:
            yield from (resized(point, layout, pick) for pick in PICKERS)


def outwards(probe: MutantProbe, point: Point) -> Iterator[Point]:
    """Towards the sizes that a hypothesis has kept out, for as long as the runs end."""
    for name in point.layout.sizes:
        sizes = max(probe.reach, key=lambda each: each[name])
        while layout := probe.space.near(sizes | {name: one_step_past(sizes)[name]}):
            if layout.sizes[name] <= sizes[name] or sizes not in probe.reach:
                break
            yield resized(point, layout, stretch)
            sizes = layout.sizes
