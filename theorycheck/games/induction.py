"""An equilibrium of a JSON game by backward induction: in rationals, unless the game is large."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array, Number, exact
from theorycheck.equilibria.checked import checked_equilibrium
from theorycheck.equilibria.refining import marginals, product
from theorycheck.errors import InputError
from theorycheck.games import windows
from theorycheck.games.formats import JsonGame
from theorycheck.games.pomg import POMG
from theorycheck.games.structure import decoding_depth

#: The most that is solved in rationals: stage games in all, and numbers in their laws and beliefs.
MAX_EXACT_STAGES, MAX_EXACT_SIZE = 5_000, 500_000
#: Mixed play can double the digits at every step, so longer chances are rounded to this many bits.
CHANCE_BITS = 512

_rationals = np.frompyfunc(lambda number: exact(number).value, 1, 1)


@dataclass(frozen=True)
class Solution:
    """The values and the gap are FLINT rationals if `is_exact`, and else floats."""

    window: int
    values: list[Number]
    gap: Number
    is_exact: bool


def induct(content: JsonGame, horizon: int, discount: float, concept: str) -> Solution:
    """Play on the shortest windows that fix the belief. All players see the joint history."""
    pomg = content.to_pomg(horizon)
    depth = decoding_depth(pomg)
    game = windows.window_game(pomg, depth)
    if _is_small(game, pomg.states):
        # Beliefs that floats take to be equal may differ, and then need longer windows.
        with suppress(InputError):
            return _in_rationals(content, horizon, exact(repr(discount)), concept)
    game = _discounted(game, discount)
    rules = windows.equilibrium(game, concept)
    gap = max(0.0, float(windows.gaps(game, rules, concept).max()))
    return Solution(depth, windows.values(game, rules).tolist(), gap, is_exact=False)


def _is_small(game: windows.WindowGame, states: int) -> bool:
    size = sum(table.size for table in (*game.law, *game.rewards)) * states
    return sum(map(len, game.labels)) <= MAX_EXACT_STAGES and size <= MAX_EXACT_SIZE


def _discounted(game: windows.WindowGame, discount: Number) -> windows.WindowGame:
    return replace(game, rewards=[paid * discount**h for h, paid in enumerate(game.rewards)])


def _in_rationals(content: JsonGame, horizon: int, discount: Number, concept: str) -> Solution:
    pomg = content.to_pomg(horizon, exact=True)
    for depth in range(1, horizon + 1):
        if _decodes(pomg, depth):
            break
    game = _discounted(windows.window_game(pomg, depth), discount)
    rules = windows.equilibrium(game, concept, _solve_stages)
    gap = max(fmpq(0), *_rationals(windows.gaps(game, rules, concept)))
    return Solution(depth, list(_rationals(windows.values(game, rules))), gap, is_exact=True)


def _decodes(pomg: POMG, length: int) -> bool:
    counts = []
    for step in windows.window_beliefs(pomg, length):
        counts.append(len(step.labels))
        if sum(counts) > MAX_EXACT_STAGES:
            raise InputError("too many windows for rationals")
    return len(counts) == pomg.horizon


def _solve_stages(games: Array, concept: str) -> Array:
    joints = [_shortened(checked_equilibrium(game, concept), concept) for game in _rationals(games)]
    return np.asarray(exact(np.stack(joints)))


def _shortened(joint: Array, concept: str) -> Array:
    if max(chance.height_bits() for chance in joint.ravel()) <= CHANCE_BITS:
        return joint
    return product(list(map(_rounded, marginals(joint)))) if concept == "ne" else _rounded(joint)


def _rounded(law: Array) -> Array:
    whole = 2**CHANCE_BITS
    rounded = np.frompyfunc(lambda chance: fmpq((chance * whole).floor(), whole), 1, 1)(law)
    rounded.flat[law.argmax()] += 1 - rounded.sum()
    return np.asarray(rounded)
