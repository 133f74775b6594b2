"""Local search: L-BFGS-B where the claim is smooth, and mutation where it may not be."""

import math
from collections.abc import Callable

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.claims.space import Point
from theorycheck.search.measuring import Measure
from theorycheck.search.moves import mutated
from theorycheck.search.probe import Observation, Probe

#: What to maximise, from the measures of a valid instance; None rules the instance out.
Objective = Callable[[Point, list[Measure]], float | None]

_STEP = 1e-7
#: A climb stays within the start's ties if they leave at most this many values free.
_MOST_TIED_VALUES = 16
_KNOTS = 7
#: Below every value of an objective.
INVALID = -1e6


def value_of(objective: Objective, point: Point, observation: Observation) -> float:
    """An invalid instance is worse than any valid one, and better the nearer it is to valid."""
    value = objective(point, observation.parts) if observation.parts else None
    return INVALID * (1 + observation.excess) if value is None or math.isnan(value) else value


def evolve(probe: Probe, start: Point, objective: Objective, budget: float) -> Point:
    """Keep each mutation that is no worse."""
    stop = probe.spent + budget
    best, height = start, value_of(objective, start, probe.observe(start))
    while probe.spent < stop:
        point = mutated(probe, best)
        value = value_of(objective, point, probe.observe(point))
        if value >= height:
            best, height = point, value
    return best


class Subspace:
    """Moves of a point along the columns of a basis (dimension, m), or of its own coordinates."""

    def __init__(self, start: Point, basis: Array | None = None) -> None:
        self.start, self.basis = start, basis
        self.free = np.zeros(start.layout.dimension, dtype=bool)
        for slot in start.layout.slots:
            self.free[slot.span] = slot.domain.free(slot.shape).ravel()
        if basis is None:
            self.origin = start.cube[self.free]
        else:
            self.origin = np.linalg.lstsq(basis, start.cube)[0].clip(0, 1)

    def cubes(self, coordinates: Array) -> Array:
        """(batch, m) -> (batch, dimension)."""
        if self.basis is not None:
            return np.asarray((coordinates @ self.basis.T).clip(0, 1))
        cubes = np.tile(self.start.cube, (len(coordinates), 1))
        cubes[:, self.free] = coordinates
        return cubes


def _hats(length: int, is_geometric: bool) -> Array:
    """(length, knots) piecewise linear functions that sum to 1."""
    spacing = np.geomspace if is_geometric else np.linspace
    knots = np.unique(spacing(1, length, _KNOTS).round())
    steps = np.arange(1, length + 1)
    return np.column_stack([np.interp(steps, knots, row) for row in np.eye(len(knots))])


def few_directions(probe: Probe, start: Point) -> Subspace:
    """Extremal instances tend to be symmetric or smooth, which leaves few numbers to find."""
    blocks = []
    for slot in start.layout.slots:
        part = start.part(slot)
        levels, groups = np.unique(part.ravel(), return_inverse=True)
        if len(levels) <= _MOST_TIED_VALUES / 2:
            block = np.eye(len(levels))[groups]
        else:
            axis = int(np.argmax(slot.shape))
            hats = _hats(slot.shape[axis], probe.choices.random() < 0.5)
            block = hats[np.indices(slot.shape)[axis].ravel()]
        padding = ((slot.span.start, start.layout.dimension - slot.span.stop), (0, 0))
        blocks.append(np.pad(block, padding))
    return Subspace(start, np.hstack(blocks))


def climb(
    probe: Probe, subspace: Subspace, objective: Objective, budget: float, goal: float = math.inf
) -> tuple[Point, float]:
    """L-BFGS-B on finite differences, until it stalls, passes `goal` or runs out of budget."""
    from scipy.optimize import Bounds, minimize

    layout, stop = subspace.start.layout, probe.spent + budget
    width = len(subspace.origin)

    def heights(coordinates: Array) -> Array:
        cubes = subspace.cubes(coordinates)
        pairs = zip(cubes, probe.observe_all(layout, cubes), strict=True)
        return np.array([value_of(objective, Point(layout, cube), seen) for cube, seen in pairs])

    best, history = subspace.origin, [heights(subspace.origin[None])[0]]
    unit = abs(history[0]) + 1e-12
    last_loss: float | None = None

    def loss(x: Array) -> tuple[float, Array]:
        nonlocal best, last_loss
        if last_loss is not None:
            return last_loss, np.zeros(width)
        height = heights(x[None])[0] if (x != subspace.origin).any() else history[0]
        if height <= INVALID:
            return 1 - history[0] / unit, np.zeros(width)
        if height > history[-1]:
            best = x.copy()
            history.append(height)
        has_stalled = len(history) > 8 and history[-1] - history[-8] < 1e-3 * abs(history[-1])
        # Polishing a case of equality finds nothing; another start may.
        has_arrived = height > goal or (len(history) > 4 and history[-4] > goal - 1e-7)
        if has_stalled or has_arrived or probe.spent + width * cost > stop:
            # With no slope and no worse a value, the optimiser ends by itself.
            last_loss = -history[-1] / unit
            return last_loss, np.zeros(width)
        steps = np.where(x + _STEP <= 1, _STEP, -_STEP)
        nearby = heights(x + np.diag(steps))
        slopes = np.where(nearby <= INVALID, 0, (nearby - height) / steps)
        return -height / unit, -slopes / unit

    cost = 1 + probe.surcharge(layout)
    if width and history[0] > INVALID:
        options = {"ftol": 1e-13, "gtol": 1e-9, "maxls": 8, "maxcor": 30}
        minimize(loss, best, jac=True, method="L-BFGS-B", bounds=Bounds(0, 1), options=options)
    return Point(layout, subspace.cubes(best[None])[0]), history[-1]
