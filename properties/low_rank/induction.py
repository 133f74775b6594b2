"""The inductive steps of TRAP and of the ambush, run on the algorithm's own code.

Counts, alpha and lambda are positive symbols. A comparison that does not involve a family's k is
decided for all of their values, or else stops the run. So one run stands for every episode.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, wraps
from itertools import product
from typing import Any

import sympy

from theorycheck.arithmetic import Array, Exact, Number, exact, exact_mode, frac, log
from theorycheck.arithmetic.eventual import Eventual, lift
from theorycheck.arithmetic.mode import Run
from theorycheck.instances.planted import BAD, Planted, ambush, trap
from theorycheck.learners.ovi import MLE, OVI, Bonus, Data, Round, parameters
from theorycheck.learners.ovi.planning import widths

from .guarantees import Method, sizes_of


def once(check: Callable[..., bool]) -> Callable[..., bool]:
    """For a costly check that opens its own run, so that no kind of run changes its answer."""
    remembered = cache(check)

    @wraps(check)
    def answer(*arguments: Any, **options: Any) -> bool:
        # All ordinary runs share one cache, where a traced or a blurred run would start afresh.
        with exact_mode():
            return remembered(*arguments, **options)

    return answer


@once
def trap_holds(method: Method, oracle: bool) -> bool:
    """After one vain try of action 1 and any number of action 0, the next episode adds one more."""
    with exact_mode(Run(lift=lift)):
        planted = trap()
        tables = [[[[n, 0], [1, 0]]] for n in (0, any_positive("n"))]
        stays = all(plays_action_0(planted, method.learner, oracle, table) for table in tables)
        return stays and bool(planted.game.law[0][0, 0, BAD] == 1)


@once
def ambush_waits(method: Method, k: int) -> bool:
    """After any visits to the two contexts with action 0 and no rare outcome, action 0 is next."""
    with exact_mode(Run(lift=lift)):
        rare = frac(1, 8 * k)
        # In units of one episode's evidence, SymPy sees that the logarithms cancel.
        evidence = log(1 - rare) - log(1 - 2 * rare)
        first, second = (any_positive(name) / evidence for name in "ij")
        tables = [
            [[[0, i, 0], [0, 0, 0]], [[j, 0, 0], [0, 0, 0]]]
            for i, j in ((first, 0), (0, second), (first, second))
        ]
        stays = all(plays_action_0(ambush(rare), method.learner, False, table) for table in tables)
        return stays and bool(evidence > 0)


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
