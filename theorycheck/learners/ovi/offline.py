"""Offline OVI (Algorithm 5): one plan from a fixed data set."""

from dataclasses import dataclass

import numpy as np

from theorycheck.arithmetic import Number
from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.errors import InputError
from theorycheck.games.windows import Rules, WindowGame, equilibrium
from theorycheck.learners.ovi.loop import require_episodes
from theorycheck.learners.ovi.parameters import Bonus
from theorycheck.learners.ovi.planning import Plan, estimate
from theorycheck.learners.ovi.representation import Counts, Representation
from theorycheck.learners.ovi.sampling import Data, play


@dataclass(frozen=True, eq=False)
class Dataset:
    """The counts of some episodes. No action had a chance below 1 / omega in any window."""

    counts: Counts
    episodes: int
    omega: Number

    def thinned(self, episodes: int, rng: np.random.Generator) -> "Dataset":
        """About that many episodes: each transition is kept or dropped on its own."""
        share = episodes / self.episodes
        return Dataset([rng.binomial(table, share) for table in self.counts], episodes, self.omega)


def record(game: WindowGame, behaviour: Rules, episodes: int, rng: np.random.Generator) -> Dataset:
    """Play a behaviour policy, which must give every action some chance."""
    require_episodes(episodes)
    least = min(rule.min() for rule in behaviour)
    if least <= 0:
        raise InputError("the behaviour policy never takes some action, so omega is infinite")
    return Dataset(play(game, behaviour, episodes, rng), episodes, float(1 / least))


def plan_offline(
    game: WindowGame,
    counts: Counts,
    representation: Representation,
    bonus: Bonus,
    rng: np.random.Generator | None = None,
    *,
    concept: str = "ne",
    subtract: bool = True,
) -> Plan:
    """The equilibrium of the learned game with the bonus subtracted, or added as printed.

    The printed algorithm adds it, and so seeks out what the data cover least.
    """
    fits = representation.fit(counts, None, rng or _fixed_generator())
    known = estimate(game, fits, counts, bonus)
    policy = equilibrium(known.shifted(-1 if subtract else 1), concept)
    return Plan.of(Data(counts, counts), known, policy)


@in_floats
def _fixed_generator() -> np.random.Generator:
    """An exact run may pass this on to a learner, though it refuses any draw from it."""
    return np.random.default_rng(0)
