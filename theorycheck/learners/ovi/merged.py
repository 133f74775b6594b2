"""OVI with uniform actions on a game with millions of actions, most of which are identical."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.games.windows import WindowGame
from theorycheck.learners.ovi.online import OVI
from theorycheck.learners.ovi.planning import Plan
from theorycheck.learners.ovi.sampling import Data, occupancies, play


@dataclass(frozen=True, eq=False, kw_only=True)
class MergedOVI(OVI):
    """Identical actions are merged into one, which a uniform draw picks that much more often.

    The algorithm sees them only through their summed counts, so the run has the same law.
    """

    #: (A,): the chance that a uniform joint action is merged into each of the game's.
    shares: Array

    def play(
        self, data: Data | None, plan: Plan | None, episodes: int, rng: np.random.Generator
    ) -> Data:
        """As in `collect`, each step gets a sample after L uniform actions, and one after 2 L."""
        game, L = self.game, self.uniform_steps
        uniform = [np.broadcast_to(self.shares, paid.shape[1:]) for paid in game.rewards]
        reached = occupancies(game, uniform if plan is None else plan.policy)
        runs = [
            play(_rest_of(game, start, reached[start]), uniform[start:][: 2 * L + 1], episodes, rng)
            for start in range(max(game.horizon - L, 1))
        ]
        covering, fitted = [], []
        for h in range(game.horizon - 1):
            near, far = max(h + 1 - L, 0), max(h + 1 - 2 * L, 0)
            after_l = runs[near][h - near]
            covering.append(after_l)
            fitted.append(after_l if near == far else after_l + runs[far][h - far])
        new = Data(covering, fitted)
        return new if data is None else data + new


def _rest_of(game: WindowGame, start: int, reached: Array) -> WindowGame:
    """The game from a step on, whose windows and actions (X, A) are reached with these chances."""
    chances = reached.sum(axis=1)
    initial = chances / chances.sum()
    return WindowGame(
        game.actions, initial, game.rewards[start:], game.law[start:], game.successor[start:]
    )
