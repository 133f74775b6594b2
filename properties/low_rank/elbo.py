"""The evidence lower bound over finitely many latents, in numbers and in symbols."""

from typing import Any

import numpy as np
import sympy

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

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
