"""A few instances of a claim, to show what its domains hold."""

from theorycheck.claims import witnesses
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Point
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
