"""Equation 17: turning a sum over (o, a) into an expectation."""

import numpy as np

import theorycheck as tc
from theorycheck.games import POMG, Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.instances.relays import Relay

from . import paper
from .settings import TWO_MODELS, TWO_RELAYS, hidden_errors, rare_relays

ERROR = r"\|(G^{\Phi,\pi} - G^{\Phi^*,\pi})(o,a) \, q^{\mathrm{mid}}\|_1"


@paper.claim(
    "Equation 17",
    tex=rf"\sum_{{o,a}} {ERROR} \le C(\alpha_\kappa) \, \mathbb{{E}}_{{(o,a) \sim p^*}} {ERROR}",
    scope="step",
    uses=["Definition 1"],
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
