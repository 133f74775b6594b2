"""Proposition 2: a model in the confidence set is close to the truth on the past data.

Its second display has a file of its own, equation_21.py.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .confidence_sets import FINITE_CLASSES, lucky_guessers, one_batch, optimistic_run
from .regret_bounds import DELTA, radius
from .settings import Variables


@paper.claim(
    "Proposition 2 (equation 20)",
    tex=r"\sum_{i, h} \mathbb E\, \mathrm{KL}(p_{\xi^*} \| p_{\xi_j}) \le \beta",
    uses=["Proposition 1"],
    expect="refuted",
    examples=[{"p": 0.99, "q": 1, "n": 10}],
    cost=10,
)
@tc.forall(p=tc.Real(0, 1), q=tc.Real("p", 1, open="low"), n=tc.Size(1, 60))
def proposition_2_finite(p: Number, q: Number, n: int) -> tc.Relation:
    r"""With probability 0.95, the optimistic model's KL divergence from the truth, summed over the
    $n$ past episodes, is at most $\beta$, for some value of the constant $c$ in $\beta$.

    The confidence set bounds the log-likelihood ratio that was drawn, and this is its mean. The
    class is two coins, and heads pays, so the optimist picks the rival $q$ while it is in the set.
    Only runs in which the two likelihoods are within a factor of 2 count, so that every radius from
    $\log 2$ up keeps both models. A rival that rules out a rare tail has infinite divergence.
    """
    truth, rival = np.array([1 - p, p]), np.array([1 - q, q])

    def trial(draw: tc.Draw) -> tc.Relation:
        heads = draw.binomial(n, p)
        fits = [law[1] ** heads * law[0] ** (n - heads) for law in (truth, rival)]
        tc.assume(tc.le(max(fits), 2 * min(fits)))
        return tc.lesssim(n * tc.kl(truth, rival), radius(models=2, K=2))

    return tc.with_probability(1 - DELTA, trial)


def hard_classes() -> list[Variables]:
    """Many rivals of which one is lucky; one rival that is lucky; one that a wide radius keeps."""
    return [
        lucky_guessers(0.1) | {"beta": 0, "delta": 0.9},
        one_batch([[0.5, 0.5], [0.25, 0.75]], b=40) | {"beta": 0, "delta": 0.001},
        one_batch([[0.8, 0.2], [0.2, 0.8]], b=60) | {"beta": 55, "delta": 0.5},
    ]


@paper.claim(
    "Proposition 2",
    tex=r"\xi \in \mathcal C_j(\beta) \quad\Rightarrow\quad"
    r" \sum_i \|P^{\pi^i}_{\xi} - P^{\pi^i}_{\xi^*}\|_1^2 \le 4 \beta + 8 \log(|\Xi| / \delta)",
    reading="repaired: whole trajectories, larger constants, no KL",
    examples=hard_classes,
    cost=36,
)
@tc.forall(**FINITE_CLASSES, beta=tc.Real(0, 100), delta=tc.Real(0.001, 1, open="high"))
def proposition_2_repaired(
    laws: Array, returns: Array, models: int, K: int, b: int, beta: Number, delta: Number
) -> tc.Relation:
    r"""On a finite class and for any radius, with probability $1 - \delta$ every model in every
    confidence set has squared distances from the true laws of the past episodes that add up to at
    most $4 \beta + 8 \log(|\Xi| / \delta)$.

    This is what the usual argument through the Hellinger distance gives. The distances are between
    laws of whole trajectories, not summed over the steps.
    """
    errors = abs(laws - laws[0]).sum(axis=-1).T ** 2  # policy, model
    bound = 4 * beta + 8 * tc.log(models / delta)

    def trial(draw: tc.Draw) -> tc.Relation:
        played, L = optimistic_run(draw, laws, returns, K, b, beta)
        kept = L.max(axis=1, keepdims=True) - beta <= L
        past_errors = b * errors[played].cumsum(axis=0)
        return tc.le(past_errors[kept].max(), bound)

    return tc.with_probability(1 - delta, trial)
