"""The optimal finite-horizon value of a POMDP or a small Dec-POMDP, in floats."""

from functools import reduce
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.formats import Model
from theorycheck.games.kernels import require_room

#: The most numbers in all the beliefs of a POMDP's search, with their actions' values.
MAX_BELIEF_ENTRIES = 10_000_000
#: The most additions in the search over a team's policies: about a minute.
MAX_TEAM_WORK = 20_000_000_000


def optimal_value(model: Model, horizon: int, discount: float = 1) -> float:
    """The most that the agents can expect from `horizon` actions, each seeing only its own past."""
    search = _single_value if len(model.actions) == 1 else _team_value
    return search(model, horizon, discount)


def _in_floats(model: Model) -> list[Array]:
    tables = (model.start, model.transitions, model.sensors, model.rewards)
    return [table.astype(float) for table in tables]


def _single_value(model: Model, horizon: int, discount: float) -> float:
    """Backward induction on the distinct beliefs that can occur before the last two actions."""
    start, transitions, sensors, rewards = _in_floats(model)
    A, S, O = sensors.shape
    beliefs, entries = start[None, :], 0
    steps: list[tuple[Array, Array, Array]] = []
    for _ in range(horizon - 2):
        predicted = beliefs @ transitions
        chance = predicted @ sensors  # (A, beliefs, O)
        a, belief, o = np.nonzero(chance)
        entries += len(a) * (S + A)
        if entries > MAX_BELIEF_ENTRIES or len(a) * A * (S + O) > 5 * MAX_BELIEF_ENTRIES:
            raise InputError(
                f"a horizon of {horizon} is past the limit for this model, which is "
                f"{len(steps) + 2}: it would need too many beliefs"
            )
        posteriors = predicted[a, belief] * sensors[a, :, o] / chance[a, belief, o, None]
        first, successors = _merge(posteriors)
        steps.append((rewards @ beliefs.T, chance, successors))
        beliefs = posteriors[first]

    worth = rewards @ beliefs.T
    if horizon > 1:
        for action in range(A):
            predicted = beliefs @ transitions[action]
            last = (predicted @ (reward[:, None] * sensors[action]) for reward in rewards)
            worth[action] += discount * reduce(np.maximum, last).sum(axis=1)
    for reward, chance, successors in reversed(steps):
        later = np.zeros(chance.shape)
        later[chance != 0] = worth.max(axis=0)[successors]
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


def _team_value(model: Model, horizon: int, discount: float) -> float:
    """Try every deterministic policy of all agents but one, who replies by backward induction."""
    A, S, O = model.sensors.shape
    require_room((A * O) ** (horizon - 1) * max(A, S), f"a horizon of {horizon}")
    sizes = list(zip(model.actions, model.observations, strict=True))
    # A policy picks an action at each sequence of the agent's own observations.
    nodes = [sum(seen**h for h in range(horizon)) for seen in model.observations]
    *others, replier = sorted(range(len(sizes)), key=lambda i: nodes[i] * np.log(sizes[i][0]))
    own_A, own_O = sizes[replier]
    policies = prod(sizes[i][0] ** min(nodes[i], 64) for i in others)
    work = own_A * (own_A * O) ** (horizon - 1)
    if policies * work > MAX_TEAM_WORK:
        raise InputError(
            f"a horizon of {horizon} is past the limit for this model: trying the agents' policies "
            f"would take more than {MAX_TEAM_WORK:,} additions"
        )

    payoffs = _sequence_payoffs(model, horizon, discount, [*others, replier])
    best, batch = -np.inf, max(1, 1_000_000 // work)
    for first in range(0, policies, batch):
        numbers = np.arange(first, min(first + batch, policies))
        played = _sequences(numbers, [sizes[i] for i in others], horizon)
        later = np.zeros(1)
        for h in reversed(range(horizon)):
            worth = payoffs[h][played[h]].sum(axis=1) + later
            values = worth.reshape(len(numbers), -1, own_A).max(axis=-1)
            later = values.reshape(len(numbers), -1, own_O if h else 1).sum(axis=-1)
        best = max(best, later.max())
    return float(best)


def _sequence_payoffs(model: Model, horizon: int, discount: float, order: list[int]) -> list[Array]:
    """For each step, its reward times the chance of the observations, given everyone's sequence.

    A sequence is one agent's (a, o, a, ..., a). The last agent in `order` has the columns, and the
    others together the rows.
    """
    start, transitions, sensors, rewards = _in_floats(model)
    weights, payoffs, n = start[None, :], [], len(order)
    for h in range(horizon):
        if h:
            predicted = (weights @ transitions).swapaxes(0, 1)
            weights = (predicted[:, :, None, :] * sensors.mT).reshape(-1, len(start))
        paid = discount**h * weights @ rewards.T
        # Peel the joint symbols off one at a time, adding each agent's part to its own axis.
        for symbols in [model.actions, model.observations] * h + [model.actions]:
            done = paid.shape[:n] if paid.ndim > 2 else (1,) * n
            paid = paid.reshape(*done, *symbols, -1)
            paid = paid.transpose(*(axis for i in range(n) for axis in (i, n + i)), 2 * n)
            paid = paid.reshape(*np.multiply(done, symbols), -1)
        paid = paid[..., 0].transpose(order)
        payoffs.append(paid.reshape(-1, paid.shape[-1]))
    return payoffs


def _sequences(numbers: Array, sizes: list[tuple[int, int]], horizon: int) -> list[Array]:
    """For each step, the rows of the payoffs that the numbered joint policies reach: (P, reached).

    The digits of a policy's number are its actions.
    """
    rows = [np.zeros((len(numbers), 1), dtype=int)] * horizon
    for A, O in sizes:
        histories = np.zeros((len(numbers), 1), dtype=int)
        for h in range(horizon):
            actions = numbers[:, None] // A ** np.arange(O**h) % A
            numbers = numbers // A ** (O**h)
            own = histories * A + actions
            joint = rows[h][:, :, None] * A * (A * O) ** h + own[:, None, :]
            rows[h] = joint.reshape(len(own), -1)
            histories = (own[:, :, None] * O + np.arange(O)).reshape(len(own), -1)
    return rows
