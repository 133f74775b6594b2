"""Lemma 3: the likelihood ratio of a net point has expectation at most e."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .settings import Variables

TEX = (
    r"\mathbb E \exp \sum_{i=1}^N \log"
    r" \frac{P^{\pi^i}_{\bar\xi}(\tau^i)}{P^{\pi^i}_{\xi^*}(\tau^i)} \le e"
)

ADAPTIVE_DATA: Variables = {
    "policies": tc.Size(1, 3),
    "outcomes": tc.Size(2, 4),
    "T": tc.Size(1, 30),
    "truth": tc.Simplex("policies", "outcomes"),
    "other": tc.Simplex("policies", "outcomes"),
    "next_policy": tc.Index("policies", shape=("outcomes",)),
}


def expected_ratio(point: Array, truth: Array, next_policy: Array, N: int) -> Number:
    """The left side, where each outcome picks the next policy and the first policy is 0."""
    ratio = point / np.where(truth > 0, truth, 1)
    weighted = truth * ratio
    paths = weighted[0]  # by their last outcome
    for _ in range(N - 1):
        paths = paths @ weighted[next_policy]
    return paths.sum()


@paper.claim("Lemma 3", tex=TEX, reading="as printed, with the truth in the denominator", cost=4)
@tc.forall(**ADAPTIVE_DATA, N=tc.Size(1, 40))
def lemma_3(truth: Array, other: Array, next_policy: Array, T: int, N: int) -> tc.Relation:
    r"""On adaptively collected data, the likelihood ratio of a net point within 1/T of the truth
    has expectation at most e.

    The denominator is printed with a bar, like a net point, but the proof needs the law of the
    data there. The net lies in the class, so its points are probability laws and the expectation is
    even at most 1.
    """
    point = truth + (other - truth) / (2 * T)
    return tc.le(expected_ratio(point, truth, next_policy, N), tc.exp(1))


@paper.claim("Lemma 3", tex=TEX, reading="repaired: upper brackets, and N at most T", cost=4)
@tc.forall(**ADAPTIVE_DATA, N=tc.Size(1, 40), excess=tc.Simplex("policies", "outcomes"))
def lemma_3_for_brackets(
    truth: Array, other: Array, excess: Array, next_policy: Array, T: int, N: int
) -> tc.Relation:
    """The bound also holds for an upper bracket: any law of the class plus an excess of mass 1/T.

    This is the form that Proposition 1 needs. No closeness to the truth is assumed.
    """
    tc.assume(tc.le(N, T))
    return tc.le(expected_ratio(other + excess / T, truth, next_policy, N), tc.exp(1))


paper.note(
    "Lemma 3 (optimistic net)",
    "The net is to lie in the class and to dominate every model pointwise. A probability law that "
    "dominates another equals it, so such a net exists only if the class has finitely many laws. "
    "The printed Lemma 3 and Proposition 1 are checked for such classes, and their repairs for "
    "unnormalised upper brackets.",
    tex=r"\bar\Xi \subset \Xi, \quad P_\xi \le P_{\bar\xi}",
)
