"""Lemma 12: the regret of the good batches."""

from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import Policy
from theorycheck.games.model_errors import model_errors
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.relays import Relay

from . import paper
from .lock_class import LENGTHS, ON_GROWING_LOCKS, LockRun
from .momle_runs import (
    BUDGETS,
    CLASSES,
    RUN_COST,
    SCHEDULES,
    bad_batches,
    drawn_together,
    momle_choices,
    overestimates,
    overrated_arms,
    squared_errors,
    too_small_a_budget,
)
from .regret_bounds import DELTA, USUAL_DIMENSION, any_polylog
from .settings import TWO_RELAYS


@paper.claim(
    "Lemma 12",
    tex=r"\sum_{j \in \mathcal K^{\mathrm{good}}} n_j (V^{\pi_j}(\xi_j) - V^{\pi_j}(\xi^*))"
    r" \le \tilde O\left(H \sqrt{d_E T C(\alpha) \beta}\right)",
    reading=USUAL_DIMENSION,
    uses=["Lemma 5", "Lemma 6", "Proposition 3", "Definition 3"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def lemma_12(length: int) -> tc.Relation:
    r"""The optimistic values of the good batches exceed the true ones by at most
    $H \sqrt{d_E T \beta}$ in all, up to any power of log T or of H.

    Theorem 1's combination lock is entered, unseen, only with a small probability e. A wrong
    secret's squared world error is then $16 e^2$, so its batch is good, and yet it promises e in
    each episode. A batch tells only against the secret that it tried, so each wrong one takes at
    least a batch. The right side is given a factor $T^{1/8}$.
    """
    lock = LockRun(length)
    entry = 1 / (4 * tc.sqrt(lock.M))
    tc.assume(tc.le(lock.M * 16 * entry**2, lock.beta))
    bound = lock.H * tc.sqrt(lock.d * lock.T * lock.beta)
    return tc.lesssim(lock.wasted * entry, bound * any_polylog(lock.T))


def steady_leak(H: int = 3) -> list[dict[str, Any]]:
    """The true world stays in state 0. A rival leaves it with the same chance at every step."""
    stay = np.eye(2)
    truth = Relay(stay[0], moves=np.array([stay] * (H - 1)), replies=np.array([stay] * H))
    rival = replace(truth, moves=np.array([[[0.9, 0.1], [0, 1]]] * (H - 1)))
    models = {"truth": truth, "rival": rival, "policy": uniform_policy(2, 1, H)}
    return [{"S": 2, "A": 1, "H": H, "T": 10} | models]


@paper.claim(
    "Lemma 12 (Cauchy-Schwarz step)",
    tex=r"\sum_t \sum_h \mathbb E \|(W_h - W_h^*) q\|_1 \le"
    r" \sqrt T \left(\sum_t \sum_h \mathbb E \|(W_h - W_h^*) q\|_1^2\right)^{1/2}",
    scope="step",
    sides=("the sum of the errors", "its claimed bound"),
    examples=steady_leak,
    expect="refuted",
    cost=12,
)
@tc.forall(**TWO_RELAYS, T=tc.Size(1, 1000))
def lemma_12_cauchy_schwarz(truth: Relay, rival: Relay, policy: Policy, T: int) -> tc.Relation:
    r"""Over T episodes of good batches, the world errors add up to at most $\sqrt T$ times the root
    of the sum of their squares.

    An episode's error is the world part of Lemma 6, itself a sum over the steps. So there are T H
    terms, and the step pays for T. If a rival errs alike in each of the H - 1 moves, the left side
    is $\sqrt{H - 1}$ times the right. The squares add up to at most 1, so every batch is good. The
    proof does the same with the adversary errors.
    """
    errors = model_errors(rival, truth, policy)
    squares = T * errors.over_episode(errors.world**2)
    tc.assume(tc.le(squares, 1))
    return tc.le(T * errors.over_episode(errors.world), tc.sqrt(T) * tc.sqrt(squares))


@paper.claim(
    "Lemma 12 (Cauchy-Schwarz step)",
    tex=r"\sum_t \sum_h \mathbb E \|(W_h - W_h^*) q\|_1 \le"
    r" \sqrt{H T} \left(\sum_t \sum_h \mathbb E \|(W_h - W_h^*) q\|_1^2\right)^{1/2}",
    reading="repaired: a factor sqrt(H)",
    scope="step",
    examples=steady_leak,
    cost=12,
)
@tc.forall(**TWO_RELAYS, T=tc.Size(1, 1000))
def lemma_12_cauchy_schwarz_repaired(
    truth: Relay, rival: Relay, policy: Policy, H: int, T: int
) -> tc.Relation:
    r"""With $\sqrt{H T}$ the step holds. After Lemma 5's factor H, the proof then gives $H^{3/2}$
    in Lemma 12, and in the term of Theorem 1 that holds $\sqrt\beta$."""
    errors = model_errors(rival, truth, policy)
    squares = T * errors.over_episode(errors.world**2)
    return tc.le(T * errors.over_episode(errors.world), tc.sqrt(H * T) * tc.sqrt(squares))


def barely_good_batches() -> list[dict[str, Any]]:
    """Arms that are overrated by just too little for a bad batch; a small gap at the printed K."""
    return [
        overrated_arms(16, 0.1) | {"K": 16, "b": 2500, "beta": 10, "budget": 120},
        overrated_arms(4, 0.005) | {"K": 2000, "b": 500, "beta": 13, "budget": 90},
        too_small_a_budget(b=100),
    ]


@paper.claim(
    "Lemma 12",
    tex=r"\sum_{j \in \mathcal K^{\mathrm{good}}} n_j (V^{\pi_j}(\xi_j) - V^{\pi_j}(\xi^*))"
    r" \le H \sqrt{\lambda |\Pi| T}",
    reading="repaired: errors in the visible laws",
    examples=barely_good_batches,
    cost=RUN_COST,
)
@tc.forall(**CLASSES, **SCHEDULES, budget=BUDGETS)
def lemma_12_repaired(
    shapes: Array,
    spread: Number,
    returns: Array,
    policies: int,
    K: int,
    b: int,
    beta: Number,
    budget: Number,
) -> tc.Relation:
    r"""On a finite class with $\lambda \ge 4 \beta + 8 \log(|\Xi| / \delta)$, with probability
    $1 - \delta$ the batches whose squared error in the visible law is at most $\lambda$
    overestimate by at most $H \sqrt{\lambda |\Pi| T}$ in all.

    The repaired Proposition 2 keeps the past errors below $\lambda$, so after n episodes a policy
    is overrated by at most $H \sqrt{\lambda / n} / 2$. That is about whole trajectories, and costs
    no further $\sqrt H$. Here $\delta = 0.05$ and H = 1.
    """
    tc.assume(tc.ge(budget, 4 * beta + 8 * tc.log(len(shapes) / DELTA)))
    laws, T = drawn_together(shapes, spread), K * b
    values, errors = laws @ returns, squared_errors(laws)
    bound = tc.sqrt(budget * policies * T)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, beta)
        good = np.logical_not(bad_batches(errors, budget, choices))
        return tc.le(overestimates(values, choices)[good].sum(), bound, trivial=T)

    return tc.with_probability(1 - DELTA, trial)
