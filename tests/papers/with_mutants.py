"""True claims. Each docstring says which parts are needed."""

import itertools

import bound_helpers
import numpy as np

import theorycheck as tc

paper = tc.Paper("Mutants")


@paper.claim("1")
@tc.forall(H=tc.Size(1, 6), T=tc.Size(1, 9), m=tc.Size(1, 4), x=tc.Real(-1, 1, shape="T"))
def inline(H, T, m, x):
    """Cauchy and Schwarz need no H m."""
    return tc.le(H * H * x.sum(), H * H * np.sqrt(T) * tc.norm(x) + H * m)


@paper.claim("2")
@tc.forall(H=tc.Size(1, 6), T=tc.Size(1, 4), x=tc.Real(0, 1, shape=("H", "T")))
def in_a_method(H, T, x):
    """The left side is at most H^2 T."""
    bound, _ = bound_helpers.Budget(H).total(T)
    return tc.le(H * x.sum(), bound)


@paper.claim("3")
@tc.forall(n=tc.Size(1, 200), p=tc.Real(0, 1), delta=tc.Real(0.01, 0.5))
def hoeffding(n, p, delta):
    """It needs no 1 / n^2."""

    def trial(draw):
        return tc.le(draw.binomial(n, p) / n - p, bound_helpers.width(n, delta))

    return tc.with_probability(1 - delta, trial)


@paper.claim("4")
@tc.forall(n=tc.Size(1, 5), a=tc.Real(0, 2))
def variance(n, a):
    """The mean is a^2 n."""
    bound = a**2 * n + 0.5

    def trial(draw):
        return tc.le((a * (2 * draw.bernoulli(0.5, size=n) - 1)).sum() ** 2, bound)

    return tc.in_expectation(trial)


@paper.claim("5")
@tc.forall(T=tc.Size(2, 1000), H=tc.Size(1, 4), K=tc.Size(1, 100), delta=tc.Real(0, 0.1, open=True))
def hidden(T, H, K, delta):
    """K is not needed, and H is, but for its short range."""
    harmonic = (1 / np.arange(1, T + 1)).sum()
    bound = 4 * H * K * np.log(T) * np.log(1 / delta)
    return tc.lesssim(H * harmonic * np.log(2 / delta), bound)


@paper.claim("6")
@tc.forall(S=tc.Size(1, 64), T=tc.Size(1, 64))
def constant_in_s(S, T):
    """The constant may hold the S."""
    return tc.lesssim(S * T, S * T, depends_on="S")


@paper.claim("7")
@tc.forall(x=tc.Real(-2, 2), y=tc.Real(-2, 2), g=tc.Real(0, 1), n=tc.Size(1, 9))
def hypotheses(x, y, g, n):
    """Neither x <= 1.5 nor g > 0 is needed: at g = 0 a side is undefined."""
    tc.assume(
        [
            tc.ge(x, 0),
            tc.le(y, 1),
            tc.le(x, 1.5),
        ]
    )
    tc.assume(n > 1)
    tc.assume(tc.gt(g, 0))
    return [tc.le(x * y * g / g, x), tc.ge(n * n, 2 * n - g)]


@paper.claim("8")
@tc.forall(T=tc.Size(1, 8), x=tc.Real(0, 1))
def short_range(T, x):
    """From T = 101 on it needs the term in T."""
    return tc.le(x * T, 100 + 3 * T)


@paper.claim("9")
@tc.forall(n=tc.Size(1, 40), g=tc.Real(0, 2))
def guarded(n, g):
    """Without its hypotheses it would never end."""
    tc.assume(n <= 4)
    tc.assume(tc.le(g, 0.5))
    error = 1.0
    while error > 0.01:
        error *= g
    return tc.le(len(list(itertools.permutations(range(n)))) * error, n**n)


@paper.claim("10")
@tc.forall(g=tc.Real(0, 1), x=tc.Real(0, 1), n=tc.Size(1, 5))
def shrinking_factors(g, x, n):
    """Dropping g or n only makes the bound larger."""
    return tc.le(g * x / n, 2 * g / n)


@paper.claim("11")
@tc.forall(d=tc.Size(1, 3), A=tc.PSD("d"), B=tc.PSD("d"))
def matrices(d, A, B):
    """It needs no identity."""
    return tc.psd(A @ A + B @ B - (A @ B + B @ A) + np.eye(d))


@paper.claim("12")
@tc.forall(x=tc.Real(0, 1), T=tc.Size(1, 9))
def lower_bound(x, T):
    """The left side is at least T / 2."""
    return tc.ge(max(x, 1 - x) * T, T / 2 - x)
