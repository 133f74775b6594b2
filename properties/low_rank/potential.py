"""Lemmas 53 to 55: the elliptical potential, and solving a bound for N."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper

PROCESS = {"d": tc.Size(1, 4), "N": tc.Size(1, 6), "G": tc.PSD("N", "d")}
ANY_RIDGE = tc.Real(0.01, 100, log=True)

LEMMA_53 = r"2\log\det M_N - 2\log\det(\lambda_0 I) \ge \sum_{n=1}^N \mathrm{Tr}(G_n M_{n-1}^{-1})"
VOLUME_BOUND = r"d\log\left(1 + \frac{N B^2}{d\lambda_0}\right)"


def growth_and_potential(G: Array, lambda_0: Number) -> tuple[Number, Number]:
    """log det M_N - log det M_0, and the sum of Tr(G_n M_{n-1}^-1). G: (N, d, d)."""
    identity = np.eye(G.shape[1])
    tc.assume(tc.psd(identity - G))
    M = lambda_0 * identity + G.cumsum(axis=0)
    return tc.logdet(M[-1] / lambda_0), (G * tc.inv(M - G)).sum()


def volume_bound(G: Array, lambda_0: Number) -> Number:
    """Lemma 54's right side, with the least B that its hypothesis allows."""
    N, d, _ = G.shape
    B_squared = np.trace(G, axis1=1, axis2=2).max()
    return d * tc.log(1 + N * B_squared / (d * lambda_0))


@paper.claim("Lemma 53", tex=LEMMA_53, expect="refuted", cost=3)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_53(G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant covers the summed potential, for any ridge.

    The lemma puts no condition on $\\lambda_0$. In one dimension and one round it fails exactly
    below 0.39795, where $2\\log(1 + x) = x$ for $x = 1/\\lambda_0$.
    """
    growth, potential = growth_and_potential(G, lambda_0)
    return tc.ge(2 * growth, potential)


@paper.claim("Lemma 53", tex=LEMMA_53, reading="best plea: the ridge is at least 1", cost=3)
@tc.forall(**PROCESS, lambda_0=tc.Real(1, 100, log=True))
def lemma_53_large_ridge(G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant covers the summed potential when the ridge is at
    least 1, as it is wherever the paper uses the lemma.
    """
    growth, potential = growth_and_potential(G, lambda_0)
    return tc.ge(2 * growth, potential)


@paper.claim(
    "Lemma 53",
    tex=r"\frac{\log\det M_N - \log\det(\lambda_0 I)}{\lambda_0\log(1 + 1/\lambda_0)}"
    r" \ge \sum_{n=1}^N \mathrm{Tr}(G_n M_{n-1}^{-1})",
    reading="repaired",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_53_repaired(G: Array, lambda_0: Number) -> tc.Relation:
    """For any ridge, the log determinant covers the summed potential once the factor 2 is
    replaced by $1 / (\\lambda_0 \\log(1 + 1/\\lambda_0))$.
    """
    growth, potential = growth_and_potential(G, lambda_0)
    return tc.ge(growth / (lambda_0 * tc.log(1 + 1 / lambda_0)), potential)


@paper.claim(
    "Lemma 54",
    tex=r"2\log\det M_N - 2\log\det(\lambda_0 I) \le " + VOLUME_BOUND,
    expect="refuted",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=tc.Real(1, 100, log=True))
def lemma_54(G: Array, lambda_0: Number) -> tc.Relation:
    """Twice the growth of the log determinant is at most $d \\log(1 + N B^2 / (d \\lambda_0))$.

    The process is that of Lemma 53. The factor 2 changes only constants downstream.
    """
    growth, _ = growth_and_potential(G, lambda_0)
    return tc.le(2 * growth, volume_bound(G, lambda_0))


@paper.claim(
    "Lemma 54",
    tex=r"\log\det M_N - \log\det(\lambda_0 I) \le " + VOLUME_BOUND,
    reading="repaired",
    cost=3,
)
@tc.forall(**PROCESS, lambda_0=ANY_RIDGE)
def lemma_54_repaired(G: Array, lambda_0: Number) -> tc.Relation:
    """Without the factor 2, the growth of the log determinant is at most
    $d \\log(1 + N B^2 / (d \\lambda_0))$.
    """
    growth, _ = growth_and_potential(G, lambda_0)
    return tc.le(growth, volume_bound(G, lambda_0))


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
