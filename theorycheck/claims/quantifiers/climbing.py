"""The inner search, in floats. It only proposes points, and uses no randomness of the run."""

import math
from fractions import Fraction
from functools import lru_cache

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import Undefined, tally
from theorycheck.claims.domains import Real, Simplex
from theorycheck.claims.quantifiers.ascents import climb, crawl
from theorycheck.claims.quantifiers.problems import Problem
from theorycheck.claims.quantifiers.terrain import CALL, Terrain, Trial
from theorycheck.claims.space import Instance

#: The most cases of a finite domain that are tried in full. A thorough search tries more.
_FEW_CASES, MOST_CASES = 256, 20_000
#: A thorough search starts no new stage after this many calls, those of inner bodies included.
_MOST_CALLS = 3000


@lru_cache(maxsize=64)
def _scattered(count: int, dimension: int) -> Array:
    """(count, dimension): the centre, points all over the cube, and some close to its faces."""
    noise = np.random.default_rng(0)
    cubes = (np.argsort(noise.random((count, dimension)), axis=0) + noise.random(dimension)) / count
    near = 10 ** -(20 * noise.random(cubes[::4].shape) ** 2)
    cubes[::4] = np.where(cubes[::4] < 0.3, near, np.where(cubes[::4] > 0.7, 1 - near, cubes[::4]))
    cubes[0] = 0.5
    return cubes


def _corner_cubes(terrain: Terrain) -> Array:
    layout = terrain.layout
    corners = terrain.problem.corners(layout.sizes)
    cubes = np.zeros((len(corners), layout.dimension))
    for cube, corner in zip(cubes, corners, strict=True):
        for slot in layout.slots:
            cube[slot.span] = np.ravel(corner.get(slot.path, 0))
    return cubes


def _is_linear(terrain: Terrain, cubes: Array, trials: list[Trial | None]) -> bool:
    """Whether mixing the corners mixes their values, as far as three mixtures tell."""
    values = np.array([x.rank[1] for x in trials if x and not x.outcome.conditions])
    if not len(cubes) or len(values) < len(cubes) or not np.isfinite(values).all():
        return False
    weights = _scattered(4, len(cubes))[[0, 1, 3]] ** 2
    for mixture in weights / weights.sum(axis=1, keepdims=True):
        [mixed] = terrain.trials(mixture[None] @ cubes)
        if not mixed or abs(mixed.rank[1] - mixture @ values) > 1e-13 * abs(values).max():
            return False
    # A body that is flat at all these points may have a bump between them.
    if terrain.best is None or values.min() == values.max():
        return False
    terrain.best.rivals = terrain.problem.sign * values
    return True


def _rounded(terrain: Terrain, denominator: int) -> Trial | None:
    """The best point in short fractions, if that lies in the domain."""
    assert terrain.best is not None
    point = dict(terrain.best.point)
    short = np.vectorize(lambda x: float(Fraction(x).limit_denominator(denominator)), [float])
    for slot in terrain.layout.slots:
        domain, value = slot.domain, point[slot.path]
        if isinstance(domain, Simplex):
            weights = short(value / value.max(axis=-1, keepdims=True))
            point[slot.path] = weights / weights.sum(axis=-1, keepdims=True)
        elif isinstance(domain, Real):
            is_inside = (domain.low < short(value)) & (short(value) < domain.high)
            is_end = (short(value) == domain.low) & (not domain.open_low)
            is_end |= (short(value) == domain.high) & (not domain.open_high)
            point[slot.path] = np.where(is_inside | is_end, short(value), value)[()]
    return terrain.trial(point, terrain.best_cube)


def _prefer_fractions(terrain: Terrain) -> None:
    """An optimum that is a short fraction is then reached exactly."""
    for denominator in (12, 1000, 100_000):
        best, rounded = terrain.best, _rounded(terrain, denominator)
        if best and rounded and rounded.rank[0] >= best.rank[0]:
            # The best point may owe a little to the room that floats give its equations.
            rounding = (1e-8 if len(best.gaps) else 1e-13) * (abs(best.rank[1]) + best.size)
            if rounded.rank[1] >= best.rank[1] - rounding:
                terrain.best = rounded
                return


def _step_indices(terrain: Terrain) -> None:
    """Move one index at a time, by ever smaller steps."""
    for slot in terrain.layout.slots:
        if not slot.domain.is_continuous and slot.path not in terrain.case:
            largest = slot.domain.decode(np.ones(1), terrain.layout.sizes)[0]
            for step in 0.5 ** np.arange(1, int(largest).bit_length() + 1):
                for place in range(slot.span.start, slot.span.stop):
                    cubes = np.repeat(terrain.best_cube[None], 2, axis=0)
                    cubes[:, place] = (cubes[:, place] + [step, -step]).clip(0, 1)
                    terrain.trials(cubes)


def _bisect(terrain: Terrain, starts: list[tuple[Trial, Array]]) -> None:
    """One equation has a root between gaps of both signs, where flat parts may stop a climb."""
    by_sign = {trial.lone_gap > 0: cube for trial, cube in starts if trial.lone_gap}
    while len(by_sign) == 2 and abs(by_sign[True] - by_sign[False]).max() > 1e-15:
        middle = (by_sign[True] + by_sign[False]) / 2
        [trial] = terrain.trials(middle[None])
        if not (trial and trial.lone_gap) or trial.is_tied:
            return
        by_sign[trial.lone_gap > 0] = middle


def _explore(terrain: Terrain, is_thorough: bool) -> None:
    dimension, stop = terrain.layout.dimension, tally.calls + CALL * _MOST_CALLS
    if all(slot.path in terrain.case for slot in terrain.layout.slots):
        terrain.trials(np.zeros((1, dimension)))
        return
    corners = _corner_cubes(terrain) if not terrain.problem.is_finite else np.empty((0, dimension))
    trials = terrain.trials(corners) if len(corners) else []
    has_all_indices = all(
        s.domain.is_continuous or s.path in terrain.case for s in terrain.layout.slots
    )
    if not is_thorough and has_all_indices and _is_linear(terrain, corners, trials):
        return
    cubes = _scattered(120 if is_thorough else 6, dimension)
    tried = zip([*trials, *terrain.trials(cubes)], [*corners, *cubes], strict=True)
    starts = sorted(((x, cube) for x, cube in tried if x), key=lambda pair: pair[0].rank)
    if starts:
        _step_indices(terrain)
    if terrain.best is None or terrain.problem.is_finite:
        return
    climb(terrain, terrain.best_cube, terrain.best, 60 if is_thorough else 20)
    if len(starts) > 1 and (terrain.best_cube == 0.5).all():
        # The centre is often a saddle, from which no slope leads away.
        climb(terrain, starts[-2][1], starts[-2][0], 20)
    if not terrain.best.is_tied:
        _bisect(terrain, starts)
    if not is_thorough:
        return
    for trial, cube in starts[-2:-12:-3]:
        if tally.calls < stop:
            climb(terrain, cube, trial, 40)
    before = -math.inf
    while tally.calls < stop and terrain.best.rank[1] - before > 1e-9 * abs(terrain.best.rank[1]):
        before = terrain.best.rank[1]
        crawl(terrain, min(150 * dimension, 800))
    _prefer_fractions(terrain)


def _some_sizes(problem: Problem, count: int) -> list[Instance]:
    """The two ends of the sizes, and some between them that are spread over the magnitudes."""
    found = []
    spread = _scattered(count, len(problem.space.sizes))
    for shares in [0 * spread[0], *spread, 2 * spread[0]]:
        share = dict(zip(problem.space.sizes, shares, strict=True))

        def pick(name: str, low: int, high: int, share: Instance = share) -> int:
            return low - 1 + round(math.pow(high - low + 1, share[name]))

        if layout := problem.space.choose(pick):
            found.append(layout.sizes)
    return [dict(items) for items in dict.fromkeys(tuple(sizes.items()) for sizes in found)]


def best_point(problem: Problem, is_thorough: bool) -> Trial | None:
    """None if no point that was tried met what the body assumes."""
    tally.searches += 1
    most = (MOST_CASES if is_thorough else _FEW_CASES) if problem.is_finite else 32
    cases = problem.cases(most)
    terrains = []
    for case in _some_sizes(problem, most // 8) if cases is None else cases:
        if layout := problem.space.layout({name: case[name] for name in problem.space.sizes}):
            terrains.append(terrain := Terrain(problem, layout, case))
            with np.errstate(all="ignore"):
                _explore(terrain, is_thorough)
    best = max((each.best for each in terrains if each.best), key=lambda x: x.rank, default=None)
    if best is None and terrains and not any(each.has_rejected for each in terrains):
        raise Undefined(f"the body of {problem.name} is undefined at every point that was tried")
    return best if best and not best.rank[0] else None
