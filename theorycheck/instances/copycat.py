"""Copycat games, which show what a learner does about an opponent with memory.

The learner and the opponent each act once, and the pair of actions draws the state that the learner
then observes. The opponent copies one of the learner's last m actions, picked at random. So it is
linear in the learner's policies, and posterior-Lipschitz with L = 1. Policy i plays action i.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from scipy.special import comb

from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.opponents import Block, Opponent
from theorycheck.games.policies import open_loop_policy, reactive_policy
from theorycheck.learners.regret.problem import ModelClass, Problem, Window

LOSS, WIN, OTHER = range(3)


@dataclass(frozen=True, eq=False)
class Copycat:
    """A class of copycat games. outcomes[model, a, b] is the law of the state that a and b draw.

    The episode starts in state LOSS, and the drawn state lasts for the other H - 1 steps. Each step
    shows the state, or with probability 1 - accuracy another one, and pays by what it shows.
    """

    outcomes: Array
    truth: int
    memory: int
    accuracy: float = 1
    horizon: int = 2
    pay: tuple[float, ...] = (0, 1, 0)
    #: The action that fills the opponent's memory at first; by default the learner's first one.
    padding: int | None = None

    @property
    def emission(self) -> Array:
        """(S, S): the law of the observation in each state."""
        S = self.outcomes.shape[-1]
        return np.where(np.eye(S, dtype=bool), self.accuracy, (1 - self.accuracy) / (S - 1))

    def problem(self) -> Problem:
        """The learner's problem, without a history tree.

        A trajectory is reduced to how often each symbol came after the first step. That changes no
        likelihood ratio, and the values leave out only the first step's constant reward.
        """
        actions, S = self.outcomes.shape[-2:]
        steps = self.horizon - 1
        heads = product(range(steps + 1), repeat=S - 1)
        tallies = np.array([(steps - sum(head), *head) for head in heads if sum(head) <= steps])
        orders = comb(tallies.cumsum(axis=1), tallies).prod(axis=1)
        seen = orders * (self.emission[:, None, :] ** tallies).prod(axis=-1)
        laws, returns = self.outcomes @ seen, tallies @ np.array(self.pay[:S], dtype=float)

        @cache
        def episode(policy: int, window: Window) -> tuple[Array, float]:
            law = np.bincount(window, minlength=actions) @ laws[self.truth, policy]
            law /= law.sum()
            return law, float(law @ returns)

        settled = laws[:, range(actions), range(actions)]
        alphas = np.full(len(laws), np.linalg.svd(self.emission, compute_uv=False)[-1])
        models = ModelClass(settled, settled @ returns, returns, alphas)
        return Problem(models, episode, self.memory, self.padding)

    def written_out(self) -> tuple[list[POMG], Opponent, list[Policy]]:
        """The same thing in full: each model's game, the opponent and the learner's policies."""
        H, (A, S) = self.horizon, self.outcomes.shape[-2:]
        emissions = np.broadcast_to(self.emission[:, :, None], (H, S, S, 1))
        rewards = np.zeros((2, 1, 1, S, 1, 1, 1))
        rewards[0].flat = self.pay[:S]
        games = []
        for outcome in self.outcomes:
            transitions = np.tile(np.eye(S)[:, None, None], (H, 1, A, A, 1))
            transitions[0] = outcome
            games.append(POMG(np.eye(S)[LOSS], emissions, transitions, rewards))
        policies = [open_loop_policy(S, A, [action] * H) for action in range(A)]

        def copy(block: Block) -> Policy:
            shares = np.mean([policy.step(0)[0, 0] for policy in block], axis=0)
            return reactive_policy(np.broadcast_to(shares, (H, 1, A)))

        padding = None if self.padding is None else policies[self.padding]
        return games, Opponent(copy, self.memory, padding), policies


def dilemma(gap: float, memory: int = 5, accuracy: float = 0.9, horizon: int = 2) -> Copycat:
    """A prisoner's dilemma: action 0 does better against any fixed response, 1 in the long run.

    Both playing 0 wins with chance 1/2, and both playing 1 with 1/2 + gap, for a gap up to 1/4.
    The class lets each of those two be 1/2 + gap * c, for c = -1, -1/2, ..., 2. It is ordered so
    that MOMLE breaks its first tie towards the wrong action.
    """
    grid = list(product(np.arange(-1, 2.5, 0.5), repeat=2))
    wins = np.array([[[0.5 + gap * c0, 0.95], [0.05, 0.5 + gap * c1]] for c1, c0 in grid])
    return Copycat(
        np.stack([1 - wins, wins], axis=-1), grid.index((1, 0)), memory, accuracy, horizon
    )


def ladder(rivals: int, length: int, beta: float, memory: int) -> Copycat:
    """Makes MOMLE switch once for each rival, if its batches have this length and this radius.

    A match pays 1/2 whichever the action, and a mismatch nothing: all regret is the cost of
    switching. Rival k says that a match on action k % 2 may also win 1. That never happens, and its
    chance is set so that the rivals leave the confidence set one in each batch.
    """
    outcomes = np.zeros((1 + rivals, 2, 2, 3))
    outcomes[:, [0, 1], [1, 0], LOSS] = 1
    outcomes[:, [0, 1], [0, 1], OTHER] = 1
    for k in range(rivals):
        no_win = np.exp(-beta / (length * (k / 2 + 1 / 4)))
        outcomes[1 + k, k % 2, k % 2, [WIN, OTHER]] = 1 - no_win, no_win
    return Copycat(outcomes, truth=0, memory=memory, pay=(0, 1, 0.5))


def alarm(memory: int = 5) -> Copycat:
    """One episode of data from an unsettled opponent can rule out the truth for good.

    A mismatch always sets off an alarm (the third state), and under the truth nothing else does.
    A lure draws the optimist to action 0, while the opponent starts out remembering action 1.
    The one model that allows for alarms also recommends action 0, which wins 0.5 in place of 0.7.
    """
    # The truth, the lure and the decoy: the chance of a win by action, and of an alarm.
    models = [((0.5, 0.7), 0.0), ((0.9, 0.3), 0.0), ((0.5, 0.3), 0.01)]
    outcomes = np.tile(np.eye(3)[OTHER], (len(models), 2, 2, 1))
    for outcome, (wins, alarms) in zip(outcomes, models, strict=True):
        for action, win in enumerate(wins):
            outcome[action, action] = [1 - win - alarms, win, alarms]
    return Copycat(outcomes, truth=0, memory=memory, padding=1)
