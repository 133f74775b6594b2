"""Lemma 16: one step back in the learned model, as optimism needs it."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors

from . import paper
from .one_step_back import (
    DATA,
    HISTORY,
    MARKOV,
    MODEL,
    ONE_OBSERVATION,
    UNTRIED_ACTION,
    mean_of,
    mean_uncertainty,
)

USES = ["Definition 4 (embedding)", "Lemma 51"]
LEARNED = {**DATA, "first_rule": tc.Simplex("O", "A"), "learned": MODEL}
ON_A_POLICY = (
    r"\mathbb{E}_{\hat d^\pi_h}[g_h] \le \mathbb{E}_{\hat d^\pi_{h-1}} \|\hat\phi\|_{\Sigma^{-1}} "
)
TERMS = r"n A\, \mathbb{E}_{\rho_{h-1} \circ U}[g_h^2] + n B^2 \zeta_n + \lambda B^2 d"
#: The learned model is sure of an observation that has probability 9/10.
OVERCONFIDENT = {
    "n": 1000,
    "ridge": 1,
    "start": [1, 0],
    "data_rule": [[1, 0]] * 2,
    "first_rule": [[1, 0]] * 2,
    "truth": {"features": [[[1], [1]]] * 2, "emissions": [[0.9, 0.1]]},
    "learned": {"features": [[[1], [1]]] * 2, "emissions": [[1, 0]]},
    "g": [[1, 0], [0, 0]],
    "second_rule": [[1, 0]] * 2,
}

paper.note(
    "Lemma 16",
    """As printed, this is Lemma 15 for the learned feature, with one more term under the root.
    Both sides are means on the data, so it cannot give optimism. What is said of Lemma 15 carries
    over: it follows from Jensen's inequality if mu depends on the next observation only. A wasteful
    embedding breaks it to the letter, which is a minor point. The claims check the form that the
    proofs need.""",
    tex=r"\mathbb{E}_{\rho_h}[g_h] \le \mathbb{E}_{\rho_{h-1}} \|\hat\phi\|_{\Sigma^{-1}}"
    r" \sqrt{" + TERMS + "}",
    uses=USES,
)


def squared_error(learned: Factors, truth: Factors, rho: Array) -> Number:
    """The left side of Lemma 51."""
    return rho.ravel() @ abs(learned.law - truth.law).sum(axis=-1).ravel() ** 2


@paper.claim(
    "Lemma 16 (any occupancy)",
    tex=ON_A_POLICY + r"\sqrt{" + TERMS + "}",
    sides=("the mean of $g$", "its bound"),
    reading="as the proofs need it, with a policy's occupancy in place of the data's",
    scope="step",
    uses=USES,
    examples=[{**UNTRIED_ACTION, "learned": ONE_OBSERVATION}],
    expect="refuted",
    cost=5,
)
@tc.forall(**LEARNED, **HISTORY)
def lemma_16_used(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    first_rule: Array,
    truth: Factors,
    learned: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The inequality holds with any policy's occupancy in the learned model, for g and a policy
    that depend on the whole history.

    The paper does not state this. But the proofs of Lemmas 17 to 19 must bound a mean under a
    deviation or the current policy, and put the data's law in its place without a reason.

    It fails as Lemma 15 does, even if the learned model is the truth: g remembers an untried action
    that the feature forgets. The error bound has $\\lambda / n$ to spare, which is the order that
    Lemma 51 gives it.
    """
    pairs, rho, B = start[:, None] * first_rule, start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(learned.features, pairs, rho, n, ridge)
    on_data = mean_of(g**2, rho, truth.law, 1 / A)
    zeta = squared_error(learned, truth, rho) + ridge / n
    radius = tc.sqrt(n * A * on_data + n * B**2 * zeta + ridge * B**2 * d)
    return tc.le(mean_of(g, pairs, learned.law, second_rule), uncertainty * radius)


@paper.claim(
    "Lemma 16 (any occupancy)",
    tex=ON_A_POLICY + r"\sqrt{" + TERMS + "}",
    sides=("the mean of $g$", "its bound"),
    reading="best plea: g and the policy are Markov",
    scope="step",
    uses=USES,
    examples=[OVERCONFIDENT],
    expect="refuted",
    cost=5,
)
@tc.forall(**LEARNED, **MARKOV)
def lemma_16_markov(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    first_rule: Array,
    truth: Factors,
    learned: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The inequality holds with any policy's occupancy in the learned model, when g and the policy
    depend on the current observation only.

    Only a constant is at stake here: the proof squares a sum and omits the cross term. All that is
    assumed of the learned model is Lemma 51's bound, with $\\lambda / n$ to spare.
    """
    pairs, rho, B = start[:, None] * first_rule, start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(learned.features, pairs, rho, n, ridge)
    on_data = mean_of(g**2, rho, truth.law, 1 / A)
    zeta = squared_error(learned, truth, rho) + ridge / n
    radius = tc.sqrt(n * A * on_data + n * B**2 * zeta + ridge * B**2 * d)
    return tc.le(mean_of(g, pairs, learned.law, second_rule), uncertainty * radius)


def false_alarm() -> list[dict[str, Any]]:
    """The learned model gives the chance 1/2 to an observation that never comes, which g marks."""
    constant = [[[1], [1]]] * 2
    models = {
        "truth": {"features": constant, "emissions": [[0, 1]]},
        "learned": {"features": constant, "emissions": [[0.5, 0.5]]},
    }
    return [{**OVERCONFIDENT, **models, "g": [[4, 4], [low, 0]]} for low in (0, 2)]


@paper.claim(
    "Lemma 16 (any occupancy)",
    tex=ON_A_POLICY + r"\sqrt{\tfrac{4}{3} " + TERMS + "}",
    reading="repaired: g and the policy are Markov, with 4/3 on the first term",
    scope="step",
    uses=USES,
    examples=lambda: [OVERCONFIDENT, *false_alarm()],
    cost=5,
)
@tc.forall(**LEARNED, **MARKOV)
def lemma_16_repaired(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    first_rule: Array,
    truth: Factors,
    learned: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The inequality holds with any policy's occupancy in the learned model, when g and the policy
    depend on the current observation only and the first term under the root has a factor 4/3.

    Only the positive part of g matters, so the wrong model adds at most B times half its L1 error,
    and $(x + y/2)^2 \\le 4x^2/3 + y^2$. Dropping the factor $\\zeta$ cannot make the bound fail,
    since it is then at least B.
    """
    pairs, rho, B = start[:, None] * first_rule, start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(learned.features, pairs, rho, n, ridge)
    on_data = mean_of(g**2, rho, truth.law, 1 / A)
    zeta = squared_error(learned, truth, rho)
    radius = tc.sqrt(4 / 3 * n * A * on_data + n * B**2 * zeta + ridge * B**2 * d)
    return tc.le(mean_of(g, pairs, learned.law, second_rule), uncertainty * radius)
