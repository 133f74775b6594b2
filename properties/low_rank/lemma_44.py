"""Lemma 44: L steps back in the learned model, with a behaviour policy's data."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .l_step_back import (
    AT_10,
    FALSE_ONES,
    OFFLINE,
    REGISTER,
    Problem,
    Register,
    marked_actions,
    offline,
    untried_action,
)

STEP_BACK = (
    r"\mathbb{E}_{\hat d^\pi_h}[g_h] \le \mathbb{E}_{\hat d^\pi_{h-L}} \|\hat p\|_{\Sigma^{-1}} "
)

paper.note(
    "Lemma 44",
    """Like Lemma 34, it needs $C^2$ for C. That is one missing square in Assumption 5, where it is
    checked. Its proof also squares a sum and omits the cross term, which costs a constant. Both are
    minor points.""",
    tex=STEP_BACK + r"\sqrt{n \omega^L\, \mathbb{E}_{\rho}[g_h^2] + \lambda B^2 C"
    r" + n L \omega^{L-1} B^2 \zeta}",
    uses=["Definition 25", "Assumption 5 (squared norm)", "Lemma 51"],
)


def hard_cases() -> list[dict[str, Any]]:
    """With few data and the true model, and with many data and a model that errs at two steps."""
    few = offline(untried_action())
    many = [offline(marked_actions(AT_10, mark)) for mark in (0.1, 1)]
    return [
        {**few, "learned": few["problem"]["truth"]},
        *({**x, "learned": FALSE_ONES} for x in many),
    ]


@paper.claim(
    "Lemma 44",
    tex=STEP_BACK + r"\sqrt{2 n \omega^L\, \mathbb{E}_{\rho \circ^L \pi_b}[g_h^2]"
    r" + \lambda B^2 C^2 + n L \omega^{L-1} B^2 \zeta}",
    reading="repaired: the square of C, and 2 on the first term",
    uses=["Definition 25", "Lemma 51"],
    examples=hard_cases,
    cost=16,
)
@tc.forall(**OFFLINE, learned=REGISTER)
def lemma_44_repaired(
    L: int, n: int, problem: Problem, data_windows: Array, behaviour: Array, learned: Register
) -> tc.Relation:
    """With $C^2$ in place of C and the first term doubled, the mean of g under any policy in the
    learned model is at most the mean feature norm L steps earlier, times a radius measured on a
    behaviour policy's data.

    The data's windows may have any law. For the paper's stationary one, further steps of the
    behaviour policy change nothing, and both means are under $\\rho$. There must be two joint
    actions or more: with only one, the errors of six steps can add up to more than the bound.
    Dropping the factor $\\zeta$ cannot make the bound fail, since it is then at least B. Steps run
    from 0 to L, so each sum has one term.
    """
    pairs, data = problem.first_pairs, data_windows[:, None] * behaviour
    ridge, B, C = problem.ridge, abs(problem.g).max(), problem.kernel.C
    omega = (1 / behaviour).max()
    on_data = problem.mean_square(data, behaviour)
    zeta = problem.squared_error(learned, data, behaviour)
    radius = tc.sqrt(
        2 * n * omega**L * on_data + ridge * B**2 * C**2 + n * L * omega ** (L - 1) * B**2 * zeta
    )
    uncertainty = problem.mean_uncertainty(learned, pairs, data)
    return tc.le(problem.mean_of_g(learned, pairs), uncertainty * radius)
