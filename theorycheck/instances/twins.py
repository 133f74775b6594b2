"""Twins: two models that no data can tell apart, though world and opponent both differ.

The learner never sees the opponent's actions, so renaming them in the world and in the opponent
at once leaves its view unchanged. Any claim that the likelihood pins down one of the two fails.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from theorycheck.arithmetic import Number, eye, frac
from theorycheck.errors import InputError
from theorycheck.games.policies import Policy, point_masses, policy_from_steps
from theorycheck.games.pomg import POMG
from theorycheck.instances.relays import Relay


def renamed_twin(game: POMG, response: Policy, order: Sequence[int]) -> tuple[POMG, Policy]:
    """The game and policy in which the last player's action b does what order[b] did."""
    O, B = response.observations, response.actions
    if sorted(order) != list(range(game.actions[-1])):
        raise InputError(f"{list(order)} is not an ordering of {game.actions[-1]} actions")
    steps = []
    for h in range(response.horizon):
        by_symbol = response.step(h).reshape((O, B) * (h + 1))
        steps.append(by_symbol[np.ix_(*[range(O), order] * (h + 1))].reshape(-1, O, B))
    twin = replace(
        game,
        transitions=game.transitions.take(order, axis=-2),
        rewards=game.rewards if game.rewards.shape[-1] == 1 else game.rewards.take(order, axis=-1),
    )
    return twin, policy_from_steps(steps)


def twin_pair(win: Number = 1, twin_win: Number | None = None) -> tuple[Relay, Relay]:
    """(truth, twin): the smallest twins, of two steps, in which the learner wins with chance `win`.

    The true opponent plays 0 and the twin's plays 1; in each world the other action loses for sure.
    A slightly larger `twin_win` makes an optimist prefer the twin strictly.
    """
    twin_win = win if twin_win is None else twin_win
    lose, start = point_masses(0, 2), point_masses(0, 2)
    true_moves = np.array([[[1 - win, win], lose]])
    twin_moves = np.array([[lose, [1 - twin_win, twin_win]]])
    return (
        Relay(start, true_moves, replies=point_masses([[0, 0], [0, 0]], 2)),
        Relay(start, twin_moves, replies=point_masses([[1, 1], [1, 1]], 2)),
    )


def coin_pair() -> tuple[Relay, Relay]:
    """(truth, twin): twins that no renaming of actions turns into each other.

    A coin decides the game. The true world tosses it; in the twin the opponent does.
    """
    start, first = point_masses(0, 2), point_masses([0, 0], 2)
    coin = np.full((2, 2), frac(1, 2))
    return (
        Relay(start, moves=coin[None], replies=np.array([first, first])),
        Relay(start, moves=eye(2)[None], replies=np.array([coin, first])),
    )
