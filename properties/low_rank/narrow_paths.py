"""Games with a known model, in which uniform actions seldom meet the feature that has the bonus."""

from dataclasses import replace
from typing import cast

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, exact, eye, frac, number, zeros
from theorycheck.games.factors import Factors, class_of
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import MLE, OVI, Bonus, Data, Fit, Plan, parameters
from theorycheck.learners.ovi.planning import widths

from .induction import any_positive, with_symbols
from .latent_runs import output_of_a_run, repaired_learner

LONE, CROWD = range(2)


def on_a_narrow_path(
    A: Number,
    N: Number,
    delta: Number,
    bait: Number = 0,
    H: int = 2,
    L: int = 1,
    contexts: int = 1,
    copies: Number = 1,
) -> OVI:
    """The learner in a game with a known model, where one action among A keeps to a path.

    Each step of the path shows one of some equally likely `contexts`, and the lone action has a
    latent for each. The other actions leave the path for good, by one last latent. They pay `bait`
    at the first step, and nothing else pays.
    """
    d, off = contexts + 1, contexts
    features = np.stack([eye(d), eye(d)[[off] * d]], axis=1)
    on_the_path = (1 - eye(d)[off]) / contexts
    step = Factors(features, np.stack([*[on_the_path] * contexts, eye(d)[off]]))
    rewards = zeros((1, H, d, 2))
    rewards[0, 0, :, CROWD] = number(bait)
    game = LowRankGame((2,), on_the_path, [step] * (H - 1), rewards).windows
    models, merged = [class_of([step])] * (H - 1), number([1, A - 1])
    return repaired_learner(game, models, merged, L=L, copies=copies, N=N, delta=delta)


NARROW_PATHS = {
    "A": tc.Size(2, 10**7),
    "H": tc.Size(2, 8),
    "L": tc.Size(1, 3),
    "contexts": tc.Size(1, 8),
    "copies": tc.Size(1, 10**6),
    "decades": tc.Size(6, 15),
    "delta": tc.Real(1e-15, 0.1, log=True),
}


def hard_paths(**more: Number) -> list[dict[str, Number]]:
    """A path for each part of the bound: many actions, a long window, many latents."""
    base = {"H": 8, "L": 1, "contexts": 1, "copies": 1, "decades": 15, "delta": 1e-15, **more}
    return [
        base | {"A": 10**6, "H": 2},
        base | {"A": 10**4, "decades": 12},
        base | {"A": 16, "L": 3, "decades": 12},
        base | {"A": 100, "contexts": 8, "copies": 10**6},
        base | {"A": 1000, "contexts": 8, "decades": 11, "delta": 1 / 10},
    ]


def returned_actions(agent: OVI, rng: np.random.Generator) -> list[Array]:
    """For each step and window. A single player's policy is deterministic."""
    policy, _ = output_of_a_run(agent, rng)
    return [rule.argmax(axis=1) for rule in policy]


def counts_after(lone: Number, crowd: Number) -> Array:
    """The data (X, A, O) of a path of two steps, where each action has one outcome."""
    return np.asarray(number([[[lone, 0], [0, crowd]], [[0, 0], [0, 0]]]))


def known_fits(agent: OVI) -> list[Fit]:
    """The class holds only the truth, so the data do not matter."""
    return cast(MLE, agent.representation).fit([counts_after(1, 1)])


def plan_after(agent: OVI, lone: Number, crowd: Number, n: Number) -> Plan:
    """The plan on those data, with the alpha of iteration n."""
    counts = [counts_after(lone, crowd)]
    return agent.plan_with(known_fits(agent), Data(counts, counts), n)


@with_symbols
def no_earlier_certificate_is_smaller() -> bool:
    """On a path of two steps, for all counts: alpha grows with n, the lone action's width falls
    with its own tries alone, and the certificate is at least twice that action's bonus."""
    A, n, tries, more, others, ridge = map(any_positive, ["A", "n", "c", "m", "o", "lambda"])
    agent = on_a_narrow_path(1 + A, 1 + n, frac(1, 10))
    features = known_fits(agent)[0].features

    def squared_width(lone: Number, crowd: Number) -> Number:
        return widths(features, counts_after(lone, crowd), ridge)[0, LONE] ** 2

    def covers_the_lone_bonus(bonuses: list[Number]) -> bool:
        alphas = exact(bonuses) / widths(features, counts_after(tries, others), ridge)
        plan = plan_after(replace(agent, rule=lambda *_: Bonus(alphas, ridge)), tries, others, 1)
        return bool(plan.certificate >= 2 * plan.estimate.bonuses[0][0, LONE])

    first, later = (parameters.theorem_10(agent.sizes, each).alpha ** 2 for each in (1, 1 + n))
    falls = squared_width(0, others) > squared_width(tries, others) > squared_width(tries + more, 0)
    cap = agent.game.horizon
    levels = [cap / (1 + n + more), cap / (1 + n), cap, cap + n]
    pairs = [[lone, crowd] for lone in levels for crowd in levels]
    return bool(first < later and falls and all(map(covers_the_lone_bonus, pairs)))
