"""An equilibrium of a JSON game by backward induction: in rationals, unless the game is large."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array, Exact, Number
from theorycheck.arithmetic.text import read_rational
from theorycheck.equilibria.checked import checked_equilibrium
from theorycheck.equilibria.refining import marginals, product
from theorycheck.errors import InputError
from theorycheck.games import windows
from theorycheck.games.formats import JsonGame
from theorycheck.games.pomg import POMG
from theorycheck.games.structure import decoding_depth

#: The most that is solved in rationals: steps, stage games in all, and numbers in their tables.
MAX_EXACT_HORIZON, MAX_EXACT_STAGES, MAX_EXACT_SIZE = 100, 5_000, 500_000
#: Mixed play can double the digits at every step, so a stage's long chances and payoffs are cut to
#: this many binary places. The values and the gap are still exactly those of the policy found.
BITS = 512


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
            return _in_rationals(content, horizon, read_rational(repr(discount)), concept)
    game = _discounted(game, discount)
    rules = windows.equilibrium(game, concept)
    gap = max(0.0, float(windows.gaps(game, rules, concept).max()))
    return Solution(depth, windows.values(game, rules).tolist(), gap, is_exact=False)


def _is_small(game: windows.WindowGame, states: int) -> bool:
    size = sum(table.size for table in (*game.law, *game.rewards)) * states
    is_short = game.horizon <= MAX_EXACT_HORIZON
    return is_short and sum(map(len, game.labels)) <= MAX_EXACT_STAGES and size <= MAX_EXACT_SIZE


def _discounted(game: windows.WindowGame, discount: Number) -> windows.WindowGame:
    return replace(game, rewards=[paid * discount**h for h, paid in enumerate(game.rewards)])


def _in_rationals(content: JsonGame, horizon: int, discount: Number, concept: str) -> Solution:
    pomg = content.to_pomg(horizon, exact=True)
    depth = next(length for length in range(1, horizon + 1) if _decodes(pomg, length))
    game = windows.window_game(pomg, depth)
    # A long `Exact` turns into an enclosure, and FLINT's own rationals never do.
    unwrap: Callable[[Array], Any] = np.frompyfunc(_rational, 1, 1)
    rewards, law = (list(map(unwrap, tables)) for tables in (game.rewards, game.law))
    game = replace(game, initial=unwrap(game.initial), rewards=rewards, law=law)
    game = _discounted(game, discount)
    rules = windows.equilibrium(game, concept, _solve_stages)
    gap = max(fmpq(0), *windows.gaps(game, rules, concept))
    return Solution(depth, list(windows.values(game, rules)), gap, is_exact=True)


def _rational(number: Exact) -> fmpq:
    if not isinstance(number.value, fmpq):
        raise InputError("too many digits for rationals")
    return number.value


def _decodes(pomg: POMG, length: int) -> bool:
    counts = []
    for step in windows.window_beliefs(pomg, length):
        counts.append(len(step.labels))
        if sum(counts) > MAX_EXACT_STAGES:
            raise InputError("too many windows for rationals")
    return len(counts) == pomg.horizon


def _solve_stages(games: Array, concept: str) -> Array:
    joints = [checked_equilibrium(game, concept) for game in _cut(games)]
    if concept == "ne":
        return np.stack([product(list(map(_cut_law, marginals(joint)))) for joint in joints])
    return np.stack(list(map(_cut_law, joints)))


def _cut(numbers: Array) -> Array:
    def cut(number: fmpq) -> fmpq:
        is_short = number.q.bit_length() <= BITS
        return number if is_short else fmpq((number * 2**BITS).floor(), 2**BITS)

    return np.asarray(np.frompyfunc(cut, 1, 1)(numbers))


def _cut_law(law: Array) -> Array:
    shorter = _cut(law)
    shorter.flat[law.argmax()] += 1 - shorter.sum()
    return shorter
