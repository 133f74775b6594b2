"""Proposition 1 and Corollary 2: the confidence sets hold the true model."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .momle_runs import RUN_COST, RUNS, momle_choices
from .regret_bounds import radius

TEX = r"P\left(\sup_\xi L_j(\xi) - L_j(\xi^*) \le \beta \;\; \forall j \le K\right) \ge 1 - \delta"


def log_likelihoods(laws: Array, counts: Array) -> Array:
    """laws: (models, outcomes). Outcomes that never came are left out, as 0 log 0 is 0."""
    seen = np.flatnonzero(counts)
    return np.asarray((tc.log(laws[:, seen]) * counts[seen]).sum(axis=1))


@paper.claim(
    "Proposition 1",
    tex=TEX,
    reading="as printed, on a finite class",
    uses=["Lemma 3"],
    cost=RUN_COST,
)
@tc.forall(**RUNS | {"K": tc.Size(1, 8), "b": tc.Size(1, 200)}, delta=tc.Real(0.01, 1, open="high"))
def proposition_1(laws: Array, returns: Array, K: int, b: int, delta: Number) -> tc.Relation:
    r"""On a finite class, with probability $1 - \delta$ the true model is in the confidence set
    after each of MOMLE's K batches.

    A finite class is its own optimistic net. The radius is $\log |\Xi| + \log(K / \delta)$, with
    c = 1, and the opponent has settled whenever data is collected.
    """

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, delta=delta)
        batches = zip(choices.policies, choices.counts, strict=True)
        L = np.cumsum([log_likelihoods(laws[:, pi], counts) for pi, counts in batches], axis=0)
        return tc.le((L[:, 1:] - L[:, :1]).max(), radius(len(laws), K, delta))

    return tc.with_probability(1 - delta, trial)


@paper.claim(
    "Proposition 1 (covering number)",
    tex=r"\sup_\xi L_j(\xi) - L_j(\xi^*) \le"
    r" c \left(\log N(1/T; \Xi, d_\Xi) + \log(K / \delta)\right)",
    reading="as printed, with the covering number that Appendix A.1 puts in beta",
    scope="step",
    expect="refuted",
    family=lambda k: {"symbols": k + 1},
)
@tc.forall(symbols=tc.Size(2, 10**6))
def proposition_1_with_a_cover(symbols: int) -> tc.Relation:
    r"""Some absolute constant c makes the confidence sets valid when the radius counts an $\ell_1$
    cover of the class, as Appendix A.1 and Theorem 1 have it, in place of an optimistic net.

    The truth is uniform on the symbols, and the class is the ball of radius 1/T around it, so one
    point covers it. T = K = 2. Whichever symbol the first episode shows, some model has moved mass
    1/(2T) onto it from the others, so the gain in likelihood is certain. This needs a growing
    alphabet: for tabular classes, brackets cost little more than a cover.
    """
    T = K = 2
    # The symbol that was seen, and all the others together.
    truth = np.array([1 / symbols, 1 - 1 / symbols])
    rival = truth + np.array([1, -1]) / (2 * T)
    tc.assume(tc.ge(rival, 0))
    tc.assume(tc.le(tc.norm(rival - truth, 1), 1 / T))
    return tc.lesssim(tc.log(rival[0] / truth[0]), radius(1, K))


@paper.claim(
    "Proposition 1 (covering number)",
    tex=TEX,
    reading="repaired: count upper brackets",
    uses=["Lemma 3"],
    cost=10,
)
@tc.forall(p=tc.Real(0, 1), K=tc.Size(1, 4), b=tc.Size(1, 12), delta=tc.Real(0, 1, open=True))
def proposition_1_with_brackets(p: Number, K: int, b: int, delta: Number) -> tc.Relation:
    r"""On the continuous class of all coins, the confidence sets are valid with the radius
    $1 + \log N + \log(K / \delta)$, where N = T upper brackets of excess 1/T cover the class."""

    def trial(draw: tc.Draw) -> tc.Relation:
        heads = np.cumsum([draw.binomial(b, p) for _ in range(K)])
        tosses = b * np.arange(1, K + 1)
        fitted = np.stack([heads / tosses, 1 - heads / tosses], axis=-1)
        gains = tosses * tc.kl(fitted, np.array([p, 1 - p]))
        return tc.le(gains.max(), 1 + radius(K * b, K, delta))

    return tc.with_probability(1 - delta, trial)


@paper.claim("Corollary 2", tex=r"\xi^* \in \mathcal C_j(\beta)", uses=["Proposition 1"], cost=2)
@tc.forall(
    models=tc.Size(1, 5),
    K=tc.Size(1, 4),
    L=tc.Real(-10, 0, shape=("K", "models")),
    beta=tc.Real(0, 20),
)
def corollary_2(L: Array, beta: Number) -> tc.Relation:
    """On the event that no model's log-likelihood ever leads the truth's by more than the radius,
    the truth is in every confidence set.

    That is the event of Proposition 1, so the corollary only restates it. Model 0 is the truth.
    """
    tc.assume(tc.le(L - L[:, :1], beta))
    return tc.ge(L[:, 0], L.max(axis=1) - beta)
