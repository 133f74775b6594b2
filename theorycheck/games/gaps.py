"""Best responses and equilibrium gaps over the whole history tree, in every arithmetic.

A deviator `sees` one of three things, each more than the one before:

    "private"  its own observations and actions
    "joint"    everybody's observations, and everybody's earlier actions
    "state"    that, and the hidden state

Under "ce" it also hears, and remembers, the actions recommended to it. A correlated policy goes on
from the actions that were really played. "ne" and "cce" allow the same deviations.
"""

from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.errors import InputError
from theorycheck.games.deviating import Deviator, choose, own_axis
from theorycheck.games.forward import forward
from theorycheck.games.kernels import require_room
from theorycheck.games.laws import Profile, require_profile, step_rewards
from theorycheck.games.policies import Policy, joint_policy, policy_from_steps
from theorycheck.games.pomg import POMG


@dataclass(frozen=True)
class Deviation:
    """A best deviation. The last axis of choices[h] is the recommendation heard at step h.

    The other axes are, for "private", (own history, earlier recommendations, own observation);
    for "joint", (joint history, joint observation); for "state", those two and the state.
    """

    value: Number
    choices: list[Array]


def gaps(game: POMG, profile: Profile, concept: str = "ne", sees: str = "private") -> Array:
    """What each player gains at most by deviating alone: (n,).

    The papers' gap is the largest of these, and NashConv is their sum. An entry is negative if a
    correlated policy serves the player better than anything that it can do alone.
    """
    policy = _as_joint(game, profile)
    best = [best_deviation(game, policy, i, concept, sees).value for i in range(game.players)]
    return np.asarray(np.array(best) - _followed(game, policy))


def best_response(game: POMG, profile: Profile, player: int) -> Policy:
    """A deterministic private policy that does best against what the others play in `profile`."""
    choices = best_deviation(game, profile, player).choices
    one = game.initial.sum() * 0 + 1
    own = np.arange(game.actions[player])
    return policy_from_steps([np.where(step[:, 0] == own, one, one * 0) for step in choices])


def best_deviation(
    game: POMG, profile: Profile, player: int, concept: str = "ne", sees: str = "private"
) -> Deviation:
    searches = {"private": _private, "joint": _joint, "state": _state}
    if sees not in searches:
        raise InputError(f"a deviator sees one of {', '.join(searches)}, not {sees!r}")
    deviator = Deviator(game.actions, player, concept)
    heard = deviator.recommendations ** (game.horizon if sees == "private" else 1)
    _require_room(game, heard)
    return searches[sees](game, _as_joint(game, profile), deviator)


def _require_room(game: POMG, heard: int) -> None:
    histories = (prod(game.observations) * prod(game.actions)) ** game.horizon
    require_room(histories * max(heard, game.states), "a best response", exact=game.exact)


def _as_joint(game: POMG, profile: Profile) -> Policy:
    require_profile(game, profile)
    _require_room(game, 1)
    return profile if isinstance(profile, Policy) else joint_policy(profile)


def _paid(game: POMG, h: int, player: int, mass: Array) -> Array:
    """Weights on the state (..., S) -> the reward, weighted by the observation too: (..., O, A)."""
    reward = step_rewards(game, h)[player]
    return np.tensordot(mass, game.joint_emissions[h][:, :, None] * reward, 1)


def _followed(game: POMG, policy: Policy) -> Array:
    """The players' values, (n,). On a whole tree this is several times quicker than `values`."""
    mass, earned = game.initial[None, :], []
    for h in range(game.horizon):
        rule = policy.step(h)
        earned.append([(rule * _paid(game, h, i, mass)).sum() for i in range(game.players)])
        if h + 1 < game.horizon:
            mass = (rule[..., None] * forward(game, h, mass)).reshape(-1, game.states)
    return np.asarray(np.sum(earned, axis=0))


def _private(game: POMG, policy: Policy, deviator: Deviator) -> Deviation:
    """Add up the rewards of the joint histories that look alike, then choose on the own tree."""
    i, R = deviator.player, deviator.recommendations
    own_O, own_A = game.observations[i], game.actions[i]
    seen = np.unravel_index(np.arange(policy.observations), game.observations)[i]
    played = np.unravel_index(np.arange(policy.actions), game.actions)[i]

    # The chance of (joint history, recommendations, state) when the own actions are forced.
    mass, own_history = game.initial.reshape(1, 1, -1), np.zeros(1, dtype=int)
    rewards = []
    for h in range(game.horizon):
        facing = deviator.facing(policy.step(h))[:, None]
        paid = deviator.by_own_action(facing * _paid(game, h, i, mass)[..., None, :])
        paid = own_axis(np.moveaxis(paid, 2, -1), game.observations, i).sum(axis=(-3, -1))
        reward = np.zeros(((own_O * own_A) ** h, R**h, own_O, R, own_A), dtype=paid.dtype)
        np.add.at(reward, own_history, np.moveaxis(paid, -1, 2))
        rewards.append(reward)
        if h + 1 < game.horizon:
            mass = facing[..., None] * forward(game, h, mass)[:, :, :, None]
            mass = mass.transpose(0, 2, 4, 1, 3, 5).reshape(-1, R ** (h + 1), game.states)
            grown = (own_history[:, None, None] * own_O + seen[:, None]) * own_A + played
            own_history = grown.reshape(-1)

    choices, later = [], np.zeros(rewards[-1].size, dtype=int)
    for h in reversed(range(game.horizon)):
        after = later.reshape(-1, own_O, own_A, R**h, R).transpose(0, 3, 1, 4, 2)
        best, chosen = choose(rewards[h] + after)
        later = best.sum(axis=-1)
        choices.append(chosen)
    return Deviation(later[0, 0], choices[::-1])


def _joint(game: POMG, policy: Policy, deviator: Deviator) -> Deviation:
    """Backward induction on joint histories, each weighted by the chance of its observations."""
    masses = [game.initial[None, :]]
    for h in range(game.horizon - 1):
        masses.append(forward(game, h, masses[-1]).reshape(-1, game.states))
    choices, later = [], np.zeros(policy.step(game.horizon - 1).size, dtype=int)
    for h in reversed(range(game.horizon)):
        paid = _paid(game, h, deviator.player, masses[h])
        best, chosen = deviator.reply(policy.step(h), paid + later.reshape(paid.shape))
        later = best.sum(axis=-1)
        choices.append(chosen)
    return Deviation(later[0], choices[::-1])


def _state(game: POMG, policy: Policy, deviator: Deviator) -> Deviation:
    """Backward induction on pairs of a joint history and a state."""
    choices, later = [], np.empty(0)
    for h in reversed(range(game.horizon)):
        rule = policy.step(h)
        worth = step_rewards(game, h)[deviator.player].swapaxes(0, 1)
        if h + 1 < game.horizon:
            moves = game.transitions[h].reshape(game.states, -1, game.states)
            after = later.reshape(*rule.shape, game.states)
            worth = worth + (after[:, :, None] * moves).sum(axis=-1)
        best, chosen = deviator.reply(rule[:, :, None], worth)
        later = (best * game.joint_emissions[h].T).sum(axis=1)
        choices.append(chosen)
    return Deviation(later[0] @ game.initial, choices[::-1])
