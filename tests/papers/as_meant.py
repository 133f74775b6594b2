"""Relations mean what a mathematician means. Each true claim has a false neighbour."""

import functools
import math

import numpy as np

import theorycheck as tc

paper = tc.Paper("Claims as they are meant")


def false(label, **options):
    return paper.claim(label, expect="refuted", **options)


def outer_product_minus(shift, d):
    def trial(draw):
        x = 2 * draw.bernoulli(0.5, size=d) - 1
        return tc.psd(np.outer(x, x) - shift * np.eye(d))

    return trial


@paper.claim("The mean matrix")
@tc.forall(d=tc.Size(1, 4))
def signs_are_isotropic(d):
    return tc.in_expectation(outer_product_minus(1, d))


@false("The mean matrix")
@tc.forall(d=tc.Size(2, 4))
def signs_have_more_variance(d):
    return tc.in_expectation(outer_product_minus(1.01, d))


@false("Each matrix")
@tc.forall(d=tc.Size(2, 4))
def one_sample_has_full_rank(d):
    return tc.with_probability(0.1, outer_product_minus(0.5, d))


def gaussian_covariance_minus(shift, d):
    def trial(draw):
        x = draw.normal(d)
        return tc.psd(np.outer(x, x) - shift * np.eye(d))

    return tc.in_expectation(trial)


@paper.claim("The mean matrix, on samples")
@tc.forall(d=tc.Size(10, 30))
def gaussians_are_isotropic(d):
    return gaussian_covariance_minus(1, d)


@paper.claim("The mean matrix, on samples", expect="suspicious")
@tc.forall(d=tc.Size(3, 12))
def gaussians_have_more_variance(d):
    return gaussian_covariance_minus(2, d)


@paper.claim("The mean of the bound that holds for free", expect="vacuous")
@tc.forall(p=tc.Real(0.6, 1))
def no_better_than_free(p):
    def trial(draw):
        return tc.le(0, 1, trivial=2 - 2 * draw.bernoulli(p))

    return tc.in_expectation(trial)


def soft_choice(means, sharpness, rng):
    weights = np.exp(sharpness * (means + rng.random(len(means)) / 100))
    return weights / weights.sum()


arms = tc.forall(K=tc.Size(2, 5), means=tc.Real(0, 1, shape="K"))


@paper.claim("A simulation rounds", cost=10)
@arms
def a_mixture_is_no_worse_than_the_worst(means):
    def trial(draw):
        return tc.ge(draw.simulate(soft_choice, means, 1) @ means, means.min())

    return tc.with_probability(0.95, trial)


@paper.claim("A simulation rounds", cost=10)
@arms
def the_error_of_a_sum_is_not_real_when_magnified(means):
    def trial(draw):
        return tc.le(1e15 * (draw.simulate(soft_choice, means, 1).sum() - 1), 0)

    return tc.with_probability(0.95, trial)


@paper.claim("A simulation rounds", cost=10)
@arms
def a_soft_choice_is_never_certain(means):
    def trial(draw):
        return tc.lt(draw.simulate(soft_choice, means, 100).max(), 1)

    return tc.with_probability(0.95, trial)


def greedy(means, rng):
    return int(np.argmax(means))


@paper.claim("A simulation cannot see what floats round away", expect="suspicious", cost=10)
@tc.forall(x=tc.Real(100, 101))
def greedy_among_nearly_sure_arms(x):
    logits = np.array([x, x + 1])
    means = 1 / (1 + np.exp(-logits))
    return tc.with_probability(1, lambda draw: tc.ge(logits[draw.simulate(greedy, means)], x + 1))


def cost_and_error(rng):
    return np.array([1e6, rng.random()])


@paper.claim("A small number beside a large one", expect="suspicious", cost=10)
@tc.forall(x=tc.Real(0, 0.1))
def the_error_is_small(x):
    return tc.with_probability(0.9, lambda draw: tc.le(draw.simulate(cost_and_error)[1], x))


@false("A simulation rounds", cost=10)
@arms
def a_mixture_is_nearly_the_best(means):
    def trial(draw):
        return tc.ge(draw.simulate(soft_choice, means, 1) @ means, means.max() - 0.01)

    return tc.with_probability(0.95, trial)


count = tc.forall(n=tc.Size(1, 300))
confidence = tc.forall(delta=tc.Real(0, 1, open="low"))


def towards_one(k):
    return {"delta": 1 - 1 / (k + 1)}


def harmonic(n):
    return (1 / np.arange(1, n + 1)).sum()


@functools.cache
def rate(n):
    return math.sqrt(n * math.log(n))


@paper.claim("Logarithms are at least 1")
@count
def harmonic_numbers(n):
    return [
        tc.lesssim(harmonic(n), np.log(n)),
        tc.lesssim(harmonic(n), math.ceil(math.log2(n))),
        tc.lesssim(harmonic(n), max(0, tc.log(n))),
        tc.lesssim(math.sqrt(n), rate(n)),
    ]


@paper.claim("Logarithms are at least 1")
@tc.forall(T=tc.Size(2, 300))
def log_log(T):
    t = np.arange(2, T + 1)
    return tc.lesssim((1 / (t * np.log(t))).sum(), np.log(np.log(T)))


@paper.claim("Logarithms are at least 1", family=towards_one)
@confidence
def confidence_terms(delta):
    return [
        tc.lesssim(np.log(2 / delta), np.log(1 / delta)),
        tc.lesssim(np.log(2 / delta), -2 * np.log(delta)),
        tc.lesssim(delta, delta * np.log(1 / delta)),
    ]


@paper.claim("Logarithms are at least 1")
@tc.forall(T=tc.Size(1, 100), gap=tc.Real(0.01, 1))
def a_logarithm_that_goes_negative(T, gap):
    return tc.lesssim(1 / gap, gap + np.log(T * gap**2) / gap)


@paper.claim("Logarithms are at least 1")
@tc.forall(n=tc.Size(1, 4), p=tc.Real(0, 1))
def under_a_trial(n, p):
    def trial(draw):
        return tc.lesssim(draw.bernoulli(p, n).mean(), np.log(n))

    return [tc.in_expectation(trial), tc.with_probability(0.9, trial)]


@paper.claim("Logarithms are at least 1")
@confidence
def under_a_sampled_trial(delta):
    def trial(draw):
        return tc.lesssim(1 + draw.uniform(), np.log(1 / delta))

    return [tc.in_expectation(trial), tc.with_probability(0.9, trial)]


def ln(x):
    return math.log(x)


@paper.claim("Logarithms are at least 1", examples=[{"n": 1, "delta": 1}, {"n": 1, "delta": 0.5}])
@tc.forall(n=tc.Size(1, 12), delta=tc.Real(0.01, 1))
def other_bases_and_signs(n, delta):
    return [
        tc.lesssim(1, int(np.log10(n))),
        tc.lesssim(1, math.log(n, 8)),
        tc.lesssim(1, ln(n) - ln(delta)),
        tc.lesssim(1, -np.log(n) * np.log(delta)),
        tc.lesssim(1, np.log(n) * np.log(np.log(n + 1))),
    ]


@paper.claim("A wrong sign is no edge", expect="suspicious")
@count
def a_negative_bound(n):
    return tc.lesssim(n, np.log(1 / n))


@paper.claim("A zero that is no logarithm's", expect="suspicious")
@tc.forall(n=tc.Size(1, 8))
def a_sampled_mean_against_zero(n):
    return tc.in_expectation(lambda draw: tc.lesssim(abs(draw.normal(n)).max(), n - 1))


@paper.claim("An infinity that NumPy absorbs", expect="suspicious")
@tc.forall(visits=tc.Index(3, shape=2))
def a_capped_bonus(visits):
    return tc.lt(np.minimum(2, 1 / np.sqrt(visits)).sum(), 2.5)


@paper.claim("Logarithms are at least 1", examples=[{"T": 2, "p": [0.5, 0.5]}])
@tc.forall(T=tc.Size(2, 12), p=tc.Simplex(2))
def a_weighted_rate(T, p):
    tc.assume(tc.ge(T * p, 1))
    return tc.lesssim(p @ np.log(1 + T * p), p @ np.log(T * p))


LOGARITHMS = np.log(np.arange(1, 301))


@paper.claim("Logarithms from a table cannot be raised", expect="suspicious")
@count
def from_a_table(n):
    return tc.lesssim(harmonic(n), LOGARITHMS[n - 1])


@false("A zero that is no logarithm's")
@tc.forall(n=tc.Size(1, 300), x=tc.Real(0, 1))
def another_factor_vanishes(n, x):
    return tc.lesssim(1, x * np.log(n))


@false("Growth outlasts the allowance", family=lambda k: {"n": k})
@count
def a_square_of_a_logarithm(n):
    return tc.lesssim(np.log(n) ** 2, np.log(n))


def nearly_fair(k):
    return {"p": 0.5, "q": 0.5 + 1 / (4 * k)}


coins = tc.forall(p=tc.Real(0.25, 0.75), q=tc.Real(0.25, 0.75))


@false("A divergence is no rate", family=nearly_fair)
@coins
def pinsker_without_the_root(p, q):
    return tc.lesssim(abs(p - q), p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)))


@false("A divergence is no rate", family=nearly_fair)
@coins
def the_same_as_entropies(p, q):
    a, b = np.array([p, 1 - p]), np.array([q, 1 - q])
    return tc.lesssim(abs(p - q), a @ np.log2(a) - a @ np.log2(b))


@false("A divergence is no rate", family=nearly_fair)
@coins
def the_same_in_bits_and_scaled(p, q):
    a, b = np.array([p, 1 - p]), np.array([q, 1 - q])
    return tc.lesssim(abs(p - q), np.sum(10 * a * np.log(a / b) / np.log(2)))


@false("A divergence is no rate", family=nearly_fair)
@coins
def the_same_made_symmetric(p, q):
    a, b = np.array([p, 1 - p]), np.array([q, 1 - q])
    return tc.lesssim(abs(p - q), (a - b) @ np.log(a / b))


@false("A divergence is no rate")
@tc.forall(p=tc.Simplex(3), q=tc.Simplex(3))
def a_divergence_never_vanishes(p, q):
    return tc.lesssim(1, tc.kl(p, q))


@paper.claim("A ratio that converges slowly")
@tc.forall(T=tc.Size(1, 1024))
def a_sum_of_powers(T):
    return tc.lesssim((np.arange(1, T + 1) ** -0.9).sum(), T**0.1)


@paper.claim("A ratio that diverges slowly", expect="suspicious")
@tc.forall(T=tc.Size(1, 1024))
def the_root_of_a_harmonic_number(T):
    return tc.lesssim(np.sqrt(harmonic(T)), 1)
