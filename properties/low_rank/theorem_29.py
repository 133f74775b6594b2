"""Theorem 29: Mercer's theorem, quoted without compactness."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number

from . import paper

MERCER = r"\sup_{x,x'} \left|k(x,x') - \sum_{i \le m} \nu_i\, e_i(x)\, e_i(x')\right|"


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

    This is quoted background that omits the word compact. Assumption 2 supplies it, so nothing in
    the paper suffers.

    The kernel is $c^{|x - x'|}$ on the integers, with the counting measure. On a window of W points
    the remainder is positive semidefinite with trace at most W/2, and each term removes at most the
    largest row sum from the trace. The left side is the number of terms that this forces.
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
