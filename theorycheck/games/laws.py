"""Exact trajectory laws and values, vectorised over the history tree.

A *trajectory* of a player is its private history of length H, indexed as in `policies`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games.forward import forward, observed
from theorycheck.games.kernels import require_room
from theorycheck.games.policies import Policy
from theorycheck.games.pomg import POMG

#: One private policy for each player, or one correlated policy over the joint history.
Profile = Policy | Sequence[Policy]


@dataclass(frozen=True)
class Layer:
    """The K joint histories that have positive probability, just after the actions of one step."""

    #: (K, n): the index of each player's private history, this step included.
    private: Array
    #: (K,) each: this step's joint observation and joint action.
    observation: Array
    action: Array
    #: (K, S): the probability of the history together with this step's state.
    mass: Array


def walk(game: POMG, profile: Profile) -> Iterator[Layer]:
    """The history tree under a profile, step by step, without the branches of probability 0."""
    require_profile(game, profile)
    S, O, A = game.states, prod(game.observations), prod(game.actions)
    private = np.zeros((1, game.players), dtype=int)
    joint = np.zeros(1, dtype=int)
    mass = game.initial[None, :]
    for h in range(game.horizon):
        entries = len(mass) * O * A * (S + game.players)
        require_room(entries, f"step {h} of {game.horizon}", exact=mass.dtype == object)
        seen = observed(game, h, mass)
        parent, o = np.nonzero(seen.sum(axis=-1) != 0)
        rules = action_probabilities(game, profile, h, private[parent], joint[parent], o)
        row, a = np.nonzero(rules != 0)
        parent, o = parent[row], o[row]
        mass = seen[parent, o] * rules[row, a, None]
        private, joint = extend_histories(game, private[parent], joint[parent], o, a)
        yield Layer(private, o, a, mass)
        if h + 1 < game.horizon:
            # Each history has taken its action, so `moved` would do A times the work.
            moves = game.transitions[h].reshape(S, A, S)
            mass = np.asarray(sum(mass[:, s, None] * moves[s, a] for s in range(S)))


def values(game: POMG, profile: Profile) -> Array:
    """Each player's expected total reward. Shape (n,)."""
    totals = []
    for h, layer in enumerate(walk(game, profile)):
        rewards = step_rewards(game, h)[:, :, layer.observation, layer.action]
        totals.append((rewards * layer.mass.T).sum(axis=(1, 2)))
    return np.asarray(sum(totals))


def trajectory_law(game: POMG, profile: Profile) -> Array:
    """The joint law of the players' trajectories. Axis i has size (O_i * A_i) ** H."""
    shape = tree_shape(game, game.horizon)
    require_room(prod(shape), "the joint law", exact=game.exact)
    *_, last = walk(game, profile)
    law = np.zeros(shape, dtype=last.mass.dtype)
    law[tuple(last.private.T)] = last.mass.sum(axis=1)
    return law


def player_law(game: POMG, profile: Profile, player: int = 0) -> Array:
    """The law of one player's trajectory. Shape ((O * A) ** H,), with that player's O and A."""
    size = tree_shape(game, game.horizon)[player]
    require_room(size, f"the law of player {player}", exact=game.exact)
    *_, last = walk(game, profile)
    law = np.zeros(size, dtype=last.mass.dtype)
    np.add.at(law, last.private[:, player], last.mass.sum(axis=1))
    return law


def forced_law(game: POMG, length: int | None = None) -> Array:
    """The probability of the observations and the next state when all actions are forced.

    Shape (N_1, ..., N_n, S), where N_i counts player i's histories of the length (H by default).
    No policy enters, so one such array serves many: multiplying axis i by `Policy.weights` gives
    the law of the histories and the state.
    """
    length = game.horizon if length is None else length
    n, S = game.players, game.states
    require_room(prod(tree_shape(game, length)) * S, "the forced law", exact=game.exact)
    # From (N_1..N_n, O_1..O_n, A_1..A_n, S) to (N_1, O_1, A_1, ..., N_n, O_n, A_n, S).
    by_player = [*(i + n * kind for i in range(n) for kind in range(3)), 3 * n]
    law = game.initial.reshape((1,) * n + (S,))
    for h in range(length):
        grown = forward(game, h, law).reshape(*law.shape[:n], *game.observations, *game.actions, S)
        law = grown.transpose(by_player).reshape(*tree_shape(game, h + 1), S)
    return law


def tree_shape(game: POMG, length: int) -> tuple[int, ...]:
    """How many private histories of a length each player has."""
    return tuple((O * A) ** length for O, A in zip(game.observations, game.actions, strict=True))


def step_rewards(game: POMG, h: int) -> Array:
    """The rewards at step h, of shape (n, S, joint observations, joint actions)."""
    return game.full_rewards[:, h].reshape(game.players, game.states, prod(game.observations), -1)


def action_probabilities(
    game: POMG, profile: Profile, h: int, private: Array, joint: Array, observation: Array
) -> Array:
    """The law of the joint action at step h for K histories and joint observations: (K, A)."""
    if isinstance(profile, Policy):
        return np.asarray(profile.step(h)[joint, observation])
    seen = np.unravel_index(observation, game.observations)
    rules, *others = (policy.step(h)[private[:, i], seen[i]] for i, policy in enumerate(profile))
    for own in others:
        rules = (rules[:, :, None] * own[:, None, :]).reshape(len(own), -1)
    return np.asarray(rules)


def extend_histories(
    game: POMG, private: Array, joint: Array, observation: Array, action: Array
) -> tuple[Array, Array]:
    """The indices of K private (K, n) and joint (K,) histories after one more step."""
    seen = np.array(np.unravel_index(observation, game.observations)).T
    played = np.array(np.unravel_index(action, game.actions)).T
    return (
        (private * game.observations + seen) * game.actions + played,
        (joint * prod(game.observations) + observation) * prod(game.actions) + action,
    )


def require_profile(game: POMG, profile: Profile) -> None:
    """Raise unless the policies fit the game."""
    if isinstance(profile, Policy):
        require_fit(profile, "a joint policy", game, prod(game.observations), prod(game.actions))
        return
    if len(profile) != game.players:
        raise InputError(f"the game has {game.players} players but got {len(profile)} policies")
    for i, policy in enumerate(profile):
        require_fit(policy, f"player {i}'s policy", game, game.observations[i], game.actions[i])


def require_fit(policy: Policy, name: str, game: POMG, observations: int, actions: int) -> None:
    """Raise unless a policy has the game's horizon and these numbers of symbols."""
    given = (policy.horizon, policy.observations, policy.actions)
    needed = (game.horizon, observations, actions)
    if given != needed:
        raise InputError(f"{name} needs (steps, observations, actions) = {needed}, not {given}")
