"""Nonnegative operators J = G W that carry a state vector along the learner's trajectory.

W, the world channel, depends on the game alone, and G, the adversary channel, on the opponent's
policy alone. The learner's own action probabilities stay outside both:

    P(o_0, a_0, ...) = policy weight * 1' G_{H-1}(o, a) W_{H-1} ... G_0(o_0, a_0) W_0 initial.

The maps are applied to batches of vectors and never stored; apply one to `eye(d)` for its matrix.
"""

from dataclasses import dataclass
from math import prod
from typing import Protocol

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.forward import forward
from theorycheck.games.kernels import require_room
from theorycheck.games.laws import require_fit
from theorycheck.games.policies import Policy
from theorycheck.games.pomg import POMG


class Channels(Protocol):
    """A factorisation J = G W of the learner's view of a game and an opponent."""

    @property
    def initial(self) -> Array:
        """The state vector before step 0. Shape (d,)."""

    def world(self, h: int, states: Array) -> Array:
        """W_h on K vectors: (K, d) -> (K, middle)."""

    def adversary(self, h: int, middles: Array) -> Array:
        """G_h(o, a) on K vectors, for every o and a: (K, middle) -> (K, O_A, A, next d)."""


@dataclass(frozen=True, eq=False)
class HiddenChannels:
    """The factorisation that every two-player game has, on what is hidden from the learner.

    A state vector is indexed by (opponent's history, state). W emits both observations and moves
    the state under every pair of actions, so its columns sum to A * B. G(o, a) picks the learner's
    pair and weighs the opponent's actions by `response`.
    """

    game: POMG
    response: Policy

    def __post_init__(self) -> None:
        game = self.game
        if game.players != 2:
            raise InputError(f"channels need a game of 2 players, not {game.players}")
        require_fit(self.response, "the response", game, game.observations[1], game.actions[1])

    @property
    def initial(self) -> Array:
        return self.game.initial

    def world(self, h: int, states: Array) -> Array:
        game, S = self.game, self.game.states
        entries = states.size * prod(game.observations) * prod(game.actions)
        require_room(entries, f"the world channel at step {h}", exact=game.exact)
        return forward(game, h, states.reshape(-1, S)).reshape(len(states), -1)

    def adversary(self, h: int, middles: Array) -> Array:
        (O_A, O_B), (A, B), K = self.game.observations, self.game.actions, len(middles)
        split = middles.reshape(K, -1, O_A, O_B, A, B, self.game.states)
        # To (K, o_A, a, opponent's history, o_B, b, state): the last four index the next vector.
        chosen = split.transpose(0, 2, 4, 1, 3, 5, 6) * self.response.step(h)[..., None]
        return np.asarray(chosen.reshape(K, O_A, A, -1))


def advance(channels: Channels, h: int, states: Array) -> Array:
    """J_h(o, a) = G_h(o, a) W_h on K vectors: (K, d) -> (K, O_A, A, next d)."""
    return channels.adversary(h, channels.world(h, states))


def push(channels: Channels, states: Array, steps: range) -> Array:
    """The operators of some steps in turn, along every (o, a, ...): (K, d) -> (K * N, d')."""
    for h in steps:
        advanced = advance(channels, h, states)
        states = advanced.reshape(-1, advanced.shape[-1])
    return states


def operator_law(channels: Channels, policy: Policy) -> Array:
    """The law of the learner's trajectory, as a product of operators. Shape ((O_A * A) ** H,)."""
    states = push(channels, channels.initial[None, :], range(policy.horizon))
    return np.asarray(policy.weights() * states.sum(axis=-1))
