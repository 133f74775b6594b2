"""The replay buffer of the block game's learners, and the episodes at which they update."""

import sys
from collections.abc import Sequence

import numpy as np

from theorycheck.errors import InputError
from theorycheck.games.noisy_blocks import Transitions


def remember(old: Transitions | None, new: Transitions, capacity: int = sys.maxsize) -> Transitions:
    """The latest episodes, up to `capacity` transitions for each step."""
    parts = zip(*([new] if old is None else [old, new]), strict=True)
    return Transitions(*(np.concatenate(part, axis=1)[:, -capacity:] for part in parts))


def minibatches(
    data: Transitions, step: int, count: int, size: int, rng: np.random.Generator
) -> Transitions:
    """One step's transitions, drawn with replacement. The leading axes are (count, size)."""
    rows = rng.integers(data.actions.shape[1], size=(count, size))
    return Transitions(*(part[step][rows] for part in data))


def schedule(checkpoints: Sequence[int], every: int, also: Sequence[int] = ()) -> list[int]:
    """After how many episodes to update: the multiples of `every`, the checkpoints, and `also`."""
    if not checkpoints or checkpoints[0] < 1 or (np.diff(checkpoints) <= 0).any():
        raise InputError(f"checkpoints must be increasing and positive, not {list(checkpoints)}")
    last = checkpoints[-1]
    return sorted({*checkpoints, *range(every, last, every), *(n for n in also if 0 < n < last)})
