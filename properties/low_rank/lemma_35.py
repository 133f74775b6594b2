"""Lemma 35: L steps back in the learned model, with online data."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .l_step_back import (
    AT_01,
    FALSE_ONES,
    ONLINE,
    REGISTER,
    Problem,
    Register,
    marked_actions,
    online,
    untried_action,
)

STEP_BACK = (
    r"\mathbb{E}_{\hat d^\pi_h}[g_h] \le \mathbb{E}_{\hat d^\pi_{h-L}} \|\hat p\|_{\Sigma^{-1}} "
)

paper.note(
    "Lemma 35",
    """Like Lemma 34, it needs $C^2$ for C. That is one missing square in Assumption 5, where it is
    checked. Its proof also squares a sum and omits the cross term, which costs a constant. The mean
    of $g^2$ is printed after L uniform actions from step h - 2L, which end at step h - L: it is
    read after 2L of them. All three are minor points.""",
    tex=STEP_BACK + r"\sqrt{n A^L\, \mathbb{E}_{\rho_{h-2L} \circ^L U}[g_h^2] + \lambda B^2 C"
    r" + n L A^{L-1} B^2 \zeta_n}",
    uses=["Definition 25", "Assumption 5 (squared norm)", "Lemma 51"],
)


def hard_cases() -> list[dict[str, Any]]:
    """With few data and the true model, and with many data and a model that errs at two steps."""
    few = online(untried_action())
    many = [online(marked_actions(AT_01, mark)) for mark in (0.1, 1)]
    return [
        {**few, "learned": few["problem"]["truth"]},
        *({**x, "learned": FALSE_ONES} for x in many),
    ]


@paper.claim(
    "Lemma 35",
    tex=STEP_BACK + r"\sqrt{2 n A^L\, \mathbb{E}_{\rho_{h-2L} \circ^{2L} U}[g_h^2]"
    r" + \lambda B^2 C^2 + n L A^{L-1} B^2 \zeta_n}",
    reading="repaired: the square of C, and 2 on the first term",
    uses=["Definition 25", "Lemma 51"],
    examples=hard_cases,
    cost=16,
)
@tc.forall(**ONLINE, learned=REGISTER)
def lemma_35_repaired(
    L: int, A: int, n: int, problem: Problem, data_rule: Array, learned: Register
) -> tc.Relation:
    """With $C^2$ in place of C and the first term doubled, the mean of g under any policy in the
    learned model is at most the mean feature norm L steps earlier, times a radius.

    With two joint actions or more, the term in $\\zeta$ can stay as printed: only the positive part
    of g matters, so each step adds B times half its L1 error. Dropping the factor $\\zeta$ cannot
    make the bound fail, since it is then at least B. Steps run from 0 to 2L, so each sum has one
    term.
    """
    uniform, ridge, B, C = problem.uniform, problem.ridge, abs(problem.g).max(), problem.kernel.C
    pairs = learned.roll(problem.first_pairs, problem.rule)[-1]
    data = problem.truth.roll(problem.start[:, None] * data_rule, uniform)[-1]
    on_data = problem.mean_square(data, uniform)
    zeta = problem.squared_error(learned, data, uniform)
    radius = tc.sqrt(
        2 * n * A**L * on_data + ridge * B**2 * C**2 + n * L * A ** (L - 1) * B**2 * zeta
    )
    uncertainty = problem.mean_uncertainty(learned, pairs, data)
    return tc.le(problem.mean_of_g(learned, pairs), uncertainty * radius)
