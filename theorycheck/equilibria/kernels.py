# mypy: disable-error-code="untyped-decorator"
"""Compiled loops around quantecon's pivoting kernels. They check every answer.

Profiles are flattened, first player outermost: one game's payoffs are (players, A). The batch
functions fill in `joints` (games, A) and return which games they solved.
"""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import compiled, own_cache

with own_cache():
    from quantecon.optimize import PivOptions, lcp_lemke, minmax, solve_tableau

#: The gain that an answer may leave to a deviator, as a share of that player's largest regret.
TOLERANCE = 1e-12

# quantecon's own thresholds, 1e-6 and 1e-7, take near-ties for ties. No one threshold suits every
# game, so each start has its own.
THRESHOLDS = (1e-13, 1e-10, 1e-14, 1e-11, 1e-12, 1e-9)


@compiled
def fill_regrets(payoffs: Array, actions: Array, regrets: Array) -> None:
    """What each player loses against its best reply, scaled to [0, 1]. Equilibria are unchanged."""
    profiles = stride = payoffs.shape[1]
    for player in range(len(actions)):
        block, stride = stride, stride // actions[player]
        largest = 0.0
        for start in range(0, profiles, block):
            for first in range(start, start + stride):
                best = -np.inf
                for action in range(actions[player]):
                    best = max(best, payoffs[player, first + action * stride])
                for action in range(actions[player]):
                    regret = best - payoffs[player, first + action * stride]
                    regrets[player, first + action * stride] = regret
                    largest = max(largest, regret)
        if largest > 0:
            for profile in range(profiles):
                regrets[player, profile] /= largest


@compiled
def accept(regrets: Array, actions: Array, joint: Array, swaps: bool, tolerance: float) -> bool:
    """Normalise `joint` in place, and say whether no deviation gains more than the tolerance.

    With `swaps`, a deviation replaces one recommended action only.
    """
    profiles = stride = len(joint)
    total = 0.0
    for profile in range(profiles):
        if joint[profile] <= 0:
            joint[profile] = 0.0
        total += joint[profile]
    if not 0 < total < np.inf:
        return False
    for profile in range(profiles):
        joint[profile] /= total

    for player in range(len(actions)):
        block, stride = stride, stride // actions[player]
        for played in range(actions[player]):
            gain = 0.0
            for told in range(actions[player]):
                if swaps:
                    gain = 0.0
                shift = (played - told) * stride
                start = told * stride
                while start < profiles:
                    for at in range(start, start + stride):
                        gain += joint[at] * (regrets[player, at] - regrets[player, at + shift])
                    start += block
                if swaps and not gain <= tolerance:
                    return False
            if not gain <= tolerance:
                return False
    return True


@compiled
def _pivot_options(start: int) -> PivOptions:
    return PivOptions(TOLERANCE / 10, THRESHOLDS[start], 1e-15)


@compiled
def _fill_product(row: Array, column: Array, joint: Array) -> None:
    for i in range(len(row)):
        for j in range(len(column)):
            joint[i * len(column) + j] = max(row[i], 0.0) * max(column[j], 0.0)


@compiled
def _fill_minimax(payoffs: Array, matrix: Array, joint: Array) -> bool:
    """If the game is constant-sum, put the product of the minimax strategies in `joint`."""
    low = high = payoffs[0, 0]
    for profile in range(len(joint)):
        low, high = min(low, payoffs[0, profile]), max(high, payoffs[0, profile])
    spread = high - low if high > low else 1.0
    total = payoffs[0, 0] + payoffs[1, 0]
    for profile in range(len(joint)):
        if abs(payoffs[0, profile] + payoffs[1, profile] - total) > TOLERANCE * spread:
            return False
    rows, columns = matrix.shape
    for i in range(rows):
        for j in range(columns):
            matrix[i, j] = (payoffs[0, i * columns + j] - low) / spread
    _, row, column = minmax(matrix, 100 * (rows + columns), _pivot_options(0))
    _fill_product(row, column, joint)
    return True


@compiled
def lemke_nash(payoffs: Array, actions: Array, joints: Array) -> Array:
    """Nash equilibria of two-player games.

    With costs C and D in [0, 1/2] and J all ones, Lemke's method always finds z = (x, y) >= 0
    complementary to [[J, C], [D', J]] z - 1 >= 0. Neither x nor y can be 0, and each lies on the
    cheapest replies to the other.
    """
    rows, columns = actions[0], actions[1]
    size = rows + columns
    solved = np.zeros(len(payoffs), np.bool_)
    regrets, scaled = np.empty((2, rows * columns)), np.empty((rows, columns))
    matrix, offset, covering = np.ones((size, size)), np.full(size, -1.0), np.empty(size)
    tableau, basis, z = np.empty((size, 2 * size + 2)), np.empty(size, np.int_), np.empty(size)
    for game in range(len(payoffs)):
        joint = joints[game]
        fill_regrets(payoffs[game], actions, regrets)
        if _fill_minimax(payoffs[game], scaled, joint):
            solved[game] = accept(regrets, actions, joint, False, TOLERANCE)
            if solved[game]:
                continue
        for i in range(rows):
            for j in range(columns):
                matrix[i, rows + j] = regrets[0, i * columns + j] / 2
                matrix[rows + j, i] = regrets[1, i * columns + j] / 2
        for start in range(len(THRESHOLDS)):
            for i in range(size):
                covering[i] = 1 + np.sin(start * (i + 1.0)) / 2 if start else 1.0
            lcp_lemke(
                matrix, offset, covering, 1000 * size, _pivot_options(start), tableau, basis, z
            )
            _fill_product(z[:rows], z[rows:], joint)
            solved[game] = accept(regrets, actions, joint, False, TOLERANCE)
            if solved[game]:
                break
    return solved


@compiled
def _fill_tableau(
    payoffs: Array, regrets: Array, deviators: Array, outcomes: Array, slack: float, tableau: Array
) -> None:
    """Maximise welfare . x subject to G x <= slack and sum(x) <= 1, starting from x = 0.

    Welfare is scaled to [1, 2]. Being positive, it pushes sum(x) to 1, so no first phase is needed.
    """
    rows, profiles = outcomes.shape
    tableau.fill(0.0)
    for row in range(rows):
        regret = regrets[deviators[row]]
        for profile in range(profiles):
            tableau[row, profile] = regret[profile] - regret[outcomes[row, profile]]
        tableau[row, profiles + row] = 1.0
        tableau[row, -1] = slack * (1.5 + np.sin(row * row) / 2)
    tableau[rows, -2] = tableau[rows, -1] = 1.0

    welfare, low, high = tableau[-1], np.inf, -np.inf
    for profile in range(profiles):
        for player in range(len(payoffs)):
            welfare[profile] += payoffs[player, profile]
        low, high = min(low, welfare[profile]), max(high, welfare[profile])
    for profile in range(profiles):
        welfare[profile] = 1 + (welfare[profile] - low) / (high - low) if high > low else 1.0
        tableau[rows, profile] = 1.0


@compiled
def simplex_correlated(
    payoffs: Array, actions: Array, deviators: Array, outcomes: Array, swaps: bool, joints: Array
) -> Array:
    """The (coarse) correlated equilibria of greatest total payoff, given `deviation_table`."""
    rows, profiles = outcomes.shape
    solved = np.zeros(len(payoffs), np.bool_)
    regrets, scaled = np.empty((len(actions), profiles)), np.empty((actions[0], actions[-1]))
    tableau, basis = np.empty((rows + 2, profiles + rows + 2)), np.empty(rows + 1, np.int_)
    for game in range(len(payoffs)):
        joint = joints[game]
        fill_regrets(payoffs[game], actions, regrets)
        if len(actions) == 2 and _fill_minimax(payoffs[game], scaled, joint):
            solved[game] = accept(regrets, actions, joint, swaps, TOLERANCE)
        for start in range(len(THRESHOLDS)):
            if solved[game]:
                break
            # The simplex method stalls where all constraints meet, at 0, so they are loosened.
            # The sum's slack column holds the solution without that. Near-ties can make it
            # infeasible: then the constraints are loosened by less than the tolerance, for good.
            slack, answer = (1e-7, -2) if start == 0 else (TOLERANCE / 4, -1)
            _fill_tableau(payoffs[game], regrets, deviators, outcomes, slack, tableau)
            for row in range(rows + 1):
                basis[row] = profiles + row
            limit = 5 * (rows + profiles)
            optimal, _, _ = solve_tableau(tableau, basis, limit, False, _pivot_options(start))
            joint.fill(0.0)
            for row in range(rows + 1):
                if basis[row] < profiles:
                    joint[basis[row]] = tableau[row, answer]
            solved[game] = optimal and accept(regrets, actions, joint, swaps, TOLERANCE)
    return solved
