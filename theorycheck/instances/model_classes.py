"""Finite classes that hold the truth among models that are wrong on many scales.

With errors of one size, maximum likelihood finds the truth at some n and shows no rate after it.
The truth comes last, so it wins no tie.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.errors import InputError
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.pomg import POMG


def model_class(
    truth: Sequence[Factors], rng: np.random.Generator, size: int = 64, least_error: float = 1e-5
) -> list[Factors]:
    """For each step, `size` models of the truth's rank and norms, in floats.

    One in eight has a wrong decoder: it shuffles the windows. One in eight is aliased: it gives
    one window and action the feature of another, and so is right on data that miss that pair.
    The rest are mixtures of the truth and noise, with weights spread evenly in the logarithm.
    """
    _require_size(size)
    few = size // 8
    classes = []
    for step in truth:
        decoders = [replace(step, features=rng.permutation(step.features)) for _ in range(few)]
        aliases = [_aliased(step, rng) for _ in range(few)]
        weights = _weights(size - 2 * few - 1, least_error, rng)
        mixtures = [_mixture(step, weight, rng) for weight in weights]
        classes.append(class_of([*decoders, *aliases, *mixtures, step]))
    return classes


def game_class(
    truth: POMG, rng: np.random.Generator, size: int = 64, least_error: float = 1e-5
) -> list[POMG]:
    """Whole games in floats: the truth, with noise mixed into its transitions and emissions."""
    _require_size(size)
    H, S = truth.horizon, truth.states
    initial, emissions, transitions, rewards = map(
        to_float, (truth.initial, truth.emissions, truth.transitions, truth.rewards)
    )
    games = []
    for weight in [*_weights(size - 1, least_error, rng), 0]:
        moved = transitions @ _blur(S, weight, rng)
        seen = emissions.reshape(H, S, -1) @ _blur(emissions[0, 0].size, weight, rng)
        games.append(POMG(initial, seen.reshape(emissions.shape), moved, rewards))
    return games


def _weights(count: int, least: float, rng: np.random.Generator) -> Array:
    """One weight from each of `count` equal slices of the logarithms of [least, 1], falling."""
    return np.asarray(least ** ((np.arange(count) + rng.random(count)) / max(count, 1)))


def _blur(count: int, weight: float, rng: np.random.Generator) -> Array:
    """A stochastic matrix that mixes the identity with noise."""
    return (1 - weight) * np.eye(count) + weight * rng.dirichlet(np.ones(count), size=count)


def _mixture(step: Factors, weight: float, rng: np.random.Generator) -> Factors:
    # Mixing rows and blurring outcomes gives a valid law even where the factors have signs.
    shuffled = rng.permutation(step.features.reshape(-1, step.rank)).reshape(step.features.shape)
    blur = _blur(step.emissions.shape[-1], weight, rng)
    return Factors((1 - weight) * step.features + weight * shuffled, step.emissions @ blur)


def _aliased(step: Factors, rng: np.random.Generator) -> Factors:
    rows = step.features.reshape(-1, step.rank).copy()
    rows[rng.integers(len(rows))] = rows[rng.integers(len(rows))]
    return replace(step, features=rows.reshape(step.features.shape))


def _require_size(size: int) -> None:
    if size < 1:
        raise InputError(f"a class needs at least 1 model, not {size}")
