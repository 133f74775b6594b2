# mypy: disable-error-code="untyped-decorator"
"""Nash equilibria for any number of players, by following a barrier path.

The unknowns are each action's log-probability, each player's level v, and log mu. On the path

    regret(action) - v = mu * (weight(action) / probability(action) - 1),

where each player's weights sum to 1, so nobody can gain more than mu. For almost all weights the
path is a smooth curve from large mu to mu = 0, in degenerate games too. It may turn back in mu, so
it is followed by arc length.
"""

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.compiling import compiled
from theorycheck.equilibria.kernels import accept, fill_regrets

#: As `kernels.TOLERANCE`. It is looser because these equilibria can be irrational and singular.
TOLERANCE = 1e-10
STARTS = 20
FIRST_MU, LAST_MU = 20.0, 1e-13
#: A residual this small is as near the path as floats can tell.
ROUNDING = 3e-14


@compiled
def _linearise(regrets: Array, slots: Array, weights: Array, point: Array, system: Array) -> None:
    """Fill all but the last row of `system` with the Jacobian, then the residual, at `point`.

    `slots` (A, players) gives the position among the unknowns of each action of each profile.
    """
    players, size = len(regrets), len(weights)
    system.fill(0.0)
    mu, probability = np.exp(point[-1]), np.empty(size)
    for slot in range(size):
        probability[slot] = np.exp(point[slot])
    for profile in range(len(slots)):
        chance = 1.0
        for player in range(players):
            chance *= probability[slots[profile, player]]
        for player in range(players):
            slot = slots[profile, player]
            term = regrets[player, profile] * chance / probability[slot]
            system[slot, -1] += term
            for other in range(players):
                if other != player:
                    system[slot, slots[profile, other]] += term
    for player in range(players):
        level = size + player
        system[level, -1] = -1.0
        for slot in range(slots[0, player], slots[-1, player] + 1):
            barrier = mu * weights[slot] / probability[slot]
            system[slot, -1] -= point[level] + barrier - mu
            system[slot, slot], system[slot, level], system[slot, -2] = barrier, -1.0, mu - barrier
            system[level, slot] = probability[slot]
            system[level, -1] += probability[slot]


@compiled
def _eliminate(system: Array) -> float:
    """Solve the augmented system in place into its last column. Returns the determinant's sign.

    np.linalg.solve takes longer to compile than this whole module, and gives no sign.
    """
    size, sign = len(system), 1.0
    for pivot in range(size):
        best = pivot
        for row in range(pivot + 1, size):
            if abs(system[row, pivot]) > abs(system[best, pivot]):
                best = row
        leading = system[best, pivot]
        if (best != pivot) != (leading < 0):
            sign = -sign
        for column in range(pivot, size + 1):
            entry = system[best, column] / leading
            system[best, column] = system[pivot, column]
            system[pivot, column] = entry
        for row in range(size):
            factor = system[row, pivot]
            if row != pivot and factor != 0:
                for column in range(pivot, size + 1):
                    system[row, column] -= factor * system[pivot, column]
    return sign


@compiled
def _correct(
    regrets: Array, slots: Array, weights: Array, point: Array, tangent: Array, reach: float
) -> float:
    """Move `point` onto the path by Newton's method, and make `tangent` the direction there.

    No Newton step may be longer than `reach`.
    Returns the path's orientation, which changes on a jump to another branch, or 0 on failure.
    """
    size = len(point)
    system = np.empty((size, size + 1))
    for _ in range(12):
        _linearise(regrets, slots, weights, point, system)
        arrived = True
        for i in range(size):
            arrived = arrived and abs(system[i, -1]) < ROUNDING * (1 + np.exp(point[-1]))
        for i in range(size):
            system[-1, i] = tangent[i]
            if arrived:
                system[i, -1] = 1.0 if i == size - 1 else 0.0
        orientation = _eliminate(system)
        length = 0.0
        for i in range(size):
            length += system[i, -1] ** 2
        length = np.sqrt(length)
        if arrived:
            for i in range(size):
                tangent[i] = system[i, -1] / length
            # The length is one over the cosine of the turn.
            return orientation if length < 1.2 else 0.0
        if not length < reach:
            return 0.0
        for i in range(size):
            point[i] -= system[i, -1]
    return 0.0


@compiled
def _follow(regrets: Array, slots: Array, weights: Array, steps: int) -> Array:
    """The point of the path at which mu is negligible, or else the last one reached."""
    size = len(weights) + len(regrets) + 1
    point, tangent = np.zeros(size), np.zeros(size)
    for slot in range(len(weights)):
        point[slot] = np.log(weights[slot])
    point[-1], tangent[-1] = np.log(FIRST_MU), -1.0
    orientation = _correct(regrets, slots, weights, point, tangent, 10.0)
    stride = 1.0
    for _ in range(steps):
        if point[-1] < np.log(LAST_MU) or stride < 1e-9:
            break
        ahead, heading = point.copy(), tangent.copy()
        for i in range(size):
            ahead[i] += stride * tangent[i]
        if _correct(regrets, slots, weights, ahead, heading, 0.3) * orientation > 0:
            point, tangent, stride = ahead, heading, min(1.6 * stride, 8.0)
        else:
            stride /= 2
    return point


@compiled
def _fill_joint(point: Array, slots: Array, floor: float, joint: Array) -> None:
    """The product distribution at `point`, without actions of log-probability below `floor`."""
    joint.fill(1.0)
    for profile in range(len(slots)):
        for slot in slots[profile]:
            joint[profile] *= np.exp(point[slot]) if point[slot] > floor else 0.0


@compiled
def _fill_pure(regrets: Array, joint: Array) -> bool:
    """Put the first pure equilibrium in `joint`, if there is one."""
    for profile in range(len(joint)):
        regret = 0.0
        for player in range(len(regrets)):
            regret += regrets[player, profile]
        if regret == 0:
            joint.fill(0.0)
            joint[profile] = 1.0
            return True
    return False


@compiled
def _solve(payoffs: Array, actions: Array, slots: Array, starts: Array, joints: Array) -> Array:
    solved = np.zeros(len(payoffs), np.bool_)
    regrets = np.empty(payoffs.shape[1:])
    for game in range(len(payoffs)):
        joint = joints[game]
        fill_regrets(payoffs[game], actions, regrets)
        if _fill_pure(regrets, joint):
            solved[game] = accept(regrets, actions, joint, False, TOLERANCE)
        for start in range(len(starts)):
            if solved[game]:
                break
            point = _follow(regrets, slots, starts[start], 500 * (start + 1) ** 2)
            # An action that is not played keeps a probability of about mu, or a root of it if tied.
            for floor in (point[-1] / 4, 2 * point[-1] / 3, -np.inf):
                if not solved[game]:
                    _fill_joint(point, slots, floor, joint)
                    solved[game] = accept(regrets, actions, joint, False, TOLERANCE)
    return solved


def path_nash(payoffs: Array, actions: Array, joints: Array) -> Array:
    """Fill `joints` (games, A) for `payoffs` (games, players, A). Returns which were solved."""
    own = np.indices(tuple(actions)).reshape(len(actions), -1).T
    slots = np.ascontiguousarray(own + np.cumsum(actions) - actions)
    # Any irregular weights would do. These are the same on every machine.
    irregular = np.sin(np.outer(np.arange(1, STARTS + 1), np.arange(1, actions.sum() + 1) ** 2))
    by_player = np.split(np.exp(irregular), np.cumsum(actions)[:-1], axis=1)
    starts = np.hstack([weights / weights.sum(axis=1, keepdims=True) for weights in by_player])
    return np.asarray(_solve(payoffs, actions, slots, starts, joints))
