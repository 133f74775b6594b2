"""Proposition 4: few batches are bad."""

from dataclasses import replace
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.eluder import eluder_count
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import operator_law
from theorycheck.games.policies import open_loop_policy
from theorycheck.instances.relays import Relay

from . import paper
from .momle_runs import (
    RUN_COST,
    RUNS_WITH_BAD_BATCHES,
    bad_batches,
    drawn_together,
    momle_choices,
    optimist,
    overrated_arms,
    squared_errors,
    too_small_a_budget,
)
from .regret_bounds import DELTA, USUAL_DIMENSION, any_polylog, radius
from .twin_class import LOSS, TWINS_DIMENSION, WIN, TwinClass


@paper.claim(
    "Proposition 4",
    tex=r"|\mathcal K^{\mathrm{bad}}_{\mathrm{world}}| \le \tilde O(d_E^{(\theta)}), \quad"
    r" |\mathcal K^{\mathrm{bad}}_{\mathrm{adv}}| \le \tilde O(d_E^{(\Phi)})",
    reading=USUAL_DIMENSION,
    sides=("the number of bad batches", "$d_E T^{1/8}$"),
    uses=["Proposition 1", "Proposition 3", "Lemma 10", "Definition 2", "Definition 3"],
    family=lambda k: {"b": k},
    expect="refuted",
    cost=100,
)
@tc.forall(b=tc.Size(1, 10**5))
def proposition_4(b: int) -> list[tc.Relation]:
    r"""The batches in which the optimistic model's squared operator error exceeds $C \beta$ number
    at most the Eluder dimension, even if both C and the bound hide any power of log T.

    The truth always loses, and a twin with the opponent's actions renamed wins with chance 1/T. The
    dimension is 1 for each class. The optimistic model is computed at the second batch and at the
    last, with no tie. Each log-likelihood falls in proportion to the number of episodes, so the
    confidence set only shrinks, and a model that is chosen at both is chosen in between.

    The error is summed over the batch's episodes, as Appendix E defines it and Lemma 12 needs. The
    proof goes over to the error of one episode. That is bounded while $\beta$ grows, so that in the
    end no batch at all would be bad.
    """
    K = TWINS_DIMENSION * b
    twins = TwinClass(edge=1 / (K * b))
    laws, hidden = twins.laws(), any_polylog(K * b)
    beta = radius(len(laws), K)
    second, last = (optimist(laws[:, LOSS], laws[:, WIN], (j - 1) * b, beta) for j in (2, K))
    tc.assume(second == last)
    errors = b * twins.operator_errors()[last]
    tc.record(K=K, laws=laws, optimistic_model=last, batch_errors_of_W_and_G=errors)
    world, adversary = (K - 1 if error > beta * hidden else 0 for error in errors)
    bound = TWINS_DIMENSION * hidden
    return [tc.lesssim(world, bound), tc.lesssim(adversary, bound)]


def late_switch(lure: Number) -> list[list[Relay]]:
    """[model][policy]: one known world, in which the opponent picks a loss, a win or a draw.

    The true opponent always picks the loss. One rival grants policy 0 a win with chance `lure`. The
    other grants policy 1 a win half as often, and otherwise a draw, which pays nothing.
    """
    loss, win, draw = np.eye(3)
    truth = Relay(loss, moves=np.eye(3)[None], replies=np.array([[loss] * 3] * 2), actions=2)

    def picking(law: Array) -> Relay:
        return replace(truth, replies=np.array([[law] * 3, [loss] * 3]))

    return [
        [truth, truth],
        [picking(lure * win + (1 - lure) * loss), truth],
        [truth, picking(lure / 2 * win + (1 - lure / 2) * draw)],
    ]


def last_states(model: list[Relay]) -> Array:
    """(policies, 3): the law of the last state. Policy i always plays action i."""
    laws = [operator_law(relay, open_loop_policy(3, 2, [i, i])) for i, relay in enumerate(model)]
    return np.asarray(np.reshape(laws, (2, -1, 3, 2)).sum(axis=(1, 3)))


@paper.claim(
    "Proposition 4 (transport to the current policy)",
    tex=r"\sum_{k < j} \sum_h \mathbb E \|(G_h^{\Phi_j, \pi_j} - G_h^{\Phi^*, \pi_j})"
    r" q^{\mathrm{mid}}\|_1^2 \le C(\alpha, \Delta_\sigma) \, \beta",
    scope="step",
    sides=("the transported sum", r"$\beta T^{1/8}$"),
    uses=["Lemma 10"],
    family=lambda k: {"b": k},
    expect="refuted",
    cost=200,
)
@tc.forall(b=tc.Size(1, 10**5))
def proposition_4_transport(b: int) -> tc.Relation:
    r"""Carried over to the current policy, the past adversary errors add up to at most $\beta$
    times a constant that depends on $\alpha$ and on the distance between policies.

    The proof reads this off equation 28, whose second term is no constant: $\Gamma_{j-1}$ is
    (j - 1) H. Here the sum itself grows so, although Proposition 3 holds and Lemma 10 with it.

    The world is known, there are two policies, and the truth always loses. A first rival draws
    MOMLE to policy 0. The confidence set only shrinks, so if that rival is chosen at batch K - 1,
    it was in all before. At batch K it has gone, and MOMLE turns to a second rival that is exact on
    policy 0 and far off on policy 1. The true beliefs are the same under both policies. Only two
    batches can be bad here, so this is against the step alone.
    """
    K = 2 * b
    beta = radius(3, K)
    models = late_switch(lure=1 - tc.exp(-beta / ((K - 3 / 2) * b)))
    laws = np.array([last_states(model) for model in models])
    values = laws[..., WIN]
    before, last = (
        optimist(laws[:, 0, LOSS], values.max(axis=1), (j - 1) * b, beta) for j in (K - 1, K)
    )
    tc.assume(tc.gt(values[before, 0], values[before, 1]))
    policy = int(values[last].argmax())
    played = open_loop_policy(3, 2, [policy, policy])
    errors = model_errors(models[last][policy], models[0][policy], played)
    transported = (K - 1) * errors.over_episode(errors.over_next(errors.adversary**2))
    tc.record(K=K, model_before=before, last_model=last, last_policy=policy)
    return tc.lesssim(transported, beta * any_polylog(K * b))


def every_arm_once() -> list[dict[str, Any]]:
    """Five arms of which four are plainly overrated, at the printed K."""
    return [
        overrated_arms(5, 0.9) | {"K": 2000, "b": 400, "beta": 13, "budget": 100},
        too_small_a_budget(b=1000),
    ]


@paper.claim(
    "Proposition 4",
    tex=r"\#\{j : n_j \|P^{\pi_j}_{\xi_j} - P^{\pi_j}_{\xi^*}\|_1^2 > \lambda\} \le d_E",
    reading="repaired: errors in the visible laws",
    examples=every_arm_once,
    cost=RUN_COST,
)
@tc.forall(**RUNS_WITH_BAD_BATCHES)
def proposition_4_repaired(
    shapes: Array, spread: Number, returns: Array, K: int, b: int, beta: Number, budget: Number
) -> tc.Relation:
    r"""On a finite class with $\lambda \ge 4 \beta + 8 \log(|\Xi| / \delta)$, with probability
    $1 - \delta$ the batches whose squared error in the visible law exceeds $\lambda$ number at most
    the Eluder count of those errors.

    The repaired Proposition 2 keeps the past errors below $\lambda$, so the bad batches form an
    Eluder sequence. At the paper's radius, $\lambda = 12 \beta$ will do. Here $\delta = 0.05$.
    """
    tc.assume(tc.ge(budget, 4 * beta + 8 * tc.log(len(shapes) / DELTA)))
    laws = drawn_together(shapes, spread)
    errors = squared_errors(laws)
    d = eluder_count(errors, budget / b)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, beta)
        return tc.le(np.count_nonzero(bad_batches(errors, budget, choices)), d, trivial=K)

    return tc.with_probability(1 - DELTA, trial)
