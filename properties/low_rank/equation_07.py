"""Equation 7: the bonus of LLVR."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper


@paper.claim(
    "Equation 7",
    tex=r"\|\psi\|^2_{\Sigma^{-1}} \le 1/n \text{ after } n \text{ visits}, \quad"
    r" \Sigma^{-1} = \sum_{\mathcal{D}} \psi \psi^\top + \lambda I",
    sides=("the squared norm", "$1/n$"),
    scope="step",
    examples=[{"n": 9, "ridge": 1, "psi": [1]}],
    expect="refuted",
)
@tc.forall(K=tc.Size(1, 3), n=tc.Size(1, 1000), ridge=tc.Real(1, 100, log=True), psi=tc.Ball("K"))
def equation_7(K: int, n: int, ridge: Number, psi: Array) -> tc.Relation:
    """After n visits to one pair, the squared norm in its bonus is at most 1/n, as the proofs need.

    This is a misprint. The text under equation 7 gives the Gram matrix as the inverse of the
    covariance, so the bonus would grow with the data. Lemma 36 has the Gram matrix as the
    covariance itself, and so do all other claims here.
    """
    printed_inverse = n * np.outer(psi, psi) + ridge * np.eye(K)
    return tc.le(psi @ printed_inverse @ psi, 1 / n)
