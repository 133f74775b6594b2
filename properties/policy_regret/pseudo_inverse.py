"""The bound on the emission matrix's pseudo-inverse, in the proof of Proposition 3."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .settings import Variables, l1

LABEL = "Proposition 3 (pseudo-inverse bound)"
ALPHA = 0.05

EMISSIONS: Variables = {"S": tc.Size(1, 6), "O": tc.Size("S", 8), "emissions": tc.Simplex("S", "O")}


def revealing_matrix(emissions: Array) -> Array:
    """M, of shape (O, S), assumed to be revealing with `ALPHA`."""
    tc.assume(tc.psd(emissions @ emissions.T - ALPHA**2 * np.eye(len(emissions))))
    return emissions.T


@paper.claim(
    LABEL,
    tex=r"\|M^\dagger q\|_1 \le \|q\|_1, \quad q = M b, \; b \ge 0",
    reading="as printed, on reachable vectors only",
    scope="step",
    uses=["Definition 1"],
    cost=10,
)
@tc.forall(**EMISSIONS, belief=tc.Simplex("S"))
def pseudo_inverse_on_the_cone(emissions: Array, belief: Array) -> tc.Relation:
    """On reachable predictive states the pseudo-inverse of the emission matrix has a bounded norm.

    There it returns the belief, so the norm is 1 whatever $\\alpha$. That is of no use to the
    proof, which applies it to differences. It is a left inverse, not a right one.
    """
    M = revealing_matrix(emissions)
    return tc.le(l1(tc.pinv(M) @ M @ belief), l1(M @ belief))


def leaky_tree(k: int) -> Variables:
    """A binary tree of k + 1 states, each of which may be mistaken for one of its children.

    Errors that alternate in sign from level to level cancel in the observations, except at the top.
    """
    S = k + 1
    emissions = np.zeros((S, S))
    for child in range(1, S):
        emissions[(child - 1) // 2, child] = 0.275
    emissions += np.diag(1 - emissions.sum(axis=1))
    return {"S": S, "emissions": emissions}


@paper.claim(
    LABEL,
    tex=r"\|M^\dagger\|_{1 \to 1} \le \operatorname{poly}(1/\alpha)",
    reading="on differences of reachable vectors, as the proof uses it",
    scope="step",
    uses=["Definition 1"],
    family=leaky_tree,
    expect="suspicious",
    cost=10,
)
@tc.forall(S=tc.Size(1, 6), emissions=tc.Simplex("S", "S"))
def pseudo_inverse_in_alpha_alone(emissions: Array) -> tc.Relation:
    """The $\\ell_1$ norm of the emission matrix's inverse is bounded by a function of $\\alpha$
    alone.

    Here $\\alpha = 1/20$ and the matrix is square, so that differences of reachable vectors fill
    the whole space. Along the family the norm grows by about 11/9 with each level of a tree, but
    the machine has computed it only for the members shown.
    """
    return tc.lesssim(tc.norm(tc.inv(revealing_matrix(emissions)), 1), 1)


@paper.claim(
    LABEL,
    tex=r"\|M^\dagger\|_{1 \to 1} \le \sqrt{S} / \alpha",
    reading="repaired: with a factor for the number of states",
    scope="step",
    uses=["Definition 1"],
    cost=10,
)
@tc.forall(**EMISSIONS)
def pseudo_inverse_repaired(S: int, emissions: Array) -> tc.Relation:
    """The $\\ell_1$ norm of the pseudo-inverse is at most $\\sqrt{S}/\\alpha$.

    This is also the author's best plea, if $\\tilde O$ may hide the number of states.
    """
    M = revealing_matrix(emissions)
    return tc.le(tc.norm(tc.pinv(M), 1), tc.sqrt(S) / tc.sigma_min(M))
