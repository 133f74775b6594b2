"""Lemma 17: optimism for NE and CCE."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.games.windows import values
from theorycheck.learners.ovi import parameters

from . import paper
from .guarantees import deviation_values
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    stays_on_action_0_by_induction,
)


@paper.claim(
    "Lemma 17",
    tex=r"\bar v_i^n \ge v_i^{\dagger, \pi^n_{-i}}",
    uses=["Lemma 16", "Lemma 51", "Lemma 56"],
    sides=("what the learned value lacks", "the bonus"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def lemma_17(delta: Number, N: int) -> tc.Relation:
    """For some constants in the bonus, with probability $1 - \\delta$, the optimistic
    value is at least that of a best response in every episode. In the test, action 0 pays 1/4 and
    action 1 wins 1 half of the time; one vain try of action 1 keeps the algorithm on action 0 for
    good. The left side is what the bonus would have to add to the learned value, and the right side
    is what it adds with unit constants. Other constants change that by a bounded factor.

    The game has two steps and one player. After the vain try, the likeliest model says that action
    1 never wins, and gives both actions one feature. That such runs stay on action 0 is checked by
    induction, on the algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.lemma_17, N, delta, oracle=False)
    best_response = deviation_values(agent.game, plan.policy, "ne")[0]
    learned = values(plan.estimate.model, plan.policy)[0]
    return tc.lesssim(best_response - learned, plan.upper[0] - learned, depends_on="delta")
