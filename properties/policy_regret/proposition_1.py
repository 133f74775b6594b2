"""Proposition 1: the confidence sets hold the true model."""

from math import comb

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .confidence_sets import FINITE_CLASSES, lucky_guessers, optimistic_run
from .regret_bounds import DELTA
from .settings import Variables

LEAD = r"\sup_\xi L_j(\xi) - L_j(\xi^*)"


@paper.claim(
    "Proposition 1",
    tex=rf"P\left({LEAD} \le \log |\Xi| + \log(K / \delta) \;\; \forall j \le K\right)"
    r" \ge 1 - \delta",
    reading="as printed, on a finite class and with c = 1",
    uses=["Lemma 3"],
    examples=lambda: [lucky_guessers(chance) | {"delta": 0.25} for chance in (0.05, 0.1)],
    cost=25,
)
@tc.forall(**FINITE_CLASSES, delta=tc.Real(0.001, 1, open="high"))
def proposition_1(
    laws: Array, returns: Array, models: int, K: int, b: int, delta: Number
) -> tc.Relation:
    r"""On a finite class, with probability $1 - \delta$ the true model is in the confidence set
    after each of Algorithm 1's $K$ batches.

    A finite class is its own optimistic net. The factor $K$ is never needed, since a likelihood
    ratio is a supermartingale and so can be bounded at all times at once.
    """
    beta = tc.log(models) + tc.log(K / delta)

    def trial(draw: tc.Draw) -> tc.Relation:
        _, L = optimistic_run(draw, laws, returns, K, b, beta)
        return tc.le((L[:, 1:] - L[:, :1]).max(), beta)

    return tc.with_probability(1 - delta, trial)


def one_rival_a_symbol(k: int) -> Variables:
    """The truth is uniform on k + 1 symbols, and each rival moves mass 1/4 onto one of them."""
    truth = np.full(k + 1, 1 / (k + 1))
    return {"truth": truth, "rivals": 0.75 * truth + 0.25 * np.eye(k + 1)}


@paper.claim(
    "Proposition 1 (covering number)",
    tex=LEAD + r" \le c \left(\log N(1/T; \Xi, d_\Xi) + \log(K / \delta)\right)",
    reading="with the covering number that Appendix A.1 and Theorem 1 put in beta",
    scope="step",
    expect="suspicious",
    family=one_rival_a_symbol,
    cost=40,
)
@tc.forall(
    symbols=tc.Size(2, 6),
    models=tc.Size(1, 6),
    truth=tc.Simplex("symbols"),
    rivals=tc.Simplex("models", "symbols"),
)
def proposition_1_with_a_cover(truth: Array, rivals: Array) -> tc.Relation:
    r"""Some absolute constant $c$ keeps the truth in the first confidence set with probability 0.95
    when the radius counts an $\ell_1$ cover of the class, in place of an optimistic net. A failure
    is minor: for tabular classes, upper brackets cost little more than a cover.

    Here $T = K = 2$, and all models are within $1/T$ of the truth, so that one point covers the
    class. Along the family, whichever of $n$ symbols the first episode shows, one rival has moved
    mass onto it and leads by $\log((n + 3)/4)$. The machine has drawn only the members shown.
    """
    T = K = 2
    tc.assume(tc.le(abs(rivals - truth).sum(axis=1), 1 / T))
    cover = [truth]

    def trial(draw: tc.Draw) -> tc.Relation:
        seen = draw.categorical(truth)
        lead = tc.log(tc.maximum(rivals[:, seen].max() / truth[seen], 1))
        return tc.lesssim(lead, tc.log(len(cover)) + tc.log(K / DELTA))

    return tc.with_probability(1 - DELTA, trial)


def bracket_count(faces: int, T: int) -> int:
    """The vectors of multiples of 1 / (faces T) with a mass of at most 1 + 1/T.

    Rounding a law up to this grid gives one of them.
    """
    return comb(faces * (T + 2), faces)


@paper.claim(
    "Proposition 1 (covering number)",
    tex=rf"P\left({LEAD} \le 1 + \log(N_{{[\,]}} / \delta) \;\; \forall j \le K\right)"
    r" \ge 1 - \delta",
    reading="repaired: count upper brackets",
    scope="step",
    uses=["Lemma 3"],
    examples=[
        {"truth": [0.01, 0.99], "K": 1, "b": 1, "delta": 0.001},
        {"truth": [0.125] * 8, "K": 1, "b": 1, "delta": 0.5},
    ],
    cost=15,
)
@tc.forall(
    faces=tc.Size(2, 12),
    truth=tc.Simplex("faces"),
    K=tc.Size(1, 6),
    b=tc.Size(1, 10**6),
    delta=tc.Real(0, 1, open=True),
)
def proposition_1_with_brackets(
    faces: int, truth: Array, K: int, b: int, delta: Number
) -> tc.Relation:
    r"""On the continuous class of all dice, the confidence sets are valid with the radius
    $1 + \log(N / \delta)$, where $N$ upper brackets of excess mass $1/T$ cover the class.

    The 1 pays for that excess. This grid has brackets to spare, so here it is not needed.
    """
    brackets, throws = bracket_count(faces, K * b), b * np.arange(1, K + 1)

    def trial(draw: tc.Draw) -> tc.Relation:
        counts = np.cumsum([draw.multinomial(b, truth) for _ in range(K)], axis=0)
        leads = throws * tc.kl(counts / throws[:, None], truth)
        return tc.le(leads.max(), 1 + tc.log(brackets / delta))

    return tc.with_probability(1 - delta, trial)
