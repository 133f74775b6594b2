"""Local climbs on a terrain, which keeps the best point that any of them tries."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.domains import Simplex
from theorycheck.claims.quantifiers.terrain import Terrain, Trial

_STEP = 1e-7
#: Only a step to an infinite value, which is clipped, gives so steep a slope.
_CLIFF = 1e18


class _Slopes:
    """The heights, margins and gaps near a start, over the coordinates that can move."""

    def __init__(self, terrain: Terrain, start: Array, first: Trial) -> None:
        self.terrain, self.start, self.first = terrain, start, first
        slots = terrain.layout.slots
        self.free = np.flatnonzero(np.concatenate([s.domain.free(s.shape).ravel() for s in slots]))
        self.scale = max(abs(first.rank[1]), first.size) or 1.0
        self.ends = np.cumsum([len(first.heights), len(first.margins)])
        self._known: dict[tuple[bytes, bool], Array] = {}

    def _numbers(self, trial: Trial | None) -> Array:
        """An undefined point is far worse than the start."""
        first, parts = self.first, []
        for name in ("heights", "margins", "gaps"):
            usual = getattr(first, name)
            part = getattr(trial, name) if trial else usual - 1e3 * self.scale
            parts.append(
                part if len(part) == len(usual) else np.full(len(usual), part.min(initial=0))
            )
        parts[0] = parts[0] / self.scale
        return np.concatenate(parts).clip(-1e12, 1e12)

    def at(self, points: Array) -> Array:
        cubes = np.repeat(self.start[None], len(points), axis=0)
        cubes[:, self.free] = points.clip(0, 1)
        return np.array([self._numbers(trial) for trial in self.terrain.trials(cubes)])

    def values(self, x: Array) -> Array:
        if (key := (x.tobytes(), False)) not in self._known:
            self._known[key] = self.at(x[None])[0]
        return self._known[key]

    def slopes(self, x: Array) -> Array:
        if (key := (x.tobytes(), True)) not in self._known:
            steps = np.where(x > 0.5, -_STEP, _STEP)
            self._known[key] = (self.at(x + np.diag(steps)) - self.values(x)).T / steps
        return self._known[key]

    def without_cliffs(self, x: Array) -> Array:
        """Hold each 0 from which a step leads to minus infinity, and give the other coordinates.

        Mass outside the support of a divergence's second law does that.
        """
        is_cliff = (x == 0) & (self.slopes(x)[0] < -_CLIFF)
        if is_cliff.any():
            self.free, self._known = self.free[~is_cliff], {}
        return np.asarray(x[~is_cliff])

    def sums(self) -> Array:
        """(simplices, free): the coordinates of each probability vector."""
        rows = []
        for slot in self.terrain.layout.slots:
            if isinstance(slot.domain, Simplex):
                groups = np.arange(slot.span.start, slot.span.stop).reshape(-1, slot.shape[-1])
                rows += [np.isin(self.free, group) for group in groups]
        return np.array(rows, dtype=float).reshape(len(rows), len(self.free))


def _minimize(function: Any, start: Array, **settings: Any) -> None:
    from scipy.optimize import minimize

    with warnings.catch_warnings(), suppress(np.linalg.LinAlgError):
        warnings.simplefilter("ignore")
        minimize(function, start, **settings)


def _independent(rows: Array) -> Array:
    """(rank, rows): the mixtures of these rows that span them."""
    mixtures, sizes, _ = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(mixtures.T[sizes > 1e-6 * sizes.max(initial=0)])


def climb(terrain: Terrain, start: Array, first: Trial, steps: int) -> None:
    """SLSQP, on a last variable that stays below every height."""
    if not np.isfinite(first.rank[1]):
        return
    slopes = _Slopes(terrain, start, first)
    x = start[slopes.free]
    for row in slopes.sums().astype(bool):
        x[row] = x[row] / x[row].sum() if x[row].any() else 1 / row.sum()
    if not len(x := slopes.without_cliffs(x)):
        return
    (heights, margins), sums = slopes.ends, slopes.sums()
    last = -1.0 * (np.arange(margins) < heights)
    # Aim just inside the hypotheses, so that the exact point meets them too.
    inside = 1e-11 * first.size * (1 + last)

    def above(z: Array) -> Array:
        return np.asarray(slopes.values(z[:-1])[:margins] + last * z[-1] - inside)

    def above_slopes(z: Array) -> Array:
        return np.column_stack([slopes.slopes(z[:-1])[:margins], last])

    def equations(z: Array) -> Array:
        return np.vstack([slopes.slopes(z)[margins:], sums])

    # SLSQP stops at equations that follow from others, as one of a coupling's marginals does.
    mix = _independent(equations(x)) if len(first.gaps) else np.eye(len(sums))

    def level(z: Array) -> Array:
        return np.asarray(mix @ np.append(slopes.values(z[:-1])[margins:], sums @ z[:-1] - 1))

    def level_slopes(z: Array) -> Array:
        return np.column_stack([mix @ equations(z[:-1]), np.zeros(len(mix))])

    constraints = [{"type": "ineq", "fun": above, "jac": above_slopes}]
    if len(mix):
        constraints.append({"type": "eq", "fun": level, "jac": level_slopes})
    descent = np.append(np.zeros(len(x)), -1.0)
    _minimize(
        lambda z: -z[-1],
        np.append(x, first.rank[1] / slopes.scale),
        jac=lambda z: descent,
        method="SLSQP",
        bounds=[(0, 1)] * len(x) + [(None, None)],
        constraints=constraints,
        options={"maxiter": steps, "ftol": 1e-13 if steps > 30 else 1e-10},
    )


def crawl(terrain: Terrain, evaluations: int) -> None:
    """Nelder-Mead from the best point, for kinks and rounding that slopes cannot follow."""

    def depth(cube: Array) -> float:
        [trial] = terrain.trials(cube.clip(0, 1)[None])
        return min(-trial.rank[1], 1e300) if trial and not trial.rank[0] else 1e300

    start = terrain.best_cube
    steps = np.diag(np.where(start > 0.5, -0.05, 0.05))
    options: dict[str, Any] = {"maxfev": evaluations, "xatol": 1e-11, "fatol": np.inf}
    options.update(adaptive=len(start) > 2, initial_simplex=np.vstack([start, start + steps]))
    _minimize(depth, start, method="Nelder-Mead", options=options)
