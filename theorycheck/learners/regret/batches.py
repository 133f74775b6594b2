"""The batch loop that MOMLE and its approximate form share."""

from dataclasses import dataclass
from functools import partial
from math import isqrt, log
from typing import Literal, Protocol, get_args

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.learners.regret.session import Session

#: "as printed" warms up only on a change from the arbitrary initial policy, so it may skip the
#: first warm-up. "forced" never skips that one. "never" keeps the data of an unsettled opponent.
WarmUp = Literal["forced", "as printed", "never"]

#: A planner is offered at most this many numbers at once: batches times models and trajectories.
_MOST_OFFERED = 50_000


class Planner(Protocol):
    """Chooses a policy for each batch from the data so far."""

    #: For each batch that it has taken in, the value that its model promised.
    promised: list[float]

    def choose(self) -> int:
        """The next policy."""

    def observe(self, policy: int, counts: Array) -> int:
        """Take in counts (batches, trajectories), but none after it would choose another policy.

        Returns how many batches it took, which is at least one.
        """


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
    length, left = session.episodes // batches, batches
    models, _, trajectories = session.models.laws.shape
    most_offered, offered = max(_MOST_OFFERED // (models + trajectories), 1), 8
    policies, warmed_up, counts = [], [], []
    while session.remaining and left:
        policy = planner.choose()
        warms_up = policy != current and warm_up != "never"
        if warms_up:
            session.warm_up(policy)
        current = policy
        most = min(offered, most_offered, left)
        counts.append(session.play_until(policy, length, most, partial(planner.observe, policy)))
        taken = len(counts[-1])
        policies += [policy] * taken
        warmed_up += [warms_up] + [False] * (taken - 1)
        # Switches are mostly rare, and long runs are cheap only if batches are played many at once.
        left, offered = left - taken, 4 * taken
    session.play(policy, session.remaining)
    return Batches(
        np.array(policies), np.array(planner.promised), np.array(warmed_up), np.concatenate(counts)
    )
