"""False claims that have witnesses a person can check."""

import numpy as np

import theorycheck as tc

paper = tc.Paper("False claims with plain witnesses")


@paper.claim("Adam", expect="refuted")
@tc.forall(T=tc.Size(1, 128), g=tc.Real(-1, 1, shape="T"))
def weighted_gradients(T, g):
    return tc.le(np.sum(np.sqrt(g**2 / np.arange(1, T + 1))), 2 * np.sqrt(np.sum(g**2)))


@paper.claim("Rows", expect="refuted")
@tc.forall(n=tc.Size(2, 8), A=tc.Real(-1, 1, shape=("n", "n")))
def longest_row(A):
    return tc.le(tc.norm(A), 2 * np.sqrt((A**2).sum(axis=1).max()))


@paper.claim("Triangle", expect="refuted")
@tc.forall(n=tc.Size(2, 10), p=tc.Simplex("n"), q=tc.Simplex("n"), r=tc.Simplex("n"))
def divergence_triangle(p, q, r):
    return tc.le(tc.kl(p, r), tc.kl(p, q) + tc.kl(q, r))


@paper.claim("Shapiro", expect="refuted")
@tc.forall(n=tc.Size(3, 20), x=tc.Real(0, 1, shape="n"))
def cyclic_sum(n, x):
    return tc.ge(np.sum(x / (np.roll(x, -1) + np.roll(x, -2))), n / 2)


@paper.claim("Maximum", expect="suspicious")
@tc.forall(n=tc.Size(1, 200), p=tc.Real(0, 1, shape=100))
def largest_deviation(n, p):
    return tc.in_expectation(lambda draw: tc.le(np.max(draw.binomial(n, p) - n * p), np.sqrt(n)))


@paper.claim("Tie", expect="refuted")
@tc.forall(x=tc.Real(0, 1), y=tc.Real(0, 1))
def false_only_off_a_tie(x, y):
    """Floats also fail at the round x = 1/10, y = 0, where 3 x > 3/10 by rounding alone."""
    return tc.le(1 if 3 * x > 0.3 and x < 0.12 else 0, y)


class Ascending(tc.Real):
    """A domain of the user's own."""

    def decode(self, cube, sizes):
        return np.sort(super().decode(cube, sizes))

    def problem(self, value, sizes):
        return "it descends" if (value[1:] < value[:-1]).any() else super().problem(value, sizes)


@paper.claim("Own domain", expect="refuted")
@tc.forall(x=Ascending(0, 1, shape=4))
def uneven_steps(x):
    return tc.le(np.diff(x).min(), 0.2)


@paper.claim("Maximum, with few outcomes", expect="refuted")
@tc.forall(p=tc.Real(0, 1, shape=30))
def largest_surprise(p):
    return tc.in_expectation(lambda draw: tc.le(np.max(draw.bernoulli(p) - p), 0.55))


@paper.claim("Huge", expect="refuted")
@tc.forall(x=tc.Real(1, 1e300, log=True))
def below_a_huge_number(x):
    return tc.le(x, 1e250)


@paper.claim("Mean, under a hypothesis", expect="suspicious")
@tc.forall(s=tc.Real(0.1, 3), n=tc.Size(3, 5))
def shrunk_across_a_hypothesis(s, n):
    tc.assume(tc.le(s, 2.5))
    return tc.in_expectation(lambda draw: tc.le((s * draw.normal(size=n)).max() ** 2, s))
