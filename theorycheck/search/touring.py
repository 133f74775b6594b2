"""Which sizes the swarm visits."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice

from theorycheck.claims.space import Layout, Point, Space
from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Pauses
from theorycheck.search.moves import PICKERS, resized
from theorycheck.search.patterns import log_uniform
from theorycheck.search.sampling import draw_layout
from theorycheck.search.swarm import Swarm

#: The largest size of a visit. Each cap gets its turn whatever the ranges are, so widening a range
#: adds visits, and takes none from the smaller sizes.
_CAPS = (1, 2, 3, 4, 5, 6, 8, 11, 14, 20, 28, 40, 64, 100, 200, 500, 2000, 10**4, 10**6, 10**18)
#: A round has at least this many visits.
_FEWEST_VISITS = 12


def _capped(cap: int, name: str, low: int, high: int) -> int:
    return cap


def _largest(space: Space) -> dict[Layout, int]:
    """The layouts whose sizes are all as large as a cap allows, each with its cap."""
    layouts = ((space.choose(partial(_capped, cap)), cap) for cap in reversed(_CAPS))
    return dict(reversed({layout: cap for layout, cap in layouts if layout}.items()))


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


def _round(swarm: Swarm, archive: Archive, work: float) -> Iterator[tuple[Layout, list[Point]]]:
    """Each cap in turn, as far as they are affordable, and then sizes by chance."""
    probe, caps = swarm.probe, []
    for largest, cap in _largest(probe.space).items():
        caps.append(cap)
        if not swarm.affords(largest, work):
            break
        is_mixed = len(largest.sizes) > 1 and probe.choices.random() < 0.6
        yield (_near(swarm, cap) if is_mixed else None) or largest, []
    for _ in range(max(_FEWEST_VISITS - len(caps), len(caps) // 2)):
        kind = probe.choices.random()
        if kind < 0.3 and (given := _grown(swarm, archive)):
            yield given[0].layout, given
        elif kind < 0.8 and caps:
            yield _near(swarm, probe.choices.choice(caps[-3:])) or draw_layout(probe), []
        else:
            yield draw_layout(probe), []


def tour(swarm: Swarm, archive: Archive, work: float, most: int) -> Pauses:
    """One round of visits, each of this much work or `most` evaluations."""
    for layout, given in _round(swarm, archive, work):
        swarm.visit(layout, work, given=given, most=most)
        yield None


def revisit(swarm: Swarm, work: float, most: int, visits: int) -> Pauses:
    """The longest tapes again, on which one visit has room for only a few climbs."""
    paths = sorted(swarm.shelf.general.values(), key=lambda path: -path.work)
    long = [path for path in paths[:visits] if most * path.work > work / 3]
    for path in islice(cycle(long), visits):
        swarm.visit(path.point.layout, work, most=most)
        yield None
