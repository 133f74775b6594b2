"""Algorithm 1 as printed, on TRAP: it never takes the uniform actions that its proofs rely on.

One unlucky first episode makes a wrong model the likeliest. That model gives both actions the same
feature, so no bonus tells them apart, and the action that would refute it is never tried again.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import gaps, values
from theorycheck.instances.planted import BAD, trap
from theorycheck.learners.ovi import OVI, Data, Plan, Round, Rule

from . import paper
from .guarantees import (
    GUARANTEES,
    OPTIMISM,
    POLYNOMIAL,
    Guarantee,
    Method,
    ValueLemma,
    deviation_values,
    sizes_of,
)
from .induction import trap_holds

TRAPS = tc.forall(delta=tc.Real(0.01, 0.25), N=tc.Size(2, 10**6))

IN_SHORT = """In the test, action 0 pays 1/4 and action 1 wins 1 with probability 1/2; one unlucky
try of action 1 keeps the algorithm on action 0 for good."""

THE_GAME = """The game has two steps and one player, so NE, CE and CCE agree. The class holds
the truth and a model in which action 1 never wins, and in which both actions have one feature. The
check takes the runs whose first, uniform, episode tries action 1 in vain, and requires them to be
likelier than delta. That they stay on action 0 is checked by induction, on the algorithm's own code
with symbols for n, alpha and lambda: from that episode and any n more of action 0, it plays and
would return action 0, whose outcome is certain. The check then plans on the data of N episodes.

The rank is 2. Padded with zeros to rank 32, which changes only constants, the game also meets
Assumption 1, and Definition 4 with its norm bound summed over all histories."""


def along_n(k: int) -> dict[str, Number]:
    return {"delta": 1 / 10, "N": 2 * k}


def trapped(method: Method, rule: Rule, oracle: bool, delta: Number, N: int) -> tuple[OVI, Plan]:
    """The agent, and its plan after N episodes of which the first was unlucky."""
    planted = trap()
    game, learner = planted.game, method.learner(planted.models)
    unlucky = game.law[0][0, 1, BAD] / 2
    tc.assume(tc.gt(unlucky, delta))
    tc.assume(trap_holds(method, oracle))

    sizes = sizes_of(game, planted.models, N, delta)
    agent = OVI(game, learner, rule, sizes, oracle=oracle, uniform_steps=0, reward_free=False)
    counts = [np.array([[[N - 1, 0], [1, 0]]])]
    plan = agent.plan_with(learner.fit(counts), Data(counts, counts), N)
    tc.record(probability_of_these_runs=unlucky)
    return agent, plan


def add_guarantee(theorem: Guarantee, reading: str = "", name: str = "") -> None:
    any_power = theorem.episodes_tex == POLYNOMIAL

    def gap_falls_with_n(delta: Number, N: int) -> tc.Relation:
        method = theorem.method
        agent, plan = trapped(method, method.printed, theorem.oracle, delta, N)
        # Every plan so far starts with action 0, so any of them has the gap of the one returned.
        gap = gaps(agent.game, agent.output(Round(N, plan, plan))).max()
        rate = 1 / tc.log(N) if any_power else N**-0.25
        return tc.lesssim(gap, rate, depends_on="delta")

    weaker = (
        "$1 / \\log N$, which falls more slowly than every power of N"
        if any_power
        else "$N^{-1/4}$, which falls more slowly than $N^{-1/2}$ times any power of $\\log N$"
    )
    gap_falls_with_n.__doc__ = (
        f"With probability $1 - \\delta$, the {theorem.variant} algorithm returns a policy whose "
        f"gap falls to 0 as the number of episodes N grows, at the stated rate. {IN_SHORT} The "
        f"left side is the gap of those runs, and the right side is only {weaker}.\n\n{THE_GAME} "
        f"All sizes but N are fixed. {theorem.method.setting} {theorem.method.caveat}"
    ).strip()
    paper.claim(
        theorem.label,
        tex=rf"{theorem.episodes_tex} \implies \mathrm{{gap}}(\hat\pi) \le \varepsilon",
        uses=theorem.uses,
        family=along_n,
        expect="refuted",
        reading=reading or theorem.method.printed_reading,
        name=name or theorem.name,
        cost=40,
    )(TRAPS(gap_falls_with_n))


def add_optimism(lemma: ValueLemma) -> None:
    def bonus_covers_the_shortfall(delta: Number, N: int) -> tc.Relation:
        agent, plan = trapped(lemma.method, lemma.printed, False, delta, N)
        best = deviation_values(agent.game, plan.policy, lemma.concepts[0])[0]
        learned = values(plan.estimate.model, plan.policy)[0]
        tc.record(best_deviation=best, optimistic_value=plan.upper[0])
        return tc.lesssim(best - learned, plan.upper[0] - learned, depends_on="delta")

    bonus_covers_the_shortfall.__doc__ = (
        f"For some constants in alpha and lambda, with probability $1 - \\delta$, {lemma.says} in "
        f"every episode. {IN_SHORT} The left side is what the bonus would have to add to the "
        f"learned value, and the right side is what it adds with unit constants.\n\n{THE_GAME} "
        f"Other constants change the bonus by a bounded factor. {lemma.method.setting}"
    )
    paper.claim(
        lemma.label,
        tex=lemma.tex,
        uses=lemma.uses,
        family=along_n,
        expect="refuted",
        name=f"lemma_{lemma.number}",
        cost=40,
    )(TRAPS(bonus_covers_the_shortfall))


for guarantee in GUARANTEES:
    add_guarantee(guarantee)
for optimism in OPTIMISM:
    add_optimism(optimism)
