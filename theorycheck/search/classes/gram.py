"""Find a worst case in any dimension, by semidefinite programs in the vectors' inner products.

Most claims about algorithms are linear in the inner products and the function values, and then one
SDP gives the worst case. For a norm, a ratio or a best iterate, tangents take their place, and the
SDP is solved again until those are right.
"""

from typing import NamedTuple

import clarabel
import numpy as np
from scipy import sparse

from theorycheck.arithmetic import Array
from theorycheck.search.classes.guesses import Frame, Guess, guess_of
from theorycheck.search.classes.local import Goal
from theorycheck.search.classes.program import Program

_MOST_ROUNDS = 14
#: Answers may be this many times as long as the claim's own vectors.
_REACH = 12
#: Tangents are taken this far inside the cone and off any tie, with differences of this step.
_NUDGE, _STEP = 1e-4, 1e-7


class _Model(NamedTuple):
    """Affine functions of the unknowns, as rows (unknowns + 1) with the constant last."""

    #: The objective is the least of these.
    objective: Array
    shortfalls: Array
    gaps: Array


class Gram:
    """The unknowns are the upper triangle of the Gram matrix, and then the values."""

    def __init__(
        self, program: Program, cube: Array, goal: Goal, is_centred: bool, is_modest: bool
    ) -> None:
        """The program is as wide as it has vectors. Other variables stay as in `cube`.

        If `is_centred`, the first minimizer that the claim uses lies at 0. If `is_modest`, any
        clear violation will do, and the answers are kept short.
        """
        self.is_modest = is_modest
        self.program, self.goal, self.work = program, goal, 0.0
        #: Of the worst case, once that is found.
        self.height = -np.inf
        self.frame = Frame(program, guess_of(program, cube).others)
        first = self.frame.coordinates[:, 0]
        centres = [name for name, each in program.members.items() if each.uses_minimizer]
        pinned = [program.slots[f"{name} vectors"].span.start for name in centres[:is_centred]]
        self.vectors = np.flatnonzero(~np.isin(first, pinned))
        values = [program.coordinates(f"{name} values") for name in program.rows]
        for each in values:
            self.frame.base[each] = 0.5
        # A function's first value is 0, since few claims care for a constant.
        self.values = np.concatenate([each[1:] for each in values])
        self.columns, self.rows = np.tril_indices(len(self.vectors))
        self.count = len(self.rows) + len(self.values)

        is_own = np.arange(len(first)) < len(first) - sum(program.rows.values())
        radii = np.maximum(abs(self.frame.low), abs(self.frame.high)).min(axis=1)
        self.reach = (1 if is_modest else _REACH) * radii[is_own].max(initial=1)
        self.radii = np.where(is_own, radii, self.reach)[self.vectors]

    def _matrices(self, unknowns: Array) -> Array:
        matrices = np.zeros((len(unknowns), len(self.vectors), len(self.vectors)))
        upper = unknowns[:, : len(self.rows)]
        matrices[:, self.rows, self.columns] = matrices[:, self.columns, self.rows] = upper
        return matrices

    def _cubes(self, unknowns: Array) -> Array:
        """(points, unknowns) -> (points, dimension), at the nearest Gram matrix."""
        spectra, bases = np.linalg.eigh(self._matrices(unknowns))
        vectors = np.zeros((len(unknowns), len(self.frame.coordinates), len(self.vectors)))
        vectors[:, self.vectors] = bases * np.sqrt(spectra.clip(0))[:, None] @ bases.mT
        cubes = self.frame.cubes(vectors)
        cubes[:, self.values] = (1 + unknowns[:, len(self.rows) :]) / 2
        return cubes

    def _tangents(self, at: Array, noise: np.random.Generator) -> list[Array]:
        """Of the smaller side, the larger side, the shortfalls and the gaps."""
        is_diagonal = np.append(self.rows == self.columns, np.zeros(len(self.values), bool))
        size = max(at[is_diagonal].mean(), 1e-3)
        nudges = np.append(self.rows == self.columns, noise.uniform(-1, 1, len(self.values)))
        at, steps = at + _NUDGE * size * nudges, _STEP * size * np.eye(self.count)
        reading = self.program.read(self._cubes(np.vstack([at, at + steps, at - steps])))
        tangents = []
        for found in (*self.goal.sides(reading), reading.shortfalls, reading.gaps):
            here, ahead, behind = np.split(np.atleast_2d(found), [1, 1 + self.count], axis=1)
            slopes = (ahead - behind) / (2 * _STEP * size)
            slopes[abs(slopes) < 1e-7 * abs(slopes).max(axis=1, keepdims=True)] = 0
            tangents.append(np.hstack([slopes, here - slopes @ at[:, None]]))
        return tangents

    def _solve(self, model: _Model, at_least: float | None = None) -> tuple[Array, float] | None:
        """The best unknowns and their objective, or the shortest vectors that reach `at_least`."""
        self.work += 15 + self.count**2 / 100
        units = np.eye(self.count)
        lengths = units[: len(self.rows)][self.rows == self.columns]
        values = units[len(self.rows) :]

        def normalised(rows: Array) -> Array:
            # A constraint on the other variables alone is left to the local search.
            sizes = abs(rows[:, :-1]).max(axis=1)
            return np.asarray(rows[sizes > 1e-6] / sizes[sizes > 1e-6, None])

        equations, shortfalls = normalised(model.gaps), normalised(model.shortfalls)
        # Clarabel takes A x + s = b with s in the cones. The last unknown is the objective.
        blocks = [
            (equations[:, :-1], 0, -equations[:, -1]),
            (shortfalls[:, :-1], 0, -shortfalls[:, -1]),
            (lengths, 0, self.radii**2),
            (np.vstack([values, -values]), 0, np.full(2 * len(values), self.reach**2)),
            (-model.objective[:, :-1], 1, model.objective[:, -1]),
            *([] if at_least is None else [(0 * units[:1], -1, np.array([-at_least]))]),
        ]
        weights = np.where(self.rows == self.columns, 1, np.sqrt(2))
        blocks.append((-weights[:, None] * units[: len(weights)], 0, 0 * weights))
        matrix = np.vstack([np.hstack([a, np.full((len(a), 1), last)]) for a, last, _ in blocks])
        cones = [
            clarabel.ZeroConeT(len(equations)),
            clarabel.NonnegativeConeT(len(matrix) - len(equations) - len(weights)),
            clarabel.PSDTriangleConeT(len(self.vectors)),
        ]
        cost = np.append(0 * units[0], -1) if at_least is None else np.append(lengths.sum(0), 0)
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, 80
        limits = np.concatenate([limit for _, _, limit in blocks])
        no_squares = sparse.csc_matrix((len(cost), len(cost)))
        solver = clarabel.DefaultSolver(
            no_squares, cost, sparse.csc_matrix(matrix), limits, cones, settings
        )
        solution = solver.solve()
        if "Infeasible" in str(solution.status) or not np.isfinite(solution.x).all():
            return None
        return np.array(solution.x[:-1]), solution.x[-1]

    def worst(self, noise: np.random.Generator) -> Guess | None:
        """Dinkelbach's method: maximise small - ratio large, with the best ratio so far."""
        at = np.append(0.1 * (self.rows == self.columns), np.zeros(len(self.values)))
        cuts, ratio, best, top = np.zeros((0, self.count + 1)), 0.0, None, -np.inf
        for _ in range(_MOST_ROUNDS):
            small, large, *constraints = self._tangents(at, noise)
            if not all(np.isfinite(each).all() for each in (small, large, *constraints)):
                break
            # The tangents of a concave side, such as a best iterate, all bound it from above.
            size, here = abs(small).max(), np.append(at, 1)
            is_kept = cuts @ here >= small @ here - 10 * _NUDGE * size * abs(here).max()
            cuts = np.vstack([cuts[is_kept & (abs(cuts - small).max(axis=1) > 1e-5 * size)], small])
            unit = abs(cuts - ratio * large)[:, :-1].max() or 1.0
            model = _Model((cuts - ratio * large) / unit, *constraints)
            if not (solution := self._solve(model)):
                break
            at, promised = solution
            reading = self.program.read(self._cubes(at[None]))
            [small], [large] = self.goal.sides(reading)
            is_inside = reading.shortfalls.max(initial=0) < 1e-4 * unit * max(abs(at).max(), 1)
            height = self.goal.heights(reading, 1e-7 * unit)[0] if is_inside else -np.inf
            is_right = (small - ratio * large) / unit > promised - 1e-5 * abs(promised) - 1e-7
            has_settled = is_right and height < top + 1e-5
            if height > top + 1e-5:
                best, top = (at, promised, model), height
            if self.is_modest and top > 0.05:
                break
            if has_settled and (ratio >= 1 or (top > 0 and not self.goal.is_hidden)):
                break
            if has_settled or min(small, large) <= 0:
                # A violation with a negative side shows only in the plain difference.
                ratio = max(ratio, 1) if is_right else ratio
            elif is_inside:
                ratio = max(ratio, small / large)
        if not best:
            return None
        (at, promised, model), self.height = best, top
        # An interior-point method ends at the largest rank, and short vectors have a small one.
        if abs(promised) > 1e-6 and (short := self._solve(model, promised - 1e-4 * abs(promised))):
            at = short[0]
        return guess_of(self.program, self._cubes(at[None])[0])
