"""Lemma 55: solving a bound for the number of episodes."""

import theorycheck as tc
from theorycheck.arithmetic import Number

from . import paper


def episodes(A: Number, B: Number, epsilon: Number) -> Number:
    """Lemma 55's choice of N."""
    return (A / epsilon) ** 2 * tc.log(A**4 * B**2 / epsilon**4) ** 2


@paper.claim(
    "Lemma 55",
    tex=r"N = \frac{A^2}{\varepsilon^2}\log^2\frac{A^4 B^2}{\varepsilon^4}"
    r" \quad\Rightarrow\quad \frac{A}{\sqrt{N}}\log(BN) \le \varepsilon",
    reading="as printed, with 75 for the absolute constant",
)
@tc.forall(
    A=tc.Real(0.01, 1000, log=True),
    B=tc.Real(0.01, 1000, log=True),
    epsilon=tc.Real(0.0001, 1, log=True),
)
def lemma_55(A: Number, B: Number, epsilon: Number) -> tc.Relation:
    """The chosen N brings $A \\log(BN) / \\sqrt{N}$ down to $\\varepsilon$ whenever
    $A^2 B / \\varepsilon^2$ is at least 75.

    The lemma leaves the threshold open. No whole number below 75 would do.
    """
    tc.assume(tc.ge(A**2 * B / epsilon**2, 75))
    N = episodes(A, B, epsilon)
    return tc.le(A / tc.sqrt(N) * tc.log(B * N), epsilon)


@paper.claim(
    "Lemma 55 (order of N)",
    tex=r"\frac{A^2}{\varepsilon^2}\log^2\frac{A^4 B^2}{\varepsilon^4}"
    r" \le 16\,\frac{A^2}{\varepsilon^2}\log^2\frac{AB}{\varepsilon}",
    reading="as printed, for B at least 1 and with 16 for the hidden constant",
)
@tc.forall(
    A=tc.Real(0.01, 1000, log=True),
    B=tc.Real(1, 1000, log=True),
    epsilon=tc.Real(0.0001, 1, log=True),
)
def lemma_55_order(A: Number, B: Number, epsilon: Number) -> tc.Relation:
    """The chosen N is of order $(A/\\varepsilon)^2 \\log^2(AB/\\varepsilon)$ when B is at least 1.

    Every use in the paper has such a B. For a smaller one the right side can vanish.
    """
    tc.assume(tc.ge(A**2 * B / epsilon**2, 75))
    return tc.le(episodes(A, B, epsilon), 16 * (A / epsilon * tc.log(A * B / epsilon)) ** 2)
