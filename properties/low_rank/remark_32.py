"""Remark 32: the spectra of common kernels."""

from math import comb

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, eigenvalues

from . import paper


@paper.claim(
    "Remark 32 (finite spectrum)",
    tex=r"\operatorname{rank} \left[x_i^\top x_j\right] \le d, \quad"
    r" \operatorname{rank} \left[(1 + x_i^\top x_j)^p\right] \le \binom{d + p}{p}",
    cost=3,
)
@tc.forall(d=tc.Size(1, 2), degree=tc.Size(1, 3), m=tc.Size(2, 12), points=tc.Ball("m", "d"))
def remark_32_finite(d: int, degree: int, points: Array) -> list[tc.Relation]:
    """The linear and the polynomial kernel have a finite spectrum: the rank of their Gram matrices
    does not grow with the number of points.

    Such kernels are only semidefinite, which Assumption 3 allows and Definition 27 does not.
    """
    products = points @ points.T
    return [
        tc.le(tc.rank(products), d),
        tc.le(tc.rank((1 + products) ** degree), comb(d + degree, degree)),
    ]


def grid_distances(m: int) -> Array:
    """Between the midpoints of m equal cells of [0, 1]."""
    cells = np.arange(m)
    return np.asarray(abs(cells[:, None] - cells) / m)


def spectrum(gram: Array) -> Array:
    """The eigenvalues of the integral operator on the grid, descending."""
    return eigenvalues(gram / len(gram))[::-1]


@paper.claim(
    "Remark 32 (polynomial decay)",
    tex=r"k(x, x') = e^{-|x - x'| / \ell} \quad\Rightarrow\quad \nu_i \le i^{-2}",
    reading="as printed, on [0, 1] and with constant 1",
    cost=4,
)
@tc.forall(m=tc.Size(2, 32), length=tc.Real(1, 4))
def remark_32_matern(m: int, length: Number) -> tc.Relation:
    """The eigenvalues of the Matern kernel of order 1/2 on [0, 1] decay like $i^{-2}$.

    The operator is taken on a grid of m points, with a length scale of at least 1.
    """
    nu = spectrum(tc.exp(-grid_distances(m) / length))
    return tc.le(nu, 1 / np.arange(1, m + 1) ** 2)


@paper.claim(
    "Remark 32 (exponential decay)",
    tex=r"k(x, x') = e^{-(x - x')^2 / 2\ell^2} \quad\Rightarrow\quad \nu_i \le e^{1 - i}",
    reading="as printed, on [0, 1] and with constants e and 1",
    cost=4,
)
@tc.forall(m=tc.Size(2, 24), length=tc.Real(0.5, 4))
def remark_32_gaussian(m: int, length: Number) -> tc.Relation:
    """The eigenvalues of the Gaussian kernel on [0, 1] decay at least geometrically.

    The operator is taken on a grid of m points, with a length scale of at least 1/2.
    """
    nu = spectrum(tc.exp(-((grid_distances(m) / length) ** 2) / 2))
    return tc.le(nu, tc.exp(-np.arange(m)))
