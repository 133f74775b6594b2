"""Theorem 2: without the Lipschitz condition, regret can be exponential in the horizon."""

from collections.abc import Callable
from functools import cache

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games import Policy
from theorycheck.games.laws import values
from theorycheck.games.policies import open_loop_policy
from theorycheck.games.posterior import response_gaps
from theorycheck.games.revealing import emission_action_matrices
from theorycheck.instances.locks import punishing_game, punishing_opponent, secrets

from . import paper
from .settings import Variables

LOWER_BOUND = r"\Pr\left[\mathrm{PR}(T) \ge \tfrac12 \min\{A^{H-2}, T\}\right] \ge \tfrac12"


@paper.claim(
    "Theorem 2 (part i)",
    tex=r"\forall L \; \exists \pi, \nu, \tau_B: \|g(\cdot|\tau_B,\pi) - g(\cdot|\tau_B,\nu)\|_1"
    r" > L \|S_{\tau_B}(\pi) - S_{\tau_B}(\nu)\|_1",
    reading="as printed, with randomised policies in the class",
    uses=["Assumption 1"],
    cost=50,
)
@tc.forall(
    A=tc.Size(2, 3),
    H=tc.Size(2, lambda A: 6 - A),
    plan=tc.Index("A", shape=("H",)),
    L=tc.Real(1, 1e6, log=True),
)
def not_posterior_lipschitz(A: int, H: int, plan: Array, L: Number) -> tc.Relation:
    """The paper's opponent, which has memory 1 and is stationary, is not posterior-Lipschitz for
    any constant.

    It cooperates only with a policy that is sure to follow `plan` at all $H$ steps, and punishes
    one that strays with a tiny probability. The proof's own witness, a history that alternates,
    has probability 0 under both responses. If only the first $H - 2$ actions were tested, the
    response would be constant at $H = 2$.
    """
    game, follower = punishing_game(H, A), open_loop_policy(3, A, list(plan))
    slip = 1 / (2 * L)
    strayer = Policy((1 - slip) * follower.table + slip / A)
    opponent = punishing_opponent(game, list(plan))
    responses, forecasts = response_gaps(game, opponent, [(follower,), (strayer,)])
    return tc.gt(responses[0], L * forecasts[0])


@paper.claim(
    "Theorem 2 (part ii)",
    tex=r"\min_h \sigma_{\min}(M_h^{(2)}) \ge 1",
    uses=["Definition 1"],
    cost=30,
)
@tc.forall(A=tc.Size(2, 21), H=tc.Size(2, 11))
def two_step_revealing(A: int, H: int) -> list[tc.Relation]:
    """The paper's world is revealing in two steps with $\\alpha = 1$.

    The proof finds the singular value 1 from the rows of one pair of actions. With all the rows of
    Definition 1 it is $\\sqrt{A}$, which is checked too. As rewards lie in $[0, 1]$, zero-sum has
    to mean constant-sum.
    """
    matrices = np.array(emission_action_matrices(punishing_game(H, A), kappa=2))
    squared = tc.eig_min(matrices.mT @ matrices)
    return [tc.ge(squared, 1), tc.eq(squared, A)]


@cache
def padded_secrets(A: int, H: int, length: int) -> list[tuple[int, ...]]:
    """The paper leaves the actions after the secret arbitrary; here they are 0."""
    return [(*secret, *[0] * (H - length)) for secret in secrets(A, length)]


@cache
def earned(A: int, plan: tuple[int, ...], guess: tuple[int, ...]) -> Number:
    """The value of an episode in which the learner plays `guess` and the opponent wants `plan`."""
    game, policy = punishing_game(len(plan), A), open_loop_policy(3, A, guess)
    return values(game, [policy, punishing_opponent(game, plan).steady(policy)])[0]


def learners(least_horizon: int, secret_count: Callable[..., int]) -> Variables:
    """Every deterministic learner that keeps a paying policy: all failures look the same to it."""
    return {
        "A": tc.Size(2, 3),
        "H": tc.Size(least_horizon, 4),
        "T": tc.Size(1, 10),
        "guesses": tc.Index(secret_count, shape=("T",)),
    }


def regret_of_guessing(draw: tc.Draw, A: int, H: int, length: int, guesses: Array) -> Number:
    """Draw a secret of this length. The learner tries `guesses` and keeps the first that pays."""
    plans = padded_secrets(A, H, length)
    plan = plans[draw.categorical(np.ones(len(plans)) / len(plans))]
    best_so_far = np.maximum.accumulate([earned(A, plan, plans[guess]) for guess in guesses])
    return (earned(A, plan, plan) - best_so_far).sum()


@paper.claim(
    "Theorem 2 (part iii)",
    tex=LOWER_BOUND,
    reading="as printed, on a family with a longer secret",
    examples=[{"A": 2, "H": 3, "T": 4, "guesses": [0, 1, 2, 3]}],
    cost=20,
)
@tc.forall(**learners(2, lambda A, H: A ** (H - 1)))
def lower_bound(A: int, H: int, T: int, guesses: Array) -> tc.Relation:
    """Some finite family forces regret $\\min(A^{H-2}, T)/2$ on every learner, with probability at
    least one half.

    The theorem asks only that a family exist, and the proof's game with a secret of $H - 1$ actions
    serves, even without the factor 1/2. The learners tried are deterministic; any other is a
    mixture of such.

    The bound stops growing in $T$, so it shows an exponential cost. It does not show that regret
    cannot be sublinear, which the text before it claims.
    """

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.ge(regret_of_guessing(draw, A, H, H - 1, guesses), min(A ** (H - 2), T) / 2)

    return tc.with_probability(1 / 2, trial)


@paper.claim(
    "Theorem 2 (part iii)",
    tex=LOWER_BOUND + r", \quad H \ge 3",
    reading="for the proof's own family",
    scope="step",
    examples=[{"A": 3, "H": 3, "T": 3, "guesses": [0, 1, 2]}],
    expect="refuted",
    cost=10,
)
@tc.forall(**learners(3, lambda A, H: A ** (H - 2)))
def lower_bound_construction(A: int, H: int, T: int, guesses: Array) -> tc.Relation:
    """On the proof's family, with a secret of $H - 2$ actions, every learner has regret at least
    $\\min(A^{H-2}, T)/2$ for at least half of the secrets. A failure is a matter of rounding, and
    the theorem survives.

    The proof counts $M/2$ episodes, which is no whole number if the number $M$ of secrets is odd.
    At $H = 2$, which is left out here, the family has one member and there is nothing to learn.
    """

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.ge(regret_of_guessing(draw, A, H, H - 2, guesses), min(A ** (H - 2), T) / 2)

    return tc.with_probability(1 / 2, trial)


@paper.claim(
    "Theorem 2 (part iii)",
    tex=r"\Pr\left[\mathrm{PR}(T) \ge \min\{\lfloor A^{H-2}/2 \rfloor, T\}\right] \ge \tfrac12",
    reading="repaired: the proof's own family, rounding down",
    scope="step",
    examples=[{"A": 3, "H": 4, "T": 9, "guesses": list(range(9))}],
    cost=15,
)
@tc.forall(**learners(2, lambda A, H: A ** (H - 2)))
def lower_bound_rounded(A: int, H: int, T: int, guesses: Array) -> tc.Relation:
    """On the proof's family, every learner has regret at least
    $\\min(\\lfloor A^{H-2}/2 \\rfloor, T)$ for at least half of the secrets.
    """

    def trial(draw: tc.Draw) -> tc.Relation:
        return tc.ge(regret_of_guessing(draw, A, H, H - 2, guesses), min(A ** (H - 2) // 2, T))

    return tc.with_probability(1 / 2, trial)
