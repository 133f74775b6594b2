"""Equation 5, the objective of SDR, and what Lemma 52 can promise about its minimiser."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper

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


def whitened(features: Array, d_0: Array) -> Array:
    """Features with the same span that meet the constraint E[phi phi'] = I / d. Shape (K, d)."""
    d = features.shape[1]
    covariance = features.T @ (d_0[:, None] * features)
    tc.assume(tc.psd(covariance - 0.001 * np.eye(d)))
    return np.asarray(features @ tc.inv(tc.sqrtm(d * covariance)))


def objective(d_0: Array, P: Array, phi: Array, mu: Array) -> Number:
    """Equation 5 with mu = p mu'. P: (K, targets), phi: (K, d), mu: (targets, d)."""
    return -d_0 @ (P * (phi @ mu.T)).sum(axis=1) + (mu**2).sum() / (2 * phi.shape[1])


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


def history_objective(d_0: Array, P: Array, model: Array) -> Number:
    """Equation 5 for a model (2, O) of two actions, with whole next histories as the targets.

    The features are +1 and -1, and mu carries the same signs. That meets the constraint on any
    data, and Definition 4 to the letter with d = 1.
    """
    phi = np.array([[1], [-1]])
    # A next history contains its action, so each row has targets of its own.
    extended = (np.eye(2)[:, :, None] * P).reshape(2, -1)
    return objective(d_0, extended, phi, (phi * model).reshape(-1, 1))


@paper.claim(
    "Equation 5 (target)",
    tex=r"J(\text{true model}) \le J(\text{any model}), \quad " + OBJECTIVE,
    scope="step",
    uses=["Definition 4 (embedding)"],
    expect="refuted",
    cost=2,
)
@tc.forall(O=tc.Size(2, 3), d_0=tc.Simplex(2), P=tc.Simplex(2, "O"), model=tc.Simplex(2, "O"))
def equation_5_target(d_0: Array, P: Array, model: Array) -> tc.Relation:
    """With unlimited data, the true model minimises equation 5 among models of the same rank, as
    Lemma 52 needs.

    The game has one history and two actions, and both models have rank 1 by Definition 4. The
    quadratic term runs over all next histories, also those that cannot follow a given pair, where
    Definition 4 does not ask the product to vanish. It therefore rewards flatter laws.
    """
    tc.assume(tc.gt(d_0, 0))
    return tc.le(history_objective(d_0, P, P), history_objective(d_0, P, model))


@paper.claim(
    "Equation 5 (target)",
    tex=r"J(\text{true model}) \le J(\text{any model}), \quad \mu = \mu(o_{h+1})",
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
    d_0: Array, mixture: Array, emissions: Array, features: Array, mu: Array
) -> tc.Relation:
    """When mu is a function of the next observation, whose law has rank d, the true model
    minimises equation 5.
    """
    P = mixture @ emissions
    true_phi = whitened(mixture, d_0)
    true_mu = true_phi.shape[1] * P.T @ (d_0[:, None] * true_phi)
    return tc.le(
        objective(d_0, P, true_phi, true_mu), objective(d_0, P, whitened(features, d_0), mu)
    )


@paper.claim(
    "Lemma 52",
    tex=r"\mathbb{E}_{\mathcal{D}} \|\mathbb{P} - \hat{\mathbb{P}}\|_2^2"
    r" \lesssim \frac{\log(H n |\mathcal{M}| / \delta)}{n}",
    reading="as printed, for Algorithm 3 with whole histories as its targets",
    uses=["Equation 5 (target)"],
    family=lambda k: {"n": k, "blur": 1 / 4, "delta": 1 / 2},
    expect="refuted",
    cost=3,
)
@tc.forall(n=tc.Size(1, 1000), blur=tc.Real(0, 1), delta=tc.Real(0, 1, open=True))
def lemma_52(n: int, blur: Number, delta: Number) -> tc.Relation:
    """The model that Algorithm 3 learns from n episodes has a squared l2 error of order
    $\\log(H n |M| / \\delta) / n$.

    The class holds the true model, in which both actions surely lead to the first observation, and
    one that gives the second a chance `blur`. The data can vary only in how often each action was
    played, and equation 5 is linear in that, so a model that wins at both extremes wins on every
    data set. The lemma does not ask for Assumption 1, which this game of rank 1 does not meet.
    Nor could it: with two actions, no feature meets both that and the constraint of equation 5.
    The cited result is about kernels that factorise everywhere, and is not in question.
    """
    truth = np.array([[1.0, 0.0]] * 2)
    blurred = np.array([[1 - blur, blur]] * 2)
    always_chosen = all(
        history_objective(d_0, truth, blurred) < history_objective(d_0, truth, truth)
        for d_0 in np.eye(2)
    )
    learned = blurred if always_chosen else truth
    return tc.lesssim(((truth[0] - learned[0]) ** 2).sum(), tc.log(2 * n / delta) / n)
