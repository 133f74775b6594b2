"""The optimal finite-horizon value of an MDP, a POMDP or a small Dec-POMDP, in floats."""

from functools import reduce

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.dynamics import Dynamics
from theorycheck.games.formats import Model, horizon_of
from theorycheck.games.teams import team_value

#: The most numbers in all the beliefs of a POMDP's search, with their actions' values.
MAX_BELIEF_ENTRIES = 10_000_000


def optimal_value(model: Model, horizon: int, discount: float | None = None) -> float:
    """The most that the agents can expect from `horizon` actions, each seeing only its own past.

    The discount is by default the file's. For a file of costs, this is minus the least cost.
    """
    horizon = horizon_of(model, horizon)
    discount = model.discount if discount is None else discount
    if len(model.actions) > 1:
        return team_value(model, horizon, discount)
    search = _mdp_value if model.is_mdp else _pomdp_value
    return search(Dynamics(model), horizon, discount)


def _mdp_value(dynamics: Dynamics, horizon: int, discount: float) -> float:
    values = np.zeros(len(dynamics.start))
    for _ in range(horizon):
        values = (dynamics.rewards + discount * dynamics.expected(values)).max(axis=0)
    return float(dynamics.start @ values)


def _pomdp_value(dynamics: Dynamics, horizon: int, discount: float) -> float:
    """Backward induction on the distinct beliefs that can occur before the last two actions."""
    A, S, O = dynamics.shape
    beliefs, entries = dynamics.start[None, :], 0
    steps: list[tuple[Array, Array, Array]] = []
    for _ in range(horizon - 2):
        predicted = dynamics.predicted(beliefs)
        chance = dynamics.observed(predicted)
        belief, a, o = np.nonzero(chance)
        entries += len(a) * (S + A)
        if entries > MAX_BELIEF_ENTRIES or len(a) * A * (S + O) > 5 * MAX_BELIEF_ENTRIES:
            raise InputError(
                f"a horizon of {horizon} is past the limit for this model, which is "
                f"{len(steps) + 2}: it would need too many beliefs"
            )
        posteriors = predicted[belief, a] * dynamics.likelihoods(a, o) / chance[belief, a, o, None]
        first, successors = _merge(posteriors)
        steps.append((beliefs @ dynamics.rewards.T, chance, successors))
        beliefs = posteriors[first]

    worth = beliefs @ dynamics.rewards.T
    batch = max(1, 200_000 // (A * (S + O)))
    for done in range(0, len(beliefs) if horizon > 1 else 0, batch):
        predicted = dynamics.predicted(beliefs[done : done + batch])
        last = (dynamics.observed(predicted * reward) for reward in dynamics.rewards)
        worth[done : done + batch] += discount * reduce(np.maximum, last).sum(axis=-1)
    for reward, chance, successors in reversed(steps):
        later = np.zeros(chance.shape)
        later[chance != 0] = worth.max(axis=1)[successors]
        worth = reward + discount * (chance * later).sum(axis=-1)
    return float(worth.max())


def _merge(beliefs: Array) -> tuple[Array, Array]:
    """One row for each group of beliefs that agree to 13 decimals, and each row's group."""
    rounded = beliefs.round(13)
    # Sorting on one projection brings equal rows together, many times faster than np.unique.
    order = np.argsort(rounded @ np.sin(np.arange(1, beliefs.shape[1] + 1) ** 2))
    is_new = np.append(True, np.diff(rounded[order], axis=0).any(axis=1))
    groups = np.empty_like(order)
    groups[order] = np.cumsum(is_new) - 1
    return order[is_new], groups
