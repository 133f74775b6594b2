"""Definition 25: the moment matching policy."""

import theorycheck as tc
from theorycheck.games import POMG, Policy

from . import paper
from .moment_matching import GAME, last_window


@paper.claim(
    "Definition 25",
    tex=r"d^{\pi}_{P,h}(x_h) = d^{\tilde\pi^h}_{P,h}(x_h)",
    reading="as printed, with one more symbol of each kind in the policy's domain",
    cost=10,
)
@tc.forall(**GAME, H=tc.Size(3, 4), L=tc.Size(2, 3))
def definition_25(game: POMG, policy: Policy, L: int) -> tc.Relation:
    """Replacing the last actions of a policy by those of its moment matching policy leaves the law
    of the last window as it was.

    The exponents in the definition's domain are one too small for its own formula, which is what is
    run. The players' joint observation and action are those of a single player here. Neither
    decodability nor a short memory is needed.
    """
    true, matched = last_window(game, policy, min(L, game.horizon))
    return tc.eq(true.sum(axis=0), matched.sum(axis=0))
