"""Equation 21, Theorem 29 and Remark 32: random features and the spectra of kernels."""

from math import comb

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, eigenvalues

from . import paper

MERCER = r"\sup_{x,x'} \left|k(x,x') - \sum_{i \le m} \nu_i\, e_i(x)\, e_i(x')\right|"


@paper.claim(
    "Equation 21",
    tex=r"\langle p(\cdot \mid x), w \rangle"
    r" = \mathbb{E}_{p(z \mid x),\, P(\xi)}[\tilde{w}(\xi)\,\psi(z; \xi)]",
    reading="as printed, for w in the kernel's Hilbert space",
    cost=2,
)
@tc.forall(
    Z=tc.Size(1, 5),
    F=tc.Size(1, 5),
    p=tc.Simplex("Z"),
    P=tc.Simplex("F"),
    psi=tc.Real(-1, 1, shape=("Z", "F")),
    coefficients=tc.Real(-1, 1, shape=("Z",)),
)
def equation_21(p: Array, P: Array, psi: Array, coefficients: Array) -> tc.Relation:
    """The mean of a function w of the latent is an expectation over the latent and a random
    feature together, so that sampling both estimates it without bias.

    There are Z latents and F features, and w is any combination of the kernel's sections.
    """
    kernel = (psi * P) @ psi.T
    w = kernel @ coefficients
    w_tilde = coefficients @ psi
    return tc.eq(p @ w, (np.outer(p, P) * w_tilde * psi).sum())


@paper.claim(
    "Theorem 29",
    tex=MERCER + r" \to 0",
    family=lambda k: {"width": k, "correlation": 0},
    argued="that no series reaches the error 1/2 on a window with fewer terms than this",
    expect="suspicious",
    cost=4,
)
@tc.forall(width=tc.Size(1, 64), correlation=tc.Real(0, 0.5))
def theorem_29(width: int, correlation: Number) -> tc.Relation:
    """The Mercer series of any bounded, continuous, positive definite kernel converges uniformly,
    so a fixed number of terms brings its error below 1/2 everywhere.

    The kernel is $c^{|x - x'|}$ on the integers, with the counting measure. On a window of W points
    the remainder is positive semidefinite with trace at most W/2, and each term removes at most the
    largest row sum from the trace. The left side is the number of terms that this forces. The
    statement lacks compactness. Assumption 2 supplies it, so nothing downstream suffers.
    """
    middle_row = correlation ** abs(np.arange(width) - width // 2)
    trace = width * middle_row.max()
    terms = (trace - width / 2) / middle_row.sum()
    return tc.lesssim(terms, 1)


@paper.claim(
    "Theorem 29",
    tex=MERCER + r" \le \sum_{i > m} \nu_i \to 0",
    reading="repaired: the domain is compact",
    cost=2,
)
@tc.forall(m=tc.Size(0, 12), r=tc.Real(0.25, 0.95), cosine=tc.Real(-1, 1))
def theorem_29_repaired(m: int, r: Number, cosine: Number) -> tc.Relation:
    """On a compact domain the Mercer series converges uniformly: on the circle, the remainder of
    each Poisson kernel is at most the tail of its eigenvalues.

    The eigenfunctions are sines and cosines, and frequency j has the eigenvalue $r^j$ twice.
    `cosine` is that of the angle between the two points. Only this family of kernels is run.
    """
    kernel = (1 - r**2) / (1 - 2 * r * cosine + r**2)
    series, previous, harmonic = 1, 1, cosine
    for j in range(1, m + 1):
        series += 2 * r**j * harmonic
        previous, harmonic = harmonic, 2 * cosine * harmonic - previous
    tail = 2 * r ** (m + 1) / (1 - r)
    return tc.le(abs(kernel - series), tail)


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
