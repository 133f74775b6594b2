"""Claims with derivatives, integrals and means, on which floats or enclosures could slip."""

import math
from functools import cache

import numpy as np
from numpy.polynomial import Chebyshev, Legendre, hermite_e
from scipy.integrate import quad
from scipy.special import entr, expit, gamma, logsumexp, ndtri, rel_entr, softmax
from scipy.stats import norm

import theorycheck as tc

paper = tc.Paper("Calculus")


def claim(expect="survived", **variables):
    return lambda function: paper.claim(function.__name__, expect=expect)(
        tc.forall(**variables)(function)
    )


@claim(x=tc.Real(-1e6, 1e6))
def far_from_zero(x):
    return tc.eq(tc.grad(np.sin)(x), np.cos(x))


@claim(x=tc.Real(1e-15, 1, log=True))
def near_a_pole(x):
    return tc.eq(x**2 * tc.hessian(math.log)(x), -1)


@claim(x=tc.Real(-1, 1), c=tc.Real(1, 1e12, log=True))
def under_a_large_constant(x, c):
    return tc.le(abs(tc.grad(lambda x: c + abs(x))(x)), 1)


@claim(x=tc.Real(-1, 1), beta=tc.Real(1, 1e9, log=True))
def a_sharp_softplus(x, beta):
    return tc.eq(tc.grad(lambda x: np.logaddexp(0, beta * x) / beta)(x), expit(beta * x))


@claim(x=tc.Real(-3, 3))
def huber_has_no_second_derivative_at_one(x):
    def huber(x):
        return x**2 / 2 if abs(x) <= 1 else abs(x) - 0.5

    return tc.eq(tc.hessian(huber)(x), abs(x) < 1)


@claim(x=tc.Real(-1, 1))
def a_special_case_at_zero(x):
    def sine(x):
        return 0 if x == 0 else np.sin(x)

    return tc.eq(tc.grad(sine)(x), np.cos(x))


@claim(n=tc.Size(1, 3), x=tc.Real(-30, 30, shape="n"))
def a_shifted_softmax(x):
    def shifted(x):
        return x.max() + np.log(np.exp(x - x.max()).sum())

    return tc.eq(tc.grad(shifted)(x), softmax(x))


@claim(n=tc.Size(1, 3), x=tc.Real(-3, 3, shape="n"))
def a_gradient_of_a_gradient(x):
    return tc.eq(tc.grad(tc.grad(logsumexp))(x), tc.hessian(logsumexp)(x))


@claim(n=tc.Size(2, 3), p=tc.Simplex("n"))
def entropy_at_the_edge(p):
    return tc.eq(tc.grad(lambda p: entr(p).sum())(p), -1 - np.log(p))


@claim(d=tc.Size(1, 3), A=tc.Symmetric("d"), x=tc.Ball("d"))
def the_top_eigenvalue_is_lipschitz(A, x):
    slope = tc.grad(lambda t: np.linalg.eigvalsh(A + t * np.outer(x, x))[-1])(0)
    return [tc.ge(slope, 0), tc.le(slope, x @ x)]


@claim(x=tc.Real(0, 2))
def a_cached_function(x):
    square = cache(lambda x: x * x)
    return tc.eq(square(x) + tc.grad(square)(x), x * x + 2 * x)


@claim(mu=tc.Real(-100, 100), sigma=tc.Real(1e-3, 10, log=True))
def a_peak_that_floats_miss(mu, sigma):
    def density(x):
        return math.exp(-(((x - mu) / sigma) ** 2) / 2) / sigma

    return tc.eq(quad(density, -np.inf, np.inf)[0], math.sqrt(2 * math.pi))


@claim(a=tc.Real(0.2, 3), b=tc.Real(0.2, 3))
def the_beta_function(a, b):
    area = tc.integral(lambda x: x ** (a - 1) * (1 - x) ** (b - 1), 0, 1)
    return tc.eq(area, gamma(a) * gamma(b) / gamma(a + b))


@claim(a=tc.Real(0, 2))
def divergent_in_part_of_the_domain(a):
    return tc.ge(tc.integral(lambda x: x**-a, 0, 1), 1)


@claim(t=tc.Real(-5, 5))
def a_product_that_overflows(t):
    mean = tc.integral(lambda x: math.exp(t * x) * math.exp(-x * x / 2), -np.inf, np.inf)
    return tc.eq(mean, np.sqrt(2 * np.pi) * np.exp(t * t / 2))


@claim(c=tc.Real(0, 1))
def a_moving_jump(c):
    return tc.eq(tc.integral(lambda x: x < c, 0, 1), c)


@claim(t=tc.Real(-3, 3))
def an_empty_or_reversed_range(t):
    return tc.eq(tc.integral(np.cos, 0, t), np.sin(t))


@claim(t=tc.Real(0, 1))
def a_strict_bound_with_no_room(t):
    return tc.lt(tc.integral(lambda x: x, 0, t), t**2 / 2 + 1e-20)


@claim(n=tc.Size(1, 100))
def a_hidden_constant_at_log_one(n):
    return tc.lesssim(tc.integral(lambda x: 1 / (1 + x), 0, n), np.log(n))


@claim(t=tc.Real(0.5, 2))
def a_derivative_of_an_integral(t):
    return tc.eq(tc.grad(lambda t: tc.integral(np.exp, 0, t))(t), np.exp(t))


@claim(t=tc.Real(0, 12))
def a_rare_event(t):
    return tc.in_expectation(lambda draw: tc.eq(draw.normal() > t, norm.sf(t)))


@claim(a=tc.Real(0, 0.5), width=tc.Real(0, 0.5))
def a_narrow_event(a, width):
    return tc.in_expectation(lambda draw: tc.eq(a < draw.uniform() < a + width, width))


@claim(s=tc.Real(0, 0.5, open="high"))
def a_chi_square(s):
    return tc.in_expectation(
        lambda draw: tc.eq(np.exp(s * draw.normal() ** 2), (1 - 2 * s) ** -0.5)
    )


@claim(p=tc.Real(0, 1), mu=tc.Real(-2, 2))
def a_mixture(p, mu):
    def trial(draw):
        return tc.eq((mu * draw.bernoulli(p) + draw.normal()) ** 2, 1 + p * mu**2)

    return tc.in_expectation(trial)


@claim(n=tc.Size(1, 4), sigma=tc.Real(0, 2))
def the_variance_of_a_mean(n, sigma):
    return tc.in_expectation(lambda draw: tc.eq((sigma * draw.normal(n).mean()) ** 2, sigma**2 / n))


@claim(a=tc.Real(0, 1))
def a_second_moment_matrix(a):
    def trial(draw):
        x = np.array([1, a * draw.normal()])
        return tc.psd(np.outer(x, x) - a**2 * np.eye(2))

    return tc.in_expectation(trial)


@claim(n=tc.Size(1, 100))
def many_steps(n):
    return tc.in_expectation(lambda draw: tc.eq(np.floor(n * draw.uniform()), (n - 1) / 2))


@claim("refuted", a=tc.Real(0, 1))
def a_second_moment_matrix_too_large(a):
    def trial(draw):
        x = np.array([1, a * draw.normal()])
        return tc.psd(np.outer(x, x) - 1.01 * a**2 * np.eye(2))

    return tc.in_expectation(trial)


@claim("refuted", t=tc.Real(0, 8))
def a_tail_bound_that_fails_far_out(t):
    return tc.in_expectation(lambda draw: tc.le(draw.normal() > t, np.exp(-0.65 * t**2)))


@claim("refuted", rho=tc.Real(0.5, 1))
def a_slip_that_is_lost_in_the_noise(rho):
    def trial(draw):
        x, noise = draw.normal(2)
        return tc.eq((x * (rho * x + np.sqrt(1 - rho**2) * noise)) ** 2, 1 + 2.001 * rho**2)

    return tc.in_expectation(trial)


@claim("refuted", mu=tc.Real(-2, 2), sigma=tc.Real(0.5, 2))
def a_divergence_without_its_logarithm(mu, sigma):
    def integrand(x):
        return rel_entr(norm.pdf(x, mu, sigma), norm.pdf(x))

    return tc.eq(quad(integrand, -15, 15)[0], (sigma**2 + mu**2 - 1) / 2)


@claim("refuted", x=tc.Real(0, 1))
def beside_a_mean_with_no_enclosure(x):
    return [tc.le(x, x**2), tc.in_expectation(lambda draw: tc.le(ndtri(draw.uniform()), 1))]


@claim("refuted", n=tc.Size(2, 100))
def many_steps_off_by_a_half(n):
    return tc.in_expectation(lambda draw: tc.eq(np.floor(n * draw.uniform()), n / 2))


@claim(c=tc.Real(1, 2))
def true_with_no_enclosure(c):
    return tc.in_expectation(lambda draw: tc.eq(c * ndtri(draw.uniform()) ** 2, c))


@claim("suspicious", c=tc.Real(1, 2))
def false_with_no_enclosure(c):
    return tc.in_expectation(lambda draw: tc.le(c * ndtri(draw.uniform()) ** 2, 1.5))


@claim(w=tc.Real(1, 3000))
def too_many_waves_for_quad(w):
    return tc.eq(quad(lambda x: math.cos(w * x), 0, 1)[0], np.sin(w) / w)


@claim(c=tc.Real(-1, 1, shape=4))
def the_calculus_of_a_series(c):
    p = Legendre(c)
    return [tc.eq(quad(p, 0, 1)[0], p.integ(lbnd=0)(1)), tc.eq(tc.grad(p)(0.3), p.deriv()(0.3))]


@claim("refuted", n=tc.Size(1, 8), x=tc.Real(-1, 1))
def markov_without_the_square(n, x):
    return tc.le(abs(Chebyshev.basis(n).deriv()(x)), n)


@claim("refuted", n=tc.Size(3, 12))
def gauss_one_degree_too_far(n):
    nodes, weights = hermite_e.hermegauss(n)
    return tc.eq(weights @ nodes ** (2 * n) / weights.sum(), math.prod(range(1, 2 * n, 2)))
