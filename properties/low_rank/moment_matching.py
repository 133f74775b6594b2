"""The law of a game's last window, under a policy and under its moment matching policy."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import forced_law
from theorycheck.instances.domains import policies, pomdps

GAME = {
    "S": tc.Size(1, 3),
    "O": tc.Size(1, 2),
    "A": tc.Size(2, 3),
    "game": pomdps("S", "O", "A", "H", rewards_on=(), any_size=True),
    "policy": policies("O", "A", "H"),
}


def last_window(game: POMG, policy: Policy, L: int) -> tuple[Array, Array]:
    """The joint law of the past and the last L-window, under the policy and under its match.

    Both have shape (pasts, windows). Inside the window the matching policy sees the states,
    observations and actions since the window began, and averages the policy over the past.
    """
    first = game.horizon - L
    start = forced_law(game, first) * policy.weights(first)[:, None]
    # Axes: the past, the window so far, its earlier states, and the state.
    true = matched = start[:, None, None, :]
    for h in range(first, game.horizon - 1):
        pasts, windows = true.shape[:2]
        rule = policy.step(h).reshape(pasts, windows, 1, 1, policy.observations, -1)
        emission = game.emissions[h][:, :, None]
        true = true[..., None, None] * emission * rule
        pooled = true.sum(axis=0)
        chance = pooled.sum(axis=-1, keepdims=True)
        chi = pooled / np.where(chance == 0, 1, chance)
        matched = matched[..., None, None] * emission * chi
        true, matched = (move(mass, game.transitions[h]) for mass in (true, matched))
    true, matched = (mass.sum(axis=2) @ game.emissions[-1] for mass in (true, matched))
    return true.reshape(len(true), -1), matched.reshape(len(true), -1)


def move(mass: Array, transitions: Array) -> Array:
    """From (pasts, windows, paths, S, O, A) to (pasts, longer windows, longer paths, S)."""
    pasts, _, paths, S, _, _ = mass.shape
    moved = mass[..., None] * transitions[:, None]
    return np.asarray(moved.transpose(0, 1, 4, 5, 2, 3, 6).reshape(pasts, -1, paths * S, S))
