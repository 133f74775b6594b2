"""Theorem 24: the oracle-free algorithm with SDR returns an approximate equilibrium."""

import sympy

import theorycheck as tc

from . import paper
from .exponents import N, covers, episodes_needed, inverse_epsilon, root

RATE = (
    r"N = \tilde{O}\left(H^6 d^4 A^2 \varepsilon^{-2} \log\frac{HdA|\mathcal{M}|}"
    r"{\delta\varepsilon}\right) \implies \mathrm{gap}(\hat\pi) \le \varepsilon"
)

paper.note(
    "Theorem 24",
    "This is the oracle-free half of Theorem 7, which is refuted there under a named reading. The "
    "table of verdicts counts that once, under Theorem 7. A repair would need that of Theorem 21, "
    "least squares on the next observation in place of equation 5, and the sixth power of d. None "
    "is offered: an l2 error says little of the values where observations are many, and the games "
    "that Assumption 1 allows are too small to put such a bound to a test.",
    tex=RATE,
    uses=["Theorem 21", "Lemma 22", "Lemma 52", "Equation 5"],
)


@paper.claim(
    "Theorem 24 (exponents)",
    tex=RATE,
    scope="step",
    uses=["Lemma 20", "Lemma 22"],
    expect="refuted",
)
def theorem_24_exponents() -> list[tc.Relation]:
    """Up to logarithms, the printed number of episodes follows from the proof's first display, with
    the theorem's own $\\alpha$.

    That $\\alpha$ is $H d \\sqrt{d^2 + A}$, but the proof quotes Lemma 20's sum, whose $\\alpha$ is
    $d$ times smaller. The display gives $d^6$ for $d^4$, here and in Theorem 7 and Table 1. Only
    the algebra is checked.
    """
    H, d, A = sympy.symbols("H d A", positive=True)
    ridge = d
    alpha = H * d * root(ridge * d + A)
    bonuses = H * root(d * N) * root(d * A * alpha**2 + H**2 * d * ridge)
    errors = H**2 * alpha * root(d * N)
    return covers(H**6 * d**4 * A**2 * inverse_epsilon**2, episodes_needed((bonuses + errors) / N))
