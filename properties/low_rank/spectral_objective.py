"""The objective of equation 5, which SDR minimises, and features that meet its constraint."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number


def whitened(features: Array, d_0: Array) -> Array:
    """Features with the same span that meet the constraint E[phi phi'] = I / d. Shape (K, d)."""
    d = features.shape[1]
    covariance = features.T @ (d_0[:, None] * features)
    tc.assume(tc.psd(covariance - 0.001 * np.eye(d)))
    return np.asarray(features @ tc.inv(tc.sqrtm(d * covariance)))


def objective(d_0: Array, P: Array, phi: Array, mu: Array) -> Number:
    """Equation 5 with mu = p mu'. P: (K, targets), phi: (K, d), mu: (targets, d)."""
    return -d_0 @ (P * (phi @ mu.T)).sum(axis=1) + (mu**2).sum() / (2 * phi.shape[1])


def history_objective(d_0: Array, P: Array, model: Array) -> Number:
    """Equation 5 for a model (2, O) of two actions, with whole next histories as the targets.

    The features are +1 and -1, and mu carries the same signs. That meets the constraint on any
    data, and Definition 4 to the letter with d = 1.
    """
    phi = np.array([[1], [-1]])
    # A next history contains its action, so each row has targets of its own.
    extended = (np.eye(2)[:, :, None] * P).reshape(2, -1)
    return objective(d_0, extended, phi, (phi * model).reshape(-1, 1))
