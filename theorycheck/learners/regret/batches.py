"""The batch loop that MOMLE and its approximate form share."""

from dataclasses import dataclass
from math import isqrt, log
from typing import Literal, Protocol, get_args

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.learners.regret.session import Session

#: "as printed" warms up only on a change from the arbitrary initial policy, so it may skip the
#: first warm-up. "forced" never skips that one. "never" keeps the data of an unsettled opponent.
WarmUp = Literal["forced", "as printed", "never"]


class Planner(Protocol):
    """Chooses a policy for each batch from the data so far."""

    def choose(self) -> tuple[int, float]:
        """The next policy, and the value that the chosen model promises for it."""

    def observe(self, policy: int, counts: Array) -> None:
        """Take in a batch: how often each trajectory came."""


@dataclass(frozen=True)
class Batches:
    """What happened in each batch. There are fewer than K if the warm-ups used up the episodes."""

    #: (batches,) each: the policy, its promised value, and whether the batch began with a warm-up.
    policies: Array
    promised: Array
    warmed_up: Array
    #: (batches, trajectories): the data.
    counts: Array

    @property
    def lengths(self) -> Array:
        """(batches,): the number of episodes whose data was kept."""
        return np.asarray(self.counts.sum(axis=1))

    @property
    def switches(self) -> Array:
        """The batches whose policy differs from that of the batch before."""
        return np.flatnonzero(np.diff(self.policies)) + 1


def batch_count(eluder: int, episodes: int) -> int:
    """K = ceil(sqrt(d T)), but at least 1 and at most T, so that no batch is empty."""
    if eluder < 0:
        raise InputError(f"an Eluder count cannot be negative, as {eluder} is")
    return min(isqrt(max(eluder * episodes, 1) - 1) + 1, episodes)


def confidence_radius(log_size: float, batches: int, delta: float) -> float:
    """beta = log(size of the class) + log(K / delta)."""
    if not 0 < delta < 1:
        raise InputError(f"delta must lie strictly between 0 and 1, not {delta}")
    return log_size + log(batches / delta)


def play_batches(
    session: Session,
    planner: Planner,
    batches: int,
    warm_up: WarmUp = "forced",
    initial_policy: int = 0,
) -> Batches:
    """Play up to K batches of floor(T / K) episodes, and stop at episode T.

    Warm-ups count towards T. Fewer than K episodes may be left over; they go to the last policy.
    """
    if warm_up not in get_args(WarmUp):
        raise InputError(f"warm_up must be one of {get_args(WarmUp)}, not {warm_up!r}")
    if not 1 <= batches <= session.episodes:
        raise InputError(f"{session.episodes} episodes cannot be cut into {batches} batches")
    current = initial_policy if warm_up == "as printed" else None
    rows: list[tuple[int, float, bool, Array]] = []
    while session.remaining and len(rows) < batches:
        policy, promised = planner.choose()
        warms_up = policy != current and warm_up != "never"
        if warms_up:
            session.warm_up(policy)
        current = policy
        counts = session.play(policy, session.episodes // batches)
        planner.observe(policy, counts)
        rows.append((policy, promised, warms_up, counts))
    session.play(policy, session.remaining)
    return Batches(*map(np.array, zip(*rows, strict=True)))
