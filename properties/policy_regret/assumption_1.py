"""Assumption 1, on the opponent."""

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import trajectory_law
from theorycheck.games.posterior import posterior_predictive

from . import paper
from .settings import ONE_MODEL, POLICIES

paper.note(
    "Assumption 1",
    "Three gaps are filled. In the first $m - 1$ episodes the block is shorter than $m$, so it is "
    "padded, by default with the first policy; $m = 0$ is excluded. The text does not say which "
    "policy of the block generates the learner's history; the claims take the last. And $S$ is "
    "undefined on a history of probability 0: the claims skip such histories, unless they say "
    "otherwise.",
    tex=r"\|g(\cdot|\tau_B,\pi^{1:m})_h - g(\cdot|\tau_B,\nu^{1:m})_h\|"
    r" \le L \max_{i} \|S_{\tau_B}(\pi^i_h) - S_{\tau_B}(\nu^i_h)\|",
)


@paper.claim(
    "Assumption 1 (part 3)",
    tex=r"S_{\tau_B}(\pi^i_h) = \mathbb{E}_{\tau_A \sim P^{\pi^{1:m},g,\theta}(\cdot|\tau_B)}"
    r"[\pi^i_h(\cdot|\tau_A)]",
    cost=15,
)
@tc.forall(**ONE_MODEL, earlier_policy=POLICIES)
def posterior_is_not_circular(
    game: POMG, policy: Policy, earlier_policy: Policy, response: Policy
) -> tc.Relation:
    """The posterior predictive is defined through the opponent's response but does not depend on
    it, so a response may be built from it without circularity.

    The left side follows the definition at the last step, multiplied through by the probability of
    the opponent's history. The right side is computed without the response.
    """
    (O_A, O_B), (A, B) = game.observations, game.actions
    rule = earlier_policy.step(game.horizon - 1)
    law = trajectory_law(game, [policy, response])
    views = law.reshape(len(rule), O_A, A, -1, O_B, B).sum(axis=(2, 5))
    by_definition = np.tensordot(views, rule, ([0, 1], [0, 1]))
    forecast = posterior_predictive(game, (earlier_policy, policy)).predictive[0]
    chance = views.sum(axis=(0, 1))
    return tc.eq(by_definition, chance[..., None] * forecast[-len(chance) :])
