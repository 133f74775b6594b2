"""Opponents that react to the learner's recent policies, and policy regret against them.

The learner is player 0 of a two-player game and the opponent is player 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.errors import InputError
from theorycheck.games.kernels import require_distributions
from theorycheck.games.laws import values
from theorycheck.games.policies import Policy
from theorycheck.games.pomg import POMG

#: The learner's last m policies, oldest first. The last one is being played.
Block = tuple[Policy, ...]


@dataclass(frozen=True, eq=False)
class Opponent:
    """A stationary opponent whose policy is `react` of the learner's last `memory` policies.

    Until that many have been played, the block is filled up in front with `padding`, or with the
    learner's first policy if that is None.
    """

    react: Callable[[Block], Policy]
    memory: int = 1
    padding: Policy | None = None

    def __post_init__(self) -> None:
        if self.memory < 1:
            raise InputError(f"an opponent's memory must be at least 1, not {self.memory}")

    def block(self, played: Sequence[Policy]) -> Block:
        """What the opponent remembers of the policies played so far, the current one included."""
        recent = tuple(played[-self.memory :])
        filler = played[0] if self.padding is None else self.padding
        return (filler,) * (self.memory - len(recent)) + recent

    def steady(self, policy: Policy) -> Policy:
        """The response once the learner has kept one policy for `memory` episodes."""
        return self.react((policy,) * self.memory)


def oblivious_opponent(policy: Policy, memory: int = 1) -> Opponent:
    """The opponent that plays one policy whatever the learner does."""
    return Opponent(lambda block: policy, memory)


def linear_opponent(
    mixing: Array,
    features: Callable[[Block], Array],
    memory: int = 1,
    padding: Policy | None = None,
) -> Opponent:
    """The opponent whose action has the law `mixing @ w` at each of its histories.

    mixing: (B, d), with columns that sum to 1. features(block) gives w, of shape
    (histories, O_B, d) like a policy's table, on the simplex. `posterior.mean_posterior` is one.
    """
    mixing = np.asarray(mixing)
    require_distributions(mixing.T, "the mixing matrix", lambda index: f" in column {index[0]}")
    return Opponent(lambda block: Policy(features(block) @ mixing.T), memory, padding)


def episode_values(game: POMG, opponent: Opponent, played: Sequence[Policy]) -> Array:
    """The learner's expected reward in each episode of a sequence of policies. Shape (T,)."""
    return _episode_values(_block_value(game, opponent), opponent, played)


def policy_regret(
    game: POMG, opponent: Opponent, played: Sequence[Policy], comparators: Sequence[Policy]
) -> Number:
    """The best total of one comparator played throughout, minus the total of `played`.

    The opponent reacts to each comparator as it would have, from the first episode on.
    """
    value = _block_value(game, opponent)
    totals = [_episode_values(value, opponent, [pi] * len(played)).sum() for pi in comparators]
    return max(totals) - _episode_values(value, opponent, played).sum()


def _block_value(game: POMG, opponent: Opponent) -> Callable[[Block], Number]:
    return cache(lambda block: values(game, (block[-1], opponent.react(block)))[0])


def _episode_values(
    value: Callable[[Block], Number], opponent: Opponent, played: Sequence[Policy]
) -> Array:
    recent = (played[max(0, t - opponent.memory) : t] for t in range(1, len(played) + 1))
    return np.array([value(opponent.block(policies)) for policies in recent])
