"""Appendix F: the gradient of the evidence lower bound."""

from typing import Any

import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .elbo import LATENTS, elbo, symbolic_elbo

FORMULA = (
    r"\sum_z q_\theta \nabla_\theta \log q_\theta"
    r" \left(\log q_\theta - \log \mathbb{P}(o \mid z)\,p(z)\right)"
)


def rise_and_formula(
    prior: Array, likelihood: Array, q: Array, other: Array
) -> tuple[Number, Number]:
    """How much the ELBO rises from q to another law, and the printed derivative towards it."""
    rise = elbo(other, prior, likelihood) - elbo(q, prior, likelihood)
    score = (other - q) / q
    return rise, (q * score) @ (tc.log(q) - tc.log(likelihood * prior))


@paper.claim(
    "Appendix F (gradient)",
    tex=r"\nabla_\theta \mathrm{ELBO} = " + FORMULA,
    sides=("the rise of the ELBO", "the printed derivative"),
    examples=[
        {"prior": [0.5, 0.5], "likelihood": [0.75, 0.25], "q": [0.5, 0.5], "other": [0.75, 0.25]}
    ],
    expect="refuted",
    cost=2,
)
@tc.forall(**LATENTS, other=tc.Simplex("Z"))
def elbo_gradient(prior: Array, likelihood: Array, q: Array, other: Array) -> tc.Relation:
    """The formula of Appendix F is the gradient of the ELBO.

    This is a misprinted sign, and no result uses the formula. The ELBO is concave in q, so between
    q and any other law it rises by at most its derivative in that direction.
    """
    rise, formula = rise_and_formula(prior, likelihood, q, other)
    return tc.le(rise, formula)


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
    tex=r"\nabla_\theta \mathrm{ELBO} = -" + FORMULA,
    reading="repaired: the other sign",
    proof=derivative_is_the_negated_formula,
    cost=2,
)
@tc.forall(**LATENTS, other=tc.Simplex("Z"))
def elbo_gradient_repaired(prior: Array, likelihood: Array, q: Array, other: Array) -> tc.Relation:
    """With its sign changed, the formula of Appendix F is the gradient of the ELBO: its tangent
    stays above that concave function, which no other slope's does.
    """
    rise, formula = rise_and_formula(prior, likelihood, q, other)
    # Compared as likelihoods: a rise near 0 is all rounding.
    return tc.le(tc.exp(rise), tc.exp(-formula))
