"""Example 1, the linear opponent, and the note that calls it posterior-Lipschitz."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games import POMG, Policy
from theorycheck.games.opponents import linear_opponent
from theorycheck.games.policies import history_count, point_masses
from theorycheck.games.posterior import response_gaps

from . import paper
from .linear_opponents import TWO_POLICIES, forecasting_opponent, steepness
from .settings import Variables

paper.note(
    "Example 1 (linear opponent)",
    "A bound on the norm of $w$ does not make $\\Phi w$ a distribution: with $\\Phi = I$, "
    "$w = (1, 1)$ has mass 2. And as a statement of existence the example covers every opponent, "
    "with $\\Phi = I$ and $w = g$. The claims take $w$ to be known, on the simplex, and shared by "
    "the whole class.",
    tex=r"g_h(\cdot|\tau_{B,h-1},\pi^{[m]}) = \Phi^* w_h^\pi(\tau_{B,h-1})",
)

LIPSCHITZ = (
    r"\|g(\cdot|\tau_B,\pi) - g(\cdot|\tau_B,\nu)\|_1 \le L \|S_{\tau_B}(\pi) - S_{\tau_B}(\nu)\|_1"
)


def copy_or_flip() -> list[Variables]:
    """The learner alone sees a fair bit, and either plays it or plays the other one."""
    game = POMG(
        initial=np.array([0.5, 0.5]),
        emissions=np.eye(2).reshape(1, 2, 2, 1),
        transitions=np.full((1, 2, 2, 2, 2), 0.5),
        rewards=np.zeros((1,) * 7),
    )
    copy, flip = Policy(point_masses([[0, 1]], 2)), Policy(point_masses([[1, 0]], 2))
    sizes = {"S": 2, "O_A": 2, "O_B": 1, "A": 2, "B": 2, "H": 1}
    return [sizes | {"game": game, "pi": copy, "nu": flip, "Phi_columns": np.eye(2)}]


def gaps_of_a_policy_reader(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array
) -> tuple[Array, Array]:
    """Response and forecast gaps when w is the policy's first rule, which is 1-Lipschitz in it."""
    O_B, B = game.observations[1], game.actions[1]
    rows = history_count(O_B, B, game.horizon)
    opponent = linear_opponent(
        Phi_columns.T, lambda block: np.tile(block[-1].table[0, 0], (rows, O_B, 1))
    )
    return response_gaps(game, opponent, [(pi,), (nu,)])


@paper.claim(
    "Example 1 (the note after it)",
    tex=LIPSCHITZ,
    reading="as printed, with the l1 distance between policies",
    scope="step",
    uses=["Assumption 1"],
    examples=copy_or_flip,
    expect="refuted",
    cost=15,
)
@tc.forall(**TWO_POLICIES)
def lipschitz_weights(game: POMG, pi: Policy, nu: Policy, Phi_columns: Array) -> tc.Relation:
    """A linear opponent whose weights are $L$-Lipschitz in the policy is $L$-posterior-Lipschitz.
    This is an aside: it names no distance between policies, and no proof uses it.

    The weights are the policy's action law after observation 0 at the first step, so $L = 1$ for
    the largest $\\ell_1$ distance between two policies' rules, and for any larger distance. Two
    different policies can give the opponent the same forecast, and then no other constant helps.
    """
    return tc.le(*gaps_of_a_policy_reader(game, pi, nu, Phi_columns))


@paper.claim(
    "Example 1 (the note after it)",
    tex=LIPSCHITZ + r", \quad L = \tfrac12 \max_{j,k} \|\Phi_{:j} - \Phi_{:k}\|_1",
    reading="repaired: the weights are Lipschitz in the forecast",
    scope="step",
    uses=["Assumption 1"],
    cost=30,
)
@tc.forall(**TWO_POLICIES, m=tc.Size(1, 2))
def lipschitz_weights_repaired(
    game: POMG, pi: Policy, nu: Policy, Phi_columns: Array, m: int
) -> tc.Relation:
    """A linear opponent whose weights are the block's mean forecast is posterior-Lipschitz, with
    the largest total variation between two columns of $\\Phi$ as its constant.
    """
    opponent = forecasting_opponent(game, Phi_columns, m)
    blocks = [(nu, pi)[-m:], (nu,) * m]
    responses, forecasts = response_gaps(game, opponent, blocks, forced=True)
    return tc.le(responses, steepness(Phi_columns) * forecasts)
