"""Lemma 52: the error of the model that SDR learns."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .estimation import FINITE_CLASS, hard_classes, model_class
from .spectral_objective import history_objective


@paper.claim(
    "Lemma 52",
    tex=r"\mathbb{E}_{\mathcal{D}} \|\mathbb{P} - \hat{\mathbb{P}}\|_2^2"
    r" \lesssim \frac{\log(H n |\mathcal{M}| / \delta)}{n}",
    reading="as printed, with whole histories as Algorithm 3's targets",
    uses=["Equation 5 (target)"],
    family=lambda k: {"n": k, "blur": 1 / 4, "delta": 1 / 2},
    expect="refuted",
    cost=3,
)
@tc.forall(n=tc.Size(1, 1000), blur=tc.Real(0, 1), delta=tc.Real(0, 1, open=True))
def lemma_52(n: int, blur: Number, delta: Number) -> tc.Relation:
    """The model that Algorithm 3 learns from n episodes has a squared l2 error of order
    $\\log(H n |M| / \\delta) / n$.

    The class holds the true model, in which both actions surely lead to the first observation, and
    one that gives the second a chance `blur`. The data can vary only in how often each action was
    played, and equation 5 is linear in that, so a model that wins at both extremes wins on every
    data set.

    Both models have the features 1 and -1, which meet the constraint of equation 5 on any data.
    They break Assumption 1, but the lemma does not ask for it, and no model with two actions meets
    both. The cited result is about kernels that factorise everywhere, and is not in question.
    """
    truth = np.array([[1.0, 0.0]] * 2)
    blurred = np.array([[1 - blur, blur]] * 2)
    always_chosen = all(
        history_objective(d_0, truth, blurred) < history_objective(d_0, truth, truth)
        for d_0 in np.eye(2)
    )
    learned = blurred if always_chosen else truth
    return tc.lesssim(((truth[0] - learned[0]) ** 2).sum(), tc.log(2 * n / delta) / n)


@paper.claim(
    "Lemma 52",
    tex=r"\mathbb{E}_{\mathcal{D}} \|\mathbb{P} - \hat{\mathbb{P}}\|_2^2"
    r" \le \frac{4 \log(|\mathcal{M}| / \delta)}{n}",
    reading="repaired: least squares on the next observation, with 4 for the hidden constant",
    examples=hard_classes,
    cost=4,
)
@tc.forall(**FINITE_CLASS)
def lemma_52_repaired(
    n: int, rho: Array, truth: Array, others: Array, distances: Array, delta: Number
) -> tc.Relation:
    """With probability $1 - \\delta$, least squares on the next observation, over a finite class
    that holds the truth and with no constraint, has a squared l2 error of at most
    $4 \\log(|M| / \\delta) / n$ on the pairs in the data.

    The constant comes from Hoeffding's lemma. This is one step and one n, with independent samples.
    """
    models = model_class(truth, others, distances)
    errors, squares = ((models - truth) ** 2).sum(axis=2), (models**2).sum(axis=2)
    joint = (rho[:, None] * truth).ravel()
    zeta = 4 * tc.log(len(models) / delta) / n

    def trial(draw: tc.Draw) -> tc.Relation:
        counts = draw.multinomial(n, joint)
        visits = counts.reshape(truth.shape).sum(axis=1)
        losses = squares @ visits - 2 * models.reshape(len(models), -1) @ counts
        return tc.le(errors[np.argmin(losses)] @ visits / n, zeta)

    return tc.with_probability(1 - delta, trial)
