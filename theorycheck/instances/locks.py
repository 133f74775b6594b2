"""Combination locks: the learner earns 1 only by playing a secret sequence of actions.

All wrong guesses look alike, so finding the secret takes about as many episodes as there are
sequences. The lock can sit in the world, in the opponent's policy, or in how the opponent reacts
to the learner's policy. The learner is player 0, and the rewards add up to 1 at every step.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np

from theorycheck.arithmetic import Array, number
from theorycheck.games.laws import walk
from theorycheck.games.opponents import Block, Opponent
from theorycheck.games.policies import (
    History,
    Policy,
    deterministic_policy,
    open_loop_policy,
    point_masses,
)
from theorycheck.games.pomg import POMG

#: The observation that pays the learner, at the last step.
WIN = 1

ALIVE, DEAD, SHOWN_ALIVE, SHOWN_DEAD = range(4)
HIDE, SHOW = range(2)

START, UNREACHED, GOOD, BAD = range(4)
COOPERATE, PUNISH = range(2)


def secrets(actions: int, length: int) -> list[tuple[int, ...]]:
    """Every sequence of actions of a length."""
    return list(product(range(actions), repeat=length))


def world_lock(secret: Sequence[int], actions: int = 2) -> tuple[POMG, Policy]:
    """A game of len(secret) + 2 steps that is 2-step revealing, and an opponent that hides it all.

    The state stays alive while the learner follows the secret. Alive and dead look the same until
    the opponent shows them, or the step before the last does. The learner has 3 observations.
    """
    H = len(secret) + 2
    targets = np.full((H, 4, actions, 2), SHOWN_DEAD)
    targets[:, ALIVE] = SHOWN_ALIVE
    for h, right in enumerate(secret):
        targets[h, [ALIVE, DEAD], :, HIDE] = DEAD
        targets[h, ALIVE, right, HIDE] = ALIVE
    emitted = point_masses([0, 0, WIN, 2], 3)[:, :, None]
    return _lock(emitted, targets), open_loop_policy(1, 2, [HIDE] * H)


def opponent_lock(secret: Sequence[int], actions: int = 2) -> tuple[POMG, Policy]:
    """A fully observed game of len(secret) + 2 steps, and an opponent that waits for the secret.

    The state is the learner's last action, until the opponent picks the last state.
    """
    H = len(secret) + 2
    targets = np.empty((H, actions, actions, 2), dtype=int)
    targets[:] = np.arange(actions)[:, None]
    targets[H - 2] = [0, WIN]
    seen = point_masses(range(actions), actions)

    def reply(history: History, latest: int) -> int:
        states = [state for state, _ in history] + [latest]
        return int(states[1:] == list(secret))

    game = _lock(seen[:, :, None] * seen[:, None, :], targets)
    return game, deterministic_policy(actions, 2, H, reply)


def punishing_game(horizon: int, actions: int = 2) -> POMG:
    """A 2-step revealing game that pays the learner only if the opponent always cooperates.

    The learner has 3 observations. The opponent needs none: its own actions fix the state.
    """
    targets = np.full((horizon, 4, actions, 2), BAD)
    targets[:, [START, GOOD], :, COOPERATE] = GOOD
    return _lock(point_masses([0, 0, WIN, 2], 3)[:, :, None], targets)


def punishing_opponent(game: POMG, secret: Sequence[int]) -> Opponent:
    """Cooperates in `punishing_game` only with a policy that is sure to begin with the secret."""
    cooperate = open_loop_policy(1, 2, [COOPERATE] * game.horizon)
    punish = open_loop_policy(1, 2, [PUNISH] * game.horizon)

    def react(block: Block) -> Policy:
        layers = walk(game, (block[-1], cooperate))
        follows = (
            (layer.private[:, 0] % game.actions[0] == right).all()
            for right, layer in zip(secret, layers, strict=False)
        )
        return cooperate if all(follows) else punish

    return Opponent(react)


def _lock(emitted: Array, targets: Array) -> POMG:
    """The game from state 0. emitted: (S, O_A, O_B); targets: (H, S, A, B) next states."""
    H, S = targets.shape[:2]
    paid = np.zeros((H, 1, emitted.shape[1], 1, 1, 1), dtype=int)
    paid[-1, 0, WIN] = 1
    emissions = np.broadcast_to(emitted, (H, *emitted.shape))
    rewards = number(np.stack([paid, 1 - paid]))
    return POMG(point_masses(0, S), emissions, point_masses(targets, S), rewards)
