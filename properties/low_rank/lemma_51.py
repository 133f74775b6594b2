"""Lemma 51: the error of maximum likelihood on a finite class."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .estimation import FINITE_CLASS, hard_classes, model_class


@paper.claim(
    "Lemma 51",
    tex=r"\mathbb{E}_{\rho} \|\mathbb{P} - \hat{\mathbb{P}}\|_1^2"
    r" \le \frac{8 \log(|\mathcal{M}| / \delta)}{n}",
    reading="as printed, with 8 for the hidden constant",
    examples=hard_classes,
    cost=4,
)
@tc.forall(**FINITE_CLASS)
def lemma_51(
    n: int, rho: Array, truth: Array, others: Array, distances: Array, delta: Number
) -> tc.Relation:
    """With probability $1 - \\delta$, maximum likelihood on a finite class that holds the truth has
    a squared L1 error of at most $8 \\log(|M| / \\delta) / n$ on the data distribution.

    This is one step and one n, with independent samples. The lemma's H and n inside the logarithm
    pay for a union over both. It says nothing about any other distribution.
    """
    models = model_class(truth, others, distances)
    errors = abs(models - truth).sum(axis=2) ** 2 @ rho
    joint = (rho[:, None] * truth).ravel()
    zeta = 8 * tc.log(len(models) / delta) / n

    def trial(draw: tc.Draw) -> tc.Relation:
        counts = draw.multinomial(n, joint).reshape(truth.shape)
        likelihoods = (models**counts).prod(axis=(1, 2))
        return tc.le(errors[np.argmax(likelihoods)], zeta)

    return tc.with_probability(1 - delta, trial)
