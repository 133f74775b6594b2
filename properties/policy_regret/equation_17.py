"""Equation 17 and the controlled-mass bound: turning a sum over (o, a) into an expectation."""

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.instances.relays import Relay

from . import paper
from .settings import ONE_MODEL, TWO_MODELS, TWO_RELAYS, hidden_errors, rare_relays, without

MASS = "Lemma 9 (controlled-mass bound)"
ERROR = r"\|(G^{\Phi,\pi} - G^{\Phi^*,\pi})(o,a) \, q^{\mathrm{mid}}\|_1"


@paper.claim(
    MASS,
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
    MASS,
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


@paper.claim(
    "Equation 17",
    tex=rf"\sum_{{o,a}} {ERROR} \le C(\alpha_\kappa) \, \mathbb{{E}}_{{(o,a) \sim p^*}} {ERROR}",
    scope="step",
    uses=["Definition 1", MASS],
    family=rare_relays,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS)
def equation_17(truth: Relay, rival: Relay, policy: Policy) -> tc.Relation:
    """The adversary error summed over the next observation and action is at most a constant times
    its expectation.

    Each term already carries the probability of its outcome, and the expectation applies it a
    second time. The family keeps $\\alpha = 1$ and all sizes fixed.
    """
    errors = model_errors(rival, truth, policy)
    return tc.lesssim(errors.adversary.sum(axis=(1, 2)), errors.over_next(errors.adversary))


@paper.claim(
    "Equation 17",
    tex=rf"\sum_{{o,a}} {ERROR} \le \frac{{1}}{{p_{{\min}}}}"
    rf" \mathbb{{E}}_{{(o,a) \sim p^*}} {ERROR}",
    reading="repaired: the constant is one over the least positive probability",
    scope="step",
    cost=15,
)
@tc.forall(**TWO_MODELS)
def equation_17_repaired(
    game: POMG, response: Policy, rival_game: POMG, rival_response: Policy, policy: Policy
) -> tc.Relation:
    """The summed adversary error is at most its expectation divided by the least positive
    probability of a next observation and action.
    """
    errors = hidden_errors(game, response, rival_game, rival_response, policy)
    least = np.where(errors.true_next > 0, errors.true_next, 1).min(axis=(1, 2))
    return tc.le(errors.adversary.sum(axis=(1, 2)), errors.over_next(errors.adversary) / least)
