"""Lemma 1, parts 3 and 4: the operators keep mass, and do not blow up errors."""

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.operators import HiddenChannels, advance, push
from theorycheck.games.revealing import observable_operators, revealing_alpha
from theorycheck.instances.domains import policies

from . import paper
from .settings import GAMES, ONE_MODEL, POMDPS, RESPONSES, SIZES, assume_revealing, l1


@paper.claim(
    "Lemma 1 (part 3)",
    tex=r"\sum_{o,a} \mathbf{1}^\top J_h^{\xi,\pi}(o,a) \, q = \mathbf{1}^\top q",
    reading="as printed, for the repaired operators",
    uses=["Assumption 1"],
    cost=12,
)
@tc.forall(
    **SIZES,
    game=GAMES,
    response=RESPONSES,
    rule=tc.Simplex("O_A", "A"),
    q=tc.Real(0, 1, shape=(lambda S, O_B, B, H: S * (O_B * B) ** (H - 1),)),
)
def normalisation(game: POMG, response: Policy, rule: Array, q: Array) -> list[tc.Relation]:
    """Summed over observations and actions, the operators of a step keep the mass of any
    nonnegative vector.

    The main text needs the learner's action probabilities (`rule`) inside $J$. The appendix sums
    over observations for each fixed action, which needs them outside. Each is checked its own way.
    """
    last = game.horizon - 1
    masses = advance(HiddenChannels(game, response), last, q[None, :])[0].sum(axis=-1)
    return [tc.eq((rule * masses).sum(), q.sum()), tc.eq(masses.sum(axis=0), q.sum())]


@paper.claim(
    "Lemma 1 (part 4)",
    tex=r"\mathbb{E}\|J_H \cdots J_{h+1} v\|_1 \le \sum_{\tau} \|J_H \cdots J_{h+1} v\|_1"
    r" \le c \|v\|_1, \quad c = 1",
    reading="as printed, for the repaired operators",
    uses=["Assumption 1", "Definition 1"],
    cost=12,
)
@tc.forall(**ONE_MODEL, v=tc.Real(-1, 1, shape=("S",)))
def stability(game: POMG, policy: Policy, response: Policy, v: Array) -> tc.Relation:
    """The operators of the remaining steps enlarge a signed vector by at most a constant.

    Nonnegative operators that keep mass are contractions, so the constant is 1 and the revealing
    condition plays no part. The check is on the sum over all futures, which is what a telescoping
    argument needs and which bounds the printed expectation. The product starts at the first step.
    """
    ends = push(HiddenChannels(game, response), v[None, :], range(game.horizon))
    return tc.le(l1(policy.weights()[:, None] * ends), l1(v))


@paper.claim(
    "Lemma 1 (part 4)",
    tex=r"\sum_{\tau} \pi(\tau) \|B_{H-\kappa} \cdots B_1 v\|_1"
    r" \le \frac{A^{\kappa-1} \sqrt{S}}{\alpha_\kappa} \|v\|_1",
    reading="for the signed operators of a POMDP, where alpha matters",
    uses=["Definition 1"],
    cost=15,
)
@tc.forall(
    S=tc.Size(1, 3),
    O=tc.Size(2, 3),
    A=tc.Size(1, 2),
    kappa=tc.Size(1, 2),
    H=tc.Size(lambda kappa: kappa + 1, 3),
    game=POMDPS,
    policy=policies("O", "A", "H"),
    v=tc.Real(-1, 1, shape=(lambda O, A, kappa: O**kappa * A ** (kappa - 1),)),
)
def stability_of_signed_operators(game: POMG, policy: Policy, kappa: int, v: Array) -> tc.Relation:
    """The signed operators of a revealing POMDP enlarge a vector by at most
    $A^{\\kappa-1} \\sqrt{S} / \\alpha$, in the sum over all futures.
    """
    assume_revealing(game, alpha=0.01, kappa=kappa)
    ends = observable_operators(game, kappa).push(v[None, :])
    constant = game.actions[0] ** (kappa - 1) * tc.sqrt(game.states) / revealing_alpha(game, kappa)
    return tc.le(l1(policy.weights(game.horizon - kappa)[:, None] * ends), constant * l1(v))
