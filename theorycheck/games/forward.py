"""The forward step on histories: weights on the state, carried through one step of a game.

Observations and actions are joint and flat, with O and A values. Leading axes are the histories.
"""

from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.pomg import POMG


def forward(game: POMG, h: int, weights: Array) -> Array:
    """The weights of the next state after each observation and action: (..., S) -> (..., O, A, S).

    Callers that prune their histories in between take the two halves themselves.
    """
    return moved(game, h, observed(game, h, weights))


def observed(game: POMG, h: int, weights: Array) -> Array:
    """The weights of the state together with each observation: (..., S) -> (..., O, S)."""
    return np.asarray(weights[..., None, :] * game.joint_emissions[h].T)


def moved(game: POMG, h: int, weights: Array) -> Array:
    """The weights of the next state after each action: (..., S) -> (..., A, S)."""
    S = game.states
    following = weights.reshape(-1, S) @ game.transitions[h].reshape(S, -1)
    return np.asarray(following).reshape(*weights.shape[:-1], prod(game.actions), S)
