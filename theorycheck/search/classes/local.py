"""Climb a program from one point, in all its variables at once, by SLSQP."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy.optimize import minimize

from theorycheck.arithmetic import Array
from theorycheck.search.classes.guesses import Frame
from theorycheck.search.classes.program import ROOM, Program, Reading

_STEP, _MOST_STEPS = 1e-6, 80
#: A step takes the cube of the number of coordinates, so at most about this many move.
_MOST_MOVED = 160

#: Only for the worst instance do the claim's variables move, other than its vectors.
Aim = Literal["worst instance", "worst answers", "nearest answers"]


@dataclass(frozen=True)
class Goal:
    """One entry of a program's relations. An identity is a goal in each direction."""

    entry: int
    is_hidden: bool
    is_reversed: bool = False

    def sides(self, reading: Reading) -> tuple[Array, Array]:
        small, large = reading.small[self.entry], reading.large[self.entry]
        return (large, small) if self.is_reversed else (small, large)

    def heights(self, reading: Reading, noise: float) -> Array:
        """The violation as a share of the sides, or the logarithm of a hidden constant's ratio.

        Noise counts against it, or else a climb would end where both sides vanish.
        """
        small, large = self.sides(reading)
        if self.is_hidden:
            return np.asarray(np.arcsinh(small / (np.maximum(large, 0) + noise)))
        return np.asarray((small - large - noise) / (reading.scale[self.entry] + 1e-3 * noise))


class Place(NamedTuple):
    program: Program
    goal: Goal
    cube: Array
    #: How many entries of each vector are in use. The rest stay 0.
    width: int


class Climb:
    def __init__(self, place: Place, room: float, aim: Aim) -> None:
        program, goal, start, rank = place
        self.aim, moves_all = aim, aim == "worst instance"
        self.program, self.goal, self.work = program, goal, 0.0
        self.start, moves = start.copy(), np.zeros(len(start), bool)
        self.bounds = np.tile([0.0, 1.0], (len(start), 1))
        for slot in program.layout.slots:
            is_free = moves_all and slot.domain.is_continuous and slot.path != ROOM
            moves[slot.span] = is_free or slot.path in program.vectors or program.is_answer(slot)
            if program.is_answer(slot):
                self.bounds[slot.span] = -1e3, 1e3
        vectors = Frame(program, {}).coordinates
        moves[vectors[:, min(rank, max(_MOST_MOVED // len(vectors), 1)) :]] = False
        self.moving = np.flatnonzero(moves)[: 2 * _MOST_MOVED]
        self.start[program.coordinates(ROOM)] = room
        self.start = self.start.clip(*self.bounds.T)
        scale = program.read(self.start[None]).scale[goal.entry, 0]
        self.noise = 1e-7 * scale + 1e-12
        self._values: tuple[bytes, list[Array]] = b"", []
        self._slopes: tuple[bytes, list[Array]] = b"", []

    def _read(self, moved: Array) -> list[Array]:
        """(points, moving) -> the cost, what must be at least 0, and what must be 0."""
        cubes = np.tile(self.start, (len(moved), 1))
        cubes[:, self.moving] = moved
        reading = self.program.read(cubes)
        if self.aim == "nearest answers":
            costs = ((moved - self.start[self.moving]) ** 2).sum(axis=1) / 2
        else:
            costs = -self.goal.heights(reading, self.noise)
        pairs = zip((costs[None], -reading.shortfalls, reading.gaps), (9, -9, 9), strict=True)
        return [np.nan_to_num(x, nan=bad, posinf=1e9, neginf=-1e9) for x, bad in pairs]

    def values(self, x: Array) -> list[Array]:
        if self._values[0] != x.tobytes():
            self._values = x.tobytes(), [each[:, 0] for each in self._read(x[None])]
        return self._values[1]

    def slopes(self, x: Array) -> list[Array]:
        if self._slopes[0] != x.tobytes():
            steps = _STEP * np.eye(len(x))
            around = self._read(x + np.vstack([steps, -steps]))
            halves = (np.split(each, 2, axis=1) for each in around)
            self._slopes = x.tobytes(), [(ahead - behind) / (2 * _STEP) for ahead, behind in halves]
            self.work += 4 + len(x) ** 2 * (len(x) + len(self._slopes[1][1])) / 60_000
        return self._slopes[1]

    def top(self) -> Array:
        """The best cube that meets the constraints, or else the last."""
        best, lowest = None, np.inf
        start = self.start[self.moving]
        sizes = [abs(each).max(axis=1, keepdims=True).clip(1e-3) for each in self.slopes(start)]

        def cost(x: Array) -> float:
            nonlocal best, lowest
            [found], margins, gaps = self.values(x)
            misses = np.append(-margins / sizes[1][:, 0], abs(gaps) / sizes[2][:, 0])
            if misses.max(initial=0) < 1e-11 and found < lowest:
                best, lowest = x.copy(), found
            return float(found)

        constraints = [
            {
                "type": kind,
                "fun": lambda x, i=i: self.values(x)[i] / sizes[i][:, 0],
                "jac": lambda x, i=i: self.slopes(x)[i] / sizes[i],
            }
            for i, kind in ((1, "ineq"), (2, "eq"))
            if len(sizes[i])
        ]
        end = minimize(
            cost,
            start,
            jac=lambda x: self.slopes(x)[0][0].copy(),
            bounds=self.bounds[self.moving],
            constraints=constraints,
            method="SLSQP",
            options={"maxiter": _MOST_STEPS, "ftol": 1e-11},
        )
        cube = self.start.copy()
        cube[self.moving] = np.nan_to_num(end.x) if best is None else best
        return cube
