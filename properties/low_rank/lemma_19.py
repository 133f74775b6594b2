"""Lemma 19: pessimism. Its repair is Lemma 17's."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import Bonus, Sizes, parameters

from . import paper
from .ambushed_runs import (
    chance_of_an_even_split,
    even_split,
    until_a_rare_outcome,
    values_after,
    waits_on_action_0_by_induction,
)

PESSIMISM = r"\underline{v}_i^n \le v_i^{\pi^n}"
USES = ["Algorithm 1 (uniform actions)", "Lemma 17", "Lemma 18", "Lemma 51", "Lemma 56"]


def with_constants_of_100(sizes: Sizes, n: Number) -> Bonus:
    """At least 100 times the printed alpha, wherever its root ends, and 100 times lambda."""
    ridge = 100 * sizes.d * sizes.confidence(n)
    return Bonus(100 * sizes.H * (tc.sqrt(ridge * sizes.d) + sizes.A * sizes.confidence(n)), ridge)


@paper.claim(
    "Lemma 19",
    tex=PESSIMISM,
    uses=USES,
    sides=("what the learned value has too much", "the bonus"),
    family=lambda k: {"k": k},
    argued="2k episodes split evenly between the two contexts with probability at least "
    "1/(2k + 1), because that is the likeliest of the 2k + 1 splits; and the induction that keeps "
    "the policy on action 0 until then, which is run for one k, holds for every k",
    expect="suspicious",
    cost=100,
)
@tc.forall(k=tc.Size(1, 10**9))
def lemma_19(k: int) -> tc.Relation:
    """For some constants in the bonus, with probability $1 - \\delta$, the pessimistic value is at
    most the policy's true value in every episode. In the test, a rare outcome after $2k$ episodes
    makes a wrong model the likeliest, and it overrates an untried action. The left side is what the
    bonus would have to take from the learned value, and the right side is what it takes with unit
    constants.

    The game has two steps and two equally likely contexts, of which only the first leads to a state
    that pays 1. Action 0 pays 1/4 in both. Any outcome is replaced by a rare one with probability
    $1/(8k)$. The wrong model doubles that, and says that action 1 leads from the second context to
    the paying state. Until the rare outcome, the truth is likelier and gives both actions one
    feature, so by induction action 0 is played. The check takes the runs that visit each context
    $k$ times before it, with $\\delta = 1/(200 k^2)$.
    """
    delta = 1 / (200 * k**2)
    tc.assume(tc.gt(chance_of_an_even_split(k), delta))
    tc.assume(waits_on_action_0_by_induction(1))
    true, learned, pessimistic = values_after(even_split(k), k, parameters.lemma_19, delta)
    return tc.lesssim(learned - true, learned - pessimistic)


@paper.claim(
    "Lemma 19",
    tex=PESSIMISM,
    reading="with 100 for the constants in alpha and lambda",
    uses=USES,
    sides=("the pessimistic value", "the true value"),
    examples=[{"delta": 1 / 20}],
    expect="refuted",
    cost=40,
)
@tc.forall(delta=tc.Real(0.05, 0.1))
def lemma_19_large_constants(delta: Number) -> tc.Relation:
    """With 100 for the constants in $\\alpha$ and $\\lambda$, with probability $1 - \\delta$, the
    pessimistic value is at most the policy's true value in every episode. In the test, a rare
    outcome after about $10^{13}$ episodes makes a wrong model the likeliest, and it overrates an
    untried action. That happens in a quarter of the runs.

    There are two equally likely contexts, of which only the first leads to a state that pays 1, and
    action 0 pays 1/4 in both. The wrong model doubles the chance of the rare outcome, and gives
    action 1 in the second context the well-covered feature of the first. That a run which starts
    with action 0 keeps to it until the rare outcome is checked by induction, on the algorithm's own
    code with symbols for the counts, $\\alpha$ and $\\lambda$. A trial draws the counts at that
    time, and plans on them. Larger constants only call for a rarer outcome.
    """
    k = 10**12
    tc.assume(waits_on_action_0_by_induction(k))

    def trial(draw: tc.Draw) -> tc.Relation:
        starts_with_action_0 = draw.bernoulli(1 / 2) == 0
        tc.assume(starts_with_action_0)
        counts = draw.simulate(until_a_rare_outcome, k)
        true, _, pessimistic = values_after(counts, k, with_constants_of_100, delta)
        return tc.le(pessimistic, true)

    return tc.with_probability(1 - delta, trial)
