"""Point by point, the small sizes of a wide domain get a budget of their own.

Large instances are slow and hard to climb, so they would otherwise crowd out the rest.
"""

from theorycheck.search.archive import Archive
from theorycheck.search.candidates import Pauses
from theorycheck.search.hunting import hunt
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import sample

#: The first so many values of each size are searched by themselves, if the largest instance of the
#: whole domain holds over so many times the numbers of theirs.
_FEW_VALUES, _MUCH_LARGER = (4, 7, 14), 3


def hunt_at_small_sizes(probe: Probe, archive: Archive, budget: float) -> Pauses:
    """The budget is for each of the narrower domains."""
    whole = probe.space.largest()
    for space in map(probe.space.first, _FEW_VALUES):
        part = space.largest()
        if part and (not whole or whole.dimension > _MUCH_LARGER * part.dimension):
            with probe.within(space):
                yield from sample(probe, 0.25 * budget)
                yield from hunt(probe, archive, 0.75 * budget)
