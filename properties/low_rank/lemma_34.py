"""Lemma 34: L steps back in the true model, with online data."""

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .l_step_back import ONLINE, Problem, hard_for_the_truth, online, untried_action

USES = ["Definition 25", "Assumption 5 (squared norm)"]
STEP_BACK = r"\mathbb{E}_{d^\pi_h}[g_h] \le \mathbb{E}_{d^\pi_{h-L}} \|p\|_{\Sigma^{-1}} "
ON_DATA = r"n A^L\, \mathbb{E}_{\rho_{h-L} \circ^L U}[g_h^2]"


@paper.claim(
    "Lemma 34",
    tex=STEP_BACK + r"\sqrt{" + ON_DATA + r" + \lambda B^2 C}",
    sides=("the mean of $g$", "its bound"),
    uses=USES,
    examples=[online(untried_action())],
    expect="refuted",
    cost=12,
)
@tc.forall(**ONLINE)
def lemma_34(L: int, A: int, n: int, problem: Problem, data_rule: Array) -> tc.Relation:
    """Under any policy, the mean of g is at most the mean feature norm L steps earlier, times a
    radius measured on the data.

    This is a minor point: it fails only by the square that Assumption 5 lacks, and stands for
    Lemmas 35, 43 and 44 too. In the supplied instance the data never play the policy's action. The
    kernel has trace 1 and is constant on blocks of `copies` latents, and C is the least constant
    that the assumption allows. Steps run from 0 to L, so each sum has one term: the others would
    look back before step 0.
    """
    truth, pairs, data = problem.truth, problem.first_pairs, problem.start[:, None] * data_rule
    tc.assume(tc.le(problem.kernel.squared_norm(truth.features), 1))
    ridge, B, C = problem.ridge, abs(problem.g).max(), problem.kernel.C
    tc.record(B=B, C=C)
    radius = tc.sqrt(n * A**L * problem.mean_square(data, problem.uniform) + ridge * B**2 * C)
    uncertainty = problem.mean_uncertainty(truth, pairs, data)
    return tc.le(problem.mean_of_g(truth, pairs), uncertainty * radius)


@paper.claim(
    "Lemma 34",
    tex=STEP_BACK + r"\sqrt{" + ON_DATA + r" + \lambda B^2 C^2}",
    reading="repaired: the square of C",
    uses=["Definition 25"],
    examples=[online(instance) for instance in hard_for_the_truth()],
    cost=12,
)
@tc.forall(**ONLINE)
def lemma_34_repaired(L: int, A: int, n: int, problem: Problem, data_rule: Array) -> tc.Relation:
    """With $C^2$ in place of C, the mean of g under any policy is at most the mean feature norm L
    steps earlier, times a radius measured on the data.

    The proof factorises as equation 16 does, but it needs only the average over windows.
    """
    truth, pairs, data = problem.truth, problem.first_pairs, problem.start[:, None] * data_rule
    ridge, B, C = problem.ridge, abs(problem.g).max(), problem.kernel.C
    radius = tc.sqrt(n * A**L * problem.mean_square(data, problem.uniform) + ridge * B**2 * C**2)
    uncertainty = problem.mean_uncertainty(truth, pairs, data)
    return tc.le(problem.mean_of_g(truth, pairs), uncertainty * radius)
