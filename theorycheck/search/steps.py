"""Two ways to choose a climb's next step, in compiled code. Arrays end in the axis of lanes.

L-BFGS finds the narrow peaks of smooth claims. Adam rides the ridges where a maximum or an
eigenvalue is tied, at which L-BFGS stops.
"""

from typing import NamedTuple

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import inner

#: The steps that L-BFGS remembers.
MEMORY = 5


class Climbers(NamedTuple):
    #: (dimension, lanes): the last point taken, its gradient, how far each coordinate may move in
    #: one step, and the next step.
    here: Array
    gradient: Array
    scales: Array
    direction: Array
    #: (MEMORY, dimension, lanes): past moves, and the changes of gradient over them. Adam keeps its
    #: two moments in the first of each.
    moves: Array
    changes: Array
    #: (MEMORY, lanes): one over the curvature along each move, or 0 to ignore it.
    weights: Array
    #: (lanes,): evaluations so far, the length of a step of slope 1, and the share of it to try.
    ages: Array
    gains: Array
    strides: Array

    @classmethod
    def new(cls, dimension: int, lanes: int) -> "Climbers":
        points, memory = np.zeros((4, dimension, lanes)), np.zeros((2, MEMORY, dimension, lanes))
        return cls._make([*points, *memory, np.zeros((MEMORY, lanes)), *np.ones((3, lanes))])


@inner
def _dots(left: Array, right: Array, total: Array) -> None:
    for i in range(len(total)):
        total[i] = 0
    for j in range(len(left)):
        for i in range(len(total)):
            total[i] += left[j, i] * right[j, i]


@inner
def _add(target: Array, factors: Array, term: Array) -> None:
    for j in range(len(target)):
        for i in range(len(factors)):
            target[j, i] += factors[i] * term[j, i]


@inner
def _learn_curvature(state: Climbers, newest: int) -> None:
    moves, changes, scales = state.moves[newest], state.changes[newest], state.scales
    lanes = len(state.ages)
    curvatures, bends, slopes = np.zeros(lanes), np.zeros(lanes), np.zeros(lanes)
    for j in range(len(moves)):
        for i in range(lanes):
            curvatures[i] += moves[j, i] * changes[j, i]
            bends[i] += (changes[j, i] * scales[j, i]) ** 2
            slopes[i] += (state.gradient[j, i] * scales[j, i]) ** 2
    for i in range(lanes):
        is_curved = curvatures[i] > 1e-200 and bends[i] > 0
        state.weights[newest, i] = 1 / curvatures[i] if is_curved else 0.0
        if is_curved:
            state.gains[i], state.strides[i] = curvatures[i] / bends[i], 1.0
        elif state.ages[i] == 1:
            state.gains[i], state.strides[i] = 0.1 / np.sqrt(slopes[i] + 1e-200), 1.0


@inner
def quasi_newton(state: Climbers, newest: int) -> None:
    """Turn the direction, which holds the gradient, into L-BFGS's step."""
    _learn_curvature(state, newest)
    direction, lanes = state.direction, len(state.ages)
    shares, factors = np.zeros(MEMORY * lanes), np.zeros(lanes)
    for age in range(MEMORY):
        k = (newest - age) % MEMORY
        _dots(state.moves[k], direction, factors)
        for i in range(lanes):
            factors[i] = shares[k * lanes + i] = -state.weights[k, i] * factors[i]
        _add(direction, factors, state.changes[k])
    for j in range(len(direction)):
        for i in range(lanes):
            direction[j, i] *= state.gains[i] * state.scales[j, i] ** 2
    for age in range(MEMORY - 1, -1, -1):
        k = (newest - age) % MEMORY
        _dots(state.changes[k], direction, factors)
        for i in range(lanes):
            factors[i] = -shares[k * lanes + i] - state.weights[k, i] * factors[i]
        _add(direction, factors, state.moves[k])


@inner
def adam(state: Climbers, steps: int) -> None:
    """Turn the direction, which holds the gradient, into Adam's step, which shrinks with age."""
    direction, scales, means, squares = (
        state.direction,
        state.scales,
        state.moves[0],
        state.changes[0],
    )
    rates, kept = state.gains, np.zeros(len(state.ages))
    for i, age in enumerate(state.ages):
        rates[i], kept[i] = 0.12 / (1 + 50 * (age / steps) ** 3), 1 / age
    for j in range(len(direction)):
        for i in range(len(rates)):
            slope = direction[j, i] * scales[j, i]
            means[j, i] += max(kept[i], 0.1) * (slope - means[j, i])
            squares[j, i] += max(kept[i], 0.01) * (slope * slope - squares[j, i])
            direction[j, i] = (
                rates[i] * scales[j, i] * means[j, i] / np.sqrt(squares[j, i] + 1e-300)
            )
