"""Which sizes the swarm visits, for claims with explicit constants."""

from theorycheck.claims.space import Layout, Point
from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Pauses
from theorycheck.search.moves import PICKERS, resized
from theorycheck.search.sampling import draw_layout
from theorycheck.search.swarm import Swarm

#: The largest size of a visit. Each cap gets its turn whatever the ranges, so that widening one
#: takes little from the small sizes.
_CAPS = (2, 3, 4, 5, 6, 8, 11, 14, 20, 28, 40, 64, 100, 200, 500, 2000, 10**4, 10**6, 10**18)


def _layout_up_to(swarm: Swarm, cap: int) -> Layout | None:
    """Most sizes are as large as the cap allows, since that is where proofs break."""
    choices = swarm.probe.choices

    def pick(name: str, low: int, high: int) -> int:
        top = max(min(high, cap), low)
        return top if choices.random() < 0.6 else choices.randint(max(low, top // 2), top)

    return swarm.probe.space.choose(pick)


def _caps(swarm: Swarm, work: float) -> list[int]:
    """Those that make a difference to the sizes, and are not known to be too costly."""
    found: dict[Layout | None, int] = {}
    for cap in _CAPS:
        found.setdefault(swarm.probe.space.choose(lambda name, low, high, cap=cap: cap), cap)  # type: ignore[misc]
    fitting = [cap for layout, cap in found.items() if layout and swarm.affords(layout, work)]
    # Below the first that is too costly, some sizes may still fit.
    return list(found.values())[: len(fitting) + 1]


def _grown(swarm: Swarm, point: Point) -> list[Point]:
    """The point at the next sizes, with entries repeated in each way."""
    choices, sizes = swarm.probe.choices, point.layout.sizes
    steps = {name: choices.choice([0, 1, 1, 2, size // 2]) for name, size in sizes.items()}
    layout = swarm.probe.space.near({name: sizes[name] + steps[name] for name in sizes})
    return [resized(point, layout or point.layout, pick) for pick in PICKERS]


def tour(swarm: Swarm, archive: Archive, work: float, visits: int, most: int) -> Pauses:
    """Spend this much work, or make `most` evaluations, in about this many visits."""
    probe, choices = swarm.probe, swarm.probe.choices
    stop, enough, share = swarm.work + work, probe.evaluations + most, work / visits
    while swarm.work < stop and probe.evaluations < enough and not swarm.shelf.is_hopeless:
        parts = [part for part in archive.parts if part.best or part.ties]
        kind, given = choices.random(), []
        if kind < 0.2 and parts:
            part = choices.choice(parts)
            elites = [*part.best.values(), *part.ties.values()]
            elite = max(choices.choices(elites, k=3), key=lambda each: each.score)
            given = _grown(swarm, elite.point)
            layout: Layout | None = given[0].layout
        elif kind < 0.35:
            layout = draw_layout(probe)
        else:
            caps = _caps(swarm, share)
            layout = _layout_up_to(swarm, choices.choice(caps + caps[-2:]))
        swarm.visit(layout or probe.space.smallest(), share, given=given, most=most // visits)
        yield None
