"""Lemma 17: optimism for NE and CCE."""

from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.markov import MDP
from theorycheck.games.windows import markov_game, values
from theorycheck.instances.domains import mdps
from theorycheck.learners.ovi import parameters
from theorycheck.learners.ovi.planning import widths
from theorycheck.learners.ovi.sampling import occupancies

from . import paper
from .guarantees import deviation_values
from .trapped_runs import (
    EPISODES,
    after_a_vain_try,
    along_n,
    chance_of_a_vain_try,
    stays_on_action_0_by_induction,
)


@paper.claim(
    "Lemma 17",
    tex=r"\bar v_i^n \ge v_i^{\dagger, \pi^n_{-i}}",
    uses=["Algorithm 1 (uniform actions)", "Lemma 16", "Lemma 51", "Lemma 56"],
    sides=("what the learned value lacks", "the bonus"),
    family=along_n,
    expect="refuted",
    cost=40,
)
@EPISODES
def lemma_17(delta: Number, N: int) -> tc.Relation:
    """For some constants in the bonus, with probability $1 - \\delta$, the optimistic
    value is at least that of a best response in every episode. In the test, action 0 pays 1/4 and
    action 1 wins 1 half of the time; one vain try of action 1 keeps the algorithm on action 0 for
    good. The left side is what the bonus would have to add to the learned value, and the right side
    is what it adds with unit constants. Other constants change that by a bounded factor.

    The game has two steps and one player. After the vain try, the likeliest model says that action
    1 never wins, and gives both actions one feature. That such runs stay on action 0 is checked by
    induction, on the algorithm's own code with symbols for the count, $\\alpha$ and $\\lambda$.
    """
    tc.assume(tc.gt(chance_of_a_vain_try(), delta))
    tc.assume(stays_on_action_0_by_induction(oracle=False))
    agent, plan = after_a_vain_try(parameters.lemma_17, N, delta, oracle=False)
    best_response = deviation_values(agent.game, plan.policy, "ne")[0]
    learned = values(plan.estimate.model, plan.policy)[0]
    return tc.lesssim(best_response - learned, plan.upper[0] - learned, depends_on="delta")


@paper.claim(
    "Lemma 17 (partial sums)",
    tex=r"\forall n: \sum_{k \le n} \left(\bar v_i^k - v_i^{\dagger, \pi^k_{-i}}\right) \ge 0"
    r" \implies \forall n: \bar v_i^n - v_i^{\dagger, \pi^n_{-i}} \ge 0",
    scope="step",
    expect="refuted",
)
@tc.forall(N=tc.Size(1, 4), surplus=tc.Real(-1, 1, shape="N"))
def lemma_17_partial_sums(surplus: Array) -> tc.Relation:
    """If the optimistic value's surplus has a nonnegative sum over the first $n$ episodes for every
    $n$, then it is nonnegative in each episode.

    The proofs of Lemmas 17 and 18 end so, and that of Lemma 19 follows them. An early surplus can
    pay for a later shortfall. The sums are not needed: the repair bounds each episode by itself.
    """
    tc.assume(tc.ge(np.cumsum(surplus), 0))
    return tc.ge(surplus, 0)


def error_on_uniform_actions(process: MDP, learned: Array, states: Array) -> Number:
    """The greatest mean squared L1 error of a law (S, A, S), after one or two uniform actions from
    any of the laws (steps, S) of the state."""
    errors = (abs(learned - process.transitions).sum(axis=-1) ** 2).mean(axis=1)
    later = states @ process.transitions.mean(axis=1)
    return (np.concatenate([states, later]) @ errors).max()


def missed_prize(H: int, A: int, d: int, chance: Number, n: int, ridge: int) -> dict[str, Any]:
    """Action 0 may reach a state that pays for good, and the learned model denies it."""
    elsewhere = [1 / (d - 1)] * (d - 1) + [0]
    return {
        "H": H,
        "process": {
            "initial": [1, 0],
            "transitions": [[[1 - chance, chance]] + [[1, 0]] * (A - 1), [[0, 1]] * A],
            "rewards": [[0] * A, [1] * A],
        },
        "features": [[elsewhere] * A, [[0] * (d - 1) + [1]] * A],
        "emissions": [[1, 0]] * (d - 1) + [[0, 1]],
        "earlier": [[1 / A] * A] * 2,
        "policy": [[1] + [0] * (A - 1)] * 2,
        "n": n,
        "ridge": ridge,
    }


@paper.claim(
    "Lemma 17",
    tex=r"\left|v^\pi - \hat v^\pi\right| \le \hat{\mathbb{E}}^\pi \sum_h \min\left\{"
    r"H \sqrt{\lambda d + n A \zeta_n} \, \|\hat\phi_h\|_{\Sigma_h^{-1}}, H\right\}",
    reading="repaired: uniform actions and shared Markov observations, given the error on the data",
    examples=lambda: [
        missed_prize(H=8, A=1, d=2, chance=1 / 100, n=10**6, ridge=1),
        missed_prize(H=2, A=20, d=2, chance=1, n=10**6, ridge=1),
        missed_prize(H=2, A=1, d=6, chance=1, n=1, ridge=10**4),
    ],
    cost=20,
)
@tc.forall(
    S=tc.Size(2, 3),
    A=tc.Size(1, 20),
    d=tc.Size(1, 6),
    H=tc.Size(2, 8),
    process=mdps("S", "A"),
    features=tc.Simplex("S", "A", "d"),
    emissions=tc.Simplex("d", "S"),
    earlier=tc.Simplex("S", "A"),
    policy=tc.Simplex("S", "A"),
    n=tc.Real(1, 10**6, log=True),
    ridge=tc.Real(1, 10**4, log=True),
)
def lemma_17_repaired(
    H: int,
    process: MDP,
    features: Array,
    emissions: Array,
    earlier: Array,
    policy: Array,
    n: Number,
    ridge: Number,
) -> tc.Relation:
    """Let each step's data follow an `earlier` policy and then take uniform actions, and let the
    learned model have error $\\zeta_n$ on them. Then, with the constant 1 in $\\alpha$, every
    policy's learned value is within its expected bonus of its true value.

    For a deviation this gives optimism, in Lemmas 17 and 18, and for the policy itself Lemma 19's
    pessimism. The other players are part of the dynamics. The error and the covariance are those of
    the data's law, to which Lemmas 51 and 56 lead from a sample. The first step's error has no
    earlier bonus to pay for it, so the proof must spend the last step's on it.
    """
    _, A, d = features.shape
    game, learned = markov_game(process.game(H)), features @ emissions
    model = replace(game, law=[learned] * (H - 1))
    states = np.sum(occupancies(game, [earlier] * (H - 1)), axis=-1)
    zeta = error_on_uniform_actions(process, learned, states)
    counts = n * states[:, :, None, None] * np.ones((A, 1)) / A
    width = np.array([widths(features, step, ridge) for step in counts])
    visits = np.array(occupancies(model, [policy] * (H - 1)))
    error = abs(values(game, [policy] * H) - values(model, [policy] * H))

    alpha = H * tc.sqrt(ridge * d + n * A * zeta)
    return tc.le(error, np.sum(visits * tc.minimum(alpha * width, H)))
