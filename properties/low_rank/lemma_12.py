"""Lemma 12: from the representation error to the gap of the oracle-based algorithm."""

from dataclasses import replace

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, eye, number, zeros
from theorycheck.games.markov import MDP
from theorycheck.games.windows import WindowGame, equilibrium, gaps, markov_game, state_values
from theorycheck.instances.domains import mdps
from theorycheck.learners.ovi import parameters
from theorycheck.learners.ovi.sampling import occupancies

from . import paper
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    error_on_the_data,
    returned_gap,
    stays_on_action_0_by_induction,
)

BOUND = r"\mathrm{gap}(\hat\pi) = \tilde{O}\left(\|V^\pi\| \sqrt{\zeta_n}\right)"


@paper.claim("Lemma 12", tex=BOUND, family=along_n, expect="refuted", cost=40)
@EPISODES
def lemma_12(delta: Number, N: int) -> tc.Relation:
    """If the learned model has a squared L1 error of at most $\\zeta$ on the data of Algorithm 1,
    its equilibrium has a gap of order $\\|V\\| \\sqrt{\\zeta}$, up to logarithms. In the test, an
    action that was tried once adds only $1/N$ to $\\zeta$, and misjudging it costs 1/4.

    Action 0 pays 1/4, and action 1 wins 1 half of the time. After one vain try of action 1, MLE
    says that it never wins, and gives both actions one feature and so one bonus. That it is never
    tried again is checked by induction, on the algorithm's own code with symbols for the count,
    $\\alpha$ and $\\lambda$. The game is fixed, and so is any norm of its values. The right side
    has a spare factor $N^{1/4}$, which outgrows any logarithm.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=True))
    agent, plan = after_a_vain_try(parameters.theorem_6, N, delta, oracle=True)
    zeta = error_on_the_data(agent, plan)
    tc.record(zeta=zeta)
    return tc.lesssim(returned_gap(agent, plan), tc.sqrt(zeta) * N**0.25, depends_on="delta")


def walk_or_stay(H: int, hazard: Number) -> WindowGame:
    """Action 0 at the start earns 3/4 in each later step. Action 1 starts a walk that earns 1 in
    each, until it ends by the `hazard`."""
    start, staying, walking, ended = eye(4)
    onward = (1 - hazard) * walking + hazard * ended
    law = np.array([[staying, walking], [staying] * 2, [onward] * 2, [ended] * 2])
    rewards = zeros((1, 4, 2)) + number([0, 3 / 4, 1, 0])[:, None]
    successor = np.broadcast_to(np.arange(4), law.shape)
    return WindowGame((2,), start, [rewards] * H, [law] * (H - 1), [successor] * (H - 1))


@paper.claim(
    "Lemma 12",
    tex=BOUND,
    reading="with the error bounded everywhere, and V in the sup norm",
    expect="suspicious",
    cost=400,
)
@tc.forall(H=tc.Size(2, 128))
def lemma_12_error_everywhere(H: int) -> tc.Relation:
    """If the learned model has a squared L1 error of at most $\\zeta$ at every history and action,
    its equilibrium has a gap of order $\\sup V \\sqrt{\\zeta}$, up to logarithms. No bonus matters
    here. Errors add up over the steps, and the bound has no factor for that.

    The player settles for 3/4 a step, or walks safely for 1 a step. The model sees a hazard of
    $1/H$ in each step of the walk. The right side has a spare factor $H^{1/4}$, which outgrows any
    logarithm.
    """
    game, model = walk_or_stay(H, 0), walk_or_stay(H, 1 / H)
    zeta = abs(model.law[0] - game.law[0]).sum(axis=-1).max() ** 2
    largest_value = state_values(game, equilibrium(game))[0].max()
    gap = gaps(game, equilibrium(model))[0]
    return tc.lesssim(gap, largest_value * tc.sqrt(zeta) * H**0.25)


#: Action 1 leads to the state that pays, and the learned model denies it.
MISSED_PRIZE = {
    "H": 6,
    "process": {
        "initial": [1, 0],
        "transitions": [[[1, 0], [0, 1]], [[0, 1], [0, 1]]],
        "rewards": [[0.01, 0], [1, 1]],
    },
    "learned": [[[1, 0], [1, 0]], [[0, 1], [0, 1]]],
    "weights": [[1, 0.001], [1, 1]],
}


@paper.claim(
    "Lemma 12",
    tex=r"\mathrm{gap}(\hat\pi) \le \sum_h (H - h) \sqrt{C_h \zeta_n}",
    reading="repaired: with a coverage coefficient and a sum over steps",
    examples=[MISSED_PRIZE],
    cost=20,
)
@tc.forall(
    S=tc.Size(2, 3),
    A=tc.Size(2, 6),
    H=tc.Size(2, 12),
    process=mdps("S", "A"),
    learned=tc.Simplex("S", "A", "S"),
    weights=tc.Real(1e-4, 1, shape=("S", "A"), log=True),
)
def lemma_12_repaired(H: int, process: MDP, learned: Array, weights: Array) -> tc.Relation:
    """The equilibrium of the learned model has a gap of at most the sum over steps of the steps
    left times $\\sqrt{C_h \\zeta}$. $C_h$ says how well the data cover it and a best response.

    The data's law is in proportion to `weights`. $C_h$ is the larger of the two policies' sums of
    occupancy squared over data. The other players' policies are part of the dynamics here.
    """
    game, data = markov_game(process.game(H)), weights / weights.sum()
    output = equilibrium(replace(game, law=[learned] * (H - 1)))
    zeta = (data * abs(learned - process.transitions).sum(axis=-1) ** 2).sum()
    visits = np.array([occupancies(game, each) for each in (output, equilibrium(game))])
    coverage = (visits**2 / data).sum(axis=(2, 3)).max(axis=0)
    steps_left = np.arange(H)[::-1]
    return tc.le(gaps(game, output)[0], np.sum(steps_left * tc.sqrt(coverage * zeta)))
