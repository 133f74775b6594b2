"""Inductive steps over the episodes, run on the algorithm's own code.

Counts, alpha and lambda are positive symbols. A comparison that does not involve a family's k is
decided for all of their values, or else stops the run. So one run stands for every episode.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, wraps
from itertools import product
from typing import Any

import sympy

from theorycheck.arithmetic import Array, Exact, Number, exact, exact_mode, frac
from theorycheck.arithmetic.eventual import Eventual, lift
from theorycheck.arithmetic.mode import Run
from theorycheck.instances.planted import Planted
from theorycheck.learners.ovi import MLE, OVI, Bonus, Data, Round, parameters
from theorycheck.learners.ovi.planning import widths

from .guarantees import sizes_of


def with_symbols(check: Callable[..., bool]) -> Callable[..., bool]:
    """Give a costly check a symbolic run of its own, once, whatever kind of run asks for it."""

    @cache
    def remembered(*arguments: Any, **options: Any) -> bool:
        with exact_mode(Run(lift=lift)):
            return check(*arguments, **options)

    @wraps(check)
    def answer(*arguments: Any, **options: Any) -> bool:
        # All ordinary runs share one cache, where a traced or a blurred run would start afresh.
        with exact_mode():
            return remembered(*arguments, **options)

    return answer


def plays_action_0(
    planted: Planted, learner: type[MLE], oracle: bool, table: list[list[list[Number]]]
) -> bool:
    """Whether Algorithm 1 as printed, on counts (X, A, O) and with any alpha and lambda, plans to
    start with action 0 in every window, and would return such a policy."""
    game, representation = planted.game, learner(planted.models)
    sizes = sizes_of(game, planted.models, 1, frac(1, 10))
    printed = OVI(game, representation, parameters.theorem_6, sizes, oracle=oracle)
    printed = replace(printed, uniform_steps=0, reward_free=False)
    counts = [exact(table)]
    fits = representation.fit(counts)

    def with_bonus(bonus: Bonus) -> bool:
        agent = replace(printed, rule=lambda sizes, n: bonus)
        plan = agent.plan_with(fits, Data(counts, counts), 1)
        policies = (plan.policy, agent.output(Round(1, plan, plan)))
        return all((policy[0][:, 0] == 1).all() for policy in policies)

    return all(map(with_bonus, every_bonus(fits[0].features, counts[0], game.horizon)))


def every_bonus(features: Array, counts: Array, cap: int) -> Iterator[Bonus]:
    """All positive alpha and lambda: in each window, action 0's bonus is below, at or above cap."""
    ridge = any_positive("lambda")
    at_cap = cap / widths(features, counts, ridge)[:, :1]
    spares = [any_positive(f"spare_{x}") for x in range(len(features))]
    for shares in product(*([1 / (1 + spare), 1, 1 + spare] for spare in spares)):
        yield Bonus(at_cap * exact(list(shares))[:, None], ridge)


def any_positive(name: str) -> Number:
    return Exact(Eventual(sympy.Symbol(name, positive=True)))
