"""Markov chains and MDPs: the fully observed special cases, in every arithmetic."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array, Number, eye, solve
from theorycheck.games.kernels import require_distributions
from theorycheck.games.pomg import POMG


@dataclass(frozen=True, eq=False)
class MarkovChain:
    """initial: (S,). transitions: (S, S), a row for each state that is left."""

    initial: Array
    transitions: Array

    def __post_init__(self) -> None:
        require_distributions(self.initial, "the initial distribution", lambda index: "")
        require_distributions(self.transitions, "the transition kernel", _place)

    def law(self, steps: int) -> Array:
        """The law of the state after some steps. Shape (S,)."""
        law = self.initial
        for _ in range(steps):
            law = law @ self.transitions
        return law

    def occupancy(self, gamma: Number) -> Array:
        """The discounted share of time in each state, which sums to 1. Shape (S,)."""
        resolvent = eye(len(self.initial)) - gamma * self.transitions.T
        return np.asarray((1 - gamma) * solve(resolvent, self.initial))


@dataclass(frozen=True, eq=False)
class MDP:
    """initial: (S,). transitions: (S, A, S). rewards: (S, A). A policy is an array (S, A)."""

    initial: Array
    transitions: Array
    rewards: Array

    def __post_init__(self) -> None:
        require_distributions(self.initial, "the initial distribution", lambda index: "")
        require_distributions(self.transitions, "the transition kernel", _place)

    def chain(self, policy: Array) -> MarkovChain:
        """The chain of states under a policy."""
        return MarkovChain(self.initial, (policy[..., None] * self.transitions).sum(axis=1))

    def values(self, policy: Array, gamma: Number) -> Array:
        """A policy's discounted value in each state. Shape (S,)."""
        resolvent = eye(len(self.initial)) - gamma * self.chain(policy).transitions
        return np.asarray(solve(resolvent, (policy * self.rewards).sum(axis=1)))

    def action_values(self, policy: Array, gamma: Number) -> Array:
        """A policy's discounted Q function. Shape (S, A)."""
        return self._lookahead(self.values(policy, gamma), gamma)

    def occupancy(self, policy: Array, gamma: Number) -> Array:
        """A policy's discounted share of time in each state, which sums to 1. Shape (S,)."""
        return self.chain(policy).occupancy(gamma)

    def _lookahead(self, v: Array, gamma: Number) -> Array:
        """(S,) -> (S, A)."""
        return np.asarray(self.rewards + gamma * (self.transitions @ v))

    def bellman(self, v: Array, gamma: Number) -> Array:
        """The Bellman optimality operator. (S,) -> (S,)."""
        return np.asarray(self._lookahead(v, gamma).max(axis=1))

    def greedy(self, v: Array, gamma: Number) -> Array:
        """The policy (S, A) that takes the first of the best actions against the values v."""
        return np.asarray(eye(self.rewards.shape[1])[self._lookahead(v, gamma).argmax(axis=1)])

    def optimal_values(self, gamma: Number) -> Array:
        """By policy iteration, which ends at the exact answer. Shape (S,)."""
        actions, tried = self.rewards.argmax(axis=1), set()
        # Between tied actions rounding may go round in a circle, so any repeat is the end.
        while (choice := tuple(actions.tolist())) not in tried:
            tried.add(choice)
            v = self.values(eye(self.rewards.shape[1])[actions], gamma)
            actions = self._lookahead(v, gamma).argmax(axis=1)
        return v

    def game(self, horizon: int) -> POMG:
        """The first steps of the MDP, as a one-player game that shows its state."""
        S, A = self.rewards.shape
        return POMG(
            self.initial,
            np.broadcast_to(eye(S), (horizon, S, S)),
            np.broadcast_to(self.transitions, (horizon, S, A, S)),
            self.rewards.reshape(1, 1, S, 1, A),
        )


def _place(index: tuple[int, ...]) -> str:
    return " at " + ", ".join(
        f"{axis} {i}" for axis, i in zip(("state", "action"), index, strict=False)
    )
