"""Lemma 54: how fast the log determinant can grow."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .potential import ANY_RIDGE, PROCESS, growth_and_potential

VOLUME_BOUND = r"d\log\left(1 + \frac{N B^2}{d\lambda_0}\right)"


def largest_trace(G: Array) -> Number:
    """The least value that the hypothesis allows for the square of B."""
    return np.trace(G, axis1=1, axis2=2).max()


@paper.claim(
    "Lemma 54",
    tex=r"2\log\det M_N - 2\log\det(\lambda_0 I) \le " + VOLUME_BOUND,
    sides=("twice the growth of the log determinant", "its bound"),
    expect="refuted",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=tc.Real(1, 100, log=True))
def lemma_54(d: int, N: int, G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant is at most $d \\log(1 + N B^2 / (d \\lambda_0))$.

    The factor 2 is a misprint: the proof does not have it, and it changes only constants
    downstream. The process is that of Lemma 53.
    """
    tc.assume(tc.psd(np.eye(d) - G))
    growth, _ = growth_and_potential(G, lambda_0)
    return tc.le(2 * growth, d * tc.log(1 + N * largest_trace(G) / (d * lambda_0)))


@paper.claim(
    "Lemma 54",
    tex=r"\log\det M_N - \log\det(\lambda_0 I) \le " + VOLUME_BOUND,
    reading="repaired: without the factor 2",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_54_repaired(d: int, N: int, G: Array, lambda_0: Number) -> tc.Relation:
    """The growth of the log determinant is at most $d \\log(1 + N B^2 / (d \\lambda_0))$, as the
    paper's proof shows. It needs no bound on the eigenvalues.
    """
    growth, _ = growth_and_potential(G, lambda_0)
    return tc.le(growth, d * tc.log(1 + N * largest_trace(G) / (d * lambda_0)))
