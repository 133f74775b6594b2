"""What a replay says of each point, in compiled code. `values` is (rows, lanes)."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import compiled, inner
from theorycheck.tape.operations import Kind, Tape
from theorycheck.tape.replay import backward, forward, on_path

#: A relation is tied where its sides are this close, as a share of their size.
TIED = 1e-10
#: The score of a tie is below all others, so that a tied entry hides no other.
TIE_SCORE = -2.0
#: A hidden constant's bound below this may be mere rounding.
_LEAST_BOUND = 1e-9
#: A climb aims this far inside each hypothesis, and pays this much for the square of a shortfall.
_INSIDE, _PENALTY = 5e-4, 2e4


class Status(IntEnum):
    VALID = 0
    REJECTED = 1
    UNDEFINED = 2
    OFF_PATH = 3


class Readings(NamedTuple):
    """One replay of many points, each in a lane."""

    #: (rows, lanes). The first rows of the values are the points.
    values: Array
    slopes: Array
    #: (dimension, lanes): of the height less the penalty.
    gradients: Array
    #: (lanes,): the entry that each climbs, and each point's status.
    entries: Array
    statuses: Array
    #: (lanes,). A height is above 0 at a violation. Where the unit is 0 it is the logarithm of the
    #: sides' ratio, and otherwise their gap over the scale plus the unit. A new climb asks for a
    #: unit with -1, or with -2 if it prefers the gap.
    units: Array
    heights: Array
    #: (lanes,): what the hypotheses take from each height, and how far rounding may have moved it.
    penalties: Array
    noise: Array

    @classmethod
    def new(cls, tape: Tape, dimension: int, lanes: int) -> "Readings":
        values = np.repeat(tape.constants[:, None], lanes, axis=1)
        rows = values, np.zeros_like(values), np.zeros((dimension, lanes))
        return cls(*rows, *np.zeros((2, lanes), int), *np.zeros((4, lanes)))


@inner
def _score(kind: int, small: float, large: float, scale: float) -> float:
    """The violation as a share of the scale, or the logarithm of a hidden constant's ratio."""
    if kind == Kind.HIDDEN:
        return float(np.log(max(small, 1e-300) / max(large, _LEAST_BOUND)))
    gap = abs(small - large) if kind == Kind.EQUAL else small - large
    if abs(gap) == np.inf:
        # It has no slope, and is left to the claim's own function.
        return TIE_SCORE
    return gap / scale if abs(gap) > TIED * scale else TIE_SCORE


@inner
def _classify(tape: Tape, values: Array, statuses: Array) -> None:
    lanes = len(statuses)
    for i in range(lanes):
        statuses[i] = Status.VALID.value
    for e in range(len(tape.entries)):
        small, large = tape.entries[e, 0], tape.entries[e, 1]
        for i in range(lanes):
            is_nan = np.isnan(values[small, i] - values[large, i])
            statuses[i] = Status.UNDEFINED.value if is_nan else statuses[i]
    for h in range(len(tape.hypotheses)):
        small, large, scale, kind, _ = tape.hypotheses[h]
        for i in range(lanes):
            gap = values[small, i] - values[large, i]
            holds = (abs(gap) if kind == Kind.EQUAL else gap) <= 1e-14 * values[scale, i]
            holds &= (kind != Kind.BELOW) | (gap < 0)
            statuses[i] = statuses[i] if holds else Status.REJECTED.value
    for i, stays in enumerate(on_path(tape, values)):
        statuses[i] = statuses[i] if stays else Status.OFF_PATH.value


@compiled
def _screen(
    tape: Tape,
    cubes: Array,
    part: int,
    seen: Readings,
    statuses: Array,
    entries: Array,
    scores: Array,
) -> None:
    values, lanes = seen.values, len(seen.statuses)
    for first in range(0, len(cubes), lanes):
        used = min(lanes, len(cubes) - first)
        for i in range(used):
            for j in range(cubes.shape[1]):
                values[j, i] = cubes[first + i, j]
        forward(tape, values)
        _classify(tape, values, seen.statuses)
        for i in range(used):
            statuses[first + i] = seen.statuses[i]
        for e in range(len(tape.entries)):
            small, large, scale, kind, owner = tape.entries[e]
            for i in range(used if owner == part else 0):
                found = _score(kind, values[small, i], values[large, i], values[scale, i])
                if found > scores[first + i]:
                    entries[first + i], scores[first + i] = e, found


def screen(tape: Tape, cubes: Array, part: int) -> tuple[Array, Array, Array]:
    """For (points, dimension): each one's status, and this relation's closest entry and score."""
    (statuses, entries), scores = np.zeros((2, len(cubes)), int), np.full(len(cubes), -np.inf)
    seen = Readings.new(tape, cubes.shape[1], min(len(cubes), 32) or 1)
    _screen(tape, cubes, part, seen, statuses, entries, scores)
    return statuses, entries, scores


@inner
def _penalise(tape: Tape, seen: Readings) -> None:
    values, slopes = seen.values, seen.slopes
    for h in range(len(tape.hypotheses)):
        small, large, scale, kind, _ = tape.hypotheses[h]
        for i in range(len(seen.penalties)):
            size = values[scale, i] + 1e-300
            share = (values[small, i] - values[large, i]) / size
            shortfall = share if kind == Kind.EQUAL else max(share + _INSIDE, 0.0)
            if shortfall != 0 and size < np.inf:
                pull = 2 * _PENALTY * shortfall / size
                seen.penalties[i] += _PENALTY * shortfall**2
                slopes[small, i] -= pull
                slopes[large, i] += pull
                slopes[scale, i] += pull * share


@inner
def _unit(kind: int, small: float, large: float, scale: float, by_gap: bool) -> float:
    if kind == Kind.HIDDEN or (small * large > 0 and kind != Kind.EQUAL and not by_gap):
        return 0.0
    # Sides of opposite signs are always their scale apart, so the scale alone would be flat.
    is_flat = scale <= abs(small - large)
    return scale * (10 if by_gap or is_flat else 1e-3) + 1e-100


@inner
def _heights(tape: Tape, seen: Readings) -> None:
    """Also sets the slopes of the height in the rows that it is made of."""
    values, slopes, units = seen.values, seen.slopes, seen.units
    for i, entry in enumerate(seen.entries):
        a, b, c, kind, _ = tape.entries[entry]
        small, large, scale = values[a, i], values[b, i], values[c, i]
        if units[i] < 0:
            units[i] = _unit(kind, small, large, scale, units[i] == -2)
        height, by_small, by_large, by_scale = np.nan, 0.0, 0.0, 0.0
        if units[i] > 0:
            by_small = (-1 if kind == Kind.EQUAL and small < large else 1) / (scale + units[i])
            height, by_large = by_small * (small - large), -by_small
            by_scale = -height / (scale + units[i])
        elif small * large > 0 and (kind != Kind.HIDDEN or large > _LEAST_BOUND):
            height = np.log(small / large if large > 0 else large / small)
            by_small, by_large = 1 / abs(small), -1 / abs(large)
        elif small > large and kind != Kind.HIDDEN:
            height, by_small, by_large = 50.0, 1 / scale, -1 / scale
        seen.heights[i], seen.penalties[i], seen.noise[i] = height, 0, 0
        slopes[a, i] += by_small
        slopes[b, i] += by_large
        slopes[c, i] += by_scale


@inner
def read(tape: Tape, seen: Readings) -> None:
    """Replay the points, and fill in all the rest."""
    values, slopes, noise = seen.values, seen.slopes, seen.noise
    forward(tape, values)
    _classify(tape, values, seen.statuses)
    _heights(tape, seen)
    _penalise(tape, seen)
    backward(tape, values, slopes)
    for j in range(len(seen.gradients)):
        for i in range(len(noise)):
            seen.gradients[j, i] = slopes[j, i] if abs(slopes[j, i]) < 1e100 else 0.0
    # To first order, each row's rounding moves the height by its slope times its size.
    for row in range(len(values)):
        for i in range(len(noise)):
            effect = abs(slopes[row, i] * values[row, i])
            noise[i] += 2e-16 * effect if effect < np.inf else 0.0
            slopes[row, i] = 0
