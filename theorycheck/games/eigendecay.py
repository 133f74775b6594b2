"""The three ways in which the eigenvalues of a kernel on a latent space may fall."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from theorycheck.arithmetic import Array, Number, exp, frac, log, number
from theorycheck.errors import InputError

Regime = Literal["finite", "polynomial", "exponential"]
REGIMES: tuple[Regime, ...] = get_args(Regime)


@dataclass(frozen=True)
class Eigendecay:
    """Eigenvalue i is 1 up to beta and then 0, or i^-beta, or exp(1 - i^beta). The first is 1."""

    regime: Regime
    beta: Number

    def __post_init__(self) -> None:
        if self.regime not in REGIMES:
            raise InputError(f"unknown eigendecay {self.regime!r}: use {', '.join(REGIMES)}")
        least = 1 if self.regime == "polynomial" else 0
        if self.beta <= least:
            raise InputError(f"{self.regime} eigendecay needs beta > {least}, not {self.beta}")

    def eigenvalues(self, count: int) -> Array:
        i = number(np.arange(1, count + 1))
        if self.regime == "finite":
            return np.asarray(number((i <= self.beta).astype(int)))
        if self.regime == "polynomial":
            return np.asarray(1 / i**self.beta)
        return np.asarray(exp(1 - i**self.beta))

    def complexity(self, episodes: Number) -> Number:
        """What the spectrum adds to the regulariser lambda, for this many episodes."""
        if self.regime == "finite":
            return self.beta * log(episodes)
        if self.regime == "polynomial":
            return number(episodes) ** frac(1, 1 + self.beta)
        return log(episodes) ** frac(1, self.beta)
