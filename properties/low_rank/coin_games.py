"""Lemmas 36 to 38 and Theorem 40 on the smallest games: toss one of two coins.

Action a leads to a good latent with some chance, and otherwise to a bad one. The next observation
shows which, and the good one pays 1. So H = L = 1, the spectrum has two eigenvalues, and for a
single player NE, CE and CCE all mean an optimal policy.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .latent_kernels import BlockKernel

COINS = tc.Real(0, 1, shape=(2,))


def after_one_episode(
    truth: Array, rival: Array, action: int, outcome: int, delta: Number, copies: Number
) -> tuple[Array, Number]:
    """The learned chances after one episode of uniform play, and a bound on every bonus.

    The episode must be likelier than delta, so that no lemma may fail on it. The truth wins ties.
    """
    laws = np.array([[1 - truth, truth], [1 - rival, rival]]).transpose(0, 2, 1)
    likelihoods = laws[:, action, outcome]
    tc.assume(tc.gt(likelihoods[0] / 2, delta))
    learned = laws[1] if likelihoods[1] > likelihoods[0] else laws[0]

    kernel = BlockKernel(np.array([0.5, 0.5]), copies)
    tc.assume(tc.le(kernel.squared_norm(laws), 1))
    # With n = H = 1 and two models, lambda and n zeta are the same logarithm, and omega is 2.
    ridge = tc.log(2 / delta)
    alpha = tc.sqrt(ridge * kernel.C + 2 * ridge)
    tc.record(C=kernel.C, learned_chances=learned[:, 1])
    # Data only lower a bonus, so none exceeds the one that the regulariser gives alone.
    widest = (learned**2 @ kernel.nu).max() / (copies * ridge)
    return learned[:, 1], alpha * tc.sqrt(widest)


def shortfall(truth: Array, learned: Array) -> Number:
    """What the bonus must add to the learned value, to reach the best true one."""
    return truth.max() - learned.max()


def excess(truth: Array, learned: Array) -> Number:
    """What the bonus must take from the learned value, whichever action is chosen."""
    return (learned - truth).min()


SOME_CONSTANT = "For some absolute constant in alpha, with probability $1 - \\delta$, the "
WHY_NO_CONSTANT_HELPS = """

Alpha has C where the proof needs its square. Splitting each latent into `copies` alike keeps the
game, the kernel's trace 1 and Assumption 5, and makes the bonus fall like $C^{-1/2}$. The error of
the learned model stays. The left side is what the bonus would have to cover, and the right side is
a bound on every bonus, so the hidden constant is that of alpha. The class has two models in all,
and step 0 has no bonus, as its definition looks L steps back.

Alpha grows with C as printed, and lambda does not involve C. The witness is a first episode, which
is uniform in Algorithm 1 as printed too. It needs C to grow: it says nothing if C is held fixed, or
if Assumption 5 is changed to bound the squared norm."""


def add_twins(
    online: int,
    statement: str,
    tex: str,
    needed: Callable[[Array, Array], Number],
    episode: dict[str, Number],
) -> None:
    def bonus_covers_the_error(
        truth: Array, rival: Array, action: int, outcome: int, delta: Number, copies: int
    ) -> tc.Relation:
        learned, bonus = after_one_episode(truth, rival, action, outcome, delta, copies)
        return tc.lesssim(needed(truth, learned), bonus)

    bonus_covers_the_error.__doc__ = SOME_CONSTANT + statement + WHY_NO_CONSTANT_HELPS
    variables = tc.forall(
        truth=COINS,
        rival=COINS,
        action=tc.Index(2),
        outcome=tc.Index(2),
        delta=tc.Real(0.01, 0.25),
        copies=tc.Size(2, 1024),
    )
    add = partial(
        paper.claim,
        tex=tex,
        family=lambda k: {**episode, "action": 0, "delta": 1 / 10, "copies": 2 * k},
        expect="refuted",
        cost=4,
    )
    check = variables(bonus_covers_the_error)
    add(
        f"Lemma {online}",
        reading="best plea: uniform actions, and any absolute constants",
        uses=["Lemma 35", "Lemma 51", "Lemma 56"],
        name=f"lemma_{online}_any_constants",
    )(check)


UNLUCKY = {"truth": [0.5, 0.5], "rival": [0.25, 0.25], "outcome": 0}
LUCKY = {"truth": [0.25, 0.25], "rival": [0.5, 0.5], "outcome": 1}

add_twins(
    36,
    "optimistic value is at least the value of a best response.",
    r"\bar v_i \ge v_i^{\dagger, \pi_{-i}}",
    shortfall,
    UNLUCKY,
)
add_twins(
    37,
    "optimistic value is at least that of the best modification of the policy.",
    r"\bar v_i \ge \max_{\omega \in \Omega_i} v_i^{\omega \circ \pi}",
    shortfall,
    UNLUCKY,
)
add_twins(
    38,
    "pessimistic value is at most the policy's true value.",
    r"\underline{v}_i \le v_i^{\pi}",
    excess,
    LUCKY,
)


def episodes_to_tell_apart(epsilon: Number) -> Number:
    """With fewer, every learner fails on one of two games with probability above 1/4.

    One coin is fair, and the other has the chance 1/2 + 2 epsilon or 1/2 - 2 epsilon. A policy with
    a gap below epsilon prefers the better coin, so it tells the games apart. By Le Cam and Pinsker
    that needs N KL of at least 1/2, and the chi-square divergence is an upper bound on KL.
    """
    up = np.array([0.5 + 2 * epsilon, 0.5 - 2 * epsilon])
    chi_square = ((up - up[::-1]) ** 2 / up[::-1]).sum()
    return 1 / (2 * chi_square)


@paper.claim(
    "Theorem 40 (finite spectrum)",
    tex=r"N = \tilde{O}\left(H^3 \beta A^{L/2} C^{1/2} / \varepsilon\right)",
    reading="best plea: uniform actions, or any other learner",
    uses=["Lemma 36", "Lemma 37", "Lemma 38", "Lemma 39"],
    family=lambda k: {"epsilon": 1 / (8 * k)},
    argued="that no learner tells the coins apart sooner, by Le Cam's and Pinsker's inequalities",
    expect="suspicious",
    cost=4,
)
@tc.forall(epsilon=tc.Real(0, 0.125, open="low"))
def theorem_40_finite(epsilon: Number) -> tc.Relation:
    """For a finite spectrum, a number of episodes of order $1 / \\varepsilon$, up to logarithms,
    gives an $\\varepsilon$-equilibrium with probability 3/4.

    The left side is the number that any learner needs to tell a coin of bias $2\\varepsilon$ from
    one of bias $-2\\varepsilon$, by the inequalities of Le Cam and Pinsker. Every other quantity in
    the bound is fixed. The right side has a spare factor $\\varepsilon^{-1/4}$, which outgrows
    whatever logarithms the theorem hides.
    """
    return tc.lesssim(episodes_to_tell_apart(epsilon), epsilon**-1.25)
