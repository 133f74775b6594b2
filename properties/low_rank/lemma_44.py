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
    """Its proof takes C for the squared norm in Assumption 5, as that of Lemma 34 does, where this
    is checked. It also squares a sum and omits the cross term, which costs a constant, as in
    Lemma 16.""",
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
    behaviour policy change nothing, and both means are under $\\rho$. With 1 for $\\zeta$ the bound
    is at least B, so no search can miss that factor. Steps run from 0 to L, so each sum has one
    term.
    """
    pairs, data = problem.first_pairs, data_windows[:, None] * behaviour
    omega, ridge, B, C = (
        (1 / behaviour).max(),
        problem.ridge,
        abs(problem.g).max(),
        problem.kernel.C,
    )
    on_data = problem.mean_square(data, behaviour)
    zeta = problem.squared_error(learned, data, behaviour)
    radius = tc.sqrt(
        2 * n * omega**L * on_data + ridge * B**2 * C**2 + n * L * omega ** (L - 1) * B**2 * zeta
    )
    uncertainty = problem.mean_uncertainty(learned, pairs, data)
    return tc.le(problem.mean_of_g(learned, pairs), uncertainty * radius)
