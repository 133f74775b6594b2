"""Where climbs on tapes ended. A search makes tens of thousands, so they stay in arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Layout, Point


@dataclass
class Peaks:
    """The ends of one visit's climbs."""

    layout: Layout
    #: The relation's number.
    part: int
    #: (climbs, dimension).
    cubes: Array
    #: (climbs,): the violation as a share of the sides, or the logarithm of a hidden constant's
    #: ratio; and whether the climb was on its way to a case of equality.
    scores: Array
    ties: Array
    #: Whether the climbs started with no help from earlier ones.
    is_independent: bool

    def best(self) -> list[Point]:
        """The highest end, and if that is a tie, the highest that is not."""
        order = np.argsort(-self.scores, kind="stable")
        chosen = dict.fromkeys([*order[:1], *order[~self.ties[order]][:1]])
        return [Point(self.layout, self.cubes[climb]) for climb in chosen]

    def ratios(self) -> Array:
        """(climbs,): of an inequality's sides, whose score is (small - large) / (small + large)."""
        is_equality = self.ties | (self.scores < -1) | (self.scores >= 0)
        scores = np.where(is_equality, 0, self.scores)
        return np.asarray((1 + scores) / (1 - scores))


def spread(visits: Sequence[Peaks], most: int) -> list[Point]:
    """At most this many ends, at even steps from the highest of all to the lowest."""
    scores = np.concatenate([[], *(peaks.scores for peaks in visits)])
    chosen = np.argsort(-scores, kind="stable")[:: len(scores) // most + 1]
    starts = np.cumsum([0, *(len(peaks.scores) for peaks in visits)])
    owners = np.searchsorted(starts, chosen, side="right") - 1
    return [
        Point(visits[owner].layout, visits[owner].cubes[end - starts[owner]])
        for owner, end in zip(owners, chosen, strict=True)
    ]
