"""Runs of OVI with LLVR and uniform actions, on games with millions of actions and latents.

Identical actions are merged into one, by `OVI.shares`. Latents come in blocks of `copies` alike,
as in `BlockKernel`, with the eigenvalue 1 on each block.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number, ones
from theorycheck.games.factors import Factors
from theorycheck.games.windows import Rules, WindowGame
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import MLE, OVI, Plan, Sizes, geometric, parameters, run
from theorycheck.learners.ovi.planning import widths
from theorycheck.learners.ovi.sampling import occupancies

from .whole_runs import mixtures, steps_of


def repaired_learner(
    game: WindowGame,
    models: Sequence[Factors],
    merged: Array,
    *,
    L: int,
    copies: Number,
    N: Number,
    delta: Number,
) -> OVI:
    """With H and C^2 in alpha. Joint action a of the game stands for merged[a] identical ones."""
    A, d = merged.sum(), models[0].rank
    sizes = Sizes(H=game.horizon, A=A, d=d, N=N, log_models=tc.log(len(models[0])), delta=delta)
    sizes = replace(sizes, L=L, kernel=ones(d) / copies)
    rule = parameters.theorem_10_repaired
    return OVI(game, MLE(models), rule, sizes, uniform_steps=L, shares=merged / A)


_MODEL = tc.Built(
    steps_of,
    features=tc.Simplex(
        lambda H: H - 1, lambda O, L: O**L, lambda rows, columns: rows * columns, "d"
    ),
    emissions=tc.Simplex(lambda H: H - 1, "d", "O"),
)
#: Two players choose a row and a column, and the last row stands for a `crowd` of identical ones.
#: The state is the last L observations. With 3 observations, a long game could have more branches
#: than the four plans of a run can explore.
GAMES = {
    "L": tc.Size(1, 2),
    "O": tc.Size(2, 3),
    "H": tc.Size(2, lambda O, L: 8 if O**L == 2 else L + 2),
    "d": tc.Size(1, "O"),
    "rows": tc.Size(2, 3),
    "columns": tc.Size(1, 2),
    "crowd": tc.Size(1, 10**7),
    "copies": tc.Size(1, 10**6),
    "initial": tc.Simplex("O"),
    "rewards": tc.Real(0, 1, shape=(2, "H", "O", lambda rows, columns: rows * columns)),
    "truth": _MODEL,
    "rival": _MODEL,
    "delta": tc.Real(1e-15, 0.1, log=True),
}


def with_kept_observations(models: Factors) -> Factors:
    """The same class, with the observations that stay in the window as part of the latent.

    LLVR needs a latent that determines the law of the whole next window.
    """
    count, X, A, _ = models.features.shape
    kept = X // models.emissions.shape[-1]
    stays = np.eye(kept, dtype=int)[np.arange(X) % kept]
    features = stays[:, None, :, None] * models.features[..., None, :]
    emissions = np.concatenate([models.emissions] * kept, axis=1)
    return Factors(features.reshape(count, X, A, -1), emissions)


def learner_in(problem: dict[str, Any], concept: str) -> OVI:
    """For one of `GAMES`, and 10^`decades` iterations."""
    truth, actions = problem["truth"], (problem["rows"], problem["columns"])
    game = LowRankGame(actions, problem["initial"], truth, problem["rewards"], problem["L"]).windows
    pairs = zip(truth, problem["rival"], strict=True)
    models = [with_kept_observations(mixtures(*pair)) for pair in pairs]
    merged = np.ones(actions, dtype=int)
    merged[-1] = problem["crowd"]
    given = {name: problem[name] for name in ("L", "copies", "delta")}
    agent = repaired_learner(game, models, merged.ravel(), N=10 ** problem["decades"], **given)
    return replace(agent, concept=concept)


def coins(truth: list[Number], rival: list[Number], pays: list[Number]) -> dict[str, Any]:
    """One of `GAMES`: a lone action and the crowd each pay at once, and win 1 with some chance."""

    def model(chances: list[Number]) -> dict[str, Any]:
        laws = [[1 - chance, chance] for chance in chances]
        return {"features": [[laws, laws]], "emissions": [[[1, 0], [0, 1]]]}

    rewards = [[pays, pays], [[0, 0], [1, 1]]]
    sizes = {"L": 1, "H": 2, "O": 2, "d": 2, "rows": 2, "columns": 1, "crowd": 1, "copies": 1}
    game = {"initial": [1, 0], "rewards": [rewards] * 2, "truth": model(truth)}
    return sizes | game | {"rival": model(rival), "delta": 1 / 100}


def underrated_coins() -> list[dict[str, Any]]:
    """The likeliest model often wins too rarely: with many latents, and with many actions."""
    return [
        coins([0.5, 0.5], [0.25, 0.25], pays=[0, 0]) | {"copies": 10**6, "decades": 2},
        coins([0.5, 0], [0, 0], pays=[0, 0.25]) | {"crowd": 10**6, "decades": 6},
        coins([0.5, 0.5], [0, 0], pays=[0, 0]) | {"copies": 10**6, "decades": 12},
    ]


def overrated_coins() -> list[dict[str, Any]]:
    """The same, where it wins too often."""
    return [
        coins([0.5, 0.5], [0.75, 0.75], pays=[0, 0]) | {"copies": 10**6, "decades": 2},
        coins([0.5, 1], [1, 1], pays=[0.25, 0]) | {"crowd": 10**6, "decades": 6},
        coins([0.5, 0.5], [1, 1], pays=[0, 0]) | {"copies": 10**6, "decades": 12},
    ]


def hard_games() -> list[dict[str, Any]]:
    """A known model in which only a lone action keeps to a path, for each part of the bound."""

    def path(H: int, bait: Number, L: int = 1) -> dict[str, Any]:
        on, off = [1, 0], [0, 1]
        model = {
            "features": [[[on, off], [off, off]] * 2 ** (L - 1)] * (H - 1),
            "emissions": [[on, off]] * (H - 1),
        }
        rewards = [[[0, bait]] * 2, *[[[0, 0]] * 2] * (H - 1)]
        game = {"initial": on, "rewards": [rewards] * 2, "truth": model, "rival": model}
        sizes = {"L": L, "H": H, "O": 2, "d": 2, "rows": 2, "columns": 1, "copies": 1}
        return game | sizes | {"decades": 15, "delta": 1e-15, "concept": 0}

    return [
        path(H=2, bait=0.3) | {"crowd": 10**6},
        path(H=4, bait=0, L=2) | {"crowd": 300},
        path(H=8, bait=0) | {"crowd": 10**5},
        path(H=3, bait=0) | {"crowd": 1000, "copies": 10**6},
    ]


def plans_of_a_run(agent: OVI, rng: np.random.Generator) -> list[tuple[int, Plan]]:
    """Three plans, each with its iteration. The value lemmas hold or fail on any schedule."""
    N = agent.sizes.N
    return [(each.n, each.latest) for each in run(agent, [1, isqrt(N), N], rng)]


def feature_norms(agent: OVI, plan: Plan) -> Array:
    """Of each step, window and action in turn: the bonus without alpha and without its cap."""
    ridge = agent.rule(agent.sizes, 1).ridge
    steps = zip(plan.estimate.fits, plan.data.covering, strict=True)
    return np.concatenate([widths(fit.features, counts, ridge).ravel() for fit, counts in steps])


def visits(model: WindowGame, policy: Rules) -> Array:
    """The chance of each step, window and action that has a bonus, in the same order."""
    return np.concatenate([chances.ravel() for chances in occupancies(model, policy)[:-1]])


def output_of_a_run(agent: OVI, rng: np.random.Generator) -> tuple[Rules, float]:
    """The returned policy and its certificate.

    Four plans leave a constant share of the iterations for each of up to 3 directions.
    """
    N = agent.sizes.N
    *_, last = run(agent, [1, N // 16, N // 4, N], rng)
    return agent.output(last), last.best.certificate


def mean_certificate(agent: OVI, rng: np.random.Generator) -> float:
    """Over N iterations. There is a plan at each power of 10, which counts until the next.

    Fewer would not do: a plan that has just met a new direction has a large certificate, and if
    that counts for a hundred times its own data, it alone breaks a bound that the algorithm meets.
    """
    N = agent.sizes.N
    schedule = geometric(N, per_decade=1)[:-1]
    certificates = [each.latest.certificate for each in run(agent, schedule, rng)]
    return float(np.diff([*schedule, N + 1]) @ certificates / N)
