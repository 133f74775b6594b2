"""Stage games: wrong answers in 100,000 games of each kind, and speed on 3x3 games."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numba import njit
from quantecon.optimize import lcp_lemke, linprog_simplex, minmax
from scipy.optimize import linprog

from benchmarks.measure import Figure, seconds
from benchmarks.stage_kinds import KINDS, errors, games_of
from theorycheck.equilibria import CONCEPTS, solve
from theorycheck.equilibria.deviations import deviation_gains

GAMES = 100_000
TIMED, TIMED_BY_LINPROG = 20_000, 200
#: An answer is wrong if a deviation gains more than this share of the payoffs' range.
WRONG = 1e-9
FAMILIES = {
    "zero-sum 3x3": ((3, 3), True),
    "general-sum 3x3": ((3, 3), False),
    "three-player 2x2x2": ((2, 2, 2), False),
}


def run() -> Iterator[Figure]:
    yield from speed(np.random.default_rng(0))
    yield from correctness(np.random.default_rng(1))


def correctness(rng) -> Iterator[Figure]:
    for family, (actions, zero_sum) in FAMILIES.items():
        for concept in CONCEPTS:
            batches = (games_of(kind, GAMES, actions, rng, zero_sum) for kind in KINDS)
            found = np.array([errors(each, solve(each, concept), concept) for each in batches])
            yield Figure(
                f"{family} {concept.upper()}, wrong answers",
                ours=int((~(found <= WRONG)).sum()),
                unit="games",
                note=f"of {GAMES:,} of each of {len(KINDS)} kinds; worst error {found.max():.0e}",
            )


def speed(rng) -> Iterator[Figure]:
    zero_sum = games_of("random", TIMED, (3, 3), rng, zero_sum=True)
    general = games_of("random", TIMED, (3, 3), rng)

    def figure(name, games, concept, peer_name, peer, count=TIMED):
        ours = seconds(lambda: solve(games, concept)) / TIMED
        return Figure(f"{name}, a game", ours, seconds(peer) / count, peer_name)

    matrices = np.ascontiguousarray(zero_sum[:, 0])
    few = TIMED_BY_LINPROG
    name = "zero-sum 3x3 NE"
    yield figure(name, zero_sum, "ne", "linprog", lambda: _minimax_lps(matrices[:few]), few)
    yield figure(name, zero_sum, "ne", "bare minmax", lambda: _bare_minmax(matrices))

    problems = np.ones((TIMED, 6, 6))
    costs = (general.max() - general) / (2 * np.ptp(general))
    problems[:, :3, 3:], problems[:, 3:, :3] = costs[:, 0], costs[:, 1].mT
    name = "general-sum 3x3 NE"
    yield figure(name, general, "ne", "bare lcp_lemke", lambda: _bare_lemke(problems))

    welfare = general.sum(axis=1).reshape(TIMED, -1)
    for concept in ("ce", "cce"):
        gains = np.array([deviation_gains(game, concept) for game in general])
        name = f"general-sum 3x3 {concept.upper()}"
        by_linprog = partial(_welfare_lps, welfare[:few], gains[:few])
        yield figure(name, general, concept, "linprog", by_linprog, few)
        bare = partial(_bare_simplex, welfare, gains)
        yield figure(name, general, concept, "bare linprog_simplex", bare)


def _minimax_lps(matrices):
    """One programme a game: its dual gives the other player's strategy."""
    bounds = [(0, None)] * 3 + [(None, None)]
    for matrix in matrices:
        below = np.column_stack([-matrix.T, np.ones(3)])
        linprog([0, 0, 0, -1], below, np.zeros(3), [[1, 1, 1, 0]], [1], bounds)


def _welfare_lps(welfare, gains):
    for objective, below in zip(welfare, gains, strict=True):
        linprog(-objective, below, np.zeros(len(below)), np.ones((1, 9)), [1])


@njit
def _bare_minmax(matrices):
    total = 0.0
    for matrix in matrices:
        total += minmax(matrix)[0]
    return total


@njit
def _bare_lemke(problems):
    total, offset = 0.0, -np.ones(6)
    for matrix in problems:
        total += lcp_lemke(matrix, offset).z[0]
    return total


@njit
def _bare_simplex(welfare, gains):
    total, zeros, sums, one = 0.0, np.zeros(gains.shape[1]), np.ones((1, 9)), np.ones(1)
    for game in range(len(gains)):
        total += linprog_simplex(welfare[game], gains[game], zeros, sums, one).fun
    return total
