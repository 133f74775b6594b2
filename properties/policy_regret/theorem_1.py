"""Theorem 1 and Corollary 1: MOMLE's policy regret.

The counterexamples grow without bound, so no run can exhibit them whole. The facts that they rest
on are checked at small sizes in `theorem_1_facts`.
"""

from typing import Any

import theorycheck as tc
from theorycheck.arithmetic import Array, Number

from . import paper
from .lock_class import LENGTHS, ON_GROWING_LOCKS, LockRun
from .momle_runs import RUN_COST, RUNS, Choices, allowed_error, momle_choices, overrated_arms
from .regret_bounds import DELTA, THEOREM_1, USUAL_DIMENSION, any_polylog, radius, theorem_bound

USES = ["Proposition 1", "Lemma 4", "Remark 4", "Equation 3", "Lemma 11", "Lemma 12", "Algorithm 1"]


@paper.claim("Theorem 1", tex=THEOREM_1, reading=USUAL_DIMENSION, uses=USES, **ON_GROWING_LOCKS)
@tc.forall(length=LENGTHS)
def theorem_1(length: int) -> tc.Relation:
    r"""MOMLE's policy regret is at most $H (m + \sqrt\beta) \sqrt{d_E T}$ up to any power of log T,
    where $d_E$ is the Eluder count of the world and adversary operators.

    The class holds a combination lock for each of $M = 2^{H-2}$ secrets. It is 2-step revealing
    with $\alpha \ge 1$, but only through an action that the known opponent never takes (m = 1, L =
    0). The operators' count is at most 2 (H - 2), yet all wrong guesses look alike, so each takes a
    batch. The bound is given a factor $T^{1/8}$. The operators are those of the repaired Lemma 1.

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
    reading=f"{USUAL_DIMENSION}, for kappa = 1",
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

    One of A arms pays. Lemma 1's W does not depend on the action, so every wrong model has the same
    error at the one input that matters, and the Eluder count is 1. With $T = A^2$, each wrong arm
    takes a batch. Unlike the lock, this yields to a hidden factor A, or to a W indexed by the
    action.
    """
    T = A**2
    return tc.lesssim((A - 1) * A, theorem_bound(2, 1, radius(A, A), 1, T) * any_polylog(T))


def worst_regret(laws: Array, returns: Array, T: int, choices: Choices) -> Number:
    """The policy regret, if every warm-up episode costs the most that it can."""
    values, lengths = laws[0] @ returns, choices.counts.sum(axis=1)
    return ((values.max() - values[choices.policies]) * lengths).sum() + (T - lengths.sum())


@paper.claim(
    "Theorem 1",
    tex=r"PR(T) \le H |\Pi| T / K + H \sqrt{\lambda |\Pi| T} + H (m - 1) \cdot \text{switches}",
    reading="repaired: finite classes, visible laws, a first warm-up",
    examples=lambda: [{**arms, "m": 3} for arms in overrated_arms()],
    cost=RUN_COST,
)
@tc.forall(**RUNS, m=tc.Size(1, 5))
def theorem_1_repaired(laws: Array, returns: Array, K: int, b: int, m: int) -> tc.Relation:
    r"""On finite classes, with probability 0.9, MOMLE's policy regret has the claimed
    form with the number of policies in place of $d_E$.

    That number bounds the Eluder count of the visible laws, and on the lock both are exponential in
    H. Neither the revealing nor the posterior-Lipschitz assumption is needed. Each warm-up episode
    is charged in full, which covers every opponent with memory m.
    """
    policies, T = laws.shape[1], K * b
    learning = policies * b + tc.sqrt(allowed_error(laws, K) * policies * T)

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b, m)
        bound = learning + (m - 1) * choices.warm_ups.sum()
        return tc.le(worst_regret(laws, returns, T, choices), bound, trivial=T)

    return tc.with_probability(1 - 2 * DELTA, trial)


@paper.claim(
    "Corollary 1",
    tex=r"PR(T) = \tilde O\left(H (m + \sqrt\beta)"
    r" \sqrt{(d_w O_A^\kappa + d_{\mathrm{adv}} B) T}\right)",
    reading="as printed, with only the truth linear",
    uses=["Theorem 1", "Lemma 2", "Example 1", "Example 2"],
    **ON_GROWING_LOCKS,
)
@tc.forall(length=LENGTHS)
def corollary_1(length: int) -> tc.Relation:
    r"""If the true world and opponent are linear, MOMLE's policy regret is at most Theorem 1's
    bound with $d_w O_A^\kappa + d_{\mathrm{adv}} B$ for $d_E$, up to any power of log T.

    Examples 1 and 2 constrain only the truth. Theorem 1's lock fits them: its opponent is constant,
    so $d_{\mathrm{adv}} = 1$, and it has 4 beliefs at each step, so $d_w = 4 H$ is enough. The
    lock says nothing of a class whose every model is linear in the same known weights.
    """
    lock, (O, B, kappa) = LockRun(length), (3, 2, 2)
    bound = theorem_bound(lock.H, 1, lock.beta, 4 * lock.H * O**kappa + B, lock.T)
    return tc.lesssim(lock.wasted, bound * any_polylog(lock.T))


def many_mixtures() -> list[dict[str, Any]]:
    """Eight mixtures of two arms, and a rival that overrates the worse arm."""
    features = [[i / 7, 1 - i / 7] for i in range(8)]
    columns = [[[0.5, 0.5], [1, 0]], [[0.5, 0.5], [0, 1]]]
    sizes = {"K": 80, "b": 2000}
    return [{"columns": columns, "features": features, "returns": [0, 1], **sizes}]


@paper.claim(
    "Corollary 1",
    tex=r"PR(T) \le H D T / K + \frac H2 \sqrt{N (\lambda + 2 d) D T},"
    r" \quad D = 2 d \log(1 + T / d)",
    reading="repaired: every model's visible law is linear in known features",
    examples=many_mixtures,
    cost=4 * RUN_COST,
)
@tc.forall(
    **{name: RUNS[name] for name in ("models", "outcomes", "returns", "b")},
    policies=tc.Size(2, 8),
    d=tc.Size(1, 2),
    columns=tc.Simplex("models", "d", "outcomes"),
    features=tc.Simplex("policies", "d"),
    K=tc.Size(40, 80),
)
def corollary_1_repaired(
    columns: Array, features: Array, returns: Array, K: int, b: int
) -> tc.Relation:
    r"""If each model's law of the N trajectories is a mixture of d columns, with weights that
    depend only on the policy, then with probability 0.9 the regret depends on d and not
    on the number of policies.

    The constants are those of the elliptical potential argument, and m = 1.
    """
    laws, (_, d, N), T = features @ columns, columns.shape, K * b
    D = 2 * d * tc.log(1 + T / d)
    bound = D * b + tc.sqrt(N * (allowed_error(laws, K) + 2 * d) * D * T) / 2

    def trial(draw: tc.Draw) -> tc.Relation:
        choices = draw.simulate(momle_choices, laws, returns, K, b)
        return tc.le(worst_regret(laws, returns, T, choices), bound, trivial=T)

    return tc.with_probability(1 - 2 * DELTA, trial)
