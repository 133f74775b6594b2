"""Lemma 9: one step's operator error, as a world error plus an adversary error."""

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.instances.relays import Relay

from . import paper
from .settings import (
    ONE_MODEL,
    SIZES,
    TWO_MODELS,
    TWO_RELAYS,
    assume_revealing,
    excess,
    hidden_errors,
    rare_games,
    rare_relays,
    without,
)

USES = ["Lemma 1", "Definition 1", "Equation 12", "Lemma 9 (controlled-mass bound)"]
SPLIT = r"\sum_{o,a} \|(J_h - J_h^*)(o,a) \, q\|_1 \le \|(W_h - W_h^*) q\|_1 + "
ADVERSARY = r"\|(G_h - G_h^*)(o,a) \, q^{\mathrm{mid}}\|_1"


@paper.claim(
    "Lemma 9",
    tex=SPLIT + r"C(\alpha_\kappa) \, \mathbb{E}_{(o,a) \sim p^*}" + ADVERSARY,
    uses=USES,
    family=rare_relays,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS)
def lemma_9(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """After any history, the operator error is at most the world error plus a constant times the
    expected adversary error.

    Random models obey this with a modest constant. Two opponents that differ only after a rare
    observation do not.
    """
    errors = model_errors(rival, truth, policy)
    adversary = errors.over_next(errors.adversary)
    tc.record(operator_error=errors.operator, world_term=errors.world, adversary_term=adversary)
    return tc.lesssim(excess(errors.operator, errors.world), adversary)


@paper.claim(
    "Lemma 9",
    tex=SPLIT.replace(r"\le", r"\lesssim_{S,O,A,B,H}") + r"\mathbb{E}_{(o,a) \sim p^*}" + ADVERSARY,
    reading="best plea: the repaired operators, and a constant on both terms that hides all sizes",
    uses=USES,
    family=rare_games,
    expect="refuted",
    cost=20,
)
@tc.forall(**TWO_MODELS)
def lemma_9_any_sizes(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """The same bound for operators that always exist, with a constant on both terms that may depend
    on every size.

    Both games are revealing with $\\alpha = 1/10$.
    """
    assume_revealing(game)
    assume_revealing(rival_game)
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    terms = errors.world + errors.over_next(errors.adversary)
    return tc.lesssim(errors.operator, terms, depends_on=tuple(SIZES))


@paper.claim(
    "Lemma 9",
    tex=SPLIT + r"\sum_{o,a}" + ADVERSARY,
    reading="repaired: a sum over (o, a) in place of the expectation",
    uses=["Equation 12"],
    examples=lambda: [rare_games(999)],
    cost=15,
)
@tc.forall(**TWO_MODELS)
def lemma_9_repaired(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """With the adversary error summed over the next observation and action, the bound holds with
    constant 1 and without a revealing condition.
    """
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    return tc.le(errors.operator, errors.world + errors.adversary.sum(axis=(1, 2)))


@paper.claim(
    "Lemma 9 (controlled-mass bound)",
    tex=r"\max_{(o,a)} \frac{1}{p_{\xi^*}(o,a|\tau_{h-1};\pi)} \le C(\alpha_\kappa)",
    reading="as printed, over the outcomes of positive probability",
    scope="step",
    uses=["Definition 1"],
    family=lambda k: without("rival", rare_relays(k)),
    expect="refuted",
    cost=12,
)
@tc.forall(**without("rival", TWO_RELAYS))
def controlled_mass(truth: Relay, policy: Policy) -> tc.Relation:
    """In a weakly revealing game, no possible next observation and action is less likely than a
    constant that depends on $\\alpha$.

    Here $\\alpha = 1$. The family keeps all sizes fixed and gives the learner one action, so
    neither a constant that depends on the sizes nor an exploring policy would help.
    """
    next_law = model_errors(truth, truth, policy).true_next
    return tc.lesssim(1 / next_law[next_law > 0].min(), 1)


@paper.claim(
    "Lemma 9 (controlled-mass bound)",
    tex=r"p_{\xi^*}(o,a|\tau_{h-1};\pi) \ge \pi(a|\tau_{h-1},o) \min_s \mathbb{O}_h(o|s)",
    reading="repaired: from floors on the emissions and on the policy",
    scope="step",
    cost=15,
)
@tc.forall(**ONE_MODEL)
def controlled_mass_repaired(game: POMG, policy: Policy, response: Policy) -> tc.Relation:
    """The next observation and action are at least as likely as the least emission probability
    times the policy's own probability.

    A floor on these is a further assumption, which the revealing condition does not give.
    """
    errors = hidden_errors(game, response, game, response, policy)
    rules = [policy.step(h)[i] for h, i in zip(errors.step, errors.history, strict=True)]
    floors = game.emissions.sum(axis=3).min(axis=1)[errors.step]
    return tc.ge(errors.true_next, floors[..., None] * np.array(rules))
