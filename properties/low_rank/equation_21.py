"""Equation 21: random features."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper


@paper.claim(
    "Equation 21",
    tex=r"\langle p(\cdot \mid x), w \rangle"
    r" = \mathbb{E}_{p(z \mid x),\, P(\xi)}[\tilde{w}(\xi)\,\psi(z; \xi)]",
    reading="as printed, for w in the kernel's Hilbert space",
    cost=2,
)
@tc.forall(
    Z=tc.Size(1, 5),
    F=tc.Size(1, 5),
    p=tc.Simplex("Z"),
    P=tc.Simplex("F"),
    psi=tc.Real(-1, 1, shape=("Z", "F")),
    coefficients=tc.Real(-1, 1, shape=("Z",)),
)
def equation_21(p: Array, P: Array, psi: Array, coefficients: Array) -> tc.Relation:
    """The mean of a function w of the latent is an expectation over the latent and a random
    feature together, so that sampling both estimates it without bias.

    There are Z latents and F features, and w is any combination of the kernel's sections.
    """
    kernel = (psi * P) @ psi.T
    w = kernel @ coefficients
    w_tilde = coefficients @ psi
    return tc.eq(p @ w, (np.outer(p, P) * w_tilde * psi).sum())
