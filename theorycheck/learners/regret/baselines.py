"""Simple learners to compare MOMLE with. MOMLE without warm-ups is `Momle(warm_up="never")`."""

from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate
from math import ceil, exp, isqrt, log, sqrt

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.errors import InputError
from theorycheck.learners.regret.momle import LikelihoodSet
from theorycheck.learners.regret.session import Session


@dataclass(frozen=True)
class Greedy:
    """Plays the best policy of a model of maximum likelihood, with a warm-up before each new one.

    It refits after sqrt(T) episodes, or once a quarter more have been played if that is longer.
    Ties go by an order of the models that is drawn at the start.
    """

    def __call__(self, session: Session, rng: np.random.Generator) -> None:
        models, current = session.models, None
        order, everyone = rng.permutation(len(models)), np.ones(len(models), dtype=bool)
        likeliest = LikelihoodSet(models, 0, order, everyone)
        while session.remaining:
            policy = likeliest.choose()
            if policy != current:
                session.warm_up(policy)
            current = policy
            length = max(isqrt(session.episodes), (session.episodes - session.remaining) // 4)
            likeliest.observe(policy, session.play(policy, length)[None])


@dataclass(frozen=True)
class ExploreThenCommit:
    """Tries each of n policies for (T / n) ** (2/3) episodes, warmed up, and keeps the best."""

    def __call__(self, session: Session, rng: np.random.Generator) -> None:
        returns = _returns(session)
        trial = ceil((session.episodes / session.policies) ** (2 / 3))
        earned = []
        for policy in range(session.policies):
            session.warm_up(policy)
            earned.append(session.play(policy, trial) @ returns)
        session.play(int(np.argmax(earned)), session.remaining)


@dataclass(frozen=True)
class Exp3:
    """Exponential weights on estimated losses. Each draw of a policy lasts `batch` episodes.

    With batch = 1 and n policies, the expected external regret against an oblivious opponent is at
    most sqrt(2 n T log n) times the range of the returns.
    """

    batch: int = 1

    def __call__(self, session: Session, rng: np.random.Generator) -> None:
        if self.batch < 1:
            raise InputError(f"a batch needs at least 1 episode, not {self.batch}")
        returns, n = _returns(session), session.policies
        losses = (returns.max() - returns) / (np.ptp(returns) or 1) / self.batch
        rate = sqrt(2 * log(n) / (n * ceil(session.episodes / self.batch)))
        # Lists, because NumPy's overhead on a few policies would be most of the time.
        estimates = [0.0] * n
        while session.remaining:
            least = min(estimates)
            weights = [exp(rate * (least - estimate)) for estimate in estimates]
            edges = list(accumulate(weights))
            policy = bisect(edges, rng.random() * edges[-1], hi=n - 1)
            loss = float(session.play(policy, self.batch).dot(losses))
            estimates[policy] += loss * edges[-1] / weights[policy]


@dataclass(frozen=True)
class MiniBatchedExp3:
    """EXP3 on batches of T ** (1/3) episodes, which gives the opponent time to settle."""

    def __call__(self, session: Session, rng: np.random.Generator) -> None:
        Exp3(batch=ceil(session.episodes ** (1 / 3)))(session, rng)


def _returns(session: Session) -> Array:
    if session.models.returns is None:
        raise InputError(
            "this learner must see its rewards, but they depend on more than its own observations "
            "and actions"
        )
    return session.models.returns
