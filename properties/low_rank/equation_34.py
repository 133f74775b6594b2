"""Equation 34: the log-likelihood is the best evidence lower bound."""

from typing import Any

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .elbo import ELBO, LATENTS, elbo, posterior, symbolic_elbo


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
    evidence = prior @ likelihood
    bound = elbo(q, prior, likelihood)
    # Compared as likelihoods: a log-likelihood near 0 is all rounding.
    return [
        tc.le(tc.exp(bound), evidence),
        tc.eq(tc.exp(elbo(posterior(prior, likelihood), prior, likelihood)), evidence),
        tc.eq(tc.exp(bound), tc.exp(-tc.kl(q, prior * likelihood))),
    ]
