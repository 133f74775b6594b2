"""Episodes drawn from a game, many at once."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.games.laws import (
    Profile,
    action_probabilities,
    extend_histories,
    require_profile,
    step_rewards,
)
from theorycheck.games.pomg import POMG


@dataclass(frozen=True)
class Episodes:
    """N episodes of a game with H steps and n players."""

    #: (N, H)
    states: Array
    #: (N, H, n) each
    observations: Array
    actions: Array
    rewards: Array
    #: (N, n): the index of each player's trajectory, as in `laws.player_law`.
    trajectories: Array


def sample_episodes(game: POMG, profile: Profile, count: int, rng: np.random.Generator) -> Episodes:
    """Play `count` independent episodes."""
    require_profile(game, profile)
    S, H, n = game.states, game.horizon, game.players
    states = np.empty((count, H), dtype=int)
    observations, actions = np.empty((2, count, H, n), dtype=int)
    rewards = np.empty((count, H, n))
    private, joint = np.zeros((count, n), dtype=int), np.zeros(count, dtype=int)
    s = draw_rows(np.broadcast_to(to_float(game.initial), (count, S)), rng)
    for h in range(H):
        o = draw_rows(to_float(game.emissions[h]).reshape(S, -1)[s], rng)
        a = draw_rows(to_float(action_probabilities(game, profile, h, private, joint, o)), rng)
        states[:, h] = s
        observations[:, h] = np.transpose(np.unravel_index(o, game.observations))
        actions[:, h] = np.transpose(np.unravel_index(a, game.actions))
        rewards[:, h] = to_float(step_rewards(game, h))[:, s, o, a].T
        private, joint = extend_histories(game, private, joint, o, a)
        s = draw_rows(to_float(game.transitions[h]).reshape(S, -1, S)[s, a], rng)
    return Episodes(states, observations, actions, rewards, private)


def draw_rows(probabilities: Array, rng: np.random.Generator) -> Array:
    """One outcome from each distribution along the last axis, never one of probability 0."""
    cumulative = probabilities.cumsum(axis=-1)
    levels = rng.random((*cumulative.shape[:-1], 1)) * cumulative[..., -1:]
    return np.asarray((cumulative <= levels).sum(axis=-1))
