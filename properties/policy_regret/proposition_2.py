"""Proposition 2: a model in the confidence set is close to the truth on the past data.

The printed forms are tried on one step, one policy and a class of two coins, after one of two
batches. Heads pays, so the optimist picks the rival whenever it is in the confidence set.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .momle_runs import RUN_COST, RUNS, allowed_error, momle_choices, overrated_arms, squared_errors
from .regret_bounds import DELTA, radius

EQUATION_20 = r"\sum_{i, h} \mathbb E\, \mathrm{KL}(p_{\xi^*} \| p_{\xi_j}) \le \beta"
EQUATION_21 = r"\sum_{i, h} \mathbb E \|p_{\xi^*} - p_{\xi_j}\|_1^2 \le 2 \beta"
WITH_C_1 = "as printed, with c = 1 in beta"

COINS: dict[str, Any] = {"p": tc.Real(0, 1), "q": tc.Real(0, 1), "n": tc.Size(1, 60)}
BORDERLINE = [{"p": 0.5, "q": 0.72, "n": 50}]


def on_the_optimist(
    p: Number, q: Number, n: int, relation: Callable[[Array, Array], tc.Relation], odds: Number
) -> tc.Relation:
    """relation(truth, optimistic model) holds with probability 1 - DELTA. `odds` is exp(-beta).

    Runs in which the truth has left the confidence set are excused.
    """
    tc.assume(tc.gt(q, p))
    truth, rival = np.array([1 - p, p]), np.array([1 - q, q])

    def trial(draw: tc.Draw) -> tc.Relation:
        heads = draw.binomial(n, p)
        true_fit, rival_fit = (law[1] ** heads * law[0] ** (n - heads) for law in (truth, rival))
        both_kept = min(true_fit, rival_fit) >= odds * max(true_fit, rival_fit)
        return relation(truth, rival if both_kept else truth)

    return tc.with_probability(1 - DELTA, trial)


@paper.claim(
    "Proposition 2 (equation 20)",
    tex=EQUATION_20,
    reading=WITH_C_1,
    uses=["Proposition 1"],
    expect="refuted",
    examples=BORDERLINE,
    cost=10,
)
@tc.forall(**COINS)
def proposition_2_kl(p: Number, q: Number, n: int) -> tc.Relation:
    r"""With probability 0.95, the optimistic model's KL divergence from the truth, summed over the
    n past episodes, is at most $\beta$.

    The confidence set bounds the log-likelihood ratio that was drawn, and this is its mean.
    """
    beta = radius(2, 2)
    return on_the_optimist(p, q, n, lambda P, Q: tc.le(n * tc.kl(P, Q), beta), DELTA / 4)


@paper.claim(
    "Proposition 2 (equation 21)",
    tex=EQUATION_21,
    reading=WITH_C_1,
    uses=["Proposition 1"],
    expect="refuted",
    examples=BORDERLINE,
    cost=10,
)
@tc.forall(**COINS)
def proposition_2_l1(p: Number, q: Number, n: int) -> tc.Relation:
    r"""With probability 0.95, the optimistic model's squared distance from the truth, summed over
    the n past episodes, is at most $2 \beta$. Only the constant is at stake: see the repair.

    A rival at the edge of the confidence set is in it about half of the time, whatever c is.
    """
    cap = 2 * radius(2, 2)
    return on_the_optimist(p, q, n, lambda P, Q: tc.le(n * tc.norm(P - Q, 1) ** 2, cap), DELTA / 4)


@paper.claim(
    "Proposition 2 (equation 20)",
    tex=r"\mathrm{KL}(p_{\xi^*} \| p_{\xi_j}) < \infty",
    reading="best plea: any radius, and any constant on the right",
    uses=["Proposition 1"],
    expect="refuted",
    examples=[{"p": 0.999, "q": 1, "n": 10}],
    cost=10,
)
@tc.forall(**COINS)
def proposition_2_finite(p: Number, q: Number, n: int) -> tc.Relation:
    """With probability 0.95, the optimistic model's KL divergence from the truth is at least
    finite: the outcomes that it rules out have true probability 0.

    Here the rival is picked only if the two likelihoods are within a factor of 2, so that both
    models are in the confidence set for every radius from log 2 up.
    """
    return on_the_optimist(p, q, n, lambda P, Q: tc.le(np.where(Q == 0, P, 0).sum(), 0), 1 / 2)


@paper.claim(
    "Proposition 2",
    tex=r"\sum_i \|P^{\pi^i}_{\xi_j} - P^{\pi^i}_{\xi^*}\|_1^2 \le"
    r" \lambda = 4 \beta + 8 \log(|\Xi| / \delta)",
    reading="repaired: whole trajectories, larger constants, no KL",
    examples=overrated_arms,
    cost=RUN_COST,
)
@tc.forall(**RUNS)
def proposition_2_repaired(laws: Array, returns: Array, K: int, b: int) -> tc.Relation:
    r"""With probability 0.95, in every batch the optimistic model's squared distances from
    the true laws of the past episodes add up to at most $\lambda$.

    This is what the usual argument through the Hellinger distance gives on a finite class.
    """
    errors, allowed = squared_errors(laws), allowed_error(laws, K)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        past = [
            b * errors[model, choices.policies[:j]].sum() for j, model in enumerate(choices.models)
        ]
        return tc.le(max(past), allowed)

    return tc.with_probability(1 - DELTA, trial)
