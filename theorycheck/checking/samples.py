"""A few instances of a claim: to show what its domains hold, or to see that it is unchanged."""

import math

from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Point
from theorycheck.decide.plain_run import in_numpy
from theorycheck.decide.recompiling import recompiled
from theorycheck.results import Witness
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import draw_layout


def sample_witnesses(claim: Claim, count: int = 3) -> list[Witness]:
    """Small instances in small fractions. The claim is not run."""
    probe, found = Probe(claim, (0,), recompiled(claim).space), []
    for _ in range(count):
        layout = draw_layout(probe, reach=0.3)
        point = Point(layout, probe.noise.random(layout.dimension))
        instance = probe.freeze(point, witnesses.on_grid(4))
        found.append(witnesses.write(claim.space, instance))
    return found


def fingerprint(claim: Claim) -> list[float]:
    """The sides at a few fixed instances. They differ where the claim reads other data."""
    probe, sides = Probe(claim, (0,), claim.space), []
    with in_numpy():
        for _ in range(8 if claim.space.variables else 1):
            layout = draw_layout(probe, reach=0.5)
            parts = probe.observe(Point(layout, probe.noise.random(layout.dimension))).parts
            sides += [len(parts), *(side for found in parts for side in (found.small, found.large))]
    return [side if math.isfinite(side) else 0.0 for side in sides]
