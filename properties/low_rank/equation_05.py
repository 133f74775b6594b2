"""Equation 5: the objective of SDR, its constraint, and whether the truth minimises it."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .spectral_objective import history_objective, objective, whitened

#: K pairs of a history and an action, weighted by d_0, and O next observations.
DATA = {
    "d": tc.Size(1, 3),
    "K": tc.Size("d", 4),
    "O": tc.Size(2, 3),
    "d_0": tc.Simplex("K"),
    "features": tc.Real(-1, 1, shape=("K", "d")),
}
OBJECTIVE = (
    r"J(\phi, \mu') = -\mathbb{E}\left[\phi(\tau, a)^\top \mu'(\tau')\, p(\tau')\right]"
    r" + \frac{1}{2d}\, \mathbb{E}_p\left[p(\tau')\, \|\mu'(\tau')\|^2\right]"
)


@paper.claim(
    "Equation 5 (identity)",
    tex=r"\mathbb{E}_{d_0} \|\mathcal{P}(\cdot \mid \tau, a) - \phi(\tau, a)^\top \mu\|_2^2"
    r" = 2 J + \mathbb{E}_{d_0} \|\mathcal{P}(\cdot \mid \tau, a)\|_2^2, \quad " + OBJECTIVE,
    cost=4,
)
@tc.forall(
    **DATA,
    P=tc.Simplex("K", "O"),
    p=tc.Simplex("O"),
    mu_prime=tc.Real(-2, 2, shape=("O", "d")),
)
def equation_5(d_0: Array, features: Array, P: Array, p: Array, mu_prime: Array) -> tc.Relation:
    """Under its constraint, the objective of equation 5 is half the squared l2 error, up to a term
    that does not depend on the model. The factors $p(\\tau')$ are as printed.
    """
    phi = whitened(features, d_0)
    d = phi.shape[1]
    fit = d_0 @ (P * (phi @ mu_prime.T) * p).sum(axis=1)
    penalty = p @ (p * (mu_prime**2).sum(axis=1)) / (2 * d)
    error = d_0 @ ((P - phi @ (p[:, None] * mu_prime).T) ** 2).sum(axis=1)
    constant = d_0 @ (P**2).sum(axis=1)
    return tc.eq(error + 2 * fit, 2 * penalty + constant)


@paper.claim(
    "Equation 5 (target)",
    tex=r"J(\text{true model}) \le J(\text{any model}), \quad " + OBJECTIVE,
    sides=("the objective at the truth", "its value at another model"),
    scope="step",
    uses=["Definition 4 (embedding)"],
    expect="refuted",
    cost=2,
)
@tc.forall(O=tc.Size(2, 3), d_0=tc.Simplex(2), P=tc.Simplex(2, "O"), model=tc.Simplex(2, "O"))
def equation_5_target(d_0: Array, P: Array, model: Array) -> tc.Relation:
    """With unlimited data, the true model minimises equation 5 among models of the same rank, as
    Lemma 52 needs.

    The quadratic term runs over all next histories, also those that cannot follow a given pair,
    where Definition 4 does not ask the product to vanish. It therefore rewards flatter laws.

    The game has one history and two actions, whose features are 1 and -1 in both models. So both
    meet the constraint on any data, and Definition 4 with d = 1. They break Assumption 1, as every
    model with two actions that meets the constraint does.
    """
    tc.assume(tc.gt(d_0, 0))
    return tc.le(history_objective(d_0, P, P), history_objective(d_0, P, model))


@paper.claim(
    "Equation 5 (target)",
    tex=r"\mathbb{E}_{d_0} \|\mathbb{P} - \hat{\mathbb{P}}\|_2^2"
    r" \le 2 \left(J(\hat{\mathbb{P}}) - J(\mathbb{P})\right), \quad \mu = \mu(o_{h+1})",
    reading="repaired: the target is the next observation",
    scope="step",
    cost=6,
)
@tc.forall(
    **DATA,
    mixture=tc.Simplex("K", "d"),
    emissions=tc.Simplex("d", "O"),
    mu=tc.Real(-2, 2, shape=("O", "d")),
)
def equation_5_target_repaired(
    d: int, d_0: Array, mixture: Array, emissions: Array, features: Array, mu: Array
) -> tc.Relation:
    """When mu is a function of the next observation, whose law has rank d, the true model
    minimises equation 5: any other is behind by half its squared error.

    Both models meet the constraint, and the hypothesis only keeps their covariances invertible.
    This mends the target alone: the constraint still contradicts Assumption 1, and cannot be met on
    data with fewer than d different pairs. The repair of Lemma 52 does without it.
    """
    P = mixture @ emissions
    true_phi, phi = whitened(mixture, d_0), whitened(features, d_0)
    true_mu = d * P.T @ (d_0[:, None] * true_phi)
    error = d_0 @ ((P - phi @ mu.T) ** 2).sum(axis=1)
    return tc.le(error, 2 * (objective(d_0, P, phi, mu) - objective(d_0, P, true_phi, true_mu)))


CONSTRAINT = r"\mathbb{E}_{d_0}[\phi \phi^\top] = I_d / d \quad\Rightarrow\quad "


def feature_norms(features: Array, d_0: Array, A: int) -> Array:
    """(histories, A): their norms, once the features are made to meet the constraint."""
    return np.asarray(tc.sqrt((whitened(features, d_0) ** 2).sum(axis=1)).reshape(-1, A))


@paper.claim(
    "Equation 5 (constraint)",
    tex=CONSTRAINT + r"\sum_\tau \left(\sum_a \|\phi(\tau, a)\|_2\right)^2 \le d",
    sides=("the sum in Assumption 1", "$d$"),
    scope="step",
    uses=["Assumption 1"],
    examples=[{"A": 2, "d_0": [0.5, 0.5], "features": np.eye(2)}],
    expect="refuted",
    cost=3,
)
@tc.forall(A=tc.Size(2, 4), d_0=tc.Simplex("A"), features=tc.Real(-1, 1, shape=("A", "A")))
def equation_5_constraint(A: int, d_0: Array, features: Array) -> tc.Relation:
    """A feature can meet both the constraint of equation 5 and Assumption 1, which Theorem 7 asks
    of every feature in the class.

    There is one history, and d is the number of actions. The constraint then fixes the features up
    to a rotation, so if one solution breaks the assumption, all do. The next claim covers every
    other rank and number of histories: no model with two actions meets both, and so Algorithm 3 has
    nothing to choose from under the hypothesis of Theorem 7. Integrals are sums, as in
    Definition 26.
    """
    norms, d = feature_norms(features, d_0, A), features.shape[1]
    return tc.le(tc.norm(norms.sum(axis=1)) ** 2, d)


@paper.claim(
    "Equation 5 (every solution of the constraint)",
    tex=CONSTRAINT + r"\sum_\tau \left(\sum_a \|\phi(\tau, a)\|_2\right)^2"
    r" \ge d + |\mathcal{T}|\, A (A - 1) \min \|\phi\|_2^2",
    reading="a step of this audit, not of the paper",
    scope="step",
    cost=3,
)
@tc.forall(
    T=tc.Size(1, 3),
    A=tc.Size(2, 3),
    d=tc.Size(1, lambda T, A: min(T * A, 4)),
    d_0=tc.Simplex(lambda T, A: T * A),
    features=tc.Real(-1, 1, shape=(lambda T, A: T * A, "d")),
    shortest=tc.Real(0.01, 1, log=True),
)
def constraint_excludes_assumption_1(
    T: int, A: int, d: int, d_0: Array, features: Array, shortest: Number
) -> tc.Relation:
    """On any data, and with two actions or more, features that meet the constraint of equation 5
    put the sum in Assumption 1 above d.

    There are T histories. The constraint makes the squared norms alone add up to at least d. The
    products of two actions' norms come on top, and no norm is 0, since such a pair would have no
    next history. The other hypothesis only keeps the covariance invertible.
    """
    norms = feature_norms(features, d_0, A)
    tc.assume(tc.ge(norms, shortest))
    return tc.ge(tc.norm(norms.sum(axis=1)) ** 2, d + T * A * (A - 1) * shortest**2)
