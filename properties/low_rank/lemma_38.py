"""Lemma 38: pessimism, with LLVR."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.equilibria import CONCEPTS
from theorycheck.games.windows import values

from . import paper
from .latent_runs import GAMES, learner_in, overrated_coins, plans_of_a_run

PESSIMISM = r"\underline{v}_i^n \le v_i^{\pi^n}"

paper.note(
    "Lemma 38",
    "This is Lemma 19 for LLVR, and its proof needs the same uniform actions. Its $\\alpha$ is that "
    "of Lemma 36, with $C$ for $C^2$ and without $H$. These faults are not checked again here.",
    tex=PESSIMISM,
    uses=["Lemma 35", "Lemma 51", "Lemma 56"],
)


@paper.claim(
    "Lemma 38",
    tex=PESSIMISM,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha; unit constants",
    examples=lambda: [each | {"concept": 0} for each in overrated_coins()],
    cost=40,
)
@tc.forall(**GAMES, decades=tc.Size(1, 12), concept=tc.Index(len(CONCEPTS)))
def lemma_38_repaired(concept: int, **problem: Any) -> tc.Relation:
    """With uniform actions and $\\alpha = H \\sqrt{\\lambda C^2 + n L A^L \\zeta_n}$, with
    probability $1 - \\delta$, the pessimistic value is at most the policy's true value.

    The games and runs are those of Lemma 36's repair, and `concept` picks NE, CE or CCE. The check
    fails with $C$ for $C^2$, or without $A^L$. Its games are too short to need the factor $H$.
    """
    agent = learner_in(problem, CONCEPTS[concept])

    def trial(draw: tc.Draw) -> tc.Relation:
        policies, _, lower = zip(*draw.simulate(plans_of_a_run, agent), strict=True)
        return tc.le(np.array(lower), np.array([values(agent.game, each) for each in policies]))

    return tc.with_probability(1 - problem["delta"], trial)
