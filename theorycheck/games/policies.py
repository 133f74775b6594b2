"""Policies that depend on the whole history within an episode.

A *history* of length h is (o_0, a_0, ..., o_{h-1}, a_{h-1}). Its index reads those symbols as the
digits of one number, the earliest first: appending (o, a) turns index i into (i * O + o) * A + a.
So an axis over the (O * A) ** h histories reshapes to (O, A, O, A, ...).

A player's private policy is a `Policy` over its own observations and actions. A correlated policy
that sees the joint history is a `Policy` over joint observations and joint actions, which are
numbered with the first player outermost.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from theorycheck.arithmetic import Array, frac, number
from theorycheck.errors import InputError
from theorycheck.games.kernels import Index, require_distributions, require_room

History = tuple[tuple[int, int], ...]


def history_count(observations: int, actions: int, horizon: int) -> int:
    """The number of histories shorter than `horizon`: the rows of a policy's table."""
    branching = observations * actions
    return horizon if branching == 1 else int(branching**horizon - 1) // (branching - 1)


def history_index(history: Iterable[tuple[int, int]], observations: int, actions: int) -> int:
    """The index of a list of (observation, action) pairs among the histories of its length."""
    index = 0
    for observation, action in history:
        index = (index * observations + observation) * actions + action
    return index


def histories(observations: int, actions: int, length: int) -> Iterable[History]:
    """All histories of one length, in the order of their indices."""
    return product(product(range(observations), range(actions)), repeat=length)


@dataclass(frozen=True, eq=False)
class Policy:
    """table[history, o, a] is the chance of action a after the history and then observation o.

    The table lists the empty history, then those of length 1, and so on up to length H - 1.
    """

    table: Array
    horizon: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", np.asarray(self.table))
        if self.table.ndim != 3 or self.table.size == 0:
            raise InputError(f"a policy must have shape (histories, O, A), not {self.table.shape}")
        object.__setattr__(self, "horizon", self._step_of(len(self.table) - 1) + 1)
        if len(self.table) != self._start(self.horizon):
            raise InputError(
                f"a policy with {self.observations} observations and {self.actions} actions needs "
                f"{self._start(self.horizon)} histories for {self.horizon} steps, "
                f"not {len(self.table)}"
            )
        require_distributions(self.table, "the policy", self._place)

    @property
    def observations(self) -> int:
        return int(self.table.shape[1])

    @property
    def actions(self) -> int:
        return int(self.table.shape[2])

    def step(self, h: int) -> Array:
        """The rule at step h, of shape ((O * A) ** h, O, A)."""
        return self.table[self._start(h) : self._start(h + 1)]

    def weights(self, length: int | None = None) -> Array:
        """The product of the policy's own action probabilities along each history of a length.

        Shape ((O * A) ** length,). The length is the horizon by default.
        """
        weights = np.ones(1, dtype=self.table.dtype)
        for h in range(self.horizon if length is None else length):
            weights = (weights[:, None, None] * self.step(h)).reshape(-1)
        return weights

    def _start(self, h: int) -> int:
        return history_count(self.observations, self.actions, h)

    def _step_of(self, row: int) -> int:
        h = 0
        while self._start(h + 1) <= row:
            h += 1
        return h

    def _place(self, index: Index) -> str:
        row, observation = index
        h = self._step_of(row)
        return f" at step {h}, history {row - self._start(h)}, observation {observation}"


def policy_from_steps(steps: Sequence[Array]) -> Policy:
    """The policy whose rule at step h is steps[h], of shape ((O * A) ** h, O, A)."""
    return Policy(np.concatenate(steps))


def reactive_policy(rules: Array) -> Policy:
    """The policy that looks only at the step and the latest observation. rules: (H, O, A)."""
    rules = np.asarray(rules)
    H, O, A = rules.shape
    require_room(history_count(O, A, H) * O * A, "a policy", exact=rules.dtype == object)
    return Policy(np.repeat(rules, [(O * A) ** h for h in range(H)], axis=0))


def uniform_policy(observations: int, actions: int, horizon: int) -> Policy:
    return reactive_policy(np.full((horizon, observations, actions), frac(1, actions)))


def open_loop_policy(observations: int, actions: int, sequence: Sequence[int]) -> Policy:
    """The policy that plays sequence[h] at step h whatever it sees."""
    choices = np.repeat(np.asarray(sequence, dtype=int)[:, None], observations, axis=1)
    return reactive_policy(point_masses(choices, actions))


def deterministic_policy(
    observations: int, actions: int, horizon: int, choose: Callable[[History, int], int]
) -> Policy:
    """The policy that plays choose(history, observation)."""
    require_room(history_count(observations, actions, horizon) * observations * actions, "a policy")
    choices = [
        [choose(history, observation) for observation in range(observations)]
        for h in range(horizon)
        for history in histories(observations, actions, h)
    ]
    return Policy(point_masses(np.array(choices), actions))


def joint_policy(policies: Sequence[Policy]) -> Policy:
    """Independent private policies, written as one policy over the joint history."""
    return reduce(_pair, policies)


def point_masses(outcomes: ArrayLike, count: int) -> Array:
    """Integers in range(count) as distributions on a new last axis, in the current arithmetic."""
    chosen = np.asarray(outcomes)
    if chosen.size and not 0 <= chosen.min() <= chosen.max() < count:
        raise InputError(f"outcomes must lie in 0..{count - 1}, not {chosen.min()}..{chosen.max()}")
    return np.asarray(np.where(chosen[..., None] == np.arange(count), number(1), number(0)))


def _pair(first: Policy, second: Policy) -> Policy:
    if first.horizon != second.horizon:
        raise InputError(f"policies have different horizons: {first.horizon}, {second.horizon}")
    O, A = first.observations * second.observations, first.actions * second.actions
    entries = history_count(O, A, first.horizon) * O * A
    require_room(entries, "a joint policy", exact=first.table.dtype == object)
    steps = []
    for h in range(first.horizon):
        # One axis a symbol, with the two players' symbols side by side.
        left = first.step(h).reshape((first.observations, 1, first.actions, 1) * (h + 1))
        right = second.step(h).reshape((1, second.observations, 1, second.actions) * (h + 1))
        steps.append((left * right).reshape(-1, O, A))
    return policy_from_steps(steps)
