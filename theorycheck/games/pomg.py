"""Tabular episodic partially observable Markov games, for any number of players.

At each step the state emits a joint observation, each player sees its own part and acts, the
rewards are paid, and the state moves. Steps, states, observations and actions count from 0.
"""

from dataclasses import dataclass, fields

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.kernels import Index, require_distributions


@dataclass(frozen=True, eq=False)
class POMG:
    """A game with n players and H steps. Its arrays hold floats, or exact numbers.

    initial:     (S,)
    emissions:   (H, S, O_1, ..., O_n), the law of the joint observation
    transitions: (H, S, A_1, ..., A_n, S); the last step's leads to a state that nobody observes
    rewards:     (n, H, S, O_1, ..., O_n, A_1, ..., A_n); an axis of size 1 is broadcast
    """

    initial: Array
    emissions: Array
    transitions: Array
    rewards: Array

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, np.asarray(getattr(self, field.name)))
        self._check_shapes()
        require_distributions(self.initial, "the initial distribution", lambda index: "")
        require_distributions(self.emissions, "the emission kernel", _place, self.players)
        require_distributions(self.transitions, "the transition kernel", _place)
        if self.rewards.dtype.kind == "f" and not np.isfinite(self.rewards).all():
            index = np.argwhere(~np.isfinite(self.rewards))[0].tolist()
            raise InputError(f"the reward of player {index[0]}{_place(index[1:3])} is not finite")

    @property
    def players(self) -> int:
        return self.emissions.ndim - 2

    @property
    def horizon(self) -> int:
        return len(self.emissions)

    @property
    def states(self) -> int:
        return len(self.initial)

    @property
    def observations(self) -> tuple[int, ...]:
        """The number of observations of each player."""
        return tuple(self.emissions.shape[2:])

    @property
    def actions(self) -> tuple[int, ...]:
        """The number of actions of each player."""
        return tuple(self.transitions.shape[2:-1])

    @property
    def exact(self) -> bool:
        """Whether the kernels hold exact numbers."""
        kernels = (self.initial, self.emissions, self.transitions)
        return any(kernel.dtype == object for kernel in kernels)

    @property
    def joint_emissions(self) -> Array:
        """The emissions with one axis for the joint observation: (H, S, O_1 * ... * O_n)."""
        return self.emissions.reshape(self.horizon, self.states, -1)

    @property
    def full_rewards(self) -> Array:
        """A read-only view of the rewards with every axis at its full size."""
        return np.broadcast_to(self.rewards, self._reward_shape)

    @property
    def _reward_shape(self) -> tuple[int, ...]:
        return (self.players, self.horizon, self.states, *self.observations, *self.actions)

    def _check_shapes(self) -> None:
        if self.initial.ndim != 1:
            raise InputError(f"initial must have shape (S,), not {self.initial.shape}")
        S = self.states
        if self.emissions.ndim < 3 or self.emissions.shape[1] != S:
            raise InputError(
                f"emissions must have shape (H, S = {S}, O_1, ..., O_n), not {self.emissions.shape}"
            )
        n, H = self.players, self.horizon
        if len(self.actions) != n or self.transitions.shape != (H, S, *self.actions, S):
            raise InputError(
                f"transitions must have shape (H = {H}, S = {S}, one action axis for each of "
                f"{n} players, S = {S}), not {self.transitions.shape}"
            )
        full, given = self._reward_shape, self.rewards.shape
        if len(given) != len(full) or any(
            size not in (1, most) for size, most in zip(given, full, strict=True)
        ):
            raise InputError(
                f"rewards must have shape (players, H, S, O_1, ..., A_1, ...) = {full}, "
                f"with 1 on any axis that they ignore, not {given}"
            )


def _place(index: Index) -> str:
    step, state, *action = index
    place = f" at step {step}, state {state}"
    return f"{place}, action ({', '.join(map(str, action))})" if action else place
