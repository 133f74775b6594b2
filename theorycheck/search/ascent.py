"""Many independent climbs on one tape, in compiled code. A free lane takes the next start."""

from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import compiled, inner
from theorycheck.search.heights import TIED, Readings, Status, read
from theorycheck.search.steps import MEMORY, Climbers, adam, quasi_newton
from theorycheck.tape.operations import Kind, Tape

#: A height must be this many times the estimate of its rounding to be believed.
_CLEAR = 100
#: A climb that ends this close to equality was on its way to a tie.
_NEARLY_TIED = 1e-4


class Climbs(NamedTuple):
    #: (climbs, dimension). Each starts here, and ends as the best point of its climb.
    cubes: Array
    #: (climbs,): the entry to climb, and whether to climb its gap even where it has a ratio.
    entries: Array
    by_gap: Array
    #: (dimension,): the coordinates at which the arrays are zero.
    zeros: Array
    #: (climbs, dimension): a coordinate moves in proportion to its distance from zero plus this.
    floors: Array
    #: (climbs,): the best height at a valid point, and the height at the last one.
    peaks: Array
    ends: Array

    @property
    def ties(self) -> Array:
        return np.asarray(abs(self.ends) < _NEARLY_TIED)


class _Lanes(NamedTuple):
    """(lanes,) each, but for the floors."""

    #: Which climb each is on, or -1.
    climbs: Array
    #: The height of the last point taken, less its penalty; and the evaluations since a real gain.
    levels: Array
    idle: Array
    is_taken: Array
    floors: Array


@inner
def _begin(climbs: Climbs, n: int, lanes: _Lanes, i: int, state: Climbers, seen: Readings) -> None:
    lanes.climbs[i], lanes.levels[i], lanes.idle[i] = n, -np.inf, 0
    seen.entries[i], seen.units[i] = climbs.entries[n], -2.0 if climbs.by_gap[n] else -1.0
    state.ages[i], state.strides[i] = 0, 1
    for k in range(MEMORY):
        state.weights[k, i] = 0
    for j in range(len(climbs.zeros)):
        seen.values[j, i] = state.here[j, i] = climbs.cubes[n, j]
        lanes.floors[j, i] = climbs.floors[n, j]


@inner
def _note(climbs: Climbs, n: int, seen: Readings, i: int, is_hidden: bool) -> bool:
    """Keep a valid point if it is its climb's best. Gives whether the climb can go on from it."""
    height, doubt = seen.heights[i], _CLEAR * seen.noise[i]
    is_believed = doubt < 0.1 if is_hidden else np.inf > abs(height) > max(doubt, TIED)
    if is_believed and height > climbs.peaks[n]:
        climbs.peaks[n] = height
        for j in range(len(climbs.zeros)):
            climbs.cubes[n, j] = seen.values[j, i]
    climbs.ends[n] = np.inf if is_hidden else height if is_believed else 0.0
    return bool(is_believed or np.isnan(height))


@inner
def _weigh(lanes: _Lanes, i: int, state: Climbers, seen: Readings, is_adam: bool) -> bool:
    """Take the point or step back. Gives whether the climb still gains."""
    level = seen.heights[i] - seen.penalties[i]
    bar = -np.inf if is_adam else lanes.levels[i]
    lanes.is_taken[i] = seen.statuses[i] <= Status.REJECTED and level > bar
    lanes.idle[i] += 1
    if lanes.is_taken[i]:
        if level - lanes.levels[i] > 1e-4 * abs(level):
            lanes.idle[i] = 0
        lanes.levels[i] = level
        state.strides[i] = min(2 * state.strides[i], 1.0) if is_adam else 3 * state.strides[i]
    else:
        state.strides[i] /= 4
    return bool(lanes.levels[i] > -np.inf and lanes.idle[i] < 10)


@inner
def _take(lanes: _Lanes, state: Climbers, seen: Readings, zeros: Array, slot: int) -> None:
    here, gradient, is_taken = state.here, state.gradient, lanes.is_taken
    moves, changes = state.moves[slot], state.changes[slot]
    for j in range(len(zeros)):
        for i in range(len(is_taken)):
            x, slope, before = seen.values[j, i], seen.gradients[j, i], gradient[j, i]
            # At a face of the cube, a slope that leads out of it does not count.
            is_blocked = (x <= 0) & (slope < 0) | (x >= 1) & (slope > 0)
            changes[j, i] = before - slope if is_taken[i] & ~is_blocked else 0.0
            gradient[j, i] = before if ~is_taken[i] else 0.0 if is_blocked else slope
        for i in range(len(is_taken)):
            x, before = seen.values[j, i], here[j, i]
            here[j, i] = x = x if is_taken[i] else before
            moves[j, i] = x - before
        for i in range(len(is_taken)):
            state.scales[j, i] = min(abs(here[j, i] - zeros[j]) + lanes.floors[j, i], 1.0)
            state.direction[j, i] = gradient[j, i]


@inner
def _try_next(state: Climbers, trial: Array) -> None:
    for j in range(len(state.here)):
        for i in range(len(state.strides)):
            step = state.strides[i] * state.direction[j, i]
            step = step if (state.gradient[j, i] != 0) & (abs(step) < np.inf) else 0.0
            trial[j, i] = min(max(state.here[j, i] + step, 0.0), 1.0)


@compiled
def _ascend(
    tape: Tape,
    climbs: Climbs,
    lanes: _Lanes,
    state: Climbers,
    seen: Readings,
    counts: Array,
    steps: int,
    is_adam: bool,
    most: int,
) -> int:
    """Gives the number of replays, each of all the lanes."""
    begun = evaluations = turn = np.int64(0)
    while True:
        is_busy = False
        for i in range(len(lanes.climbs)):
            if lanes.climbs[i] < 0 and begun < len(climbs.cubes) and evaluations < most:
                _begin(climbs, begun, lanes, i, state, seen)
                begun += 1
            is_busy |= lanes.climbs[i] >= 0
        if not is_busy:
            return int(turn)
        read(tape, seen)
        for i, n in enumerate(lanes.climbs):
            if n < 0:
                continue
            counts[seen.statuses[i]] += 1
            evaluations += 1
            state.ages[i] += 1
            is_hidden = tape.entries[seen.entries[i], 3] == Kind.HIDDEN
            goes_on = seen.statuses[i] != Status.VALID or _note(climbs, n, seen, i, is_hidden)
            if climbs.peaks[n] > 0 and not is_hidden:
                most = 0
            if not (_weigh(lanes, i, state, seen, is_adam) and goes_on and state.ages[i] < steps):
                lanes.climbs[i] = -1
        turn += 1
        slot = 1 if is_adam else turn % MEMORY
        _take(lanes, state, seen, climbs.zeros, slot)
        if is_adam:
            adam(state, steps)
        else:
            quasi_newton(state, slot)
        _try_next(state, seen.values)


def ascend(tape: Tape, climbs: Climbs, width: int, steps: int, is_adam: bool, most: int) -> Array:
    """Begin climbs until there have been `most` evaluations, or one has found a violation.

    Gives the number of evaluations of each status.
    """
    dimension, counts = len(climbs.zeros), np.zeros(len(Status), int)
    floors = np.ones((dimension, width))
    lanes = _Lanes(
        np.full(width, -1), np.zeros(width), np.zeros(width), np.zeros(width, bool), floors
    )
    state, seen = Climbers.new(dimension, width), Readings.new(tape, dimension, width)
    _ascend(tape, climbs, lanes, state, seen, counts, steps, is_adam, most)
    return counts
