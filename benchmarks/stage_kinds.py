"""Random stage games of the kinds that trouble solvers, and an independent check."""

import numpy as np

KINDS = ("random", "tied", "duplicate rows", "near-ties", "payoffs near 1e-7", "payoffs near 1e7")


def games_of(kind, count, actions, rng, zero_sum=False):
    """Payoffs of shape (count, players, *actions)."""
    shape = (count, len(actions), *actions)
    payoffs = rng.normal(size=shape)
    if kind == "tied":
        payoffs = rng.integers(-1, 2, shape).astype(float)
    elif kind == "duplicate rows":
        payoffs[:, :, -1] = payoffs[:, :, 0]
    elif kind == "near-ties":
        noise = 10 ** rng.uniform(-8, -6, (count, 1, *[1] * len(actions)))
        payoffs = rng.integers(-1, 2, shape) + noise * payoffs
    elif kind != "random":
        payoffs *= float(kind.split()[-1])
    if zero_sum:
        payoffs[:, -1] = -payoffs[:, :-1].sum(axis=1)
    return payoffs


def errors(payoffs, joints, concept):
    """For each game, the largest breach of the definition. Gains are shares of the payoff range."""
    axes = tuple(range(1, joints.ndim))
    breaches = [abs(joints.sum(axis=axes) - 1), -joints.min(axis=axes)]
    spread = np.ptp(payoffs.reshape(len(payoffs), -1), axis=1)
    spread[spread == 0] = 1
    independent = np.ones_like(joints)
    for player, axis in enumerate(axes):
        others = tuple(other for other in axes if other != axis)
        independent = independent * joints.sum(axis=others, keepdims=True)
        for action in range(joints.shape[axis]):
            instead = payoffs[:, player].take([action], axis=axis)
            gains = (joints * (instead - payoffs[:, player])).sum(axis=others)
            breaches.append((gains.max(axis=1) if concept == "ce" else gains.sum(axis=1)) / spread)
    if concept == "ne":
        breaches.append(abs(joints - independent).max(axis=axes))
    return np.max(breaches, axis=0)
