"""Relay games: fully observed games whose operators factor in the smallest dimension.

Both players see the state. The opponent answers with one of S actions, which the world turns into
the next state. The learner's actions change nothing; it earns 1 for state 1 at the last step.

Here J = G W holds with nonnegative S x S matrices, W and the sum of the G being stochastic, and
alpha = 1. So a statement about such operators that fails on a relay has no hypothesis to blame.
"""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array, eye, zeros
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.policies import Policy, reactive_policy
from theorycheck.games.pomg import POMG


@dataclass(frozen=True, eq=False)
class Relay:
    """A relay game with its opponent. It is its own `Channels`, on the opponent's last action."""

    #: (S,)
    initial: Array
    #: (H - 1, S, S): moves[h, b] is the law of the state after the opponent plays b at step h.
    moves: Array
    #: (H, S, S): replies[h, s] is the law of the opponent's action in state s.
    replies: Array
    #: The number of the learner's actions.
    actions: int = 1

    def world(self, h: int, states: Array) -> Array:
        return states if h == 0 else np.asarray(states @ self.moves[h - 1])

    def adversary(self, h: int, middles: Array) -> Array:
        return np.repeat(middles[:, :, None, None] * self.replies[h][:, None], self.actions, axis=2)

    @property
    def game(self) -> POMG:
        H, S, _ = self.replies.shape
        seen_by_both = eye(S)[:, :, None] * eye(S)[:, None, :]
        moves = np.concatenate([self.moves, eye(S)[None]])
        rewards = zeros((2, H, 1, S, 1, 1, 1))
        rewards[0, -1, 0, 1] += 1
        return POMG(
            self.initial,
            np.broadcast_to(seen_by_both, (H, S, S, S)),
            np.broadcast_to(moves[:, None, None], (H, S, self.actions, S, S)),
            rewards,
        )

    @property
    def response(self) -> Policy:
        return reactive_policy(self.replies)

    @property
    def hidden(self) -> HiddenChannels:
        """The same game and opponent, in the coordinates that work for every game."""
        return HiddenChannels(self.game, self.response)
