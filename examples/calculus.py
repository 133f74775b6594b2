"""Textbook results with derivatives, integrals and Gaussian means, and slips that are made in them.

theorycheck check examples/calculus.py
"""

import numpy as np
from scipy.integrate import quad
from scipy.special import gamma, logsumexp, softmax
from scipy.stats import norm

import theorycheck as tc

paper = tc.Paper("Calculus for learning theory")
logits = {"n": tc.Size(2, 4), "x": tc.Real(-5, 5, shape="n")}


@paper.claim("Lemma 1", tex=r"\nabla^2 \log \sum_i e^{x_i} \preceq \frac12 I")
@tc.forall(**logits)
def log_sum_exp_is_smooth(n, x):
    """Log-sum-exp is 1/2-smooth."""
    return tc.psd(np.eye(n) / 2 - tc.hessian(logsumexp)(x))


@paper.claim("Lemma 2", tex=r"\nabla^2 \log \sum_i e^{x_i} \preceq \frac14 I", expect="refuted")
@tc.forall(**logits)
def smooth_as_the_logistic_loss(n, x):
    """A slip: 1/4 bounds the diagonal, and not the eigenvalues."""
    return tc.psd(np.eye(n) / 4 - tc.hessian(logsumexp)(x))


@paper.claim("Lemma 3", tex=r"\sum_a \pi_x(a) \nabla \log \pi_x(a) = 0")
@tc.forall(**logits)
def the_score_has_mean_zero(x):
    """So a baseline does not bias a policy gradient."""
    scores = tc.grad(lambda x: np.log(softmax(x)))(x)
    return tc.eq(softmax(x) @ scores, 0)


@paper.claim("Lemma 4", tex=r"\nabla \log\det X = X^{-1}", expect="refuted")
@tc.forall(d=tc.Size(1, 3), X=tc.Real(-1, 1, shape=("d", "d")))
def gradient_of_logdet(X):
    """A slip: the inverse has to be transposed, unless X is symmetric."""
    tc.assume(tc.ge(tc.det(X), 0.1))
    return tc.eq(tc.grad(tc.logdet)(X), tc.inv(X))


@paper.claim("Lemma 5", tex=r"\int_t^\infty e^{-x^2/2} dx \le e^{-t^2/2} / t")
@tc.forall(t=tc.Real(0, 10, open="low"))
def mills_ratio(t):
    """The Gaussian tail."""
    return tc.le(tc.integral(lambda x: np.exp(-(x**2) / 2), t, np.inf), np.exp(-(t**2) / 2) / t)


@paper.claim("Lemma 6", tex=r"\int_0^\infty p t^{p-1} e^{-t^2} dt = \Gamma(p/2 + 1)")
@tc.forall(p=tc.Real(0.5, 8))
def moments_from_a_tail(p):
    """The moments of a variable with a sub-Gaussian tail."""
    moment, _ = quad(lambda t: p * t ** (p - 1) * np.exp(-(t**2)), 0, np.inf)
    return tc.eq(moment, gamma(p / 2 + 1))


@paper.claim("Lemma 7", tex=r"\sum_{t=1}^T t^{-a} \le \int_1^T x^{-a} dx", expect="refuted")
@tc.forall(T=tc.Size(2, 50), a=tc.Real(0, 1))
def sum_by_integral(T, a):
    """A slip: the first term is lost, or the integral has to start at 0."""
    return tc.le(sum(t**-a for t in range(1, T + 1)), tc.integral(lambda x: x**-a, 1, T))


@paper.claim("Lemma 8", tex=r"\mathbb{E}[Z f(Z)] = \mathbb{E}[f'(Z)]")
@tc.forall(a=tc.Real(-2, 2), b=tc.Real(-2, 2))
def stein(a, b):
    """Stein's lemma, for f(z) = sin(a z + b)."""

    def trial(draw):
        z, f = draw.normal(), lambda z: np.sin(a * z + b)
        return tc.eq(z * f(z), tc.grad(f)(z))

    return tc.in_expectation(trial)


@paper.claim("Lemma 9", tex=r"\mathbb{E}(\mu + \sigma Z)_+ = \mu \Phi(u) + \sigma \phi(u)")
@tc.forall(mu=tc.Real(-2, 2), sigma=tc.Real(0.1, 2))
def expected_improvement(mu, sigma):
    """Expected improvement, with u = mu / sigma."""
    formula = mu * norm.cdf(mu / sigma) + sigma * norm.pdf(mu / sigma)
    return tc.in_expectation(lambda draw: tc.eq(max(mu + sigma * draw.normal(), 0), formula))


@paper.claim("Lemma 10", tex=r"\mathbb{E} e^{s U} \le e^{s^2/25}", expect="refuted")
@tc.forall(s=tc.Real(-5, 5))
def uniform_is_sub_gaussian(s):
    """A slip of 4%: for U uniform on [-1/2, 1/2], the best constant is 24."""
    return tc.in_expectation(
        lambda draw: tc.le(np.exp(s * (draw.uniform() - 0.5)), np.exp(s**2 / 25))
    )


@paper.claim("Lemma 11", tex=r"\mathbb{E} \max(X, Y) = \sigma / \sqrt{2\pi}", expect="refuted")
@tc.forall(sigma=tc.Real(0, 2))
def larger_of_two(sigma):
    """A slip: X - Y has variance 2 sigma^2, so the mean is sigma / sqrt(pi)."""
    return tc.in_expectation(
        lambda draw: tc.eq(sigma * draw.normal(2).max(), sigma / np.sqrt(2 * np.pi))
    )
