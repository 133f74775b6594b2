"""Search the claim itself where its mutants have led, since the search had not been there."""

from theorycheck.claims.space import Point
from theorycheck.search.candidates import Stage
from theorycheck.search.climbing import evolve
from theorycheck.search.hunting import by_score
from theorycheck.search.stages import Search
from theorycheck.search.swarm import EVALUATION

_MOST_LEADS = 6


def follow(search: Search, leads: list[Point], budget: float) -> Stage:
    probe, leads = search.probe, [each for each in leads if not each.layout.pinned][:_MOST_LEADS]
    is_doubtful = False
    for point in leads:
        parts = probe.observe(point).parts
        yield None
        explicit = [part for part, found in enumerate(parts) if not found.is_hidden]
        if not explicit:
            continue
        part, share = probe.choices.choice(explicit), budget / len(leads)
        end = probe.observe(evolve(probe, point, by_score(part), share / 2)).parts
        is_doubtful |= any(each.is_sampled and each.score() > 1 for each in parts + end)
        if not search.no_tape and point.layout in search.swarm.shelf.general:
            work = share / 2 * probe.claim.cost * EVALUATION
            search.swarm.visit(point.layout, work, part, [point], most=int(20 * share))
        yield None
    if is_doubtful:
        yield from search.nominees.finalist()
    yield None
