"""Point by point, the small sizes of a wide domain get a budget of their own.

Large instances are slow and hard to climb, so they would otherwise crowd out the rest.
"""

from itertools import islice

import numpy as np

from theorycheck.claims.space import Layout, Space
from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Pauses
from theorycheck.search.hunting import hunt
from theorycheck.search.moves import CAPS
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import every_point, sample, structured

#: Sizes up to each of these are searched by themselves, if the largest instance of the whole
#: domain holds at least so many times the numbers of theirs.
_SMALL_CAPS, _MUCH_LARGER = (4, 14), 4


def _largest(space: Space) -> Layout | None:
    return space.choose(lambda name, low, high: high)


def hunt_at_small_sizes(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """The budget is for each cap."""
    whole = _largest(probe.space)
    for space in map(probe.space.up_to, _SMALL_CAPS):
        part = _largest(space)
        if part and (not whole or whole.dimension > _MUCH_LARGER * part.dimension):
            with probe.within(space):
                yield from sample(probe, 0.25 * budget)
                yield from hunt(probe, archive, 0.75 * budget)


def every_small_point(probe: Probe, budget: float) -> Pauses:
    """Of a finite domain that is too large to try in full, all instances up to some size."""
    stop = probe.spent + budget
    done: set[Layout] = set()
    for cap in CAPS:
        points = every_point(probe.space.up_to(cap), int(budget))
        if points is None:
            return
        for point in (each for each in points if each.layout not in done):
            if probe.spent > stop:
                return
            probe.observe(point)
            yield None
        done.update(point.layout for point in points)


def every_small_shape(probe: Probe, budget: float) -> Pauses:
    """A few points at each choice of several sizes, smallest first. Visits leave most out."""
    stop = probe.spent + budget
    done: set[Layout] = set()
    for cap in CAPS if len(probe.space.sizes) > 1 else ():
        choices = islice(probe.space.up_to(cap).every_choice(), int(budget))
        for layout in filter(None, map(probe.space.layout, choices)):
            if probe.spent > stop or not layout.dimension:
                return
            if layout not in done:
                done.add(layout)
                probe.observe_all(layout, np.outer([0.5, 1], np.ones(layout.dimension)))
                structured(probe, layout, 1)
                yield None
