"""Lemmas 19 and 38 as printed: pessimism fails when a wrong model becomes the likeliest late.

That model sends an action that was never tried to a feature that the data cover well. The policy
switches to that action, and the bonus is too small to warn of it.
"""

from functools import cache
from math import comb

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import values
from theorycheck.instances.planted import RARE, ambush
from theorycheck.learners.ovi import OVI, Data

from . import paper
from .guarantees import PESSIMISM, ValueLemma, sizes_of
from .induction import ambush_waits

VISITS = 40_000

IN_SHORT = """In the test, a rare outcome after 2k episodes makes a wrong model the likeliest, and
it overrates an untried action."""

THE_GAME = """The game has two steps and two equally likely contexts, of which only the first leads
to a state that pays 1. Action 0 pays 1/4 in both. Any outcome is replaced by a rare one with
probability 1/(8k). A wrong model doubles that, and says that action 1 leads from the second context
to the paying state. Until the rare outcome is seen, the truth is the likelier model and gives both
actions one feature, so action 0 is played. The check takes the runs
that start with action 0, visit each context k times, and then see the rare outcome in the first."""


def ambushed(
    lemma: ValueLemma, k: int, delta: Number, even_split: Number
) -> tuple[Number, Number, Number]:
    """The true, learned and pessimistic values of the policy after 2k + 1 episodes.

    `even_split` is at most the chance that 2k episodes visit each context k times.
    """
    rare = 1 / (8 * k)
    planted = ambush(rare)
    game, learner = planted.game, lemma.method.learner(planted.models)
    # The first, uniform, action is 0. Then come 2k ordinary outcomes, by the union bound, and then
    # context 0 with the rare one.
    probability = (1 / 2) * even_split * (1 - 2 * k * rare) * (1 / 2) * rare
    tc.assume(tc.gt(probability, delta))

    true_law, wrong_law = planted.models[0].law[:, :, 0, :RARE].sum(axis=-1)
    true_features = planted.models[0].features[0]
    tc.assume([tc.gt(true_law, wrong_law), tc.eq(true_features[:, 0], true_features[:, 1])])

    counts = [np.array([[[0, k, 1], [0, 0, 0]], [[k, 0, 0], [0, 0, 0]]])]
    sizes = sizes_of(game, planted.models, 2 * k + 1, delta)
    agent = OVI(game, learner, lemma.printed, sizes, uniform_steps=0)
    plan = agent.plan_with(learner.fit(counts), Data(counts, counts), 2 * k + 1)
    learned = values(plan.estimate.model, plan.policy)[0]
    return values(game, plan.policy)[0], learned, plan.lower[0]


@cache
def even_split_chance(k: int) -> Number:
    """The chance that 2k episodes visit each context k times, rounded down to 9 places."""
    return (comb(2 * k, k) * 10**9 // 4**k) / 10**9


def add_lemma(lemma: ValueLemma) -> None:
    def bonus_covers_the_excess(k: int) -> tc.Relation:
        true, learned, lower = ambushed(lemma, k, 1 / (200 * k**2), 1 / (2 * k + 1))
        return tc.lesssim(learned - true, learned - lower)

    bonus_covers_the_excess.__doc__ = (
        f"For some constants in alpha and lambda, with probability $1 - \\delta$, {lemma.says} in "
        f"every episode. {IN_SHORT} The left side is what the bonus would have to take from the "
        f"learned value, and the right side is what it takes with unit constants.\n\n{THE_GAME}\n\n"
        "Here $\\delta = 1/(200 k^2)$. The truth's lead and its one feature are confirmed "
        f"exactly. {lemma.method.setting}"
    )
    paper.claim(
        lemma.label,
        tex=lemma.tex,
        uses=lemma.uses,
        family=lambda k: {"k": k},
        argued="2k episodes split evenly between the two contexts with probability at least "
        "1/(2k + 1), because that is the likeliest of the 2k + 1 splits; and for every k, the "
        "truth's lead and its one feature keep the policy on action 0 until then",
        expect="suspicious",
        name=f"lemma_{lemma.number}",
        cost=100,
    )(tc.forall(k=tc.Size(1, 10**9))(bonus_covers_the_excess))

    def pessimistic_value_is_lower(delta: Number) -> tc.Relation:
        tc.assume(ambush_waits(lemma.method, VISITS))
        even_split = even_split_chance(VISITS)
        true, _, lower = ambushed(lemma, VISITS, delta, even_split)
        return tc.le(lower, true)

    pessimistic_value_is_lower.__doc__ = (
        f"With all constants in alpha and lambda equal to 1, with probability $1 - \\delta$, "
        f"{lemma.says} in every episode. {IN_SHORT} Here k is {VISITS:,}.\n\n{THE_GAME} The rank "
        f"is 2, and the chance of the even split is computed in integers. That action 0 is played "
        "until then is checked by induction, on the algorithm's own code with symbols for the "
        f"counts, alpha and lambda. Alpha is the one that this lemma prints. "
        f"{lemma.method.setting}"
    )
    paper.claim(
        lemma.label,
        tex=lemma.tex,
        reading="as printed, with unit constants",
        uses=lemma.uses,
        examples=[{"delta": 1e-9}],
        expect="refuted",
        name=f"lemma_{lemma.number}_unit_constants",
        cost=100,
    )(tc.forall(delta=tc.Real(1e-12, 0.1, log=True))(pessimistic_value_is_lower))


for pessimism in PESSIMISM:
    add_lemma(pessimism)
