"""The bounds that the paper's proofs cite, and the numbers of episodes that follow from them.

Each is copied from the display named in its docstring. Logarithms are left out, so n zeta is 1.
"""

import sympy

from .exponents import N, Order, episodes_needed, root

H, d, A, C, S, beta = sympy.symbols("H d A C S beta", positive=True)
A_L, omega_L, C_star = sympy.symbols("A_to_the_L omega_to_the_L C_star", positive=True)
inverse_gamma = sympy.Symbol("inverse_gamma", positive=True)

#: With lambda = d.
MLE_ALPHA = root(d**2 + A)


def oracle_based(value_norm: Order) -> Order:
    """Lemma 12: the gap is the norm of the values times the root of zeta = 1 / N."""
    return episodes_needed(value_norm / root(N))


def summed_certificates(alpha: Order, ridge: Order = d) -> Order:
    """The first line of the last display in the proof of Lemma 20."""
    bonuses = H * root(d * N) * root(d * A * alpha**2 + H**2 * d * ridge)
    errors = H**2 * alpha * root(d * N)
    return bonuses + errors


def oracle_free_mle() -> Order:
    """From Lemma 20 as stated: the least certificate is at most the mean."""
    return episodes_needed(H**3 * d**2 * root(N) * A / N)


def oracle_free_sdr() -> Order:
    """From the proof of Lemma 20, with the larger alpha of Theorem 24."""
    return episodes_needed(summed_certificates(H * d * MLE_ALPHA) / N)


def polynomial_factor(decay: int) -> Order:
    return N ** sympy.Rational(1, 2 * (1 + decay))


def lemma_39(factor: Order) -> Order:
    """As stated. The factor is beta, a power of N, or 1, for the three decay conditions."""
    return H**3 * factor * root(N * A_L * C)


def lemma_48(factor: Order) -> Order:
    return H**3 * factor * root(C_star * omega_L * C)


def latent_chain(factor: Order, ridge: Order, breadth: Order) -> Order:
    """Terms (a) and (b) in the proofs of Lemmas 39 and 48, without sqrt(N) or sqrt(C*).

    The penultimate display of each proof lacks the alpha^2 that the squared bonus has here.
    """
    squared_alpha = ridge * C + breadth
    bonuses = H * root(breadth * squared_alpha * factor + ridge * H**2 * C)
    errors = H**3 * root(breadth + C * ridge)
    return root(factor) * (bonuses + errors)


def oracle_free_psr() -> Order:
    """The proof of Theorem 50, with A for its undefined Q and Q_A, and d for r and r_PSR."""
    t_N = (d + A**2 * H * inverse_gamma**2) * d**2 * H**3 * S**2 * A**4 * inverse_gamma**4 / N
    ridge = S**2 * A * (root(d) + A * root(H) * inverse_gamma) / (inverse_gamma * root(d * H))
    alpha = A * root(H * d) * ridge * inverse_gamma**2 + S * A * inverse_gamma
    alpha += d * ridge + H * root(N * A * t_N)
    first_steps = H * root(N * d * A) * alpha
    total = summed_certificates(alpha, ridge) + first_steps + H**3 * N * root(A * t_N)
    return episodes_needed(total / N)
