"""Equations 6 and 34 and the gradient of Appendix F: the evidence lower bound."""

from typing import Any

import numpy as np
import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper

LATENTS = {
    "Z": tc.Size(2, 5),
    "prior": tc.Simplex("Z"),
    "likelihood": tc.Real(0, 1, shape=("Z",), open="low"),
    "q": tc.Simplex("Z"),
}
ELBO = r"\mathbb{E}_q[\log \mathbb{P}(o \mid z)] - \mathrm{KL}(q \,\|\, p)"


def elbo(q: Array, prior: Array, likelihood: Array) -> Number:
    """Over the last axis, which lists the latents."""
    return (q * tc.log(likelihood)).sum(axis=-1) - tc.kl(q, prior)


def posterior(prior: Array, likelihood: Array) -> Array:
    joint = prior * likelihood
    return np.asarray(joint / joint.sum(axis=-1, keepdims=True))


def symbolic_elbo() -> tuple[Any, list[Any], list[Any]]:
    """The ELBO over three latents, with q and the joint p(z) P(o | z) that it is made of."""
    q, prior, likelihood = (sympy.symbols(f"{name}:3", positive=True) for name in "qpl")
    terms = zip(q, prior, likelihood, strict=True)
    bound = sum(q_z * (sympy.log(l_z) - sympy.log(q_z / p_z)) for q_z, p_z, l_z in terms)
    return bound, list(q), [p_z * l_z for p_z, l_z in zip(prior, likelihood, strict=True)]


def equality_at_the_posterior() -> Any:
    """With three latents, the ELBO at the posterior equals the log-likelihood."""
    bound, q, joint = symbolic_elbo()
    evidence = sympy.Symbol("evidence", positive=True)
    at_posterior = bound.subs({q_z: j_z / evidence for q_z, j_z in zip(q, joint, strict=True)})
    difference = sympy.expand(at_posterior - sympy.log(evidence))
    return sympy.simplify(difference.subs(evidence, sum(joint)))


@paper.claim(
    "Equation 34",
    tex=r"\log \sum_z p(z)\,\mathbb{P}(o \mid z) = \max_q\; " + ELBO,
    proof=equality_at_the_posterior,
    cost=2,
)
@tc.forall(**LATENTS)
def equation_34(prior: Array, likelihood: Array, q: Array) -> list[tc.Relation]:
    """The ELBO never exceeds the log-likelihood, equals it at the posterior, and is minus the
    divergence from the unnormalised joint law.
    """
    tc.assume(tc.gt(prior, 0))
    evidence = prior @ likelihood
    bound = elbo(q, prior, likelihood)
    # Compared as likelihoods: a log-likelihood near 0 is all rounding.
    return [
        tc.le(tc.exp(bound), evidence),
        tc.eq(tc.exp(elbo(posterior(prior, likelihood), prior, likelihood)), evidence),
        tc.eq(tc.exp(bound), tc.exp(-tc.kl(q, prior * likelihood))),
    ]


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
    future a little mass, which keeps the logarithms finite.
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


def smoothed(laws: Array) -> Array:
    return np.asarray(0.99 * laws + 0.01 / laws.shape[-1])


def tangent_lies_above(
    sign: int, prior: Array, likelihood: Array, q: Array, other: Array
) -> tc.Relation:
    """The ELBO is concave in q, so its gradient is the only slope whose tangent stays above it.

    The family is q + theta (other - q), at theta = 0. `sign` is 1 for the printed formula.
    """
    tc.assume(tc.gt(prior, 0))
    tc.assume(tc.gt(q, 0))
    score = (other - q) / q
    slope = sign * (q * score * (tc.log(q) - tc.log(likelihood * prior))).sum()
    rise = elbo(other, prior, likelihood) - elbo(q, prior, likelihood)
    tc.record(claimed_derivative=slope, rise_of_the_elbo=rise)
    return tc.le(tc.exp(rise), tc.exp(slope))


def gradient_tex(sign: str) -> str:
    return (
        r"\nabla_\theta \mathrm{ELBO} = " + sign + r"\sum_z q_\theta \nabla_\theta \log q_\theta"
        r" \left(\log q_\theta - \log \mathbb{P}(o \mid z)\,p(z)\right)"
    )


@paper.claim(
    "Appendix F (gradient)",
    tex=gradient_tex(""),
    expect="refuted",
    examples=[
        {"prior": [0.5, 0.5], "likelihood": [0.75, 0.25], "q": [0.5, 0.5], "other": [0.75, 0.25]}
    ],
    cost=2,
)
@tc.forall(**LATENTS, other=tc.Simplex("Z"))
def elbo_gradient(prior: Array, likelihood: Array, q: Array, other: Array) -> tc.Relation:
    """The formula of Appendix F is the gradient of the ELBO.

    The ELBO is concave in q, so between q and any other law it rises by at most its derivative in
    that direction. Both sides are exponentiated. The printed formula has the opposite sign, so
    ascent along it lowers the ELBO.
    """
    return tangent_lies_above(1, prior, likelihood, q, other)


def derivative_is_the_negated_formula() -> Any:
    """With three latents, the derivative along any line in the simplex is minus the printed one."""
    bound, q, joint = symbolic_elbo()
    u, v = sympy.symbols("u v")
    direction = [u, v, -u - v]
    derivative = sum(step * bound.diff(q_z) for step, q_z in zip(direction, q, strict=True))
    terms = zip(direction, q, joint, strict=True)
    printed = sum(step * (sympy.log(q_z) - sympy.log(j_z)) for step, q_z, j_z in terms)
    return derivative + printed


@paper.claim(
    "Appendix F (gradient)",
    tex=gradient_tex("-"),
    reading="repaired",
    proof=derivative_is_the_negated_formula,
    cost=2,
)
@tc.forall(**LATENTS, other=tc.Simplex("Z"))
def elbo_gradient_repaired(prior: Array, likelihood: Array, q: Array, other: Array) -> tc.Relation:
    """With its sign changed, the formula of Appendix F is the gradient of the ELBO: its tangent
    stays above that concave function.
    """
    return tangent_lies_above(-1, prior, likelihood, q, other)
