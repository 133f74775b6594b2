"""Which sizes the swarm visits."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice, takewhile

from theorycheck.claims.space import Layout, Point, Space
from theorycheck.claims.variables import Sizes
from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Pauses
from theorycheck.search.moves import CAPS, PICKERS, resized
from theorycheck.search.patterns import log_uniform
from theorycheck.search.sampling import draw_layout
from theorycheck.search.swarm import Swarm

#: A round aims at this many visits. At its largest sizes it makes no more than the second number,
#: over the claim's cost.
_FEWEST_VISITS, _MOST_VISITS = 12, 64
#: So many tapes are visited twice more at the end, and for so many times as long.
_LONGEST, _LONGER = 3, 4
#: So many of a relation's closest points have their sizes visited.
_CLOSEST = 3

#: Sizes, and points to start near.
Visit = tuple[Layout, list[Point]]


def _way_to(space: Space, limits: Sizes) -> dict[Layout, int]:
    """The largest layout under each cap, with that cap. Some sizes stop at a limit of their own."""
    way: dict[Layout, int] = {}
    for cap in CAPS:
        if layout := space.near({name: min(cap, limits.get(name, cap)) for name in space.sizes}):
            way.setdefault(layout, cap)
    return way


def _near(swarm: Swarm, cap: int) -> Layout | None:
    """Most sizes are as large as the cap allows, since that is where proofs break."""
    choices = swarm.probe.choices

    def pick(name: str, low: int, high: int) -> int:
        top = max(min(high, cap), low)
        kind = choices.random()
        if kind < 0.25:
            return round(log_uniform(choices, min(top, 2), top)) if top > 0 else top
        return top if kind < 0.75 else choices.randint(max(low, top // 2), top)

    return swarm.probe.space.choose(pick)


def _grown(swarm: Swarm, archive: Archive) -> list[Point]:
    """A good point or a case of equality at the next sizes, with entries repeated in each way."""
    choices = swarm.probe.choices
    elites = [each for part in archive.parts for each in (*part.best.values(), *part.ties.values())]
    if not elites:
        return []
    point = max(choices.choices(elites, k=3), key=lambda elite: elite.score).point
    sizes = {n: s + choices.choice([0, 1, 1, 2, s // 2]) for n, s in point.layout.sizes.items()}
    return [resized(point, swarm.probe.space.near(sizes) or point.layout, pick) for pick in PICKERS]


def _towards(swarm: Swarm, limits: Sizes, work: float) -> Iterator[Visit]:
    """On from the sizes that have been reached, as far as is affordable.

    It goes one cap at a time, since a claim may take forever at sizes far beyond its longest tape.
    """
    way = list(_way_to(swarm.probe.space, limits))
    affordable = list(takewhile(lambda layout: swarm.affords(layout, work), way))
    ahead = [layout for layout in affordable if not swarm.has_reached(layout)]
    for layout in ahead or affordable[-1:]:
        if swarm.affords(layout, work):
            yield layout, []


def _by_chance(swarm: Swarm, archive: Archive, caps: list[int], work: float) -> Iterator[Visit]:
    probe, kind = swarm.probe, swarm.probe.choices.random()
    if kind < 0.3 and (given := _grown(swarm, archive)):
        yield given[0].layout, given
    else:
        near = _near(swarm, probe.choices.choice(caps[-3:])) if kind < 0.8 and caps else None
        yield from _towards(swarm, (near or draw_layout(probe)).sizes, work)


def _narrowings(swarm: Swarm, caps: list[int]) -> list[Sizes]:
    """Limits on some sizes, as a narrower domain has them, which let the others go further."""
    choices, names = swarm.probe.choices, list(swarm.probe.space.sizes)
    narrowings: list[Sizes] = []
    for free in names:
        others = [name for name in names if name != free]
        narrowings.append({name: choices.choice(caps[:2]) for name in others})
        for _ in range(2):
            held = choices.sample(others, choices.randint(1, len(others)))
            narrowings.append({name: choices.choice(caps) for name in held})
    choices.shuffle(narrowings)
    return narrowings


def _every_cap(swarm: Swarm, work: float) -> Iterator[Visit]:
    """Each cap gets its turn whatever the ranges are, so a wider one takes none from the small."""
    probe = swarm.probe
    for largest, cap in _way_to(probe.space, {}).items():
        if not swarm.affords(largest, work):
            return
        is_mixed = len(largest.sizes) > 1 and probe.choices.random() < 0.6
        yield (_near(swarm, cap) if is_mixed else None) or largest, []


def _largest_sizes(swarm: Swarm, archive: Archive, work: float) -> Iterator[Visit]:
    """The top, sizes by chance near it, and more if the ranges go beyond what tapes can reach."""
    yield from _towards(swarm, {}, work)
    way = _way_to(swarm.probe.space, {})
    caps = [way[layout] for layout in takewhile(lambda each: swarm.affords(each, work), way)]
    for _ in range(max(_FEWEST_VISITS - len(caps), len(caps) // 2)):
        yield from _by_chance(swarm, archive, list(way.values())[: len(caps) + 1], work)
    if 1 < len(caps) < len(way) and len(swarm.probe.space.sizes) > 1:
        for limits in _narrowings(swarm, caps):
            yield from _towards(swarm, limits, work)


def _visit_all(swarm: Swarm, visits: Iterable[Visit], work: float, most: int) -> Pauses:
    for layout, given in visits:
        swarm.visit(layout, work, given=given, most=most)
        yield None


def _tour_the_largest(swarm: Swarm, archive: Archive, work: float, most: int) -> Pauses:
    allowed = max(int(_MOST_VISITS / swarm.probe.claim.cost), _FEWEST_VISITS // 2)
    return _visit_all(swarm, islice(_largest_sizes(swarm, archive, work), allowed), work, most)


def tour(swarm: Swarm, archive: Archive, work: float, most: int) -> Pauses:
    """One round of visits, each of this much work or `most` evaluations."""
    yield from _visit_all(swarm, _every_cap(swarm, work), work, most)
    yield from _tour_the_largest(swarm, archive, work, most)


def revisit(swarm: Swarm, archive: Archive, work: float, most: int) -> Pauses:
    """The largest sizes again. Then long visits one cap further, and on the longest tapes."""
    yield from _tour_the_largest(swarm, archive, work, most)
    work, most = _LONGER * work, _LONGER * most
    if not swarm.has_reached_the_top:
        yield from _visit_all(swarm, islice(_towards(swarm, {}, work), 1), work, most)
    paths = sorted(swarm.shelf.general.values(), key=lambda path: -path.work)
    longest: list[Visit] = [(path.point.layout, []) for path in paths[:_LONGEST]]
    yield from _visit_all(swarm, islice(cycle(longest), 2 * _LONGEST), work, most)


def visit_the_closest(swarm: Swarm, archive: Archive, work: float, most: int) -> Pauses:
    """Single runs may have come closest at sizes or indices that no visit has had."""
    for index, part in enumerate(archive.parts):
        ranked = sorted(part.best.values(), key=lambda elite: -elite.score)
        for elite in ranked[:_CLOSEST] if part.latest.is_plain else []:
            if elite.point.layout not in swarm.shelf.general:
                swarm.visit(elite.point.layout, work, index, [elite.point], most)
                yield None
