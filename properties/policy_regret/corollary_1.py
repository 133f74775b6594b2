"""Corollary 1: MOMLE's policy regret on linear worlds and opponents."""

from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .lock_class import LENGTHS, ON_GROWING_LOCKS, LockRun
from .momle_runs import (
    CLASSES,
    RUN_COST,
    SCHEDULES,
    drawn_together,
    momle_choices,
    overrated_arms,
    too_narrow_a_radius,
    worst_regret,
)
from .regret_bounds import DELTA, any_polylog, theorem_bound


@paper.claim(
    "Corollary 1",
    tex=r"PR(T) = \tilde O\left(H (m + \sqrt\beta)"
    r" \sqrt{(d_w O_A^\kappa + d_{\mathrm{adv}} B) T}\right)",
    reading="as printed, with only the truth linear",
    uses=["Theorem 1", "Lemma 2", "Example 1 (linear opponent)", "Example 2"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def corollary_1(length: int) -> tc.Relation:
    r"""If the true world and opponent are linear, MOMLE's policy regret is at most Theorem 1's
    bound with $d_w O_A^\kappa + d_{\mathrm{adv}} B$ for $d_E$, up to any power of log T.

    Examples 1 and 2 constrain only the truth. Theorem 1's combination locks fit them: the opponent
    is constant, so $d_{\mathrm{adv}} = 1$, and there are 4 beliefs at each step, so $d_w = 4 H$ is
    enough. A batch rules out only the secret that it tried, so each wrong one takes a batch. The
    locks say nothing of a class whose every model is linear in the same known weights.
    """
    lock, (O, B, kappa) = LockRun(length), (3, 2, 2)
    bound = theorem_bound(lock.H, 1, lock.beta, 4 * lock.H * O**kappa + B, lock.T)
    return tc.lesssim(lock.wasted, bound * any_polylog(lock.T))


def arms_and_mixtures() -> list[dict[str, Any]]:
    """Arms as columns: many with large gaps, many or few with small ones, and 32 mixtures of 2."""
    mixtures = [[i / 31, 1 - i / 31] for i in range(32)]
    return [
        overrated_arms(32, 0.98) | {"features": np.eye(32), "K": 32, "b": 10**6, "beta": 10},
        overrated_arms(32, 0.3) | {"features": np.eye(32), "K": 4096, "b": 4, "beta": 100},
        overrated_arms(2, 0.035) | {"features": np.eye(2), "K": 4000, "b": 100, "beta": 1000},
        overrated_arms(2, 0.004) | {"features": mixtures, "K": 2000, "b": 250, "beta": 13},
        too_narrow_a_radius() | {"features": np.eye(2)},
    ]


@paper.claim(
    "Corollary 1",
    tex=r"PR(T) \le H D T / K + 2 H \sqrt{\beta D T}, \quad D = d \log_2 T",
    reading="repaired: every model's visible law is linear in known features",
    examples=arms_and_mixtures,
    cost=RUN_COST,
)
@tc.forall(
    d=tc.Size(1, 32),
    **CLASSES | {"shapes": tc.Simplex("models", "d", "outcomes")},
    features=tc.Simplex("policies", "d"),
    **SCHEDULES | {"K": tc.Size(2, 4096)},
)
def corollary_1_repaired(
    shapes: Array,
    spread: Number,
    features: Array,
    returns: Array,
    d: int,
    K: int,
    b: int,
    beta: Number,
) -> tc.Relation:
    r"""If each model's law of the trajectory is a mixture of d laws, with known weights that depend
    only on the policy, then for $\beta \ge \log(|\Xi| / \delta)$, with probability $1 - 2 \delta$
    the regret depends on d and not on the number of policies.

    A model's overestimate is linear in the weights, and by the repaired Proposition 2 its past
    squares add up to at most $3 \beta$. The elliptical potential argument with ridge $\beta / d$
    does the rest. The factor 2 and the logarithm are that argument's, and we know no class that
    needs them. Here $\delta = 0.05$, H = 1 and m = 1.
    """
    tc.assume(tc.ge(beta, tc.log(len(shapes) / DELTA)))
    laws, T = features @ drawn_together(shapes, spread), K * b
    values, D = laws[0] @ returns, d * np.log2(T)
    bound = D * b + 2 * tc.sqrt(beta * D * T)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, beta)
        return tc.le(worst_regret(values, T, choices), bound, trivial=T)

    return tc.with_probability(1 - 2 * DELTA, trial)
