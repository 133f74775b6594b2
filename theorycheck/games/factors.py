"""Low-rank laws: P(o' | x, a) = <features[x, a], emissions[:, o']>, for a window x."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from theorycheck.arithmetic import Array, rank, to_float

DESIGN_STEPS = 200


@dataclass(frozen=True, eq=False)
class Factors:
    """One step's law in factored form. A leading axis on both arrays makes it a class of models.

    features:  (X, A, d) or (models, X, A, d)
    emissions: (d, O) or (models, d, O)
    """

    features: Array
    emissions: Array

    @cached_property
    def law(self) -> Array:
        """(X, A, O) or (models, X, A, O)."""
        return np.asarray(self.features @ self.emissions[..., None, :, :])

    @property
    def rank(self) -> int:
        return int(self.features.shape[-1])

    def __len__(self) -> int:
        """The number of models in a class."""
        return len(self.features)

    def __getitem__(self, model: int) -> "Factors":
        return Factors(self.features[model], self.emissions[model])


def class_of(models: Sequence[Factors]) -> Factors:
    """Several models of one step as a class."""
    return Factors(
        np.stack([model.features for model in models]),
        np.stack([model.emissions for model in models]),
    )


def law_rank(law: Array) -> int:
    """The rank of a law (X, A, O), as a matrix with one row for each window and action."""
    return int(rank(law.reshape(-1, law.shape[-1])))


def factorise(law: Array) -> Factors:
    """Factors of the least rank d, in floats, with the norms that low-rank analyses ask for.

    Features have norm at most 1, and |emissions @ g| is at most about sqrt(d) for g in [0, 1].
    Whitening under the G-optimal design on the rows gives both (Kiefer and Wolfowitz).
    """
    d = law_rank(law)
    rows = to_float(law).reshape(-1, law.shape[-1])
    basis = np.linalg.svd(rows, full_matrices=False).Vh[:d]
    points = rows @ basis.T
    design = np.full(len(points), 1 / len(points))
    for _ in range(DESIGN_STEPS):
        root = np.linalg.qr(np.sqrt(design)[:, None] * points, mode="r")
        whitened = points @ np.linalg.inv(root)
        leverage = (whitened**2).sum(axis=1)
        design = design * leverage / d
    radius = np.sqrt(leverage.max())
    return Factors((whitened / radius).reshape(*law.shape[:-1], d), radius * root @ basis)
