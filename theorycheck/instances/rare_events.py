"""Pairs of models that differ only after an event of small probability.

A bound that swaps a sum for an expectation, or otherwise divides by a probability, passes random
tests and fails here by a factor of 1 / rarity, at fixed sizes.
"""

import numpy as np

from theorycheck.arithmetic import Array, Number, eye
from theorycheck.games.policies import point_masses
from theorycheck.instances.relays import Relay


def rare_event(rarity: Number, outcomes: int = 2) -> Array:
    """A distribution that spreads `rarity` evenly over all outcomes but the first."""
    return np.array([1 - rarity] + [rarity / (outcomes - 1)] * (outcomes - 1))


def rare_event_pair(rarity: Number) -> tuple[Relay, Relay]:
    """(truth, rival): one two-step world, and opponents that differ only in a rare first state."""
    initial, moves = rare_event(rarity), eye(2)[None]
    return (
        Relay(initial, moves, replies=point_masses([[0, 0], [0, 0]], 2)),
        Relay(initial, moves, replies=point_masses([[0, 1], [0, 0]], 2)),
    )
