"""Claims from machine-learning theory whose truth is known, to test the checker itself.

Several are false on purpose, and the formulas are from memory: do not attribute one to any
author. The claims and their truth are model-labelled, by an exact witness or the standard proof.
"""

import itertools
import math
from functools import reduce

import numpy as np

import theorycheck as tc

paper = tc.Paper("Practice claims")

MDP = {
    "S": tc.Size(1, 4),
    "A": tc.Size(1, 3),
    "P": tc.Simplex("S", "A", "S"),
    "r": tc.Real(0, 1, shape=("S", "A")),
    "mu": tc.Simplex("S"),
    "gamma": tc.Real(0, 1, open="high"),
    "pi": tc.Simplex("S", "A"),
    "pi_new": tc.Simplex("S", "A"),
}


def performance_difference(P, r, mu, gamma, pi, pi_new, *, visiting):
    def resolvent(policy):
        return np.linalg.inv(np.eye(len(mu)) - gamma * np.einsum("sa,sat->st", policy, P))

    def value(policy):
        return resolvent(policy) @ (policy * r).sum(axis=1)

    advantage = r + gamma * P @ value(pi) - value(pi)[:, None]
    occupancy = (1 - gamma) * mu @ resolvent(visiting)
    gain = occupancy @ (pi_new * advantage).sum(axis=1) / (1 - gamma)
    return tc.eq(mu @ value(pi_new) - mu @ value(pi), gain)


@paper.claim("I1")
@tc.forall(**MDP)
def i1(P, r, mu, gamma, pi, pi_new):
    """The performance-difference lemma."""
    return performance_difference(P, r, mu, gamma, pi, pi_new, visiting=pi_new)


@paper.claim("I2", expect="refuted")
@tc.forall(**MDP)
def i2(P, r, mu, gamma, pi, pi_new):
    """The performance-difference lemma, under the old policy's occupancy."""
    return performance_difference(P, r, mu, gamma, pi, pi_new, visiting=pi)


VECTORS = {
    "d": tc.Size(1, 4),
    "T": tc.Size(1, 12),
    "x": tc.Ball("T", "d"),
    "lam": tc.Real(0.01, 100, log=True),
}


def potentials(x, lam):
    """u_t for each t, and log(det V_T / det V_0)."""
    V = lam * np.eye(x.shape[1])
    start, u = tc.logdet(V), []
    for x_t in x:
        u.append(x_t @ np.linalg.solve(V, x_t))
        V = V + np.outer(x_t, x_t)
    return np.array(u), tc.logdet(V) - start


@paper.claim("I3")
@tc.forall(**VECTORS)
def i3(x, lam):
    """The log-determinant telescopes."""
    u, growth = potentials(x, lam)
    return tc.eq(np.log(1 + u).sum(), growth)


@paper.claim("E1", expect="refuted")
@tc.forall(**VECTORS)
def e1(x, lam):
    """The elliptical potential lemma without its minimum."""
    u, growth = potentials(x, lam)
    return tc.le(u.sum(), 2 * growth)


@paper.claim("E2")
@tc.forall(**VECTORS)
def e2(d, T, x, lam):
    """The elliptical potential lemma."""
    u, growth = potentials(x, lam)
    return [
        tc.le(np.minimum(1, u).sum(), 2 * growth),
        tc.le(2 * growth, 2 * d * np.log(1 + T / (d * lam))),
    ]


@paper.claim("E3", expect="refuted")
@tc.forall(T=tc.Size(2, 20), g=tc.Real(-1, 1, shape=("T",)))
def e3(T, g):
    """Adam's effective step size never grows."""
    beta, v, scaled = 0.999, 0, []
    for t in range(1, T + 1):
        v = beta * v + (1 - beta) * g[t - 1] ** 2
        scaled.append(math.sqrt(t * v / (1 - beta**t)))
    return tc.ge(np.array(scaled[1:]), np.array(scaled[:-1]))


def five_matrices():
    """Halved, so that the entries lie in [-1, 1]."""
    ones = np.ones(5)
    directions = (5 * np.eye(5) - 1) / 10
    return [{"A": [(np.eye(5) + np.outer(ones, y) + np.outer(y, ones)) / 2 for y in directions]}]


@paper.claim("E5", expect="refuted", examples=five_matrices)
@tc.forall(d=tc.Size(1, 5), A=tc.PSD(5, "d"))
def e5(A):
    """The arithmetic-geometric mean inequality for five matrices."""
    orders = np.array(list(itertools.permutations(range(5))))
    products = reduce(np.matmul, (A[orders[:, position]] for position in range(5)))
    return tc.le(tc.norm(products.mean(axis=0)), tc.norm(A.mean(axis=0)) ** 5)


@paper.claim("E7")
@tc.forall(d=tc.Size(1, 4), A=tc.PSD("d"), D=tc.PSD("d"))
def e7(A, D):
    """The square root is operator monotone."""
    return tc.psd(tc.sqrtm(A + D) - tc.sqrtm(A))


LAWS = {"n": tc.Size(2, 5), "p": tc.Simplex("n"), "q": tc.Simplex("n")}


@paper.claim("E8", expect="refuted")
@tc.forall(**LAWS)
def e8(p, q):
    """Pinsker's inequality with a fourth-order term whose constant is just too large."""
    return tc.ge(tc.kl(p, q), 2 * tc.tv(p, q) ** 2 + 0.45 * tc.tv(p, q) ** 4)


@paper.claim("E9")
@tc.forall(**LAWS)
def e9(p, q):
    """The inequalities of Pinsker and of Bretagnolle and Huber."""
    kl = tc.kl(p, q)
    return tc.le(tc.tv(p, q), min(np.sqrt(kl / 2), np.sqrt(1 - np.exp(-kl))))


@paper.claim("H1", expect="suspicious")
@tc.forall(T=tc.Size(1, 1000), g=tc.Real(-1, 1, shape=("T",)))
def h1(T, g):
    """A sum that lacks a factor of sqrt(log T)."""
    return tc.lesssim((abs(g) / np.sqrt(np.arange(1, T + 1))).sum(), tc.norm(g))


@paper.claim("H2")
@tc.forall(T=tc.Size(1, 1000), a=tc.Real(0, 1, shape=("T",)))
def h2(a):
    """The AdaGrad sum."""
    terms = np.where(a > 0, a / np.sqrt(a.cumsum()), 0)
    return tc.lesssim(terms.sum(), np.sqrt(a.sum()))


def two_halves(k):
    S = 4**k
    s = np.repeat([1, -1], S // 2)
    c = 1 / (2 * math.sqrt(S))
    blur = (1 - c) * (np.eye(S) + (1 - np.outer(s, s)) / S) / 2
    emissions = np.vstack([blur, c * (1 + s) / 2, c * (1 - s) / 2])
    return {"alpha": 1 / 3, "E": emissions.T, "b": (1 + s) / S, "c": (1 - s) / S}


@paper.claim("H3", expect="suspicious", family=two_halves)
@tc.forall(
    S=tc.Size(2, 32),
    O=tc.Size("S", 34),
    alpha=tc.Real(0.05, 0.5),
    E=tc.Simplex("S", "O"),
    b=tc.Simplex("S"),
    c=tc.Simplex("S"),
)
def h3(alpha, E, b, c):
    """Beliefs are close if their observations are, with a constant in alpha alone."""
    tc.assume(tc.ge(tc.sigma_min(E.T), alpha))
    return tc.lesssim(tc.norm(b - c, 1), tc.norm((b - c) @ E, 1), depends_on=["alpha"])


def ucb_pulls(means, T, rng):
    """How often UCB1 pulls each arm in T rounds."""
    pulls, wins = np.ones(len(means)), (rng.random(len(means)) < means) * 1.0
    for t in range(len(means) + 1, T + 1):
        arm = np.argmax(wins / pulls + np.sqrt(2 * math.log(t) / pulls))
        pulls[arm] += 1
        wins[arm] += rng.random() < means[arm]
    return pulls


@paper.claim("H4")
@tc.forall(K=tc.Size(2, 5), T=tc.Size("K", 256), means=tc.Real(0, 1, shape=("K",)))
def h4(K, T, means):
    """UCB1's minimax regret."""

    def trial(draw):
        regret = draw.simulate(ucb_pulls, means, T) @ (means.max() - means)
        return tc.lesssim(regret, math.sqrt(K * T * math.log(T)))

    return tc.in_expectation(trial)


@paper.claim("P1")
@tc.forall(n=tc.Size(100, 500), delta=tc.Real(0.01, 0.5))
def p1(n, delta):
    """Split conformal prediction covers."""
    k = tc.ceil((n + 1) * (1 - delta))

    def trial(draw):
        scores = draw.uniform(n + 1)
        return tc.le(scores[-1], np.sort(scores[:-1])[k - 1])

    return tc.with_probability(1 - delta, trial)


SAMPLES = {
    "S": tc.Size(2, 10),
    "n": tc.Size(1, 200),
    "p": tc.Simplex("S"),
    "delta": tc.Real(0, 1, open=True),
}


def l1_deviation(n, p, delta, radius):
    def trial(draw):
        return tc.le(tc.norm(draw.multinomial(n, p) / n - p, 1), radius)

    return tc.with_probability(1 - delta, trial)


@paper.claim("P4", expect="refuted")
@tc.forall(**SAMPLES)
def p4(n, p, delta):
    """The L1 error of an empirical law does not depend on the number of points."""
    return l1_deviation(n, p, delta, tc.sqrt(2 * tc.log(1 / delta) / n))


@paper.claim("P5")
@tc.forall(**SAMPLES)
def p5(S, n, p, delta):
    """Weissman's bound on the L1 error."""
    return l1_deviation(n, p, delta, tc.sqrt(2 * tc.log((2**S - 2) / delta) / n))
