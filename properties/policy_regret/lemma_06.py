"""Lemma 6: the distance between two laws, as a sum of world and adversary errors."""

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.laws import player_law
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import operator_law
from theorycheck.instances.relays import Relay

from . import paper
from .settings import (
    SIZES,
    TWO_MODELS,
    TWO_RELAYS,
    assume_revealing,
    excess,
    hidden_errors,
    l1,
    opposite_starts,
    rare_games,
    rare_relays,
)

USES = ["Lemma 1", "Definition 1", "Equation 11", "Equation 12", "Equation 17"]
DISTANCE = r"\|\mathbb{P}_\xi^\pi - \mathbb{P}_{\xi^*}^\pi\|_1 \le \|q_0 - q_0^*\|_1 + "
WORLD = r"\|(W_t - W_t^*) q^*_{t-1}\|_1"
ADVERSARY = r"\|(G_t - G_t^*)(o,a) \, q_t^{\mathrm{mid}}\|_1"
TERMS = rf"\left( {WORLD} + \mathbb{{E}}_{{(o,a)}} {ADVERSARY} \right)"


@paper.claim(
    "Lemma 6",
    tex=DISTANCE + r"C(\alpha_\kappa) \sum_t \mathbb{E}_{\tau_{t-1}}" + TERMS,
    uses=USES,
    family=rare_relays,
    expect="refuted",
    cost=15,
)
@tc.forall(**TWO_RELAYS)
def lemma_6(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """The distance between two models' laws is at most the gap between their initial vectors plus a
    constant times the sum of the world errors and the expected adversary errors.

    The printed right side depends on a history that the lemma never binds; the proof takes the
    expectation over it, and so does this claim.
    """
    errors = model_errors(rival, truth, policy)
    distance = l1(operator_law(rival, policy) - operator_law(truth, policy))
    world = errors.over_episode(errors.world)
    adversary = errors.over_episode(errors.over_next(errors.adversary))
    tc.record(distance=distance, world_term=world, adversary_term=adversary)
    return tc.lesssim(excess(distance, l1(rival.initial - truth.initial)), world + adversary)


@paper.claim(
    "Lemma 6",
    tex=DISTANCE + r"C(\alpha_\kappa, S, O, A, B, H) \sum_t \sum_{\tau_{t-1}}" + TERMS,
    reading="best plea: the repaired operators, every history, and a constant that hides all sizes",
    uses=USES,
    family=rare_games,
    expect="refuted",
    cost=20,
)
@tc.forall(**TWO_MODELS)
def lemma_6_any_sizes(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """The same bound for operators that always exist, summed over all reachable histories in place
    of their mean, with a constant that may depend on every size.

    Both games are revealing with $\\alpha = 1/10$.
    """
    assume_revealing(game)
    assume_revealing(rival_game)
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    distance = l1(
        player_law(rival_game, [policy, rival_response]) - player_law(game, [policy, response])
    )
    terms = (errors.world + errors.over_next(errors.adversary)).sum()
    unexplained = excess(distance, l1(rival_game.initial - game.initial))
    return tc.lesssim(unexplained, terms, depends_on=tuple(SIZES))


@paper.claim(
    "Lemma 6",
    tex=DISTANCE
    + rf"\sum_t \mathbb{{E}}_{{\tau_{{t-1}}}} \left( {WORLD} + \sum_{{o,a}} {ADVERSARY} \right)",
    reading="repaired: a sum over (o, a) in place of the expectation",
    uses=["Equation 11", "Equation 12"],
    examples=lambda: [rare_games(999), opposite_starts()],
    cost=20,
)
@tc.forall(**TWO_MODELS)
def lemma_6_repaired(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """With the adversary error summed over the next observation and action, the bound holds with
    constant 1 and without a revealing condition.
    """
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    distance = l1(
        player_law(rival_game, [policy, rival_response]) - player_law(game, [policy, response])
    )
    world = errors.over_episode(errors.world)
    adversary = errors.over_episode(errors.adversary.sum(axis=(1, 2)))
    return tc.le(distance, l1(rival_game.initial - game.initial) + world + adversary)
