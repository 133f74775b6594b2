"""Lemma 37: optimism for CE, with LLVR."""

from typing import Any

import numpy as np

import theorycheck as tc

from . import paper
from .guarantees import deviation_values
from .latent_runs import GAMES, learner_in, plans_of_a_run, underrated_coins

OPTIMISM = r"\bar v_i^n \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi^n}"

paper.note(
    "Lemma 37",
    "For one player a CE is an NE, so the run that refutes Lemma 36 refutes this lemma too. It is "
    "not checked again. The proof has the same $\\alpha$, with $C$ for $C^2$ and without $H$.",
    tex=OPTIMISM,
    uses=["Lemma 35", "Lemma 51", "Lemma 56"],
)


@paper.claim(
    "Lemma 37",
    tex=OPTIMISM,
    reading="repaired: uniform actions, shared observations, H and C^2 in alpha; unit constants",
    examples=underrated_coins,
    cost=40,
)
@tc.forall(**GAMES, decades=tc.Size(1, 12))
def lemma_37_repaired(**problem: Any) -> tc.Relation:
    """With uniform actions and $\\alpha = H \\sqrt{\\lambda C^2 + n L A^L \\zeta_n}$, with
    probability $1 - \\delta$, the optimistic value of a CE is at least that of its best
    modification.

    The games and runs are those of Lemma 36's repair. The check fails with $C$ for $C^2$, or
    without $A^L$. Its games are too short to need the factor $H$.
    """
    agent = learner_in(problem, "ce")

    def trial(draw: tc.Draw) -> tc.Relation:
        policies, upper, _ = zip(*draw.simulate(plans_of_a_run, agent), strict=True)
        best_modifications = [deviation_values(agent.game, each, "ce") for each in policies]
        return tc.le(np.array(best_modifications), np.array(upper))

    return tc.with_probability(1 - problem["delta"], trial)
