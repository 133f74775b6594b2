"""Finite classes of models around a truth, and the samples that choose among them."""

from typing import Any

import numpy as np
from scipy.linalg import hadamard

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

#: X pairs of a history and an action. Each rival lies part of the way from the truth to another
#: model, since only rivals at a distance near 1 / sqrt(n) can be mistaken for it.
FINITE_CLASS = {
    "X": tc.Size(1, 16),
    "O": tc.Size(2, 3),
    "rivals": tc.Size(1, 32),
    "n": tc.Size(1, 400),
    "rho": tc.Simplex("X"),
    "truth": tc.Simplex("X", "O"),
    "others": tc.Simplex("rivals", "X", "O"),
    "distances": tc.Real(0.02, 1, shape=("rivals",), log=True),
    "delta": tc.Real(0.01, 0.5, log=True),
}


def model_class(truth: Array, others: Array, distances: Array) -> Array:
    """Models along the first axis. The truth comes last, so that it loses ties."""
    rivals = truth + (distances * (others - truth).T).T
    return np.concatenate([rivals, truth[None]])


def biased_coins(X: int, delta: Number) -> dict[str, Any]:
    """X fair coins, and 2 X rivals that bias them all, in orthogonal patterns and their opposites.

    Each is three standard errors off. They fit the noise independently, so one of many often wins.
    """
    signs = np.concatenate([hadamard(X), -hadamard(X)])
    return {
        "n": 400,
        "rho": np.full(X, 1 / X),
        "truth": np.full((X, 2), 0.5),
        "others": np.eye(2)[(signs + 1) // 2],
        "distances": np.full(2 * X, 0.15),
        "delta": delta,
    }


def hard_classes() -> list[dict[str, Any]]:
    """The size of the class matters, or the confidence does, or both."""
    return [biased_coins(16, 0.5), biased_coins(1, 0.01), biased_coins(16, 0.01)]
