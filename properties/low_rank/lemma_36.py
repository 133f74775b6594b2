"""Lemma 36: optimism for NE and CCE, with LLVR."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Number
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.windows import values
from theorycheck.learners.ovi import parameters

from . import paper
from .guarantees import deviation_values
from .latent_runs import (
    GAMES,
    feature_norms,
    learner_in,
    plans_of_a_run,
    underrated_coins,
    visits,
)
from .offline_runs import best_deviation
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    stays_on_action_0_by_induction,
)

USES = ["Algorithm 1 (uniform actions)", "Lemma 35", "Lemma 51", "Lemma 56"]
OPTIMISM = r"\bar v_i^n \ge v_i^{\dagger, \pi^n_{-i}}"


@paper.claim(
    "Lemma 36",
    tex=OPTIMISM,
    uses=USES,
    sides=("what the learned value lacks", "the bonus"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def lemma_36(delta: Number, N: int) -> tc.Relation:
    """For some constants in LLVR's $\\alpha$ and $\\lambda$, with probability $1 - \\delta$, the
    optimistic value is at least that of a best response in every episode. In the test, action 0
    pays 1/4 and action 1 wins 1 half of the time; one vain try of action 1 keeps the algorithm on
    action 0 for good. The left side is what the bonus would have to add to the learned value, and
    the right side is what it adds with unit constants. Others change that by a bounded factor.

    The game has two steps, one player and two latents, and the kernel is the identity, whose trace
    Remark 31 allows. After the vain try, the likeliest model says that action 1 never wins, and
    gives both actions one feature. That such runs stay on action 0 is checked by induction, on the
    algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.theorem_10, N, delta, oracle=False)
    best_response = deviation_values(agent.game, plan.policy, "ne")[0]
    learned = values(plan.estimate.model, plan.policy)[0]
    return tc.lesssim(best_response - learned, plan.upper[0] - learned, depends_on="delta")


paper.note(
    "Lemma 36 (the size of alpha)",
    "The proof's last line needs the bonuses to cover $H$ times the model's errors, and the line "
    "before bounds the errors by the bonuses alone. So $\\alpha$ lacks the factor $H$ that Lemma "
    "17 prints. It also takes from Lemma 35 a $C$ that should be $C^2$.",
    tex=r"\alpha_n = \Theta\left(\sqrt{\lambda C + n L A^L \zeta_n}\right)",
    uses=["Lemma 35"],
)


@paper.claim(
    "Lemma 36",
    tex=r"\alpha_n = H \sqrt{\lambda C^2 + n L A^L \zeta_n} \implies " + OPTIMISM,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha; unit constants",
    examples=lambda: [each | {"concept": 0} for each in underrated_coins()],
    cost=52,
)
@tc.forall(**GAMES, decades=tc.Size(1, 12), concept=tc.Index(len(CONCEPTS)))
def lemma_36_repaired(concept: int, **problem: Any) -> tc.Relation:
    """With uniform actions, with probability $1 - \\delta$, each player's optimistic value is at
    least that of its best deviation, because the bonus along that deviation covers what the learned
    model hides of it.

    `concept` picks NE, CE or CCE, so this is Lemma 37 too. Two players share their observations.
    The first one's last action stands for a `crowd` of identical ones, and each latent is split
    into `copies`. The class holds the truth and its mixtures with a `rival`. A run has 10^`decades`
    iterations and three plans. The proof needs the factors $H$ and $L$, but these games are too
    short to show that the lemma does.
    """
    agent = learner_in(problem, CONCEPTS[concept])
    game, sizes = agent.game, agent.sizes
    H, A, L, C, ridge = sizes.H, sizes.A, sizes.L, sizes.C, sizes.latent_ridge

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        relations = []
        for n, plan in draw.simulate(plans_of_a_run, agent):
            learned = plan.estimate.model
            alpha = H * tc.sqrt(ridge * C**2 + L * A**L * sizes.confidence(n))
            bonus = tc.minimum(alpha * feature_norms(agent, plan), H)
            for player in range(game.players):
                deviation = best_deviation(game, plan.policy, player, agent.concept)
                value = values(game, deviation)[player]
                hidden = value - values(learned, deviation)[player]
                relations.append(tc.le(value, plan.upper[player]))
                relations.append(tc.le(hidden, np.sum(visits(learned, deviation) * bonus)))
        return relations

    return tc.with_probability(1 - problem["delta"], trial)
