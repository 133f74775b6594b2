"""Big-O bounds from learning theory. Each false one lacks a factor, and nothing is supplied.

The search has to invent the family along which no constant will do. The true ones have ratios that
are large, or that level off late. The claims and their truth are model-labelled.
"""

import numpy as np

import theorycheck as tc

paper = tc.Paper("Rates")

unit = tc.Real(0, 1, open=True)
discount = tc.Real(0, 1, open="high")
two_laws = tc.forall(n=tc.Size(2, 6), p=tc.Simplex("n"), q=tc.Simplex("n"))
chains = {"S": tc.Size(2, 4), "P": tc.Simplex("S", "S"), "Q": tc.Simplex("S", "S")}
rewarded_chains = tc.forall(**chains, r=tc.Real(0, 1, shape="S"), gamma=discount)


def row_distance(P, Q):
    return abs(P - Q).sum(axis=1).max()


def stationary(P):
    return np.linalg.solve(np.eye(len(P)) - P.T + 1, np.ones(len(P)))


def value_error(P, Q, r, gamma):
    v, w = (np.linalg.solve(np.eye(len(r)) - gamma * M, r) for M in (P, Q))
    return abs(v - w).max()


@paper.claim("Stationary laws", expect="refuted")
@tc.forall(**chains)
def stationary_laws_without_mixing(P, Q):
    """Close chains have close stationary laws. A mixing time is missing."""
    tc.assume([tc.gt(P, 0), tc.gt(Q, 0)])
    return tc.lesssim(tc.tv(stationary(P), stationary(Q)), row_distance(P, Q), depends_on="S")


@paper.claim("Pinsker", expect="refuted")
@tc.forall(p=tc.Real(0.25, 0.75), q=tc.Real(0.25, 0.75))
def bias_by_divergence(p, q):
    """Two coins differ by no more than their divergence. A square root is missing."""
    return tc.lesssim(abs(p - q), p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)))


@paper.claim("Simulation lemma", expect="refuted")
@rewarded_chains
def simulation_with_one_horizon(P, Q, r, gamma):
    """One factor of 1 / (1 - gamma) is missing."""
    return tc.lesssim(value_error(P, Q, r, gamma), row_distance(P, Q) / (1 - gamma))


@paper.claim("Simulation lemma", reading="repaired")
@rewarded_chains
def simulation(P, Q, r, gamma):
    return tc.lesssim(value_error(P, Q, r, gamma), row_distance(P, Q) / (1 - gamma) ** 2)


@paper.claim("Reverse Pinsker", expect="refuted")
@two_laws
def divergence_by_distance(p, q):
    """The least chance is missing. The ratio grows only as its logarithm."""
    tc.assume(tc.gt(q, 0))
    return tc.lesssim(tc.kl(p, q), tc.tv(p, q))


@paper.claim("Reverse Pinsker", reading="repaired")
@two_laws
def reverse_pinsker(p, q):
    tc.assume(tc.gt(q, 0))
    return tc.lesssim(tc.kl(p, q), tc.tv(p, q) ** 2 / q.min())


@paper.claim("Union bound", expect="refuted")
@tc.forall(T=tc.Size(2, 10**4), delta=tc.Real(0, 0.5, open="low"))
def width_without_confidence(T, delta):
    """A factor of sqrt(log(1 / delta)) is missing."""
    return tc.lesssim(np.sqrt(T * np.log(T / delta)), np.sqrt(T * np.log(T)))


@paper.claim("Union bound", reading="repaired")
@tc.forall(T=tc.Size(1, 10**4), delta=unit)
def width(T, delta):
    """To the letter the ratio diverges as delta tends to 1, where the logarithm vanishes."""
    return tc.lesssim(np.sqrt(T * np.log(100 * T**2 / delta)), np.sqrt(T * np.log(T / delta)))


@paper.claim("Step sizes", expect="refuted")
@tc.forall(T=tc.Size(1, 10**4), eta=unit)
def any_small_step(T, eta):
    """Online gradient descent has regret sqrt(T) for any step from 1 / T to 1 / sqrt(T)."""
    tc.assume([tc.le(1 / T, eta), tc.le(eta**2 * T, 1)])
    return tc.lesssim(1 / eta + eta * T, np.sqrt(T))


@paper.claim("Ridge", expect="refuted")
@tc.forall(d=tc.Size(2, 4), A=tc.PSD("d"), x=tc.Ball("d"), ridge=unit)
def squared_bonus(d, A, x, ridge):
    """The squared bonus, with the root of the ridge that belongs to the bonus itself."""
    return tc.lesssim(x @ np.linalg.solve(A + ridge * np.eye(d), x), x @ x / np.sqrt(ridge))


priors = tc.forall(
    n=tc.Size(2, 3), p=tc.Simplex("n"), q=tc.Simplex("n"), likelihood=tc.Real(0, 1, shape="n")
)


def posterior_distance(p, q, likelihood):
    tc.assume([tc.gt(p @ likelihood, 0), tc.gt(q @ likelihood, 0)])
    return tc.tv(p * likelihood / (p @ likelihood), q * likelihood / (q @ likelihood))


@paper.claim("Posteriors", expect="refuted")
@priors
def posteriors_without_the_evidence(p, q, likelihood):
    """Close priors have close posteriors. The chance of the observation is missing."""
    return tc.lesssim(posterior_distance(p, q, likelihood), tc.tv(p, q))


@paper.claim("Posteriors", reading="repaired")
@priors
def posteriors(p, q, likelihood):
    return tc.lesssim(posterior_distance(p, q, likelihood), tc.tv(p, q) / (p @ likelihood))


@paper.claim("Covering", expect="refuted")
@tc.forall(d=tc.Size(1, 500), n=tc.Size(1, 10**5), delta=tc.Real(0.001, 0.5))
def a_net_as_small_as_a_basis(d, n, delta):
    """The union is over 6^d points of a net, and the bound counts d."""
    tc.assume(n >= d)
    width = np.sqrt((d * np.log(6) + np.log(2 / delta)) / n)
    return tc.lesssim(width, np.sqrt(np.log(d / delta) / n))


@paper.claim("Eigenvectors", expect="suspicious")
@tc.forall(A=tc.Symmetric(2), B=tc.Symmetric(2))
def eigenvectors_without_a_gap(A, B):
    """The gap is missing. The search finds a family, but SymPy is not given eigenvectors."""
    (a, U), (b, V) = np.linalg.eigh(A), np.linalg.eigh(B)
    tc.assume([tc.lt(a[0], a[1]), tc.lt(b[0], b[1])])
    return tc.lesssim(1 - (U[:, 1] @ V[:, 1]) ** 2, ((A - B) ** 2).sum())


@paper.claim("Compounding")
@tc.forall(T=tc.Size(1, 1000), c=tc.Real(0, 5))
def small_errors_compound(T, c):
    """The ratio rises towards e^5."""
    return tc.lesssim((1 + c / T) ** T, 1)


@paper.claim("Burn-in")
@tc.forall(T=tc.Size(1, 10**4))
def a_cube_of_logarithms(T):
    """The ratio rises until T is about 400."""
    return tc.lesssim(np.log(T) ** 3, np.sqrt(T))


@paper.claim("Clipped weights")
@tc.forall(p=unit, q=unit)
def clipped_weight(p, q):
    """The ratio rises as 1 / q, up to 1000."""
    return tc.lesssim(min(p / q, 1000) * q, q)


@paper.claim("Three steps")
@tc.forall(H=tc.Size(1, 3), x=tc.Real(0, 1))
def errors_compound(H, x):
    """True because H is at most 3."""
    return tc.lesssim((1 + x) ** H - 1, x)
