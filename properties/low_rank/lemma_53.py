"""Lemma 53: the log determinant covers the elliptical potential."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .potential import ANY_RIDGE, PROCESS, growth_and_potential

LEMMA_53 = r"2\log\det M_N - 2\log\det(\lambda_0 I) \ge \sum_{n=1}^N \mathrm{Tr}(G_n M_{n-1}^{-1})"


@paper.claim(
    "Lemma 53",
    tex=LEMMA_53,
    sides=("twice the growth of the log determinant", "the summed potential"),
    expect="refuted",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_53(d: int, G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant covers the summed potential, for any ridge.

    This is a minor point: the lemma omits a condition on $\\lambda_0$ that every use in the paper
    meets. In one dimension and one round it fails only below 0.39795, where $2\\log(1 + x) = x$ for
    $x = 1/\\lambda_0$.
    """
    tc.assume(tc.psd(np.eye(d) - G))
    growth, potential = growth_and_potential(G, lambda_0)
    return tc.ge(2 * growth, potential)


@paper.claim("Lemma 53", tex=LEMMA_53, reading="best plea: the ridge is at least 1", cost=3)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_53_large_ridge(d: int, G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant covers the summed potential when the ridge is at
    least 1, as it is wherever the paper uses the lemma.
    """
    tc.assume(tc.ge(lambda_0, 1))
    tc.assume(tc.psd(np.eye(d) - G))
    growth, potential = growth_and_potential(G, lambda_0)
    return tc.ge(2 * growth, potential)
