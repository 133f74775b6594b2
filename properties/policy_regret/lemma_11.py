"""Lemmas 11 and 12: the regret of the bad batches, and of the good ones."""

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array
from theorycheck.games.eluder import eluder_count

from . import paper
from .lock_class import LENGTHS, ON_GROWING_LOCKS, LockRun
from .momle_runs import (
    RUN_COST,
    RUNS,
    allowed_error,
    bad_batches,
    momle_choices,
    overestimates,
    overrated_arms,
    squared_errors,
)
from .regret_bounds import DELTA, USUAL_DIMENSION, any_polylog

OVERESTIMATE = r"n_j \left(V^{\pi_j}(\xi_j) - V^{\pi_j}(\xi^*)\right)"
BAD = rf"\sum_{{j \in \mathcal K^{{\mathrm{{bad}}}}}} {OVERESTIMATE}"
GOOD = rf"\sum_{{j \in \mathcal K^{{\mathrm{{good}}}}}} {OVERESTIMATE}"
BY_LAW = "repaired: errors in the visible laws"


@paper.claim(
    "Lemma 11",
    tex=rf"{BAD} \le \tilde O(d_E H T / K)",
    reading=USUAL_DIMENSION,
    uses=["Proposition 4", "Lemma 5"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def lemma_11(length: int) -> tc.Relation:
    r"""The optimistic values of the bad batches exceed the true ones by at most $d_E H T / K$ in
    all, up to any power of log T or of H.

    On Theorem 1's lock, each wrong secret takes a batch, promises 1, earns 0, and has a squared
    world error of 16 in each episode. Both C and the bound are given a factor $T^{1/8}$.
    """
    lock = LockRun(length)
    tc.assume(tc.gt(16 * lock.M, lock.beta * any_polylog(lock.T)))
    return tc.lesssim(lock.wasted, lock.d * lock.H * lock.M * any_polylog(lock.T))


@paper.claim(
    "Lemma 11",
    tex=rf"{BAD} \le d_E H T / K",
    reading=BY_LAW,
    examples=overrated_arms,
    cost=RUN_COST,
)
@tc.forall(**RUNS)
def lemma_11_repaired(laws: Array, returns: Array, K: int, b: int) -> tc.Relation:
    r"""With probability 0.95, Lemma 11 holds with constant 1 if both the bad batches and
    the Eluder count go by the error in the visible law."""
    errors, allowed = squared_errors(laws), allowed_error(laws, K)
    d = eluder_count(errors, allowed / b)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        bad = bad_batches(errors, b, allowed, choices)
        return tc.le(b * overestimates(laws, returns, choices)[bad].sum(), d * b, trivial=K * b)

    return tc.with_probability(1 - DELTA, trial)


@paper.claim(
    "Lemma 12",
    tex=rf"{GOOD} \le \tilde O\left(H \sqrt{{d_E T C(\alpha) \beta}}\right)",
    reading=USUAL_DIMENSION,
    uses=["Lemma 5", "Lemma 6", "Proposition 3", "Definition 3"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def lemma_12(length: int) -> tc.Relation:
    r"""The optimistic values of the good batches exceed the true ones by at most
    $H \sqrt{d_E T \beta}$ in all, up to any power of log T or of H.

    Theorem 1's lock is entered, unseen, only with a small probability e. A wrong secret's squared
    world error is then $16 e^2$, so its batch is good, and yet it promises e in each episode. On a
    short lock a wrong secret outlasts its batch, so the left side here is a lower bound. The right
    side is given a factor $T^{1/8}$.
    """
    lock = LockRun(length)
    entry = 1 / (4 * tc.sqrt(lock.M))
    tc.assume(tc.le(lock.M * 16 * entry**2, lock.beta))
    bound = lock.H * tc.sqrt(lock.d * lock.T * lock.beta)
    return tc.lesssim(lock.wasted * entry, bound * any_polylog(lock.T))


@paper.claim(
    "Lemma 12",
    tex=rf"{GOOD} \le H \sqrt{{\lambda |\Pi| T}}",
    reading=BY_LAW,
    examples=overrated_arms,
    cost=RUN_COST,
)
@tc.forall(**RUNS)
def lemma_12_repaired(laws: Array, returns: Array, K: int, b: int) -> tc.Relation:
    r"""With probability 0.95, the batches that are good by the error in the visible law
    overestimate by at most $H \sqrt{\lambda |\Pi| T}$ in all, on a finite class of policies."""
    errors, allowed = squared_errors(laws), allowed_error(laws, K)
    bound = tc.sqrt(allowed * laws.shape[1] * K * b)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        good = np.logical_not(bad_batches(errors, b, allowed, choices))
        return tc.le(b * overestimates(laws, returns, choices)[good].sum(), bound, trivial=K * b)

    return tc.with_probability(1 - DELTA, trial)
