"""Assumption 5: it bounds a norm by C, where the proofs need C for its square."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array

from . import paper
from .l_step_back import unit_trace


@paper.claim(
    "Assumption 5 (squared norm)",
    tex=r"\|w\|_{\mathcal{H}_K}^2 \lesssim C, \quad w = \int p(x \mid \cdot)\, g(x)\, dx,"
    r" \quad \|g\|_\infty \le 1",
    sides=("the squared norm", "$C$"),
    scope="step",
    family=lambda k: {"Z": 1, "copies": k, "spectrum": [1], "w": [1]},
    expect="refuted",
    cost=2,
)
@tc.forall(
    Z=tc.Size(1, 3),
    copies=tc.Size(1, 256),
    spectrum=tc.Real(1, 4, shape=("Z",)),
    w=tc.Real(-1, 1, shape=("Z",)),
)
def assumption_5_squared(copies: int, spectrum: Array, w: Array) -> tc.Relation:
    """The mean w of a bounded function, given the latent, has a squared norm of order C. The
    proofs of Lemmas 34, 35, 43 and 44 all take this step.

    It is one missing square: the assumption bounds the norm itself by C. Square the norm there,
    and every later C stands as printed. The repairs here keep the assumption, and write $C^2$.

    The kernel has trace 1 and is constant on Z blocks of `copies` latents, and C is the least
    constant that the assumption allows. More copies change nothing in the game and make C as large
    as one likes, so a hidden constant does not help.
    """
    kernel = unit_trace(spectrum, copies)
    tc.assume(tc.le(kernel.squared_norm(np.eye(len(w))), 1))
    return tc.lesssim(kernel.squared_norm(copies * w), kernel.C)
