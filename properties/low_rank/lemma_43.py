"""Lemma 43: L steps back in the true model, with a behaviour policy's data."""

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .l_step_back import OFFLINE, Problem, hard_for_the_truth, offline

STEP_BACK = r"\mathbb{E}_{d^\pi_h}[g_h] \le \mathbb{E}_{d^\pi_{h-L}} \|p\|_{\Sigma^{-1}} "
ON_DATA = r"n \omega^L\, \mathbb{E}_{\rho \circ^L \pi_b}[g_h^2]"

paper.note(
    "Lemma 43",
    """Like Lemma 34, it needs $C^2$ for C. That is one missing square in Assumption 5, where it is
    checked, and a minor point. Nothing else is amiss.""",
    tex=STEP_BACK + r"\sqrt{" + ON_DATA + r" + \lambda B^2 C}",
    uses=["Definition 25", "Assumption 5 (squared norm)"],
)


@paper.claim(
    "Lemma 43",
    tex=STEP_BACK + r"\sqrt{" + ON_DATA + r" + \lambda B^2 C^2}",
    reading="repaired: the square of C",
    uses=["Definition 25"],
    examples=[offline(instance) for instance in hard_for_the_truth()],
    cost=12,
)
@tc.forall(**OFFLINE)
def lemma_43_repaired(
    L: int, n: int, problem: Problem, data_windows: Array, behaviour: Array
) -> tc.Relation:
    """With $C^2$ in place of C, the mean of g under any policy is at most the mean feature norm L
    steps earlier, times a radius measured on a behaviour policy's data.

    The data's windows may have any law, and not only the stationary one. Steps run from 0 to L, so
    each sum has one term.
    """
    truth, pairs, data = problem.truth, problem.first_pairs, data_windows[:, None] * behaviour
    ridge, B, C = problem.ridge, abs(problem.g).max(), problem.kernel.C
    omega = (1 / behaviour).max()
    radius = tc.sqrt(n * omega**L * problem.mean_square(data, behaviour) + ridge * B**2 * C**2)
    uncertainty = problem.mean_uncertainty(truth, pairs, data)
    return tc.le(problem.mean_of_g(truth, pairs), uncertainty * radius)
