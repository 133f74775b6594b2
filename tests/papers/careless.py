"""True claims as careless users write them. Floats get most of them wrong somewhere."""

import functools
import itertools
import math
import random
from fractions import Fraction
from math import log, pi

import careless_helpers
import numpy as np
import scipy.linalg
import scipy.special
import scipy.stats
from careless_helpers import THIRD, WEIGHTS, Chain, entropy, softmax

import theorycheck as tc

paper = tc.Paper("True claims, carelessly written")

np.random.seed(0)
SEVEN = math.ceil(0.07 * 100 - 0.5)

unit = tc.forall(x=tc.Real(0, 1))
count = tc.forall(n=tc.Size(1, 300))
laws = tc.forall(n=tc.Size(2, 5), p=tc.Simplex("n"), q=tc.Simplex("n"))
vectors = tc.forall(n=tc.Size(1, 6), x=tc.Real(-1, 1, shape="n"), y=tc.Real(-1, 1, shape="n"))
matrices = tc.forall(d=tc.Size(1, 4), A=tc.PSD("d"), B=tc.PSD("d"))
squares = tc.forall(d=tc.Size(1, 4), M=tc.Real(-1, 1, shape=("d", "d")))


@paper.claim("Literals")
@unit
def tenths(x):
    return tc.eq(0.1 * x + 0.2 * x, 0.3 * x)


@paper.claim("Literals")
@count
def ceiling(n):
    return tc.eq(math.ceil(0.07 * n), -(-7 * n // 100))


@paper.claim("Literals")
@count
def truncation(n):
    return tc.eq(int(0.29 * n), 29 * n // 100)


@paper.claim("Literals")
@count
def below_one(n):
    return tc.lt(1 - 0.5**n, 1)


@paper.claim("Literals")
@count
def in_an_f_string(n):
    return tc.eq(len(f"{0.5:.1f}") * n, 3 * n)


@paper.claim("Literals")
@count
def steps_of_a_tenth(n):
    total = 0.0
    for _ in range(n):
        total += 0.1
    return tc.eq(np.floor(total), n // 10)


@paper.claim("Literals")
@tc.forall(x=tc.Real(1 / 3, 2 / 3))
def bounds_that_are_thirds(x):
    return [tc.ge(3 * x, 1), tc.le(3 * x, 2)]


@paper.claim("Literals")
@tc.forall(x=tc.Real(0, pi))
def bound_that_is_pi(x):
    return [tc.ge(math.sin(x), 0), tc.le(x, np.pi)]


@paper.claim("Underflow")
@tc.forall(x=tc.Real(0, 1000))
def exponential_is_positive(x):
    return tc.gt(math.exp(-x), 0)


@paper.claim("Underflow")
@tc.forall(x=tc.Real(1e-300, 1, log=True))
def log_of_one_plus(x):
    return tc.ge(np.log(1 + x), x / (1 + x))


@paper.claim("Underflow")
@tc.forall(x=tc.Real(0, 1000))
def vanishing_right_side(x):
    return tc.lesssim(np.exp(-x), np.exp(-2 * x) ** 0.5)


@paper.claim("Overflow")
@tc.forall(n=tc.Size(1, 80))
def integer_powers(n):
    return tc.eq((3 ** np.arange(n)).sum(), (3**n - 1) // 2)


@paper.claim("Overflow")
@tc.forall(n=tc.Size(1, 40))
def integer_product(n):
    return tc.eq(np.prod(np.arange(1, n + 1)), math.factorial(n))


@paper.claim("Overflow")
@tc.forall(n=tc.Size(1, 4), x=tc.Real(-1000, 1000, shape="n"))
def log_sum_exp(n, x):
    return tc.le(np.log(np.exp(x).sum()), x.max() + log(n))


@paper.claim("Cancellation")
@tc.forall(x=tc.Real(1, 1e18, log=True))
def large_offset(x):
    return tc.eq((x + 1) - x, 1)


@paper.claim("Ties")
@count
def whole_logarithm(n):
    return tc.le(2 ** (math.ceil(math.log(n, 2)) - 1), n)


@paper.claim("Ties")
@count
def root_squared(n):
    return tc.eq(np.sqrt(n) ** 2, n)


@paper.claim("Ties")
@tc.forall(k=tc.Size(1, 30))
def floor_of_a_ratio_of_logs(k):
    return tc.eq(math.floor(log(10**k) / log(10)), k)


@paper.claim("Ties")
@vectors
def cauchy_schwarz(x, y):
    return tc.le(abs(np.dot(x, y)), np.linalg.norm(x) * np.linalg.norm(y))


@paper.claim("Ties")
@vectors
def normalised(x):
    return tc.le(np.linalg.norm(x / np.linalg.norm(x)), 1)


@paper.claim("Ties")
@vectors
def sorting_roots(x):
    roots = np.sort(np.sqrt(abs(x)))
    return tc.eq(roots[-1], np.sqrt(np.max(abs(x))))


@paper.claim("Ties")
@vectors
def counting_with_booleans(x):
    return tc.eq((x > 0).mean() + (~(x > 0)).mean(), 1)


@paper.claim("Zeros")
@laws
def zero_log_zero(n, p):
    return tc.le(-(p * np.log(p)).sum(), np.log(n))


@paper.claim("Zeros")
@laws
def infinite_divergence(p, q):
    return tc.ge(np.nansum(p * np.log(p / q)), 0.5 * np.abs(p - q).sum() ** 2)


@paper.claim("Zeros")
@laws
def root_of_a_divergence(p, q):
    return tc.le(tc.tv(p, q), math.sqrt(tc.kl(p, q) / 2))


@paper.claim("Zeros")
@laws
def chi_square(p, q):
    return tc.le(tc.kl(p, q), ((p - q) ** 2 / q).sum())


@paper.claim("Zeros")
@unit
def division_by_zero(x):
    return tc.le(1 - 1 / x, np.log(x))


@paper.claim("Zeros")
@unit
def catching_errors(x):
    try:
        value = x * math.log(x)
    except ValueError:
        value = 0.0
    return tc.ge(value, -1 / math.e)


@paper.claim("Arrays")
@vectors
def assigning_into_zeros(n, x):
    partial = np.zeros(n + 1)
    for i in range(n):
        partial[i + 1] = partial[i] + x[i] / 3
    partial[1:] *= 3
    return tc.eq(partial[-1], np.sum(x))


@paper.claim("Arrays")
@vectors
def mutating_the_input(x, y):
    x -= x.mean()
    y.sort()
    return [tc.eq(x.sum(), 0), tc.ge(np.diff(y), 0)]


@paper.claim("Arrays")
@vectors
def moments(x):
    return tc.eq(np.std(x) ** 2, np.mean(x**2) - float(np.mean(x)) ** 2)


@paper.claim("Arrays")
@vectors
def single_precision(x):
    return tc.eq(np.asarray(x, dtype=np.float32).sum(), x.sum())


@paper.claim("Arrays")
@count
def functions_as_arguments(n):
    return tc.eq(sum(map(math.log, range(1, n + 1))), math.lgamma(n + 1))


@paper.claim("Linear algebra")
@squares
def inverse(d, M):
    return tc.eq(M @ np.linalg.inv(M), np.eye(d))


@paper.claim("Linear algebra")
@squares
def determinant_and_singular_values(M):
    return tc.eq(abs(np.linalg.det(M)), np.linalg.svd(M, compute_uv=False).prod())


@paper.claim("Linear algebra")
@squares
def pseudo_inverse(M):
    return tc.eq(M @ np.linalg.pinv(M) @ M, M)


@paper.claim("Linear algebra")
@squares
def rank_of_a_gram_matrix(M):
    return tc.eq(np.linalg.matrix_rank(M.T @ M), np.linalg.matrix_rank(M))


@paper.claim("Linear algebra")
@squares
def spectral_radius(M):
    return tc.le(max(abs(np.linalg.eigvals(M))), np.linalg.norm(M, 2))


@paper.claim("Linear algebra")
@matrices
def roots_by_eigenvectors(A, B):
    def root(M):
        w, V = np.linalg.eigh(M)
        return V @ np.diag(np.sqrt(np.maximum(w, 0))) @ V.T

    return tc.ge(np.linalg.eigvalsh(root(A + B) - root(A))[0], 0)


@paper.claim("Linear algebra")
@matrices
def product_of_semidefinite_matrices(A, B):
    return tc.ge(tc.eig_min(A @ B), 0)


@paper.claim("Linear algebra")
@matrices
def log_determinant_is_concave(A, B):
    logdets = [np.linalg.slogdet(M)[1] for M in (A, B, (A + B) / 2)]
    return tc.le(0.5 * logdets[0] + 0.5 * logdets[1], logdets[2])


@paper.claim("Helpers")
@laws
def imported_entropy(n, p):
    return tc.le(entropy(p), math.log(n))


@paper.claim("Helpers")
@vectors
def imported_softmax(x):
    return tc.eq(softmax(x).sum(), 1.0)


@paper.claim("Helpers")
@unit
def imported_constants(x):
    return tc.eq(3 * THIRD * WEIGHTS.sum() * careless_helpers.WEIGHTS[2] * x, SEVEN * x / 10)


@paper.claim("Helpers")
@tc.forall(n=tc.Size(1, 3), P=tc.Simplex("n", "n"), p=tc.Simplex("n"), q=tc.Simplex("n"))
def imported_class(P, p, q):
    return tc.le(tc.tv(Chain(P).after(p, 3), Chain(P).after(q, 3)), tc.tv(p, q))


@functools.cache
def harmonic(n):
    return 1 / n + (harmonic(n - 1) if n > 1 else 0)


@paper.claim("Helpers")
@tc.forall(n=tc.Size(1, 60))
def cached_and_fractions(n):
    return tc.eq(harmonic(n), sum(Fraction(1, k) for k in range(1, n + 1)))


@paper.claim("SciPy")
@laws
def scipy_divergences(p, q):
    return tc.eq(scipy.stats.entropy(p, q), scipy.special.rel_entr(p, q).sum())


@paper.claim("SciPy")
@tc.forall(d=tc.Size(1, 3), A=tc.Symmetric("d"), B=tc.Symmetric("d"))
def golden_thompson(A, B):
    expm = scipy.linalg.expm
    return tc.le(np.trace(expm(A + B)), np.trace(expm(A) @ expm(B)))


@paper.claim("SciPy")
@tc.forall(x=tc.Real(0, 30))
def gaussian_tail(x):
    return tc.le(scipy.stats.norm.sf(x), 0.5 * np.exp(-(x**2) / 2))


@paper.claim("Randomness")
@vectors
def random_signs(n, x):
    signs = np.random.choice([-1, 1], n)
    return tc.le((signs @ x) ** 2, n * (x @ x))


@paper.claim("Randomness")
@unit
def random_weight(x):
    weight = random.random()
    return tc.eq(weight * x + (1 - weight) * x, x)


@paper.claim("Probability")
@tc.forall(n=tc.Size(1, 6), p=tc.Real(0, 1), t=tc.Real(0.1, 6))
def markov(n, p, t):
    return tc.with_probability(1 - n * p / t, lambda draw: tc.lt(draw.bernoulli(p, n).sum(), t))


@paper.claim("Probability")
@tc.forall(delta=tc.Real(0, 1, open=True))
def tight_uniform(delta):
    return tc.with_probability(1 - delta, lambda draw: tc.ge(draw.uniform(), delta))


@paper.claim("Probability")
@count
def sure_but_for_rounding(n):
    def trial(draw):
        x = draw.uniform()
        return tc.eq((x + 1e17 * n) - 1e17 * n, x)

    return tc.with_probability(0.99, trial)


@paper.claim("Probability")
@tc.forall(n=tc.Size(1, 200), p=tc.Real(0, 1))
def binomial_mean(n, p):
    return tc.in_expectation(lambda draw: tc.eq(draw.binomial(n, p), n * p))


@paper.claim("Booleans")
@vectors
def booleans_stored_among_reals(n, x):
    hits = np.zeros(n)
    for i in range(n):
        hits[i] = x[i] > 0
    running = list(itertools.accumulate(float(entry) > 0 for entry in x))
    mixed = np.sum([x[0] > 0, x[0] > 0, 0.5])
    return [
        tc.eq([hits.sum(), (hits + hits).sum() / 2, running[-1]], np.count_nonzero(x > 0)),
        tc.eq(mixed, 2 * hits[0] + 0.5),
    ]


@paper.claim("Booleans")
@vectors
def booleans_added_at_an_index(n, x):
    tally = np.array([x[0] > 0, x[0]])
    np.add.at(tally, np.zeros(n, int), x > 0)
    return tc.eq(tally[0], (x > 0).sum() + int(x[0] > 0))


@paper.claim("Probability")
@tc.forall(n=tc.Size(1, 3), P=tc.Simplex(2, 2))
def counts_for_each_row(n, P):
    return [
        tc.in_expectation(lambda draw: tc.eq(draw.multinomial(n, P), n * P)),
        tc.in_expectation(lambda draw: tc.eq(draw.binomial([1, n], P[0]), [1, n] * P[0])),
    ]


@paper.claim("Updates in place")
@count
def output_as_an_argument(n):
    counts = np.arange(n)
    np.multiply(counts, 2, counts)
    return tc.lt(0.5**n + 1, counts[-1] - 2 * n + 3 + 0.6**n)


@paper.claim("Updates in place")
@vectors
def relations_stated_along_the_way(x):
    start = x.copy()
    for step in range(3):
        yield tc.eq(x, start / 2**step)
        x /= 2


@paper.claim("Updates in place")
@tc.forall(start=tc.Real(0, 1, shape=2))
def trial_that_moves_its_start(start):
    def trial(draw):
        w = start
        w += draw.bernoulli(0.5, 2)
        return tc.le(w, 1.5)

    return tc.in_expectation(trial)
