"""The bound on the emission matrix's pseudo-inverse, in the proof of Proposition 3."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .faint_signal import faint_signal
from .settings import Variables

paper.note(
    "Proposition 3 (pseudo-inverse on reachable vectors)",
    "To the letter, the proof bounds the pseudo-inverse on reachable vectors only. There it "
    "returns the belief, so its norm is 1 whatever $\\alpha$. But the proof goes on to apply it to "
    "differences of such vectors. It is a left inverse, not a right one.",
    tex=r"\|M^\dagger q\|_1 = \|q\|_1, \quad q = M b, \; b \ge 0",
    uses=["Definition 1"],
)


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
    "Proposition 3 (pseudo-inverse bound)",
    tex=r"\|M^\dagger\|_{1 \to 1} \le \operatorname{poly}(1/\alpha)",
    reading="on differences of reachable vectors, as the proof uses it",
    scope="step",
    uses=["Definition 1"],
    family=leaky_tree,
    expect="suspicious",
    cost=10,
)
@tc.forall(S=tc.Size(1, 6), emissions=tc.Simplex("S", "S"))
def pseudo_inverse_in_alpha_alone(S: int, emissions: Array) -> tc.Relation:
    """The $\\ell_1$ norm of the emission matrix's inverse is bounded by a function of $\\alpha$
    alone. A failure is minor: a factor $\\sqrt{S}$ mends it.

    Here $\\alpha = 1/20$ and the matrix is square, so that differences of reachable vectors fill
    the whole space. Along the family the norm grows by about 11/9 with each level of a tree, but
    the machine has computed it only for the members shown.
    """
    M, alpha = emissions.T, 1 / 20
    tc.assume(tc.psd(M.T @ M - alpha**2 * np.eye(S)))
    return tc.lesssim(tc.norm(tc.inv(M), 1), 1)


@paper.claim(
    "Proposition 3 (pseudo-inverse bound)",
    tex=r"\|M^\dagger\|_{1 \to 1} \le \sqrt{S} / \alpha",
    reading="repaired: with a factor for the number of states",
    scope="step",
    uses=["Definition 1"],
    examples=lambda: [{"emissions": faint_signal(), "alpha": 0.039}],
    cost=10,
)
@tc.forall(
    S=tc.Size(1, 8), O=tc.Size("S", 10), emissions=tc.Simplex("S", "O"), alpha=tc.Real(0.01, 1)
)
def pseudo_inverse_repaired(S: int, emissions: Array, alpha: Number) -> tc.Relation:
    """The $\\ell_1$ norm of an $\\alpha$-revealing matrix's pseudo-inverse is at most
    $\\sqrt{S}/\\alpha$.

    This is also the author's best plea, if $\\tilde O$ may hide the number of states.
    """
    M = emissions.T
    tc.assume(tc.psd(M.T @ M - alpha**2 * np.eye(S)))
    return tc.le(tc.norm(tc.pinv(M), 1), tc.sqrt(S) / alpha)
