"""One player's choice at one step, against the rule that the others follow.

Joint actions are flat, first player outermost. A deviator under "ce" hears its own recommended
action before it chooses. Under "ne" and "cce" it hears nothing, which counts as R = 1.
"""

from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.equilibria.deviations import require_concept
from theorycheck.errors import InputError


def own_axis(table: Array, sizes: tuple[int, ...], player: int) -> Array:
    """Split a last axis of joint symbols into (earlier players', own, later players')."""
    split = (prod(sizes[:player]), sizes[player], prod(sizes[player + 1 :]))
    return table.reshape(*table.shape[:-1], *split)


@dataclass(frozen=True)
class Deviator:
    actions: tuple[int, ...]
    player: int
    concept: str

    def __post_init__(self) -> None:
        require_concept(self.concept)
        if not 0 <= self.player < len(self.actions):
            raise InputError(f"the players are 0..{len(self.actions) - 1}, not {self.player}")

    @property
    def recommendations(self) -> int:
        return self.actions[self.player] if self.concept == "ce" else 1

    def facing(self, rule: Array) -> Array:
        """(..., A) -> (..., R, A): the chance of recommendation r with the others' part of a."""
        split = own_axis(rule, self.actions, self.player)
        heard = split if self.concept == "ce" else split.sum(axis=-2, keepdims=True)
        others = np.moveaxis(heard, -2, -3)[..., None, :]
        spread = np.repeat(others, self.actions[self.player], axis=-2)
        return spread.reshape(*rule.shape[:-1], self.recommendations, rule.shape[-1])

    def by_own_action(self, table: Array) -> Array:
        """(..., A) -> (..., own actions), summed over the others' actions."""
        return np.asarray(own_axis(table, self.actions, self.player).sum(axis=(-3, -1)))

    def reply(self, rule: Array, worth: Array) -> tuple[Array, Array]:
        """The best value (...) and choices (..., R), when joint actions are worth (..., A)."""
        return choose(self.by_own_action(self.facing(rule) * worth[..., None, :]))


def choose(worth: Array) -> tuple[Array, Array]:
    """(..., R, own actions) -> the best actions' worth summed over R, and which they are."""
    choices = worth.argmax(axis=-1)
    best = np.take_along_axis(worth, choices[..., None], axis=-1)
    return best.sum(axis=(-2, -1)), choices
