"""Algorithm 1: optimistic value iteration, with or without an oracle for the values."""

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.learners.ovi import parameters

from . import paper
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    first_step_errors,
    stays_on_action_0_by_induction,
)


@paper.claim(
    "Algorithm 1 (uniform actions)",
    tex=r"\mathbb{E}_{(\tau, a) \sim \hat\rho_{n,h}} \|\hat{\mathcal{P}}_{n,h}(\cdot \mid \tau, a)"
    r" - \mathcal{P}_h(\cdot \mid \tau, a)\|_1^2 \lesssim \log(Hn|\mathcal{M}|/\delta) / n",
    scope="step",
    uses=["Lemma 51"],
    sides=("the error under a uniform action", r"$\zeta_n$"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def algorithm_1_uniform_actions(delta: Number, N: int) -> tc.Relation:
    """With probability $1 - \\delta$, the learned model's error is of order $\\zeta_n$ under
    Appendix A's law $\\hat\\rho$, whose last action is uniform. The proofs of Lemmas 17 to 20 start
    from this. But Lemma 51 bounds the error on the data, and line 5 takes no uniform action.

    In the test, action 0 pays 1/4 and action 1 wins 1 half of the time. After one vain try of
    action 1, the likeliest model says that it never wins, and gives both actions one feature and so
    one bonus. That action 1 is never tried again is checked by induction, on the algorithm's own
    code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.lemma_17, N, delta, oracle=False)
    error = first_step_errors(agent, plan).mean()
    return tc.lesssim(error, agent.sizes.confidence(N) / N, depends_on="delta")


paper.note(
    "Algorithm 1 (step 0)",
    "The loop of line 7 runs from step H down to step 1, so it never computes the policy or the "
    "values at step 0, which line 15 reads. Line 5 also plays the policy of episode n before it is "
    "computed. Both are slips of an index: the claims run the loop down to step 0, and play the "
    "policy of the episode before.",
    tex=r"\bar v_i^n = \int \bar V_{0,i}^n(\tau) \mu_0(\tau) \, d\tau",
)
