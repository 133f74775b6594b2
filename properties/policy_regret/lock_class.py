"""The class of all world locks with secrets of one length, as MOMLE and the Eluder count see it.

Each model is a secret and each policy a guess. The opponent is known, so only W has errors.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.eluder import eluder_count
from theorycheck.instances.locks import ALIVE, DEAD, secrets, world_lock
from theorycheck.learners.regret import Problem, table_problem

from .regret_bounds import radius


def entered_lock(secret: Array, entry: Number = 1) -> tuple[POMG, Policy]:
    """A world lock that starts alive only with chance `entry`, and its opponent."""
    game, hiding = world_lock(list(secret))
    return replace(game, initial=lock_beliefs(entry)[ALIVE]), hiding


def lock_beliefs(entry: Number = 1) -> Array:
    """(4, S): every true belief. The state is known, except that an alive one may be dead."""
    beliefs = np.eye(4)
    beliefs[ALIVE, [ALIVE, DEAD]] = entry, 1 - entry
    return beliefs


def operator_count(length: int, entry: Number = 1) -> int:
    """The Eluder count of Definition 2's world class for windows of 2 steps.

    Its inputs are all pairs of true beliefs at consecutive steps. That is more than can occur,
    which can only raise the count. The locks are alike up to naming the actions, so any may be the
    truth.
    """
    moves = np.array([entered_lock(np.array(u))[0].transitions for u in secrets(2, length)])
    # A state fixes its observation, and the mixed belief's states share theirs.
    gaps = np.einsum("qs,uhsabt->uhqabt", lock_beliefs(entry), moves - moves[0])
    errors = abs(gaps).sum(axis=(3, 4, 5)) ** 2
    windows = errors[:, :-1, :, None] + errors[:, 1:, None, :]
    return eluder_count(windows.reshape(len(moves), -1))


def guessing_problem(guesses: int, secret: int, entry: float = 1) -> Problem:
    """Model i says that guess i wins with chance `entry`, and that all others look like a loss."""
    wins = entry * np.eye(guesses)
    return table_problem(np.stack([1 - wins, wins], axis=-1), np.array([0.0, 1.0]), secret)


@dataclass(frozen=True)
class LockRun:
    """MOMLE on the locks with secrets of one length, in closed form, if it tries the truth last.

    With T = d M^2 the printed K is d M, and batches have M episodes. Every wrong secret gets one.
    For d this takes its upper limit, which can only raise a bound: the regret does not depend on
    it.
    """

    length: int

    @property
    def H(self) -> int:
        return self.length + 2

    @property
    def M(self) -> Number:
        """The number of secrets, and the length of a batch."""
        return 2**self.length

    @property
    def d(self) -> int:
        return 2 * self.length

    @property
    def T(self) -> Number:
        return self.d * self.M**2

    @property
    def beta(self) -> Number:
        return radius(self.M, self.d * self.M)

    @property
    def wasted(self) -> Number:
        """The number of episodes spent on wrong guesses."""
        return (self.M - 1) * self.M


#: The options of a claim whose two sides are closed forms in the length of the secret.
ON_GROWING_LOCKS: dict[str, Any] = {
    "argued": "The two sides are closed forms in the length of the lock's secret. The facts behind "
    "them are machine-checked only on short locks, under Theorem 1. That they hold at every length "
    "is argued. Simulated, MOMLE crosses Theorem 1's bound with constant 1 at H = 13, but no run "
    "can rule out what the bound hides.",
    "expect": "suspicious",
    "family": lambda k: {"length": k},
    "cost": 10,
}
LENGTHS = tc.Size(1, 256)
