"""Runs of Algorithm 1 as printed, which one unlucky episode holds on the worse action for ever.

Action 0 pays 1/4, and action 1 wins 1 half of the time. A vain first try of action 1 makes a wrong
model the likeliest. That model gives both actions the same feature, so no bonus tells them apart,
and the action that would refute it is never tried again.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.windows import gaps
from theorycheck.instances.planted import BAD, trap
from theorycheck.learners.ovi import MLE, OVI, Data, Plan, Round, Rule

from .guarantees import sizes_of
from .induction import any_positive, plays_action_0, with_symbols

EPISODES = tc.forall(delta=tc.Real(0.01, 0.25), N=tc.Size(2, 10**6))


def along_n(k: int) -> dict[str, Number]:
    return {"delta": 1 / 10, "N": 2 * k}


def chance_of_a_vain_try() -> Number:
    """The first episode is uniform: it takes action 1, and wins nothing."""
    return trap().game.law[0][0, 1, BAD] / 2


@with_symbols
def stays_on_action_0_by_induction(oracle: bool) -> bool:
    """After one vain try of action 1 and any number of action 0, the next episode adds one more."""
    planted = trap()
    tables = [[[[n, 0], [1, 0]]] for n in (0, any_positive("n"))]
    stays = all(plays_action_0(planted, MLE, oracle, table) for table in tables)
    return stays and bool(planted.game.law[0][0, 0, BAD] == 1)


def after_a_vain_try(rule: Rule, N: int, delta: Number, oracle: bool) -> tuple[OVI, Plan]:
    """The agent, and its plan after one vain try of action 1 and N - 1 episodes of action 0."""
    planted = trap()
    game, learner = planted.game, MLE(planted.models)
    sizes = sizes_of(game, planted.models, N, delta)
    agent = OVI(game, learner, rule, sizes, oracle=oracle, uniform_steps=0, reward_free=False)
    counts = [np.array([[[N - 1, 0], [1, 0]]])]
    return agent, agent.plan_with(learner.fit(counts), Data(counts, counts), N)


def returned_gap(agent: OVI, plan: Plan) -> Number:
    """Every plan so far starts with action 0, so any of them has the gap of the one returned."""
    return gaps(agent.game, agent.output(Round(agent.sizes.N, plan, plan))).max()


def first_step_errors(agent: OVI, plan: Plan) -> Array:
    """The squared L1 error of the learned law after each action, (A,)."""
    return np.asarray(abs(plan.estimate.model.law[0] - agent.game.law[0])[0].sum(axis=-1) ** 2)


def error_on_the_data(agent: OVI, plan: Plan) -> Number:
    tries = plan.data.fitted[0][0].sum(axis=-1)
    return tries @ first_step_errors(agent, plan) / tries.sum()
