"""The rule that tells a ratio that keeps growing from one that levels off."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from theorycheck.claims.space import Instance
from theorycheck.search.measuring import Measure

#: (exact instance, relation number, its measure) -> the constant that the judge finds it needs.
Remeasure = Callable[[Instance, int, Measure], float]

#: The rule compares the top rung with those two and four below it.
RUNGS_NEEDED = 5
#: The ladders other than those of a size.
VANISHING, EXPLODING = "1 / right side", "left side"
NEARING = "1 / distance to the worst instance"
ALONG, INVENTED = "k along the family", "k along the search's family"


def keeps_growing(low: float, middle: float, top: float, *, least_gain: float = 1.1) -> bool:
    """Whether three evenly spaced ratios grow at least as fast as the root of a logarithm."""
    a, b, c = (min(ratio, 1e150) ** 2 for ratio in (low, middle, top))
    return b > a > 0 and c - b >= 0.8 * (b - a) and c >= least_gain * b


def keeps_rising(sizes: Sequence[float], ratios: Sequence[float], least: float) -> bool:
    """Whether the second of two rises is no slower than the first.

    `least` is the least that counts, as a share of the ratio for each factor of e in the size.
    """
    first, last = (
        (after - before) / math.log(m / n)
        for (n, before), (m, after) in pairwise(zip(sizes, ratios, strict=True))
    )
    return ratios[0] > 0 and last > least * ratios[-1] and last > 0.85 * first > 0


def converges(ratios: Sequence[float]) -> bool:
    """Whether the last rises shrink by a steady factor, so that their sum is finite.

    For a power of a logarithm, that factor creeps up towards 1 instead.
    """
    rises = [after - before for before, after in pairwise(ratios[-RUNGS_NEEDED:])]
    if len(rises) < RUNGS_NEEDED - 1 or min(rises) <= 0:
        return False
    factors = [after / before for before, after in pairwise(rises)]
    is_steady = all(-0.02 < after - before <= 1e-4 for before, after in pairwise(factors))
    return is_steady and factors[-1] < 0.98


def levels_off(ratios: Sequence[float]) -> bool:
    """Whether the rises have begun to die away, as where a size passes a mixing time.

    One small rise is not enough, since the top rung is the hardest to search.
    """
    squares = [min(ratio, 1e150) ** 2 for ratio in ratios[-4:]]
    first, second, last = (after - before for before, after in pairwise(squares))
    return 0 < last < 0.6 * second and second < 0.95 * first


def is_growing(variable: str, ratios: Sequence[float]) -> bool:
    if len(ratios) < RUNGS_NEEDED or not keeps_growing(*ratios[-5::2]) or converges(ratios):
        return False
    if variable not in (VANISHING, EXPLODING):
        return not levels_off(ratios)
    # These rungs are sparsely visited, so two lucky jumps must not pass for growth.
    is_steady = all(after > 1.01 * before for before, after in pairwise(ratios[-5:]))
    return is_steady or (ratios[-1] > 3 * ratios[-3] > 9 * ratios[-5])
