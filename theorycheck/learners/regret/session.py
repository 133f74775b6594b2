"""Playing a learner on a problem, and its exact regret.

Only the learner's data is sampled. Regret adds up true expected values over all T episodes,
including those in which the opponent is still adjusting, to the learner or to the comparator.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.learners.regret.problem import Problem, Window

Report = TypeVar("Report", covariant=True)


class Session:
    """All that a learner may use: the class, the opponent's memory, and T episodes to play."""

    def __init__(self, problem: Problem, episodes: int, rng: np.random.Generator) -> None:
        if episodes < 1:
            raise InputError(f"a run needs at least 1 episode, not {episodes}")
        self.models = problem.models
        self.policies = problem.policies
        self.memory = problem.memory
        self.episodes = episodes
        self.remaining = episodes
        self._problem = problem
        self._rng = rng
        self._window: Window = ()
        #: How many episodes ended each window, and (policy, episodes) for each stretch of play.
        self._windows: Counter[Window] = Counter()
        self._stretches: list[tuple[int, int]] = []

    def play(self, policy: int, episodes: int = 1) -> Array:
        """Play a policy, for as long as episodes remain. Returns how often each trajectory came."""
        counts = np.zeros(self.models.laws.shape[-1], dtype=int)
        for window, length in self._advance(policy, episodes):
            counts += self._rng.multinomial(length, self._problem.episode(policy, window)[0])
        return counts

    def play_until(
        self, policy: int, episodes: int, most: int, stop: Callable[[Array], int]
    ) -> Array:
        """Up to `most` calls of `play` at the price of one: their counts, (calls, trajectories).

        `stop` is shown the counts of one or more calls, and says after how many to stop. That must
        not depend on the later ones, which are then undone.
        """
        most = int(min(most, self.remaining // max(episodes, 1)))
        settled = (policy,) * self.memory
        if most < 2 or not self._window or self._window[1:] != settled[1:]:
            counts = self.play(policy, episodes)[None]
            stop(counts)
            return counts
        self._require_playable(policy, episodes)
        law, state = self._problem.episode(policy, settled)[0], self._rng.bit_generator.state
        counts = self._rng.multinomial(episodes, law, size=most)
        if (calls := stop(counts)) < most:
            # The generator is left as single calls would leave it, so a seed gives the same run.
            self._rng.bit_generator.state = state
            counts = self._rng.multinomial(episodes, law, size=calls)
        self._advance(policy, calls * episodes)
        return counts

    def warm_up(self, policy: int) -> None:
        """Play a policy for m - 1 episodes and ignore them. The opponent has then settled."""
        self._advance(policy, self.memory - 1)

    def _require_playable(self, policy: int, episodes: int) -> None:
        if not 0 <= policy < self.policies or policy % 1 or episodes < 0 or episodes % 1:
            raise InputError(
                f"the learner asked for {episodes} episodes of policy {policy}, but needs a whole "
                f"number of episodes and a policy in 0..{self.policies - 1}"
            )

    def _advance(self, policy: int, episodes: int) -> list[tuple[Window, int]]:
        """Spend the episodes. Returns the opponent's windows, and how long each of them lasted."""
        self._require_playable(policy, episodes)
        policy, left = int(policy), int(min(episodes, self.remaining))
        if not left:
            return []
        self.remaining -= left
        if self._stretches and self._stretches[-1][0] == policy:
            self._stretches[-1] = (policy, self._stretches[-1][1] + left)
        else:
            self._stretches.append((policy, left))
        if not self._window:
            padding = self._problem.padding
            self._window = (policy if padding is None else padding,) * self.memory
        settled, spells = (policy,) * self.memory, []
        while left:
            self._window = (*self._window[1:], policy)
            length = left if self._window == settled else 1
            spells.append((self._window, length))
            self._windows[self._window] += length
            left -= length
        return spells

    def _total(self, policy: int | None = None) -> float:
        """The value earned, or what a policy would have earned against the very same responses."""
        episode = self._problem.episode
        return sum(
            length * episode(window[-1] if policy is None else policy, window)[1]
            for window, length in self._windows.items()
        )


#: A learner spends all of a session's episodes. Whatever it returns is the run's `report`.
Learner = Callable[[Session, np.random.Generator], Report]


@dataclass(frozen=True)
class Run(Generic[Report]):
    """One learner's T episodes on one problem."""

    report: Report
    _session: Session

    @property
    def stretches(self) -> list[tuple[int, int]]:
        """What was played, as (policy, consecutive episodes)."""
        return list(self._session._stretches)

    @property
    def policy_regret(self) -> float:
        """The shortfall from the best policy played throughout, which the opponent reacts to."""
        played = self._session
        totals = []
        for policy in range(played.policies):
            comparator = Session(played._problem, played.episodes, played._rng)
            comparator._advance(policy, played.episodes)
            totals.append(comparator._total())
        return float(max(totals) - played._total())

    @property
    def external_regret(self) -> float:
        """The shortfall from the best fixed policy, with the opponent's responses held fixed."""
        played = self._session
        return float(max(map(played._total, range(played.policies))) - played._total())


def run(
    learner: Learner[Report], problem: Problem, episodes: int, rng: np.random.Generator
) -> Run[Report]:
    """Let a learner play a problem for a number of episodes, warm-ups included."""
    session = Session(problem, episodes, rng)
    report = learner(session, rng)
    if session.remaining:
        raise InputError(
            f"the learner stopped with {session.remaining} of {episodes} episodes left"
        )
    return Run(report, session)


def regret_table(
    learner: Learner[object],
    family: Sequence[Problem],
    lengths: Sequence[int],
    rng: np.random.Generator,
) -> Array:
    """One run of a study in T: the policy regrets, of shape (lengths, members of the family)."""
    return np.array(
        [[run(learner, problem, T, rng).policy_regret for problem in family] for T in lengths]
    )
