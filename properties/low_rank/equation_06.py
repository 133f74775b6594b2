"""Equation 6: the objective of LLVR, and how many observations it predicts."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .elbo import ELBO, elbo, posterior


def smoothed(laws: Array) -> Array:
    """With a little mass everywhere, which keeps the logarithms finite."""
    return np.asarray(0.99 * laws + 0.01 / laws.shape[-1])


@paper.claim(
    "Equation 6",
    tex=r"\max_{\mathcal{M}} \max_q\; \mathbb{E}_{\mathcal{D}}\left[" + ELBO + r"\right]"
    r" = \max_{\mathcal{M}}\; \mathbb{E}_{\mathcal{D}}[\log \mathbb{P}(o \mid x, a)]",
    reading="as printed, with the maximum also taken over the model",
    uses=["Equation 34"],
    cost=3,
)
@tc.forall(
    M=tc.Size(1, 3),
    X=tc.Size(1, 3),
    Z=tc.Size(2, 3),
    O=tc.Size(2, 3),
    priors=tc.Simplex("M", "X", "Z"),
    decoders=tc.Simplex("M", "Z", "O"),
    data=tc.Simplex(lambda X, O: X * O),
    q=tc.Simplex("X", "O", "Z"),
)
def equation_6(priors: Array, decoders: Array, data: Array, q: Array) -> list[tc.Relation]:
    """Over a data set and a class of models, the best ELBO is the best log-likelihood, so that
    maximising it is maximum likelihood.

    Assumption 4 puts each model's posterior in the variational class. X counts the windows with
    their actions, and O the futures that are predicted. Every model gives every latent and every
    future a little mass.
    """
    priors, decoders = smoothed(priors), smoothed(decoders)
    prior, likelihood = priors[:, :, None, :], decoders.transpose(0, 2, 1)[:, None]

    def best_model(scores: Array) -> Number:
        return (scores.reshape(len(scores), -1) @ data).max()

    log_likelihood = best_model(tc.log(priors @ decoders))
    return [
        tc.le(best_model(elbo(q, prior, likelihood)), log_likelihood),
        tc.eq(best_model(elbo(posterior(prior, likelihood), prior, likelihood)), log_likelihood),
    ]


#: The truth and a rival, at one window and action. A latent emits its observations independently.
TWO_MODELS = {
    "Z": tc.Size(1, 3),
    "O": tc.Size(2, 3),
    "priors": tc.Simplex(2, "Z"),
    "emissions": tc.Simplex(2, "Z", "O"),
}
#: The truth nearly always shows one observation, and the rival the other.
OPPOSITES = {"L": 1, "l": 0, "priors": [[1], [1]], "emissions": [[[1, 0]], [[0, 1]]]}
IDENTIFIED = (
    r"\|\mathbb{P}(o_{h+1}) - \hat{\mathbb{P}}(o_{h+1})\|_1^2"
    r" \le 2 \left(\mathrm{ELBO}(\mathbb{P}) - \mathrm{ELBO}(\hat{\mathbb{P}})\right), \quad "
)


def error_and_lead(priors: Array, emissions: Array, l: int) -> tuple[Number, Number]:
    """The rival's L1 error on the next observation, and how far its objective is behind the truth.

    The objective is equation 6 for l observations, with unlimited data and the best q.
    """
    priors, emissions = smoothed(priors)[:, None], smoothed(emissions).transpose(0, 2, 1)
    futures = np.ones_like(priors)  # (models, O ** l, Z)
    for _ in range(l):
        futures = (futures[:, :, None] * emissions[:, None]).reshape(2, -1, priors.shape[-1])
    data = futures[0] @ priors[0, 0]
    true_score, rival_score = elbo(posterior(priors, futures), priors, futures) @ data
    true_law, rival_law = (emissions * priors).sum(axis=-1)
    return tc.norm(true_law - rival_law, 1), true_score - rival_score


@paper.claim(
    "Equation 6 (l < L)",
    tex=IDENTIFIED + "l < L",
    sides=("the squared error", "twice the truth's lead"),
    scope="step",
    examples=[OPPOSITES],
    expect="refuted",
    cost=3,
)
@tc.forall(**TWO_MODELS, L=tc.Size(1, 3), l=tc.Size(0, lambda L: L - 1))
def equation_6_short_future(priors: Array, emissions: Array, l: int) -> tc.Relation:
    """With $l < L$ predicted observations, a model that misjudges the next observation scores less
    than the truth, as it must if Algorithm 4 is to learn that law.

    This is a minor point, and looks like a misprint for $l \\le L$, since equation 19 predicts L
    observations. But the block games of the first experiment are 1-decodable, and the second sets
    L = 1. That leaves l = 0: nothing is predicted, and every model scores 0.
    """
    error, lead = error_and_lead(priors, emissions, l)
    return tc.le(error**2, 2 * lead)


@paper.claim(
    "Equation 6 (l < L)",
    tex=IDENTIFIED + r"1 \le l \le L",
    reading="repaired: at least one observation is predicted",
    scope="step",
    cost=3,
)
@tc.forall(**TWO_MODELS, l=tc.Size(1, 3))
def equation_6_repaired(priors: Array, emissions: Array, l: int) -> tc.Relation:
    """With at least one predicted observation, the truth leads any rival by half the square of
    the rival's L1 error on the next observation.
    """
    error, lead = error_and_lead(priors, emissions, l)
    return tc.le(error**2, 2 * lead)
