"""Lemma 1, parts 3 and 4: the operators keep mass, and do not blow up errors."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import POMG, Policy
from theorycheck.games.operators import HiddenChannels, advance, push
from theorycheck.games.policies import uniform_policy
from theorycheck.games.revealing import observable_operators
from theorycheck.instances.domains import policies

from . import paper
from .faint_signal import faint_pomdp, on_faint_pomdps
from .settings import GAMES, ONE_MODEL, POMDPS, RESPONSES, SIZES, Variables, assume_revealing, l1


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


def stretched_vectors() -> list[Variables]:
    """An error in a faint signal; and a game of one state, whose windows repeat for each action."""
    faint = on_faint_pomdps() | {"game": faint_pomdp(), "kappa": 1, "v": np.eye(10)[0]}
    game = POMG(np.ones(1), np.array([[[1, 0]]] * 3), np.ones((3, 1, 2, 1)), np.zeros((1,) * 5))
    sizes = {"S": 1, "O": 2, "A": 2, "kappa": 2, "H": 3}
    windows = {"alpha": 1.4, "v": [1, 0, 1, 0, 0, 0, 0, 0], "policy": uniform_policy(2, 2, 3)}
    return [faint, sizes | windows | {"game": game}]


@paper.claim(
    "Lemma 1 (part 4)",
    tex=r"\sum_{\tau} \pi(\tau) \|B_{H-\kappa} \cdots B_1 v\|_1"
    r" \le \frac{A^{\kappa-1} \sqrt{S}}{\alpha_\kappa} \|v\|_1",
    reading="for the signed operators of a POMDP, where alpha matters",
    uses=["Definition 1"],
    examples=stretched_vectors,
    cost=15,
)
@tc.forall(
    O=tc.Size(2, 10),
    S=tc.Size(1, lambda O: O + 1),
    A=tc.Size(1, 2),
    H=tc.Size(2, lambda O: 3 if O <= 3 else 2),
    kappa=tc.Size(1, lambda H: H - 1),
    game=POMDPS,
    policy=policies("O", "A", "H"),
    v=tc.Real(-1, 1, shape=(lambda O, A, kappa: O**kappa * A ** (kappa - 1),)),
    alpha=tc.Real(0.01, 2),
)
def stability_of_signed_operators(
    S: int, A: int, game: POMG, policy: Policy, kappa: int, alpha: Number, v: Array
) -> tc.Relation:
    """The signed operators of a revealing POMDP enlarge a vector by at most
    $A^{\\kappa-1} \\sqrt{S} / \\alpha$, in the sum over all futures.

    These are the operators of the result that the proof cites. They can be identified from data,
    but have negative entries; the paper's later proofs need both that and nonnegativity.
    """
    assume_revealing(game, alpha, kappa)
    ends = observable_operators(game, kappa).push(v[None, :])
    constant = A ** (kappa - 1) * tc.sqrt(S) / alpha
    return tc.le(l1(policy.weights(game.horizon - kappa)[:, None] * ends), constant * l1(v))
