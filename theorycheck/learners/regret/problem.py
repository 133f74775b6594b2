"""A learning problem as tables: what the learner knows, and the truth that it plays against.

Policies and models are numbered. A *trajectory* is anything that the learner sees in one episode.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import prod

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.games import POMG, Policy
from theorycheck.games.eluder import eluder_count
from theorycheck.games.kernels import require_distributions, require_room
from theorycheck.games.laws import forced_law, player_law, require_fit, tree_shape, values
from theorycheck.games.opponents import Opponent
from theorycheck.games.revealing import revealing_alpha

#: The learner's last m policies by number, oldest first.
Window = tuple[int, ...]

#: Up to this many joint histories, one pass over all of them is faster than a pruned one a policy.
SMALL_TREE = 50_000


@dataclass(frozen=True, eq=False)
class ModelClass:
    """What each model predicts for each policy, once its opponent has settled.

    laws:    (models, policies, trajectories)
    values:  (models, policies)
    returns: (trajectories,), or None where the learner cannot see its own rewards
    alphas:  (models,), how revealing each model's world is, or None if that is not known
    """

    laws: Array
    values: Array
    returns: Array | None = None
    alphas: Array | None = None

    def __post_init__(self) -> None:
        if self.laws.ndim != 3 or self.values.shape != self.laws.shape[:2]:
            raise InputError(
                "laws must have shape (models, policies, trajectories) and values (models, "
                f"policies), not {self.laws.shape} and {self.values.shape}"
            )
        require_distributions(self.laws, "the law", lambda at: f" of model {at[0]}, policy {at[1]}")

    def __len__(self) -> int:
        return len(self.laws)

    @cached_property
    def best_policies(self) -> Array:
        """(models,): each model's best policy, the first one in a tie."""
        return np.asarray(self.values.argmax(axis=1))

    @cached_property
    def log_laws(self) -> Array:
        """(policies, trajectories, models): laid out for adding one batch to every likelihood."""
        with np.errstate(divide="ignore"):
            return np.log(np.maximum(self.laws.transpose(1, 2, 0), 0, order="C"))


@dataclass(frozen=True, eq=False)
class Problem:
    """A class of models, and the true game and opponent.

    episode(policy, window) is the true law of the trajectory and the true value, when the policy
    meets the opponent's response to the window. That response remembers `memory` policies. At first
    its window is filled with `padding`, or with the learner's first policy if that is None.
    """

    models: ModelClass
    episode: Callable[[int, Window], tuple[Array, float]]
    memory: int = 1
    padding: int | None = None

    def __post_init__(self) -> None:
        if self.memory < 1:
            raise InputError(f"an opponent's memory must be at least 1, not {self.memory}")
        if self.padding is not None and self.padding not in range(self.policies):
            raise InputError(f"padding must be one of {self.policies} policies, not {self.padding}")

    @property
    def policies(self) -> int:
        return int(self.models.laws.shape[1])

    def errors(self) -> Array:
        """(models, policies): the squared l1 distance of each predicted law from the true one."""
        truth = [
            self.episode(policy, (policy,) * self.memory)[0] for policy in range(self.policies)
        ]
        return np.asarray(abs(self.models.laws - truth).sum(axis=-1) ** 2)

    def eluder_count(self, threshold: float = 1e-18) -> int:
        """The Eluder count of `errors`. The default threshold only keeps rounding out."""
        return eluder_count(self.errors(), threshold)


def table_problem(laws: Array, returns: Array, truth: int = 0) -> Problem:
    """The problem whose opponent settles at once, from laws (models, policies, trajectories)."""
    models = ModelClass(laws, laws @ returns, returns)
    return Problem(models, lambda policy, _: (laws[truth, policy], models.values[truth, policy]))


def tabulate(
    models: Sequence[tuple[POMG, Opponent]], policies: Sequence[Policy], kappa: int = 1
) -> ModelClass:
    """The class of some (game, opponent) pairs, with alphas for windows of `kappa` steps."""
    if not models or not policies:
        raise InputError("a class needs at least one model and one policy")
    games = [game for game, _ in models]
    views = {(game.players, game.horizon, game.observations[0], game.actions[0]) for game in games}
    if len(views) > 1 or games[0].players != 2:
        raise InputError(
            "the models must be games of 2 players that agree on the horizon and on the learner's "
            f"symbols, but (players, steps, observations, actions) takes the values {sorted(views)}"
        )
    trajectories = tree_shape(games[0], games[0].horizon)[0]
    require_room(len(models) * len(policies) * trajectories, "the table of the class's laws")
    returns = visible_returns(games[0])
    if not all(np.array_equal(game.rewards, games[0].rewards) for game in games):
        returns = None
    own_weights = _weights(games[0], policies, player=0)
    laws = np.empty((len(models), len(policies), trajectories))
    worth = np.empty(laws.shape[:2])
    for i, (game, opponent) in enumerate(models):
        responses = [opponent.steady(policy) for policy in policies]
        if prod(tree_shape(game, game.horizon)) <= SMALL_TREE:
            laws[i], worth[i] = _on_the_whole_tree(game, own_weights, responses)
        else:
            for j, (policy, response) in enumerate(zip(policies, responses, strict=True)):
                laws[i, j], worth[i, j] = _episode(game, policy, response, returns)
    return ModelClass(laws, worth, returns, np.array([revealing_alpha(g, kappa) for g in games]))


def game_problem(
    game: POMG, opponent: Opponent, policies: Sequence[Policy], models: ModelClass | None = None
) -> Problem:
    """Player 0's problem in a true game. Without `models`, the class holds the truth alone."""
    if models is None:
        models = tabulate([(game, opponent)], policies)
    needed = (len(policies), tree_shape(game, game.horizon)[0])
    if models.laws.shape[1:] != needed:
        raise InputError(
            f"the class must have (policies, trajectories) = {needed}, not {models.laws.shape[1:]}"
        )
    if opponent.padding is not None and opponent.padding not in policies:
        raise InputError("the opponent's padding must be one of the learner's policies")
    padding = None if opponent.padding is None else policies.index(opponent.padding)
    returns = visible_returns(game)

    @cache
    def episode(policy: int, window: Window) -> tuple[Array, float]:
        response = opponent.react(tuple(policies[i] for i in window))
        return _episode(game, policies[policy], response, returns)

    return Problem(models, episode, opponent.memory, padding)


def visible_returns(game: POMG) -> Array | None:
    """Player 0's total reward on each trajectory, or None if it depends on anything else."""
    rewards = game.full_rewards[0]  # (H, S, O_A, O_B, A, B)
    own = rewards[:, :1, :, :1, :, :1]
    if (rewards != own).any():
        return None
    returns = np.zeros(1)
    for step in own:
        returns = np.add.outer(returns, step.reshape(-1)).reshape(-1)
    return returns


def _on_the_whole_tree(
    game: POMG, own: list[Array], responses: list[Policy]
) -> tuple[Array, Array]:
    """The laws and values of all policies at once. `own` is their `_weights`."""
    other = _weights(game, responses, player=1)
    worth = np.zeros(len(responses))
    for h in range(game.horizon):
        paid = game.emissions[h][..., None, None] * game.full_rewards[0, h]
        earned = np.einsum("xys,sopab->xoaypb", forced_law(game, h), paid)
        worth += (own[h] @ earned.reshape(tree_shape(game, h + 1)) * other[h]).sum(axis=1)
    return own[-1] * (other[-1] @ forced_law(game).sum(axis=-1).T), worth


def _weights(game: POMG, policies: Sequence[Policy], player: int) -> list[Array]:
    """After each step, every policy's own probability of each history: (policies, histories)."""
    for policy in policies:
        require_fit(
            policy,
            f"player {player}'s policy",
            game,
            game.observations[player],
            game.actions[player],
        )
    weights = [np.ones((len(policies), 1))]
    for h in range(game.horizon):
        rules = np.array([policy.step(h) for policy in policies], dtype=float)
        weights.append((weights[-1][..., None, None] * rules).reshape(len(policies), -1))
    return weights[1:]


def _episode(
    game: POMG, policy: Policy, response: Policy, returns: Array | None
) -> tuple[Array, float]:
    law = player_law(game, (policy, response))
    value = values(game, (policy, response))[0] if returns is None else law @ returns
    return law / law.sum(), float(value)
