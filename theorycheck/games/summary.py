"""The structure of a game file, as plain data: what `theorycheck inspect` reports."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal, TypeVar

import numpy as np

from theorycheck.arithmetic import Array, rank
from theorycheck.errors import InputError
from theorycheck.games import structure
from theorycheck.games.deviating import own_axis
from theorycheck.games.formats import GameFile, Model
from theorycheck.games.formats.source import convert
from theorycheck.games.laws import step_rewards
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import same_beliefs, window_beliefs

MAX_KAPPA = 12
#: A game with more numbers, over all steps, or more steps than this is examined in floats.
MAX_EXACT_SIZE, MAX_EXACT_HORIZON = 50_000, 50
#: The most belief entries that the test of one window length may make, in floats.
MAX_WORK = 8_000_000

Result = TypeVar("Result")
#: The least that a reward is a function of, besides the step.
RewardBasis = Literal["own observation", "observations and actions", "state"]


@dataclass(frozen=True)
class Summary:
    """None stands for a quantity that was too large to compute."""

    players: int
    horizon: int
    states: int
    observations: tuple[int, ...]
    actions: tuple[int, ...]
    #: Whether ranks and beliefs were compared exactly. Alpha is always a float.
    exact: bool
    #: As in .pomdp and .dpomdp files: nothing is observed before the first action.
    acts_first: bool
    observations_depend_on_actions: bool
    reward_range: tuple[float, float]
    rewards_depend_on: RewardBasis
    #: If so, the two fields above describe the rewards' means given the state and the action.
    rewards_averaged: bool
    #: By kappa, from 1: for player 0's observations, for each player's, and for the joint ones.
    alpha: dict[int, float]
    alpha_by_player: list[dict[int, float]]
    alpha_joint: dict[int, float]
    decoding_depth: int | None
    not_decodable_up_to: int
    #: By step, but for the last.
    transition_ranks: list[int]
    observation_ranks: list[int] | None
    history_ranks: list[int] | None
    joint_observation_fixes_state: bool
    observations_are_shared: bool


def summarise(content: GameFile, horizon: int) -> Summary:
    rounded = content.to_pomg(horizon)
    size = rounded.transitions.size + rounded.emissions.size + rounded.rewards.size
    exact = size <= MAX_EXACT_SIZE and horizon <= MAX_EXACT_HORIZON
    game = content.to_pomg(horizon, exact=True) if exact else rounded
    S, n = game.states, game.players
    acts_first = isinstance(content, Model) and not content.is_mdp
    if isinstance(content, Model):
        # The file's own states, from the first observation on. Each action has its own sensor.
        sensors, moves = [content.sensors.astype(float)], [content.transitions.astype(float)]
        moving = convert(content.transitions, exact).reshape(-1, len(content.start))
        transition_ranks = [int(rank(moving))] * (horizon - 1)
    else:
        sensors = list(rounded.emissions.reshape(horizon, 1, S, -1))
        moves = list(rounded.transitions.reshape(horizon, S, -1, S).swapaxes(1, 2))
        transition_ranks = structure.transition_ranks(game)

    def alphas(player: int | None) -> dict[int, float]:
        seen = [_seen_by(sensor, game.observations, player) for sensor in sensors]
        longest = min(horizon, MAX_KAPPA)
        if isinstance(content, Model):
            return dict(enumerate(_window_alphas(seen * longest, moves * longest), 1))
        return _least_alphas(seen, moves, longest)

    depth, ruled_out = _decoding_depth(content, [rounded, game] if exact else [rounded])
    by_player = [alphas(player) for player in range(n)]
    possible = np.array([sensor.any(axis=(0, 1)) for sensor in sensors])
    return Summary(
        players=n,
        horizon=horizon,
        states=sensors[0].shape[1],
        observations=game.observations,
        actions=game.actions,
        exact=exact,
        acts_first=acts_first,
        observations_depend_on_actions=any((each != each[0]).any() for each in sensors),
        reward_range=(float(rounded.rewards.min()), float(rounded.rewards.max())),
        rewards_depend_on=_reward_basis(rounded, first=int(acts_first)),
        rewards_averaged=isinstance(content, Model) and content.rewards_averaged,
        alpha=by_player[0],
        alpha_by_player=by_player,
        alpha_joint=alphas(None) if n > 1 else by_player[0],
        decoding_depth=depth,
        not_decodable_up_to=ruled_out,
        transition_ranks=transition_ranks,
        observation_ranks=_unless_too_large(lambda: structure.observation_ranks(game)),
        history_ranks=_unless_too_large(lambda: structure.history_ranks(game)),
        joint_observation_fixes_state=all((each != 0).sum(axis=1).max() <= 1 for each in sensors),
        observations_are_shared=_shared(possible, game.observations),
    )


def _unless_too_large(compute: Callable[[], Result]) -> Result | None:
    try:
        return compute()
    except InputError:
        return None


def _seen_by(table: Array, observations: tuple[int, ...], player: int | None) -> Array:
    """Sum a last axis of joint observations down to one player's."""
    return table if player is None else own_axis(table, observations, player).sum(axis=(-3, -1))


def _least_alphas(sensors: list[Array], moves: list[Array], longest: int) -> dict[int, float]:
    """For each kappa, the least alpha over all windows of that length."""
    alphas: dict[int, float] = {}
    for stop in range(1, len(sensors) + 1):
        window = slice(max(0, stop - longest), stop)
        for kappa, alpha in enumerate(_window_alphas(sensors[window], moves[window]), 1):
            alphas[kappa] = min(alpha, alphas.get(kappa, alpha))
    return alphas


def _window_alphas(sensors: Sequence[Array], moves: Sequence[Array]) -> Iterator[float]:
    """Alpha of the last 1, 2, ... of these steps: sensors (1 or A, S, O) and moves (A, S, S).

    The emission-action matrix grows exponentially with kappa. Its triangular factor has the same
    singular values and only S rows, so that is carried instead. With a sensor for each previous
    action, alpha is the least over them.
    """
    S = sensors[0].shape[1]
    later = np.ones((1, S))
    for h in reversed(range(len(sensors))):
        factors = np.array([_factor(each.T[:, None, :] * later) for each in sensors[h]])
        spectra = np.linalg.svdvals(factors)
        full_rank = factors.shape[1] == S and (spectra[:, -1] > 1e-13 * spectra[:, 0]).all()
        yield float(spectra[:, -1].min()) if full_rank else 0.0
        if h:
            later = _factor(factors @ moves[h - 1].mT)


def _factor(blocks: Array) -> Array:
    return np.asarray(np.linalg.qr(blocks.reshape(-1, blocks.shape[-1]), mode="r"))


def _decoding_depth(content: GameFile, games: list[POMG]) -> tuple[int | None, int]:
    """The least L, if it can be found, and the greatest L that was ruled out.

    Floats come first in `games`, because they rule most lengths out quickly.
    """
    horizon = games[0].horizon
    for length in range(1, horizon):
        try:
            if all(_is_decodable(content, game, length) for game in games):
                return length, length - 1
        except InputError:
            return None, length - 1
    return horizon, horizon - 1


def _is_decodable(content: GameFile, game: POMG, length: int) -> bool:
    """As `structure.is_decodable`, but for the file's own states and with a bound on the work."""
    # A model's POMG keeps the last action in its state, which takes a window of 2 to know.
    merge = isinstance(content, Model) and length == 1
    steps = work = 0
    for steps, step in enumerate(window_beliefs(game, 2 if merge else length), 1):
        if isinstance(content, Model) and merge:
            own = np.zeros((game.states, len(content.start)), dtype=int)
            own[content.copies, np.arange(len(content.start))] = 1
            if not same_beliefs(*_by_key(step.labels[:, -1], step.beliefs @ own)):
                return False
        work += step.beliefs.size * prod(game.actions) * prod(game.observations)
        if steps < game.horizon and work > (MAX_WORK // 20 if game.exact else MAX_WORK):
            raise InputError("too many windows")
    return steps == game.horizon


def _reward_basis(game: POMG, first: int) -> RewardBasis:
    """Judged on the pairs of a state and an observation that go together, from step `first` on."""
    basis: RewardBasis = "own observation"
    for h in range(min(first, game.horizon - 1), game.horizon):
        states, joint = np.nonzero(game.emissions[h].reshape(game.states, -1))
        paid = step_rewards(game, h)[:, states, joint]
        for player, own in enumerate(np.unravel_index(joint, game.observations)):
            if not np.array_equal(*_by_key(joint, paid[player])):
                return "state"
            on_actions = np.ptp(paid[player], axis=1).any()
            if on_actions or not np.array_equal(*_by_key(own, paid[player])):
                basis = "observations and actions"
    return basis


def _by_key(keys: Array, rows: Array) -> tuple[Array, Array]:
    """The rows, and for each the first row that has its key. They agree if keys fix the rows."""
    _, first, same = np.unique(keys, return_index=True, return_inverse=True)
    return rows, rows[first[same]]


def _shared(possible: Array, observations: tuple[int, ...]) -> bool:
    """Whether each player's observation fixes the joint one, given which can occur: (steps, O)."""
    players = range(len(observations))
    return all(_seen_by(possible, observations, player).max() <= 1 for player in players)
