"""Optimistic value iteration (Algorithm 1) on a game with finitely many windows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.games.windows import Rules, WindowGame, equilibrium
from theorycheck.learners.ovi.loop import Round
from theorycheck.learners.ovi.parameters import Rule, Sizes
from theorycheck.learners.ovi.planning import Plan, estimate
from theorycheck.learners.ovi.representation import Fit, Representation
from theorycheck.learners.ovi.sampling import Data, collect, uniform_play


@dataclass(frozen=True, eq=False)
class OVI:
    """The agent that `run` iterates. It learns the laws of `game` only by playing it.

    `uniform_steps` is 0 as printed, and the length of a window in the repaired algorithm.

    The oracle-based variant returns an equilibrium of the learned model, which must therefore be
    accurate for every policy. As printed it explores for reward and bonus, and hardly visits what
    pays the team little. Repaired, it is `reward_free`: it explores for the bonus alone, and keeps
    the model in which the greatest expected bonus is least. The certificate then bounds its gap.

    Millions of identical actions may be merged into one, with `shares` (A,) the chance that a
    uniform draw picks each. The algorithm sees only their summed counts, so a run has the same law.
    """

    game: WindowGame
    representation: Representation
    rule: Rule
    sizes: Sizes
    concept: str = "ne"
    oracle: bool = False
    uniform_steps: int = 1
    reward_free: bool = True
    shares: Array | None = None

    def play(
        self, data: Data | None, plan: Plan | None, episodes: int, rng: np.random.Generator
    ) -> Data:
        policy = uniform_play(self.game, self.shares) if plan is None else plan.policy
        new = collect(self.game, policy, episodes, self.uniform_steps, rng, self.shares)
        return new if data is None else data + new

    def replan(self, data: Data, n: Number, plan: Plan | None, rng: np.random.Generator) -> Plan:
        previous = None if plan is None else plan.estimate.fits
        return self.plan_with(self.representation.fit(data.fitted, previous, rng), data, n)

    def plan_with(self, fits: Sequence[Fit], data: Data, n: Number) -> Plan:
        """The bonus and the optimistic policy, given the representation. Any arithmetic."""
        known = estimate(self.game, fits, data.covering, self.rule(self.sizes, n))
        # The bonus goes to every player, so even a zero-sum game is general-sum here.
        optimistic = known.shifted(1)
        if self.oracle:
            # Line 14 maximises "the" value and does not say whose: here, the players' total.
            totals = [rewards.sum(axis=0) for rewards in optimistic.rewards]
            optimistic = _as_team(optimistic, known.bonuses if self.reward_free else totals)
        return Plan.of(data, known, equilibrium(optimistic, self.concept))

    def output(self, last: Round[Plan]) -> Rules:
        """The policy that the algorithm returns if it stops after this round."""
        if self.oracle:
            kept = last.best if self.reward_free else last.latest
            return equilibrium(kept.estimate.model, self.concept)
        return last.best.policy


def _as_team(game: WindowGame, rewards: Sequence[Array]) -> WindowGame:
    """One player who picks the joint action, and gets rewards[h] of shape (X_h, A)."""
    return replace(game, actions=(prod(game.actions),), rewards=[paid[None] for paid in rewards])
