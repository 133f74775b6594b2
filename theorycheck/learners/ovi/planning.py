"""The bonus, and value iteration with it on the learned model. All in every arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from theorycheck.arithmetic import Array, Number, eye, maximum, minimum, solve, sqrt, zeros
from theorycheck.games.windows import Rules, WindowGame, values
from theorycheck.learners.ovi.parameters import Bonus
from theorycheck.learners.ovi.representation import Counts, Fit
from theorycheck.learners.ovi.sampling import Data


def widths(features: Array, counts: Array, ridge: Number) -> Array:
    """How poorly counts (X, A, O) cover each feature (X, A, d): its inverse-Gram norm, (X, A)."""
    X, A, d = features.shape
    rows, visits = features.reshape(X * A, d), counts.sum(axis=-1).reshape(X * A, 1)
    gram = rows.T @ (visits * rows) + eye(d) * ridge
    return np.asarray(sqrt((rows * solve(gram, rows.T).T).sum(axis=1))).reshape(X, A)


@dataclass(frozen=True, eq=False)
class Estimate:
    """What the learner knows: `model` is the game with the learned laws, bonuses[h] is (X_h, A).

    The paper pays the bonus of (x, a) one step later, where it is a constant of the stage game.
    Paying it at once gives the same values, and leaves the last step without one.
    """

    model: WindowGame
    fits: Sequence[Fit]
    bonuses: Sequence[Array]

    def shifted(self, sign: int) -> WindowGame:
        """The model with every player's reward raised (1) or lowered (-1) by the bonus."""
        pairs = zip(self.model.rewards, self.bonuses, strict=True)
        return replace(self.model, rewards=[reward + sign * bonus for reward, bonus in pairs])

    def upper_and_lower(self, policy: Rules) -> list[Array]:
        """Each player's optimistic and pessimistic value, in one pass over both rewards."""
        pairs = zip(self.model.rewards, self.bonuses, strict=True)
        rewards = [np.concatenate([reward + bonus, reward - bonus]) for reward, bonus in pairs]
        both = values(replace(self.model, rewards=rewards), policy)
        return [both[: self.model.players], both[self.model.players :]]


def estimate(game: WindowGame, fits: Sequence[Fit], covering: Counts, bonus: Bonus) -> Estimate:
    """Equation 4 or 7. Of `game` this takes the rewards and the first law, which are known."""
    H = game.horizon
    bonuses = [
        minimum(bonus.alpha * widths(fit.features, counts, bonus.ridge), H)
        for fit, counts in zip(fits, covering, strict=True)
    ]
    model = replace(game, law=[fit.law for fit in fits])
    return Estimate(model, fits, [*bonuses, zeros(game.rewards[-1].shape[1:])])


@dataclass(frozen=True, eq=False)
class Plan:
    """The policy chosen on some data, with each player's optimistic and pessimistic value."""

    data: Data
    estimate: Estimate
    policy: Rules
    upper: Array
    lower: Array

    @classmethod
    def of(cls, data: Data, estimate: Estimate, policy: Rules) -> "Plan":
        return cls(data, estimate, policy, *estimate.upper_and_lower(policy))

    @property
    def certificate(self) -> Number:
        """Delta, which is twice the policy's expected bonus under the learned model."""
        return maximum(self.upper - self.lower, 0).max()

    @property
    def clipped(self) -> bool:
        """Whether the bonus is at its cap H for some window and action that the data cover."""
        pairs = zip(self.estimate.bonuses, self.data.covering, strict=False)
        H = len(self.policy)
        return any((bonus[counts.sum(axis=-1) > 0] >= H).any() for bonus, counts in pairs)
