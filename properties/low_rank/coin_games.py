"""The smallest games: toss one of two coins.

Action a leads to a good latent with some chance, and otherwise to a bad one. The next observation
shows which, and the good one pays 1. So H = L = 1, the spectrum has two eigenvalues, and for a
single player NE, CE and CCE all mean an optimal policy.
"""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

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


UNLUCKY = {"truth": [0.5, 0.5], "rival": [0.25, 0.25], "outcome": 0}
LUCKY = {"truth": [0.25, 0.25], "rival": [0.5, 0.5], "outcome": 1}
