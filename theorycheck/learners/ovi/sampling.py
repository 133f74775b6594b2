"""Playing many episodes at once, as counts: the cost does not depend on their number."""

from dataclasses import dataclass
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, frac
from theorycheck.games.windows import Rules, WindowGame
from theorycheck.learners.ovi.representation import Counts


@dataclass(frozen=True, eq=False)
class Data:
    """The representation is learned from `fitted`, and the bonus from its part `covering`."""

    covering: Counts
    fitted: Counts

    def __add__(self, other: "Data") -> "Data":
        return Data(_sum(self.covering, other.covering), _sum(self.fitted, other.fitted))


def uniform_play(game: WindowGame, shares: Array | None = None) -> list[Array]:
    """`shares` (A,) gives the chances where an action stands for several identical ones."""
    chances = frac(1, prod(game.actions)) if shares is None else shares
    return [np.full(rewards.shape[1:], chances) for rewards in game.rewards]


def occupancies(game: WindowGame, policy: Rules) -> list[Array]:
    """The chance of each window and joint action, (X_h, A), at each step. Any arithmetic."""
    chances = [game.initial[:, None] * policy[0]]
    for h in range(len(policy) - 1):
        arrivals = _arrivals(game, h, chances[h][..., None] * game.law[h])
        chances.append(arrivals[:, None] * policy[h + 1])
    return chances


def play(game: WindowGame, policy: Rules, episodes: int, rng: np.random.Generator) -> list[Array]:
    """The counts of whole episodes under a policy."""
    visits = rng.multinomial(episodes, game.initial)
    return list(_roll_out(game, policy, visits, range(len(policy) - 1), rng).values())


def collect(
    game: WindowGame,
    policy: Rules,
    episodes: int,
    uniform_steps: int,
    rng: np.random.Generator,
    shares: Array | None = None,
) -> Data:
    """The data of some iterations of Algorithm 1.

    As printed, `uniform_steps` is 0 and an iteration is one episode of the policy. The proofs need
    uniform actions: with `uniform_steps` = L, step h gets one sample whose last L actions are
    uniform, and for the representation a second one whose last 2 L are. An iteration is then
    `roll_outs` episodes, each of which follows the policy up to another step.
    """
    if uniform_steps == 0:
        counts = play(game, policy, episodes, rng)
        return Data(counts, counts)

    steps, L, uniform = len(policy) - 1, uniform_steps, uniform_play(game, shares)
    reached = occupancies(game, policy)
    runs = []
    for start in range(roll_outs(game, L)):
        chances = reached[start].sum(axis=1)
        visits = rng.multinomial(episodes, chances / chances.sum())
        runs.append(_roll_out(game, uniform, visits, range(start, min(start + 2 * L, steps)), rng))
    covering, fitted = [], []
    for h in range(steps):
        near, far = max(h + 1 - L, 0), max(h + 1 - 2 * L, 0)
        covering.append(runs[near][h])
        fitted.append(runs[near][h] if near == far else runs[near][h] + runs[far][h])
    return Data(covering, fitted)


def roll_outs(game: WindowGame, uniform_steps: int) -> int:
    """The number of episodes that one iteration plays."""
    return max(game.horizon - uniform_steps, 1) if uniform_steps else 1


def _roll_out(
    game: WindowGame, policy: Rules, visits: Array, steps: range, rng: np.random.Generator
) -> dict[int, Array]:
    """The counts at each of some steps, when visits[x] episodes are in window x at the first."""
    counts = {}
    for h in steps:
        counts[h] = rng.multinomial(rng.multinomial(visits, policy[h]), game.law[h])
        visits = _arrivals(game, h, counts[h])
    return counts


def _arrivals(game: WindowGame, h: int, flow: Array) -> Array:
    """How much of a flow (X_h, A, O) arrives in each window of step h + 1."""
    # The extra last entry takes what a wrong model sends to windows that cannot occur.
    arrivals = np.zeros(game.rewards[h + 1].shape[1] + 1, dtype=flow.dtype)
    np.add.at(arrivals, game.successor[h].ravel(), flow.ravel())
    return arrivals[:-1]


def _sum(first: Counts, second: Counts) -> Counts:
    return [left + right for left, right in zip(first, second, strict=True)]
