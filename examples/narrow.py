"""False claims that fail only narrowly, in many dimensions, next to a case of equality.

Each is a sharp inequality with its constant moved slightly, or with a small extra term. They test
the search: nothing is supplied. The claims and their truth are model-labelled.
"""

import numpy as np

import theorycheck as tc

paper = tc.Paper("Narrow violations")


@paper.claim("N1", expect="refuted")
@tc.forall(n=tc.Size(20, 200), x=tc.Real(-1, 1, shape=("n",)))
def wirtinger(n, x):
    """The discrete Wirtinger inequality, 0.1% too strong: only near a half sine does it fail."""
    energy = (np.diff(x) ** 2).sum() + x[0] ** 2 + x[-1] ** 2
    return tc.ge(energy, 1.001 * 4 * np.sin(np.pi / (2 * n + 2)) ** 2 * (x @ x))


@paper.claim("N2", expect="refuted")
@tc.forall(n=tc.Size(20, 200), x=tc.Real(0, 1, shape=("n",)))
def samuelson(n, x):
    """Samuelson's inequality with n - 1.01 for n - 1: one entry must stand out of equal ones."""
    return tc.le(x.max() - x.mean(), x.std() * np.sqrt(n - 1.01))


@paper.claim("N3", expect="refuted")
@tc.forall(n=tc.Size(20, 200), p=tc.Simplex("n"))
def entropy_deficit(n, p):
    """Pinsker's inequality at the uniform law with 2.001 for 2: it needs two equal halves."""
    uniform = np.ones(n) / n
    return tc.ge(tc.kl(p, uniform), 2.001 * tc.tv(p, uniform) ** 2)


@paper.claim("N4", expect="refuted")
@tc.forall(x=tc.Real(0, 1, shape=(100,)))
def hardy(x):
    """Hardy's inequality, with a constant just under the best one for 100 terms."""
    means = x.cumsum() / np.arange(1, 101)
    return tc.le(means @ means, 2.65 * (x @ x))


@paper.claim("N5", expect="refuted")
@tc.forall(x=tc.Real(-1, 1, shape=(120,)))
def hidden_direction(x):
    """A quadratic form with one slightly negative direction, which follows no pattern."""
    direction = (np.arange(120) ** 3 % 17 - 8) / 8
    shift = x - 0.25
    return tc.ge(1 + shift @ shift, 1 + 1.002 * (direction @ shift) ** 2 / (direction @ direction))


@paper.claim("N6", expect="refuted")
@tc.forall(n=tc.Size(20, 60), x=tc.Real(0, 1, shape=("n",), open="low"))
def shapiro(n, x):
    """Shapiro's cyclic inequality, which is false for even n from 14 on."""
    return tc.ge((x / (np.roll(x, -1) + np.roll(x, -2))).sum(), n / 2)


@paper.claim("N7", expect="refuted")
@tc.forall(n=tc.Size(20, 100), p=tc.Simplex("n"), q=tc.Simplex("n"))
def refined_pinsker(p, q):
    """Pinsker's inequality with a fourth-order term of 0.45 for 4/9, on a large alphabet."""
    return tc.ge(tc.kl(p, q), 2 * tc.tv(p, q) ** 2 + 0.45 * tc.tv(p, q) ** 4)


@paper.claim("N8", expect="refuted")
@tc.forall(n=tc.Size(20, 200), x=tc.Real(1, 4, shape=("n",)), w=tc.Simplex("n"))
def kantorovich(x, w):
    """Kantorovich's inequality on [1, 4], with 1.562 for 1.5625."""
    return tc.le((w @ x) * (w @ (1 / x)), 1.562)


@paper.claim("N9", expect="refuted")
@tc.forall(n=tc.Size(20, 200), x=tc.Real(0.5, 1.5, shape=("n",)))
def refined_am_gm(x):
    """The gap between the two means is at least variance / (2 max), but not 1.01 times that."""
    return tc.ge(x.mean() - np.exp(np.log(x).mean()), 1.01 * x.var() / (2 * x.max()))


@paper.claim("N10", expect="refuted")
@tc.forall(x=tc.Ball(60), y=tc.Ball(60))
def weighted_cauchy_schwarz(x, y):
    """Cauchy-Schwarz with one weight of 1.001 among weights just under 1."""
    weights = np.where(np.arange(60) == 41, 1.001, 0.99)
    return tc.le(x @ (weights * y), tc.norm(x) * tc.norm(y))
