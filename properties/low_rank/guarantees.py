"""Quantities that the guarantees for Algorithm 1 are stated in."""

from collections.abc import Sequence
from math import prod

import numpy as np

import theorycheck as tc
from theorycheck.arithmetic import Array, Number
from theorycheck.games.factors import Factors
from theorycheck.games.windows import Rules, WindowGame, gaps, values
from theorycheck.learners.ovi import Sizes


def sizes_of(
    game: WindowGame, models: Sequence[Factors], N: Number, delta: Number, L: int = 1
) -> Sizes:
    """H counts the steps, and |M| the models of one step."""
    log_models = tc.log(max(len(step) for step in models))
    A, d = prod(game.actions), max(step.rank for step in models)
    return Sizes(H=game.horizon, A=A, d=d, N=N, log_models=log_models, delta=delta, L=L)


def deviation_values(game: WindowGame, policy: Rules, concept: str) -> Array:
    """The most that each player can get by deviating alone, seeing all observations."""
    return np.asarray(values(game, policy) + gaps(game, policy, concept))
