"""Theorem 1: MOMLE's policy regret.

The counterexamples grow without bound, so no run can exhibit them whole. The facts that they rest
on are checked on the games themselves, in theorem_1_facts.py.
"""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .lock_class import (
    LENGTHS,
    ON_GROWING_LOCKS,
    LockRun,
)
from .momle_runs import (
    CLASSES,
    RUN_COST,
    SCHEDULES,
    alternating_rivals,
    drawn_together,
    momle_choices,
    overrated_arms,
    too_narrow_a_radius,
    worst_regret,
)
from .regret_bounds import DELTA, THEOREM_1, USUAL_DIMENSION, any_polylog, radius, theorem_bound

USES = [
    "Proposition 1",
    "Lemma 4",
    "Remark 4 (warm-ups)",
    "Equation 3",
    "Lemma 11",
    "Lemma 12",
    "Algorithm 1",
]


@paper.claim("Theorem 1", tex=THEOREM_1, reading=USUAL_DIMENSION, uses=USES, **ON_GROWING_LOCKS)
@tc.forall(length=LENGTHS)
def theorem_1(length: int) -> tc.Relation:
    r"""MOMLE's policy regret is at most $H (m + \sqrt\beta) \sqrt{d_E T}$ up to any power of log T,
    where $d_E$ is the Eluder count of the world and adversary operators.

    The class holds a combination lock for each of $M = 2^{H-2}$ secrets. It is 2-step revealing
    with $\alpha \ge 1$, but only through an action that the known opponent never takes (m = 1, L =
    0). The operators' count is at most 2 (H - 2). Yet all wrong guesses look alike, so a batch
    rules out only the secret that it tried, and each wrong one takes a batch. The bound is given a
    factor $T^{1/8}$. The operators are those of the repaired Lemma 1. A wrong lock errs alike under
    both actions, so the count is the same if W is indexed by the action, as in Appendix C.1.

    The abstract and the theorem's $d_{E,[\kappa]}$ allow several steps, but the text just before
    the theorem speaks of one. For one step there is only the weaker counterexample on a bandit.
    """
    lock = LockRun(length)
    bound = theorem_bound(lock.H, 1, lock.beta, lock.d, lock.T)
    return tc.lesssim(lock.wasted, bound * any_polylog(lock.T))


@paper.claim(
    "Theorem 1",
    tex=THEOREM_1,
    reading="best plea: random ties, and a hidden polynomial in the sizes",
    uses=USES,
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def theorem_1_with_hidden_sizes(length: int) -> tc.Relation:
    r"""Theorem 1 holds if ties are broken at random and $\tilde O$ also hides a polynomial in the
    numbers of states, actions, observations and steps.

    Under any rule for ties, some secret is in the later half of the guesses with probability 1/2.
    The lock's other sizes are fixed, and $T^{1/8}$ outgrows every power of H; the cube of the
    product of all sizes is thrown in besides.
    """
    lock, (S, A, B, O) = LockRun(length), (4, 2, 2, 3)
    bound = theorem_bound(lock.H, 1, lock.beta, lock.d, lock.T) * (S * A * B * O * lock.H) ** 3
    return tc.lesssim(lock.M / 2 * lock.M, bound * any_polylog(lock.T))


@paper.claim(
    "Theorem 1 (single-step revealing)",
    tex=THEOREM_1,
    reading="with one W for all actions, unlike Appendix C.1, and the usual Eluder dimension",
    uses=USES,
    expect="suspicious",
    argued="The two sides are closed forms in the number of arms. The facts behind them are "
    "machine-checked only for a few arms. That they hold for any number is argued.",
    family=lambda k: {"A": k + 1},
    cost=10,
)
@tc.forall(A=tc.Size(2, 10**6))
def theorem_1_on_a_bandit(A: int) -> tc.Relation:
    r"""Theorem 1 holds on fully observed games, with $\tilde O$ hiding only logarithms.

    One of A arms pays. Lemma 1 states that W does not depend on the action, and our repaired W
    moves under all actions at once. Every wrong model then has the same error at the one input that
    matters, and the Eluder count is 1. With $T = A^2$, each wrong arm takes a batch. The W of
    Appendix C.1 is indexed by the action: its count is A - 1, and this is no counterexample. Nor is
    it one if a factor A may be hidden.
    """
    T = A**2
    return tc.lesssim((A - 1) * A, theorem_bound(2, 1, radius(A, A), 1, T) * any_polylog(T))


def batching_cost(K: Number, d: Number, T: Number, m: Number) -> Number:
    """The terms for the bad batches and the warm-ups, without their common factor H."""
    return d * T / K + (m - 1) * K


def printed_k_identity() -> Any:
    """At K = sqrt(d T), the two terms add up to m sqrt(d T), for all positive d, T and m."""
    import sympy

    d, T, m = sympy.symbols("d T m", positive=True)
    return batching_cost(sympy.sqrt(d * T), d, T, m) - m * sympy.sqrt(d * T)


def retuned_k_identity() -> Any:
    """The two terms are 2 sqrt((m - 1) d T) plus a square that is 0 at K = sqrt(d T / (m - 1))."""
    import sympy

    K, d, T, warm_up = sympy.symbols("K d T w", positive=True)
    square = (sympy.sqrt(d * T / K) - sympy.sqrt(warm_up * K)) ** 2
    return batching_cost(K, d, T, warm_up + 1) - 2 * sympy.sqrt(warm_up * d * T) - square


@paper.claim(
    "Theorem 1 (choice of K)",
    tex=r"K = \lceil \sqrt{d T} \rceil \implies d T / K + (m - 1) K \le m \sqrt{d T} + m - 1",
    scope="step",
    proof=printed_k_identity,
    cost=4,
)
@tc.forall(d=tc.Size(1, 100), T=tc.Size(1, 10**6), m=tc.Size(1, 100))
def printed_k(d: int, T: int, m: int) -> tc.Relation:
    r"""With the printed number of batches, the bad batches and the warm-ups together cost
    $H m \sqrt{d T}$, plus at most H (m - 1) for rounding K up."""
    K = tc.ceil(tc.sqrt(d * T))
    return tc.le(batching_cost(K, d, T, m), m * tc.sqrt(d * T) + m - 1)


@paper.claim(
    "Theorem 1 (choice of K)",
    tex=r"K = \lceil \sqrt{d T / (m - 1)} \rceil \implies"
    r" d T / K + (m - 1) K \le 2 \sqrt{(m - 1) d T} + m - 1",
    reading="retuned: the K that makes the two terms equal",
    scope="step",
    proof=retuned_k_identity,
    cost=4,
)
@tc.forall(d=tc.Size(1, 100), T=tc.Size(1, 10**6), m=tc.Size(2, 100))
def retuned_k(d: int, T: int, m: int) -> list[tc.Relation]:
    r"""The best number of batches costs $2 H \sqrt{(m - 1) d T}$, up to rounding. So the theorem's
    factor m comes from its choice of K, and could be $\sqrt m$."""
    cost = batching_cost(tc.ceil(tc.sqrt(d * T / (m - 1))), d, T, m)
    least = 2 * tc.sqrt((m - 1) * d * T)
    return [tc.le(cost, least + m - 1), tc.ge(cost, least)]


def costly_bandits() -> list[dict[str, Any]]:
    """Large gaps; then, at the printed K, small gaps twice and a switch in each batch."""
    return [
        overrated_arms(8, 0.9) | {"K": 16, "b": 10**4, "beta": 10, "m": 1},
        overrated_arms(4, 0.005) | {"K": 2000, "b": 500, "beta": 13, "m": 1},
        overrated_arms(24, 0.05) | {"K": 2400, "b": 100, "beta": 50, "m": 1},
        alternating_rivals(32, b=32, beta=7) | {"K": 64, "m": 24},
        too_narrow_a_radius() | {"m": 1},
    ]


@paper.claim(
    "Theorem 1",
    tex=r"PR(T) \le H |\Pi| T / K + H \sqrt{3 \beta |\Pi| T} + H (m - 1) K",
    reading="repaired: finite classes, visible laws, a first warm-up",
    examples=costly_bandits,
    cost=RUN_COST,
)
@tc.forall(**CLASSES, **SCHEDULES, m=tc.Size(1, 32))
def theorem_1_repaired(
    shapes: Array,
    spread: Number,
    returns: Array,
    policies: int,
    K: int,
    b: int,
    beta: Number,
    m: int,
) -> tc.Relation:
    r"""On finite classes with $\beta \ge \log(|\Xi| / \delta)$, with probability $1 - 2 \delta$
    MOMLE's policy regret has the claimed form, with the number of policies in place of $d_E$.

    At the printed K the bound is $H (m + \sqrt{3 \beta}) \sqrt{|\Pi| T}$. The number of policies
    bounds the Eluder count of the visible laws, and on the lock both are exponential in H. Neither
    the revealing nor the posterior-Lipschitz assumption is needed: by the repaired Proposition 2, a
    policy that is worse by $H \Delta$ is chosen only while it has at most $3 \beta / \Delta^2$
    episodes of data. The 3 comes from there, and we know no class that needs it.

    Each warm-up episode is charged in full, which covers every opponent with memory m. Here
    $\delta = 0.05$, H = 1, and K divides T; otherwise the episodes left over add at most H K.
    """
    tc.assume(tc.ge(beta, tc.log(len(shapes) / DELTA)))
    laws, T = drawn_together(shapes, spread), K * b
    true_values = laws[0] @ returns
    bound = policies * b + tc.sqrt(3 * beta * policies * T) + (m - 1) * K

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, beta, m)
        return tc.le(worst_regret(true_values, T, choices), bound, trivial=T)

    return tc.with_probability(1 - 2 * DELTA, trial)
