"""The spectral decomposition representation (Algorithm 3), by equation 5.

With row frequencies w and empirical conditionals F, equation 5 is the best rank-d approximation
of sqrt(w) F. So a singular value decomposition solves it exactly, and the base measure p cancels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.factors import Factors
from theorycheck.learners.ovi.representation import Counts, Fit, onto_simplex

#: Singular values below this share of the largest are rounding.
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class SDR:
    """Equation 5 with `rank` features.

    As printed its target is the next *history*, and only `rank` rows of the law get any mass.
    Aimed at the next *observation*, the fit is projected onto the simplex before planning.
    """

    rank: int
    target: Literal["observation", "history"] = "observation"

    def fit(
        self,
        counts: Counts,
        previous: Sequence[Fit] | None = None,
        rng: np.random.Generator | None = None,
    ) -> list[Fit]:
        return [self._fit_step(table) for table in counts]

    def _fit_step(self, counts: Array) -> Fit:
        if self.target == "history":
            features, law = _fit_histories(counts, self.rank)
        else:
            factors = spectral_factors(counts, self.rank)
            features, law = factors.features, onto_simplex(factors.law)
        # The objective is silent on unseen rows. A feature of 0 would deny them any bonus, so
        # they get a direction of their own, which the data never cover.
        unseen = counts.sum(axis=-1, keepdims=True) == 0
        return Fit(np.concatenate([features, unseen], axis=-1), law)


def spectral_factors(counts: Array, rank: int) -> Factors:
    """The minimiser of equation 5 for the next observation, from counts (X, A, O).

    The features have second moment I / rank on the data, in the directions that the data span.
    """
    weights, conditionals = _frequencies(counts)
    _, values, right = np.linalg.svd(np.sqrt(weights) * conditionals, full_matrices=False)
    kept = min(rank, np.count_nonzero(values > NEGLIGIBLE * values[0]))
    scale = np.sqrt(rank) * values[:kept]
    features = conditionals @ right[:kept].T / scale
    return Factors(features.reshape(*counts.shape[:2], kept), scale[:, None] * right[:kept])


def _fit_histories(counts: Array, rank: int) -> tuple[Array, Array]:
    """Features (X, A, d) and law (X, A, O) when each row has its own next histories.

    The rows then have disjoint supports, so the singular vectors are the rows themselves.
    """
    weights, conditionals = _frequencies(counts)
    energy = (weights * conditionals**2).sum(axis=1)
    kept = np.argsort(-energy, kind="stable")[: min(rank, np.count_nonzero(energy))]
    features = np.zeros((len(weights), len(kept)))
    features[kept, np.arange(len(kept))] = 1 / np.sqrt(rank * weights[kept, 0])
    law = np.zeros_like(conditionals)
    law[kept] = conditionals[kept]
    return features.reshape(*counts.shape[:2], len(kept)), law.reshape(counts.shape)


def _frequencies(counts: Array) -> tuple[Array, Array]:
    """The share of the data in each row (X A, 1), and each row's conditional law (X A, O)."""
    rows = counts.reshape(-1, counts.shape[-1])
    visits = rows.sum(axis=1, keepdims=True)
    return visits / visits.sum(), rows / np.maximum(visits, 1)
