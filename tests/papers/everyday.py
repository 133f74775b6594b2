"""False claims in everyday NumPy. Each must be certified, with no help from its author."""

import math

import numpy as np
import scipy.linalg
import scipy.special
from careless_helpers import entropy, softmax

import theorycheck as tc

paper = tc.Paper("False claims, carelessly written")

CONSTANT = 2.1

laws = tc.forall(n=tc.Size(2, 5), p=tc.Simplex("n"), q=tc.Simplex("n"))
vectors = tc.forall(n=tc.Size(1, 6), x=tc.Real(-1, 1, shape="n"), y=tc.Real(-1, 1, shape="n"))
matrices = tc.forall(d=tc.Size(1, 4), A=tc.PSD("d"), B=tc.PSD("d"))
squares = tc.forall(d=tc.Size(1, 4), M=tc.Real(-1, 1, shape=("d", "d")))


def false(label):
    return paper.claim(label, expect="refuted")


@false("A constant from the module")
@laws
def pinsker(p, q):
    return tc.ge(np.sum(np.where(p > 0, p * np.log(p / q), 0.0)), CONSTANT * tc.tv(p, q) ** 2)


@false("A helper")
@laws
def entropy_is_convex(p, q):
    return tc.le(entropy(0.5 * p + 0.5 * q), (entropy(p) + entropy(q)) / 2)


@false("A helper")
@vectors
def softmax_contracts_tenfold(x, y):
    return tc.le(np.linalg.norm(softmax(x) - softmax(y)), np.linalg.norm(x - y) / 10)


@false("A strict inequality")
@vectors
def strict_triangle(x, y):
    return tc.lt(np.abs(x + y).sum(), np.abs(x).sum() + np.abs(y).sum())


@false("A strict inequality")
@laws
def strict_entropy(p, q):
    tc.assume(tc.le(p.max(), q.max()))
    tc.assume(tc.ge(p.min(), 0.1))
    return tc.gt(entropy(p), entropy(q))


@false("A hypothesis with no volume")
@tc.forall(x=tc.Ball(3))
def on_the_sphere(x):
    tc.assume(tc.eq(x @ x, 1))
    return tc.le(np.abs(x).sum(), 1.7)


@false("An infinite side")
@laws
def bounded_divergence(p, q):
    return tc.le(tc.kl(p, q), 1e6)


@false("Loops and assignment")
@vectors
def running_maximum(n, x):
    best = np.zeros(n)
    for i in range(n):
        best[i] = max(best[i - 1], x[: i + 1].sum())
    return tc.le(float(best[-1]), math.sqrt(n))


@false("Statistics")
@vectors
def median_near_mean(x):
    return tc.le(abs(np.median(x) - x.mean()), 0.5 * x.std())


@false("Rounding")
@tc.forall(n=tc.Size(1, 10**6))
def ceiling_of_a_logarithm(n):
    return tc.le(int(np.ceil(np.log2(n))), round(math.log(n) * 1.44) + 0)


@false("Long integers")
@tc.forall(n=tc.Size(1, 80))
def off_by_one(n):
    return tc.eq(2**n + (n == 77), 2**n)


@false("Tiny sides")
@tc.forall(x=tc.Real(0, 30))
def far_tail(x):
    return tc.le(math.exp(-x * 3), 1e6 * math.exp(-x * 3.6))


@false("Linear algebra")
@matrices
def square_is_monotone(A, B):
    return tc.psd((A + B) @ (A + B) - A @ A)


@false("Linear algebra")
@matrices
def exponential_is_monotone(A, B):
    return tc.ge(np.linalg.eigvalsh(scipy.linalg.expm(A + B) - scipy.linalg.expm(A)).min(), 0)


@false("Linear algebra")
@matrices
def root_is_additive(A, B):
    return tc.eq(tc.sqrtm(A + B), tc.sqrtm(A) + tc.sqrtm(B))


@false("Linear algebra")
@matrices
def determinant_is_subadditive(d, A, B):
    return tc.le(np.linalg.slogdet(np.eye(d) + A + B)[1], np.log(1 + np.trace(A + B)))


@false("Linear algebra")
@squares
def norm_is_the_spectral_radius(M):
    return tc.le(np.linalg.norm(M, ord=2), np.abs(np.linalg.eigvals(M)).max() + 0.5)


@false("Linear algebra")
@squares
def truncated_svd(M):
    U, s, Vt = np.linalg.svd(M)
    return tc.le(np.linalg.norm(M - s[0] * np.outer(U[:, 0], Vt[0])), 0.9 * s[0])


@false("SciPy")
@vectors
def log_sum_exp(x):
    return tc.le(scipy.special.logsumexp(x), x.max() + 1)


@false("A hidden constant")
@laws
def reverse_pinsker(p, q):
    return tc.lesssim(tc.kl(p, q), tc.tv(p, q))


@false("A hidden constant")
@vectors
def mean_controls_norm(x):
    return tc.lesssim(np.linalg.norm(x), abs(x.mean()))


@false("Few outcomes")
@tc.forall(n=tc.Size(1, 5), p=tc.Real(0, 1), t=tc.Real(1, 4))
def chebyshev_improved(n, p, t):
    def trial(draw):
        return tc.le(abs(draw.bernoulli(p, n).sum() - n * p), t * math.sqrt(n * p * (1 - p)))

    return tc.with_probability(1 - 0.45 / t**2, trial)


@false("Few outcomes")
@tc.forall(n=tc.Size(1, 8), p=tc.Real(0, 1))
def mean_absolute_error(n, p):
    return tc.in_expectation(lambda draw: tc.le(abs(draw.binomial(n, p) / n - p), 0.5 / n))


@false("Many outcomes")
@tc.forall(n=tc.Size(1, 50), delta=tc.Real(0.01, 0.5))
def maximum_without_a_union_bound(n, delta):
    radius = math.sqrt(2 * math.log(1 / delta))
    return tc.with_probability(1 - delta, lambda draw: tc.le(draw.normal(n).max(), radius))
