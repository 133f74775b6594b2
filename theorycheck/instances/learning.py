"""Each OVI algorithm by name, set up for any POMG: its window, rank, model class and parameters."""

from dataclasses import dataclass, replace
from math import log, prod, sqrt
from typing import Literal

import numpy as np

from theorycheck.arithmetic import to_float
from theorycheck.errors import InputError
from theorycheck.games.factors import factorise, law_rank
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG
from theorycheck.games.windows import WindowGame, window_beliefs, window_game
from theorycheck.instances.model_classes import game_class, model_class
from theorycheck.learners.ovi import (
    MLE,
    OVI,
    PSR,
    SDR,
    DiscreteLLVR,
    GaussianLLVR,
    Representation,
    Rule,
    Sizes,
    parameters,
)
from theorycheck.learners.ovi.psr import predictive_states

#: The most triples (window, joint action, next observation) at one step.
MAX_TRANSITIONS = 200_000

#: Each algorithm's bonus rule as printed, and repaired.
RULES: dict[str, tuple[Rule, Rule]] = {
    "mle": (parameters.theorem_6, parameters.lemma_17),
    "sdr": (parameters.theorem_7, parameters.theorem_7),
    "llvr": (parameters.theorem_10, parameters.theorem_10_repaired),
    "llvr-gaussian": (parameters.theorem_10, parameters.theorem_10_repaired),
    "psr": (parameters.theorem_50, parameters.lemma_17),
    "offline": (parameters.lemma_45, parameters.lemma_45_repaired),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """`rank` and `window` are by default the least that the game has."""

    concept: str = "ne"
    oracle: bool = False
    as_printed: bool = False
    parameters: Literal["theorem", "experiment"] = "theorem"
    rank: int | None = None
    window: int | None = None
    models: int = 64


def prepare(
    game: POMG,
    algorithm: str,
    episodes: int,
    rng: np.random.Generator,
    options: Options | None = None,
) -> OVI:
    """The agent for a game whose rewards lie in [0, 1], for a run of that many episodes."""
    options = options or Options()
    if algorithm not in RULES:
        raise InputError(f"unknown algorithm {algorithm!r}: use {', '.join(RULES)}")
    game = POMG(*map(to_float, (game.initial, game.emissions, game.transitions, game.rewards)))
    L = _window(game, algorithm, options.window)
    windows = window_game(game, L)
    if algorithm in ("mle", "psr"):
        entries = options.models * sum(law.size for law in windows.law)
        require_room(entries, f"a class of {options.models} models")

    A = prod(game.actions)
    sizes = Sizes(H=game.horizon, A=A, d=1, N=episodes, log_models=log(options.models), L=L)
    representation: Representation
    if algorithm == "psr":
        states = predictive_states(game)
        d = _rank(options.rank, states.rank, game.states, "core tests")
        sizes = replace(sizes, d=d, S=game.states, gamma=states.conditioning)
        rivals = game_class(game, rng, options.models, _least_error(episodes))
        representation = PSR.of(rivals, windows)
        # Even as printed, this algorithm explores with the actions of its core tests.
        uniform_steps = states.test_length
    else:
        representation, sizes = _low_rank(windows, algorithm, sizes, options, rng)
        uniform_steps = 0 if options.as_printed else L

    printed, repaired = RULES[algorithm]
    rule = printed if options.as_printed else repaired
    if options.parameters == "experiment":
        rule = parameters.experiment
    agent = OVI(windows, representation, rule, sizes, options.concept, options.oracle)
    return replace(agent, uniform_steps=uniform_steps, reward_free=not options.as_printed)


def _least_error(episodes: int) -> float:
    """A class needs wrong models that all these episodes cannot rule out, or it shows no rate."""
    return min(1e-5, 0.1 / sqrt(episodes))


def _window(game: POMG, algorithm: str, asked: int | None) -> int:
    H = game.horizon
    if algorithm == "psr":
        if asked not in (None, H):
            raise InputError(f"psr plans on whole histories, so its window is {H}, not {asked}")
        asked = H
    if asked is not None and not 1 <= asked <= H:
        raise InputError(f"a window holds from 1 to the game's {H} observations, not {asked}")
    least = next(L for L in range(1, H + 1) if _decodes(game, L))
    if asked is not None and asked < least:
        raise InputError(f"the game is not {asked}-decodable: its least window is {least}")
    return asked if asked and _decodes(game, asked) else least


def _decodes(game: POMG, L: int) -> bool:
    """Whether the game is L-decodable. Too large a game is refused before its next step."""
    steps = 0
    for step in window_beliefs(game, L):
        transitions = len(step.labels) * prod(game.actions) * prod(game.observations)
        steps += 1
        if steps < game.horizon and transitions > MAX_TRANSITIONS:
            raise InputError(
                f"with windows of length {L}, step {steps - 1} has {transitions:,} transitions, "
                f"and the limit is {MAX_TRANSITIONS:,}. Use a shorter horizon."
            )
    return steps == game.horizon


def _rank(asked: int | None, least: int, most: int, what: str) -> int:
    if asked is not None and not least <= asked <= most:
        raise InputError(
            f"the game cannot have rank {asked}: its {what} have rank {least}, "
            f"and room for at most {most}"
        )
    return asked or least


def _low_rank(
    windows: WindowGame, algorithm: str, sizes: Sizes, options: Options, rng: np.random.Generator
) -> tuple[Representation, Sizes]:
    least = max(map(law_rank, windows.law), default=1)
    most = max((law.shape[-1] for law in windows.law), default=1)
    d = _rank(options.rank, least, most, "laws of the next observation")
    if algorithm == "mle":
        truth = [factorise(law) for law in windows.law]
        models = model_class(truth, rng, options.models, _least_error(sizes.N))
        return MLE(models), replace(sizes, d=d)

    # A continuous class has no size. Its number of parameters stands in for the logarithm.
    rows = max((law[..., 0].size for law in windows.law), default=1)
    sizes = replace(sizes, d=d, log_models=d * (rows + most))
    if algorithm == "sdr":
        return SDR(d, "history" if options.as_printed else "observation"), sizes
    if algorithm == "llvr-gaussian":
        gaussian = GaussianLLVR(d)
        return gaussian, replace(sizes, d=gaussian.features)
    return DiscreteLLVR(d), sizes
