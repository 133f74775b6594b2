"""The loop of Algorithm 1: play, learn, plan, and remember the plan with the best certificate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from theorycheck.arithmetic import Number
from theorycheck.errors import InputError

#: Counts are 64-bit integers, and floats hold them exactly up to about here.
MAX_EPISODES = 10**15


class Certified(Protocol):
    @property
    def certificate(self) -> Number:
        """Delta: the most by which a player's optimistic and pessimistic values differ."""


DataT = TypeVar("DataT")
PlanT = TypeVar("PlanT", bound=Certified)


class Agent(Protocol[DataT, PlanT]):
    """The two halves of an iteration. `OVI` is the agent for finitely many observations."""

    def play(
        self, data: DataT | None, plan: PlanT | None, episodes: int, rng: np.random.Generator
    ) -> DataT:
        """The data after some more episodes of the plan's policy, or at first of uniform play."""

    def replan(self, data: DataT, n: int, plan: PlanT | None, rng: np.random.Generator) -> PlanT:
        """The new plan, from the data of n episodes and the plan before it."""


@dataclass(frozen=True)
class Round(Generic[PlanT]):
    """The plan made after n episodes, and the one with the least certificate so far."""

    n: int
    latest: PlanT
    best: PlanT


def run(
    agent: Agent[DataT, PlanT], schedule: Iterable[int], rng: np.random.Generator
) -> Iterator[Round[PlanT]]:
    """Replan after each of the increasing numbers of episodes in `schedule`."""
    data: DataT | None = None
    latest: PlanT | None = None
    best: PlanT | None = None
    played = 0
    for n in schedule:
        if n <= played:
            raise InputError(f"a schedule must increase from 1, but {n} follows {played}")
        data = agent.play(data, latest, n - played, rng)
        latest = agent.replan(data, n, latest, rng)
        if best is None or latest.certificate < best.certificate:
            best = latest
        played = n
        yield Round(n, latest, best)


def every_episode(episodes: int) -> range:
    """The schedule as printed."""
    require_episodes(episodes)
    return range(1, episodes + 1)


def geometric(episodes: int, per_decade: int = 8) -> list[int]:
    """A schedule with `per_decade` plans for each factor of 10, the powers of 10 among them."""
    require_episodes(episodes)
    steps = range(per_decade * len(str(episodes)))
    return sorted({min(round(10 ** (step / per_decade)), episodes) for step in steps} | {episodes})


def require_episodes(episodes: int) -> None:
    if not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"the number of episodes must be from 1 to 1e15, not {episodes}")
