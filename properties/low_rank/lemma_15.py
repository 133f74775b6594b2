"""Lemma 15: one step back in the true model, as printed and as optimism needs it."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors

from . import paper
from .one_step_back import DATA, HISTORY, MARKOV, UNTRIED_ACTION, mean_of, mean_uncertainty

USES = ["Definition 4 (embedding)"]
RADIUS = r"\sqrt{n A\, \mathbb{E}_{\rho_{h-1} \circ U}[g_h^2] + \lambda B^2 d}"
ON_THE_DATA = (
    r"\mathbb{E}_{\rho_h}[g_h] \le \mathbb{E}_{\rho_{h-1}} \|\phi\|_{\Sigma^{-1}} " + RADIUS
)
ON_A_POLICY = (
    r"\mathbb{E}_{d^\pi_h}[g_h] \le \mathbb{E}_{d^\pi_{h-1}} \|\phi\|_{\Sigma^{-1}} " + RADIUS
)


@paper.claim(
    "Lemma 15",
    tex=ON_THE_DATA,
    sides=("the mean of $g$", "its bound"),
    reading="to the letter, with mu on whole histories as in Definition 4",
    uses=USES,
    examples=[{"n": 10**6, "d": 121, "ridge": 1000, "rho": [0.1, 0.9], "mu": [1, 10]}],
    expect="refuted",
    cost=2,
)
@tc.forall(
    n=tc.Size(1, 10**6),
    d=tc.Size(1, 400),
    ridge=tc.Real(1, 1000, log=True),
    rho=tc.Simplex(2),
    mu=tc.Real(1, 20, shape=(2,)),
)
def lemma_15_literal(n: int, d: int, ridge: Number, rho: Array, mu: Array) -> tc.Relation:
    """The mean of g on the data is at most the mean feature norm one step earlier, times a radius,
    for every embedding that Definition 4 allows.

    This is a minor point: it takes a wasteful embedding, and the lemma survives with the natural
    one. There is one observation, two actions and g = 1. The two next histories have their mu along
    the first of d axes, and the features are its reciprocals. The proof bounds the mean of a
    product by the product of the means, though both factors vary with the history. The sum has the
    one term h = 1, as the term for step 0 is undefined.
    """
    tc.assume(tc.ge(ridge, d))
    tc.assume(tc.le(mu.sum(), tc.sqrt(d)))
    A, B, g, phi = 2, 1, np.ones(2), 1 / mu
    next_histories = rho * phi * mu
    radius = tc.sqrt(n * A * (next_histories @ g**2) + ridge * B**2 * d)
    return tc.le(next_histories @ g, mean_uncertainty(phi, rho, rho, n, ridge) * radius)


@paper.claim(
    "Lemma 15",
    tex=ON_THE_DATA,
    reading="best plea: mu depends on the next observation only",
    uses=USES,
    cost=4,
)
@tc.forall(**DATA, **HISTORY)
def lemma_15(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    truth: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The mean of g on the data is at most the mean feature norm one step earlier, times a radius.

    Both sides are means on the data, and the policy that the lemma quantifies over never appears.
    In this form it follows from Jensen's inequality and cannot give optimism.
    """
    rho, B = start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(truth.features, rho, rho, n, ridge)
    radius = tc.sqrt(n * A * mean_of(g**2, rho, truth.law, 1 / A) + ridge * B**2 * d)
    return tc.le(mean_of(g, rho, truth.law, second_rule), uncertainty * radius)


@paper.claim(
    "Lemma 15 (any occupancy)",
    tex=ON_A_POLICY,
    sides=("the mean of $g$", "its bound"),
    reading="as the proofs need it, with a policy's occupancy in place of the data's",
    scope="step",
    uses=USES,
    examples=[UNTRIED_ACTION],
    expect="refuted",
    cost=4,
)
@tc.forall(**DATA, **HISTORY, first_rule=tc.Simplex("O", "A"))
def lemma_15_used(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    first_rule: Array,
    truth: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The inequality holds with any policy's occupancy in place of the data's, for g and a policy
    that depend on the whole history.

    The paper does not state this. But the proof of Lemma 20 must bound a mean under the current
    policy, and puts the data's law in its place without a reason before it applies the lemma.

    In the supplied instance the data never play the second action first, the policy always does,
    and g remembers it while the feature forgets. The right side falls like the root of
    $\\lambda d / n$, so no larger d or constant would help.
    """
    pairs, rho, B = start[:, None] * first_rule, start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(truth.features, pairs, rho, n, ridge)
    radius = tc.sqrt(n * A * mean_of(g**2, rho, truth.law, 1 / A) + ridge * B**2 * d)
    return tc.le(mean_of(g, pairs, truth.law, second_rule), uncertainty * radius)


@paper.claim(
    "Lemma 15 (any occupancy)",
    tex=ON_A_POLICY + r", \quad g_h = g_h(o_h, a_h), \; \pi_h = \pi_h(\cdot \mid o_h)",
    reading="repaired: g and the policy are Markov",
    scope="step",
    uses=USES,
    cost=4,
)
@tc.forall(**DATA, **MARKOV, first_rule=tc.Simplex("O", "A"))
def lemma_15_repaired(
    A: int,
    d: int,
    n: int,
    ridge: Number,
    start: Array,
    data_rule: Array,
    first_rule: Array,
    truth: Factors,
    g: Array,
    second_rule: Array,
) -> tc.Relation:
    """The inequality holds with any policy's occupancy in place of the data's, when g and the
    policy depend on the current observation only.

    The proofs take the bonus and the model's error for g, so every feature in the class must forget
    the earlier history too. The observations then form a Markov game.
    """
    pairs, rho, B = start[:, None] * first_rule, start[:, None] * data_rule, abs(g).max()
    uncertainty = mean_uncertainty(truth.features, pairs, rho, n, ridge)
    radius = tc.sqrt(n * A * mean_of(g**2, rho, truth.law, 1 / A) + ridge * B**2 * d)
    return tc.le(mean_of(g, pairs, truth.law, second_rule), uncertainty * radius)
