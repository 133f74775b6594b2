"""The continuous class of tabular worlds with linear opponents: its laws, their gradients, and EM.

A model is one flat vector: the initial law, the emissions, the transitions and the opponent's
mixing matrix, in rows that each sum to 1. The opponent's features are known.
"""

from collections.abc import Callable, Sequence
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games import POMG, Policy
from theorycheck.games.kernels import require_room
from theorycheck.games.laws import require_fit, tree_shape
from theorycheck.games.opponents import Block
from theorycheck.learners.regret.problem import visible_returns

#: Takes the derivative of something in the laws, (policies, trajectories), to that in the model.
PullBack = Callable[[Array], Array]

#: Keeps a logarithm finite where an optimiser steps onto a law that rules the data out.
SMALLEST_PROBABILITY = 1e-300


class TabularClass:
    """All games with the sizes and rewards of `like`, each with any opponent `mixing @ features`.

    The kernels of `like` are not used. `features` is as in `linear_opponent`.
    """

    def __init__(
        self,
        like: POMG,
        policies: Sequence[Policy],
        features: Callable[[Block], Array],
        memory: int = 1,
    ) -> None:
        if like.players != 2 or (returns := visible_returns(like)) is None:
            raise InputError(
                "the continuous class needs a game of 2 players in which the learner's reward "
                "depends only on its own observations and actions"
            )
        H, S, (O_A, O_B), (A, B) = like.horizon, like.states, like.observations, like.actions
        require_room(len(policies) * prod(tree_shape(like, H)) * S, "the continuous class")
        for policy in policies:
            require_fit(policy, "the learner's policy", like, O_A, A)
        self.like, self.returns = like, returns
        self._own_weights = np.array([policy.weights() for policy in policies])
        #: For each step, (policies, opponent's histories, O_B, d).
        self._features = np.split(
            np.array([features((policy,) * memory) for policy in policies]),
            np.cumsum([(O_B * B) ** h for h in range(H - 1)], dtype=int),
            axis=1,
        )
        d = self._features[0].shape[-1]
        self._shapes = [(S,), (H, S, O_A * O_B), (H, S, A, B, S), (d, B)]
        widths = [shape[-1] for shape in self._shapes for _ in range(prod(shape[:-1]))]
        #: The row to which each entry of a model belongs.
        self.rows = np.repeat(np.arange(len(widths)), widths)

    def normalised(self, weights: Array) -> Array:
        """The model whose rows are proportional to those of some positive weights."""
        return np.asarray(weights / np.bincount(self.rows, weights)[self.rows])

    def random_model(self, rng: np.random.Generator) -> Array:
        return self.normalised(rng.exponential(size=len(self.rows)))

    def game_and_mixing(self, model: Array) -> tuple[POMG, Array]:
        """A model as a game and the mixing matrix (B, d) of its opponent."""
        initial, emissions, transitions, replies = self._parts(model)
        return POMG(initial, emissions, transitions, self.like.rewards), replies.T

    def laws(self, model: Array) -> tuple[Array, PullBack]:
        """The law of each policy's trajectory, (policies, trajectories), and its derivative."""
        initial, emissions, transitions, replies = self._parts(model)
        count, S = len(self._own_weights), self.like.states
        # Axes: policy i, histories x and y, observations o and p, actions a and b, states s and t.
        steps = np.einsum("hsop,hsabt->hsopabt", emissions, transitions)
        responses = [features @ replies for features in self._features]
        states, moved = [np.broadcast_to(initial, (count, 1, 1, S))], []
        for step, response in zip(steps, responses, strict=True):
            moved.append(np.einsum("ixys,sopabt->ixoaypbt", states[-1], step))
            grown = moved[-1] * response[:, None, None, None, ..., None]
            states.append(grown.reshape(count, prod(grown.shape[1:4]), -1, S))

        def pull_back(slope: Array) -> Array:
            back = np.broadcast_to((slope * self._own_weights)[..., None, None], states[-1].shape)
            by_step, by_reply = np.zeros_like(steps), np.zeros_like(replies)
            for h in reversed(range(len(steps))):
                back = back.reshape(moved[h].shape)
                by_response = np.einsum("ixoaypbt,ixoaypbt->iypb", back, moved[h])
                by_reply += np.einsum("iypd,iypb->db", self._features[h], by_response)
                back = back * responses[h][:, None, None, None, ..., None]
                by_step[h] = np.einsum("ixoaypbt,ixys->sopabt", back, states[h])
                back = np.einsum("ixoaypbt,sopabt->ixys", back, steps[h])
            by_emission = np.einsum("hsopabt,hsabt->hsop", by_step, transitions)
            by_transition = np.einsum("hsopabt,hsop->hsabt", by_step, emissions)
            parts = [back.sum(axis=(0, 1, 2)), by_emission, by_transition, by_reply]
            return np.concatenate([part.reshape(-1) for part in parts])

        return self._own_weights * states[-1].sum(axis=(2, 3)), pull_back

    def log_likelihood(self, model: Array, counts: Array) -> tuple[float, Array]:
        """The log-likelihood of counts (policies, trajectories), and its gradient."""
        laws, pull_back = self.laws(model)
        laws = np.maximum(laws, SMALLEST_PROBABILITY)
        return float((counts * np.log(laws)).sum()), pull_back(counts / laws)

    def value(self, model: Array, policy: int) -> tuple[float, Array]:
        """A policy's value, and its gradient."""
        laws, pull_back = self.laws(model)
        slope = np.zeros_like(laws)
        slope[policy] = self.returns
        return float(laws[policy] @ self.returns), pull_back(slope)

    def em(self, model: Array, counts: Array, steps: int = 100, tolerance: float = 1e-3) -> Array:
        """Climb the likelihood by EM, until a step gains less than `tolerance`."""
        before = -np.inf
        for _ in range(steps):
            likelihood, gradient = self.log_likelihood(model, counts)
            if likelihood - before < tolerance:
                break
            # An entry times the slope in it is its expected count. Unused rows stay as they are.
            expected = model * gradient
            used = np.bincount(self.rows, expected)[self.rows] > 0
            model, before = self.normalised(np.where(used, expected, model)), likelihood
        return model

    def _parts(self, model: Array) -> list[Array]:
        pieces = np.split(model, np.cumsum([prod(shape) for shape in self._shapes[:-1]]))
        parts = [piece.reshape(shape) for piece, shape in zip(pieces, self._shapes, strict=True)]
        parts[1] = parts[1].reshape(self.like.emissions.shape)
        return parts
