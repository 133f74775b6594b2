"""Lemma 11: the regret of the bad batches."""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count

from . import paper
from .lock_class import LENGTHS, ON_GROWING_LOCKS, LockRun
from .momle_runs import (
    RUN_COST,
    RUNS_WITH_BAD_BATCHES,
    bad_batches,
    drawn_together,
    momle_choices,
    overestimates,
    overrated_arms,
    squared_errors,
    too_small_a_budget,
)
from .regret_bounds import DELTA, USUAL_DIMENSION, any_polylog


@paper.claim(
    "Lemma 11",
    tex=r"\sum_{j \in \mathcal K^{\mathrm{bad}}} n_j (V^{\pi_j}(\xi_j) - V^{\pi_j}(\xi^*))"
    r" \le \tilde O(d_E H T / K)",
    reading=USUAL_DIMENSION,
    uses=["Proposition 4", "Lemma 5"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def lemma_11(length: int) -> tc.Relation:
    r"""The optimistic values of the bad batches exceed the true ones by at most $d_E H T / K$ in
    all, up to any power of log T or of H.

    The class holds Theorem 1's combination locks, one for each secret. All wrong guesses look
    alike, so a batch rules out only the secret that it tried. Each wrong secret thus takes a batch,
    promises 1, earns 0, and has a squared world error of 16 in each episode. Both C and the bound
    are given a factor $T^{1/8}$.
    """
    lock = LockRun(length)
    tc.assume(tc.gt(16 * lock.M, lock.beta * any_polylog(lock.T)))
    return tc.lesssim(lock.wasted, lock.d * lock.H * lock.M * any_polylog(lock.T))


def hopeless_arms() -> list[dict[str, Any]]:
    """Four arms seldom win, and each has a rival that says it seldom loses, at the printed K."""
    return [
        overrated_arms(5, 0.98) | {"K": 2000, "b": 400, "beta": 13, "budget": 100},
        too_small_a_budget(b=1000),
    ]


@paper.claim(
    "Lemma 11",
    tex=r"\sum_{j \in \mathcal K^{\mathrm{bad}}} n_j (V^{\pi_j}(\xi_j) - V^{\pi_j}(\xi^*))"
    r" \le d_E H T / K",
    reading="repaired: errors in the visible laws",
    examples=hopeless_arms,
    cost=RUN_COST,
)
@tc.forall(**RUNS_WITH_BAD_BATCHES)
def lemma_11_repaired(
    shapes: Array, spread: Number, returns: Array, K: int, b: int, beta: Number, budget: Number
) -> tc.Relation:
    r"""On a finite class, with probability $1 - \delta$ Lemma 11 holds with constant 1, if both the
    bad batches and the Eluder count go by the error in the visible law.

    A batch is bad if its squared errors exceed $\lambda \ge 4 \beta + 8 \log(|\Xi| / \delta)$. Here
    $\delta = 0.05$ and H = 1.
    """
    tc.assume(tc.ge(budget, 4 * beta + 8 * tc.log(len(shapes) / DELTA)))
    laws = drawn_together(shapes, spread)
    values, errors = laws @ returns, squared_errors(laws)
    d = eluder_count(errors, budget / b)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, beta)
        bad = bad_batches(errors, budget, choices)
        return tc.le(overestimates(values, choices)[bad].sum(), d * b, trivial=K * b)

    return tc.with_probability(1 - DELTA, trial)
