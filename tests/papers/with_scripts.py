"""False claims whose scripts need care."""

import math

import numpy as np

import theorycheck as tc

paper = tc.Paper("Claims with scripts")


@paper.claim("Sizes alone", expect="refuted")
@tc.forall(d=tc.Size(1, 5))
def sizes_alone(d):
    return tc.le(2 * math.log(1 + d), math.log(2 * d))


@paper.claim("A sum up to n", expect="refuted")
@tc.forall(n=tc.Size(2, 9))
def sum_up_to_n(n):
    return tc.le(sum(1 / i for i in range(1, n + 1)), math.log(n))


@paper.claim("A rank", expect="refuted")
@tc.forall(M=tc.Real(-1, 1, shape=(2, 2)))
def low_rank(M):
    return tc.le(tc.rank(M), 1)


@paper.claim("A rounding", expect="refuted")
@tc.forall(x=tc.Real(0, 3))
def rounding(x):
    return tc.le(math.floor(x * x), 3)


@paper.claim("Fair signs", expect="refuted")
@tc.forall(x=tc.Real(0, 1, shape=2))
def fair_signs(x):
    return tc.with_probability(0.9, lambda draw: tc.le((2 * draw.bernoulli(0.5, 2) - 1) @ x, 1))


@paper.claim("Over infinity", expect="refuted")
@tc.forall(x=tc.Real(0, 1))
def over_infinity(x):
    tc.assume(tc.eq(x, 0))
    return tc.le(np.exp(x + 1) + 1 / np.log(x), 2)


@paper.claim("Names that a script uses", expect="refuted")
@tc.forall(F=tc.Real(0, 1), F_=tc.Real(0, 1), log=tc.Real(1, 2), sides=tc.Size(1, 2))
def taken_names(F, F_, log, sides):
    return tc.le(np.log(log) + F * sides, F_)


@paper.claim("Constants", expect="refuted")
@tc.forall(x=tc.Real(0, 1))
def constants(x):
    return tc.le(0 * x + math.log(3) / 2, 1 / 2)


@paper.claim("A branch", expect="refuted")
@tc.forall(x=tc.Real(0, 1))
def branch(x):
    return tc.le(2 if x > 0.5 else 0, 1)


@paper.claim("No variables", expect="refuted")
def no_variables():
    return tc.le(2, 0)


@paper.claim("A root", family=lambda k: {"n": k, "x": 1 / 2}, expect="refuted")
@tc.forall(n=tc.Size(1, 5000), x=tc.Real(0, 1))
def root(n, x):
    return [tc.lesssim(x, 1), tc.lesssim(x * tc.sqrt(n), tc.log(3 * n))]


@paper.claim("An exponential", family=lambda k: {"k": 2**k, "x": 1 / k}, expect="refuted")
@tc.forall(k=tc.Size(1, 1000), x=tc.Real(0, 1))
def exponential(k, x):
    return tc.lesssim(k * x, tc.exp(x))


@paper.claim("A tie", family=lambda k: {"x": 1 / k}, expect="refuted")
@tc.forall(x=tc.Real(0, 1, open=True))
def tie(x):
    tc.assume(tc.le(tc.sqrt(2 * x) ** 2, 2 * x))
    return tc.lesssim(tc.sqrt(x), x)
