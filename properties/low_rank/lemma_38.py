"""Lemma 38: pessimism, with LLVR."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.windows import values

from . import paper
from .latent_runs import GAMES, feature_norms, learner_in, overrated_coins, plans_of_a_run, visits

PESSIMISM = r"\underline{v}_i^n \le v_i^{\pi^n}"

paper.note(
    "Lemma 38",
    "The pessimistic value is said to be at most the policy's true value. This is Lemma 19 for "
    "LLVR, and its proof needs the same uniform actions. Its $\\alpha$ is that of Lemma 36, with "
    "$C$ for $C^2$ and without $H$. These faults are not checked again here.",
    tex=PESSIMISM,
    uses=["Algorithm 1 (uniform actions)", "Lemma 35", "Lemma 51", "Lemma 56"],
)


@paper.claim(
    "Lemma 38",
    tex=r"\alpha_n = H \sqrt{\lambda C^2 + n L A^L \zeta_n} \implies " + PESSIMISM,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha; unit constants",
    examples=lambda: [each | {"concept": 0} for each in overrated_coins()],
    cost=52,
)
@tc.forall(**GAMES, decades=tc.Size(1, 12), concept=tc.Index(len(CONCEPTS)))
def lemma_38_repaired(concept: int, **problem: Any) -> tc.Relation:
    """With uniform actions, with probability $1 - \\delta$, the pessimistic value is at most the
    policy's true value: the expected bonus covers what the learned value has too much.

    The games and runs are those of Lemma 36's repair, and `concept` picks NE, CE or CCE. The proof
    needs the factors $H$ and $L$, but these games are too short to show that the lemma does.
    """
    agent = learner_in(problem, CONCEPTS[concept])
    sizes = agent.sizes
    H, A, L, C, ridge = sizes.H, sizes.A, sizes.L, sizes.C, sizes.latent_ridge

    def trial(draw: tc.Draw) -> list[tc.Relation]:
        relations = []
        for n, plan in draw.simulate(plans_of_a_run, agent):
            learned = plan.estimate.model
            alpha = H * tc.sqrt(ridge * C**2 + L * A**L * sizes.confidence(n))
            bonus = tc.minimum(alpha * feature_norms(agent, plan), H)
            excess = values(learned, plan.policy) - values(agent.game, plan.policy)
            relations.append(tc.le(excess.max(), np.sum(visits(learned, plan.policy) * bonus)))
        return relations

    return tc.with_probability(1 - problem["delta"], trial)
