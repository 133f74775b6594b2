"""A zero-sum block game with continuous observations, and the exploitability of a policy in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.linalg import hadamard

from theorycheck.arithmetic import Array
from theorycheck.equilibria import solve
from theorycheck.errors import InputError
from theorycheck.games.sampling import draw_rows

#: A step and its observations (N, D) to the laws of the joint action (N, A1, A2).
ReactivePolicy = Callable[[int, Array], Array]


class Transitions(NamedTuple):
    """What both players see in N episodes. The latent state is no part of it.

    observations, following: (H, N, D), before and after each step
    actions:                 (H, N), joint, with the first player outermost
    rewards:                 (H, N), the first player's; the second gets 1 minus that
    """

    observations: Array
    actions: Array
    rewards: Array
    following: Array


@dataclass(frozen=True)
class Simulator:
    """All that a learner gets of a game: its sizes, and episodes of any policy."""

    horizon: int
    dimension: int
    actions: tuple[int, int]
    play: Callable[[ReactivePolicy, int, np.random.Generator], Transitions]

    def uniform(self, step: int, observations: Array) -> Array:
        return np.full((len(observations), *self.actions), 1 / prod(self.actions))


@dataclass(frozen=True, eq=False)
class NoisyBlockGame:
    """Two players share one observation: a noisy, rotated code of the latent state and the step.

    rewards:     (H, S, A1, A2), the first player's; the second gets 1 minus that
    transitions: (H, S, A1, A2, S), from a uniform first state
    """

    rewards: Array
    transitions: Array
    noise: float = 0.1

    @classmethod
    def draw(
        cls, horizon: int, rng: np.random.Generator, states: int = 3, actions: int = 3
    ) -> "NoisyBlockGame":
        """Uniform rewards on (0, 1), and transition rows that are normalised uniforms."""
        if min(horizon, states, actions) < 1:
            raise InputError("a block game needs at least one step, one state and one action")
        rewards = rng.random((horizon, states, actions, actions))
        weights = rng.random((*rewards.shape, states))
        return cls(rewards, weights / weights.sum(axis=-1, keepdims=True))

    @property
    def horizon(self) -> int:
        return len(self.rewards)

    @property
    def states(self) -> int:
        return int(self.rewards.shape[1])

    @cached_property
    def mixing(self) -> Array:
        """(S + H + 1, D): rows of a Hadamard matrix. Leaving out the rest pads a code with 0."""
        length = self.states + self.horizon + 1
        return np.asarray(hadamard(1 << (length - 1).bit_length())[:length])

    @property
    def simulator(self) -> Simulator:
        return Simulator(self.horizon, self.mixing.shape[1], self.rewards.shape[2:], self.play)

    def observe(self, step: int, states: Array, rng: np.random.Generator) -> Array:
        """An observation of each state (N,) at a step from 0 to H: (N, D)."""
        codes = rng.normal(0, self.noise, size=(len(states), len(self.mixing)))
        codes[np.arange(len(states)), states] += 1
        codes[:, self.states + step] += 1
        return np.asarray(codes @ self.mixing, dtype=np.float32)

    def decode(self, observations: Array) -> Array:
        """The likeliest state of each observation (N, D)."""
        return np.asarray((observations @ self.mixing[: self.states].T).argmax(axis=-1))

    def play(self, policy: ReactivePolicy, count: int, rng: np.random.Generator) -> Transitions:
        """Independent episodes."""
        S = self.states
        states = rng.integers(S, size=count)
        seen, actions, rewards = [self.observe(0, states, rng)], [], []
        for h in range(self.horizon):
            joint = draw_rows(policy(h, seen[h]).reshape(count, -1), rng)
            actions.append(joint)
            rewards.append(self.rewards[h].reshape(S, -1)[states, joint])
            states = draw_rows(self.transitions[h].reshape(S, -1, S)[states, joint], rng)
            seen.append(self.observe(h + 1, states, rng))
        observations = np.stack(seen)
        return Transitions(
            observations[:-1], np.stack(actions), np.stack(rewards), observations[1:]
        )

    def myopic(self, step: int, observations: Array) -> Array:
        """An equilibrium of this step's rewards alone. It is given the rewards and the decoder."""
        rewards = self.rewards[step]
        return solve(np.stack([rewards, 1 - rewards], axis=1))[self.decode(observations)]


@dataclass(frozen=True)
class Exploitability:
    """What the two players gain, in sum, when each in turn plays a best response."""

    value: float
    #: The standard error of `value`, which comes from sampling observations.
    error: float
    #: The same against responders who see the latent state but not the observation's noise.
    state_only: float


def exploitability(
    game: NoisyBlockGame,
    policy: ReactivePolicy,
    rng: np.random.Generator,
    samples: int = 128,
    repeats: int = 16,
) -> Exploitability:
    """Backward induction on the true model, averaging over `samples` observations of each state.

    A responder sees the state and the observation, so it also exploits a policy that reacts to
    the noise. The error comes from independent `repeats` of the whole induction.
    """
    states = np.tile(np.arange(game.states).repeat(samples), repeats)
    shape = (repeats, game.states, samples, *game.rewards.shape[2:])
    rules = [policy(h, game.observe(h, states, rng)).reshape(shape) for h in range(game.horizon)]
    estimates = _summed_gains(game, rules)
    averaged = [rule.mean(axis=(0, 2), keepdims=True) for rule in rules]
    return Exploitability(
        value=float(estimates.mean()),
        error=float(estimates.std(ddof=1) / np.sqrt(repeats)),
        state_only=float(_summed_gains(game, averaged)[0]),
    )


def _summed_gains(game: NoisyBlockGame, rules: Sequence[Array]) -> Array:
    """rules[h] is (repeats, S, samples, A1, A2). Returns (repeats,).

    Both responders' values are in the first player's reward. The policy's own value cancels.
    """
    highest = lowest = np.zeros(rules[0].shape[:2])
    for h in reversed(range(game.horizon)):
        high, low = (
            game.rewards[h] + np.einsum("sabt,rt->rsab", game.transitions[h], later)
            for later in (highest, lowest)
        )
        first, second = rules[h].sum(axis=-1), rules[h].sum(axis=-2)
        highest = (second @ high.swapaxes(-1, -2)).max(axis=-1).mean(axis=-1)
        lowest = (first @ low).min(axis=-1).mean(axis=-1)
    return np.asarray((highest - lowest).mean(axis=-1))
