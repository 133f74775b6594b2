"""The last step of Theorem 1's proof: the number of batches K."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Number

from . import paper

LABEL = "Theorem 1 (choice of K)"


def batching_cost(K: Number, d: Number, T: Number, m: Number) -> Number:
    """The terms for the bad batches and the warm-ups, without their common factor H."""
    return d * T / K + (m - 1) * K


def printed_k_identity() -> Any:
    """At K = sqrt(d T), the two terms add up to m sqrt(d T), for all positive d, T and m."""
    import sympy

    d, T, m = sympy.symbols("d T m", positive=True)
    return batching_cost(sympy.sqrt(d * T), d, T, m) - m * sympy.sqrt(d * T)


def retuned_k_identity() -> Any:
    """The two terms are 2 sqrt((m - 1) d T) plus a square that is 0 at K = sqrt(d T / (m - 1))."""
    import sympy

    K, d, T, warm_up = sympy.symbols("K d T w", positive=True)
    square = (sympy.sqrt(d * T / K) - sympy.sqrt(warm_up * K)) ** 2
    return batching_cost(K, d, T, warm_up + 1) - 2 * sympy.sqrt(warm_up * d * T) - square


@paper.claim(
    LABEL,
    tex=r"K = \lceil \sqrt{d T} \rceil \implies d T / K + (m - 1) K \le m \sqrt{d T} + m - 1",
    scope="step",
    proof=printed_k_identity,
    cost=4,
)
@tc.forall(d=tc.Size(1, 100), T=tc.Size(1, 10**6), m=tc.Size(1, 100))
def printed_k(d: int, T: int, m: int) -> tc.Relation:
    r"""With the printed number of batches, the bad batches and the warm-ups together cost
    $H m \sqrt{d T}$, plus at most H (m - 1) for rounding K up."""
    K = tc.ceil(tc.sqrt(d * T))
    return tc.le(batching_cost(K, d, T, m), m * tc.sqrt(d * T) + m - 1)


@paper.claim(
    LABEL,
    tex=r"K = \lceil \sqrt{d T / (m - 1)} \rceil \implies"
    r" d T / K + (m - 1) K \le 2 \sqrt{(m - 1) d T} + m - 1",
    reading="retuned: the K that makes the two terms equal",
    scope="step",
    proof=retuned_k_identity,
    cost=4,
)
@tc.forall(d=tc.Size(1, 100), T=tc.Size(1, 10**6), m=tc.Size(2, 100))
def retuned_k(d: int, T: int, m: int) -> list[tc.Relation]:
    r"""The best number of batches costs $2 H \sqrt{(m - 1) d T}$, up to rounding. So the theorem's
    factor m comes from its choice of K, and could be $\sqrt m$."""
    cost = batching_cost(tc.ceil(tc.sqrt(d * T / (m - 1))), d, T, m)
    least = 2 * tc.sqrt((m - 1) * d * T)
    return [tc.le(cost, least + m - 1), tc.ge(cost, least)]
