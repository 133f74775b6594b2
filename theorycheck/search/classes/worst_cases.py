"""Search a claim's classes for their worst members, at growing sizes.

What comes out is a table, at which the claim is then run like at any other instance.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice, product

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import TooLong
from theorycheck.claims.paper import Claim
from theorycheck.claims.space import Layout, Point, Slot
from theorycheck.claims.variables import Sizes
from theorycheck.search.classes.guesses import guess_of
from theorycheck.search.classes.local import Place
from theorycheck.search.classes.program import ROOM, Program
from theorycheck.search.classes.solving import SPARINGLY, USUAL_ROOM, Solver, Start
from theorycheck.search.probe import Probe

#: The first round takes each size this far above its least value.
_RISES = (0, 1, 2, 3, 4, 5, 7, 9, 14, 19, 29)
#: A table with less room is nearer the worst case, and one with more survives coarser rounding.
_LEAST_ROOM, _MORE_ROOM = 1e-7, (0.1, 0.01, 1e-3)
_MOST_ROUNDS, _DRAWS = 30, 32


def _ordinary(program: Program) -> list[Slot]:
    """The claim's real variables, other than its vectors."""
    slots = (slot for slot in program.layout.slots if slot.path not in (ROOM, *program.vectors))
    return [slot for slot in slots if slot.domain.is_continuous and not program.is_answer(slot)]


class WorstCases:
    def __init__(self, probe: Probe, recompiled: Claim, premise: int | None = None) -> None:
        self.probe, self.noise = probe, probe.noise
        self.solver = Solver(probe, recompiled, premise)
        #: The searches of each direction of an `iff`.
        self._directions: list[WorstCases] = []
        #: All that were found, and where each came from. Each has a layout of its own.
        self.points: list[Point] = []
        self.places: dict[Layout, Place] = {}
        #: The sizes of the first round, in ascending order.
        self._choices: list[Sizes] = []

    def search(self, budget: float) -> Iterator[Point]:
        yield from self._at_all_sizes(budget)
        # A program meets an equation only if that is a hypothesis.
        for premise in (0, 1) if self.solver.has_iff else ():
            self._directions.append(direction := WorstCases(self.probe, self.solver.claim, premise))
            yield from direction._at_all_sizes(budget / 2)

    def _at_all_sizes(self, budget: float) -> Iterator[Point]:
        solver, space = self.solver, self.probe.space
        with suppress(TooLong):
            for sizes in self._rising_sizes():
                yield from self._visit(sizes, self._plain_start)
                self._choices.append(sizes)
                if solver.work > 2 * budget:
                    break
        stop = solver.work + 0.75 * budget
        for number in range(_MOST_ROUNDS * len(self._choices)):
            if not solver.may_differ or solver.work > stop:
                return
            # Each size comes from any one of the choices, so that they are mixed.
            mixed = {name: self.probe.choices.choice(self._choices)[name] for name in space.sizes}
            solver.work += 20
            with suppress(TooLong):
                if layout := space.near(mixed):
                    yield from self._visit(layout.sizes, partial(self._random_start, number == 0))

    def along(self, name: str, rungs: Sequence[float]) -> Iterator[Point]:
        """The worst case on each rung of a size's ladder, so that none is searched too little."""
        space = self.probe.space
        with suppress(TooLong):
            for rung in rungs if self._choices and name != self.solver.extent else []:
                if layout := space.near({**self._choices[-1], name: int(rung)}):
                    for place in self.solver.solutions(layout.sizes, self._plain_start):
                        yield from self._kept(place)

    def _rising_sizes(self) -> list[Sizes]:
        """Choices that differ in more than the dimension."""
        found: dict[tuple[int, ...], Sizes] = {}
        for rise in _RISES:
            if layout := self.probe.space.choose(partial(lambda by, _, low, __: low + by, rise)):
                rest = tuple(n for name, n in layout.sizes.items() if name != self.solver.extent)
                found[rest] = layout.sizes
                self.solver.may_differ |= len(rest) > 1
        return list(found.values())

    def _visit(self, sizes: Sizes, start: Start) -> Iterator[Point]:
        for place in self.solver.solutions(sizes, start):
            yield from self._kept(place)
            yield from self._kept(self.solver.climbed(place, _LEAST_ROOM, "worst instance"))

    def _likeliest(self, program: Program, shares: Array, with_ones: bool) -> Array:
        """Of cubes whose ordinary variables have these shares, the first to meet most hypotheses.

        A witness is easiest to read `with_ones` for its classes' constants, if their ranges allow.
        """
        cubes = np.tile(program.start, (len(shares), 1))
        cubes[:, program.coordinates(ROOM)] = USUAL_ROOM
        named = chain(*(each.parameters.items() for each in self.probe.space.classes.values()))
        wanted = {x: 1 for role, x in named if with_ones and role != "strong"}
        wanted |= self.probe.space.pinned
        for slot in _ordinary(program):
            self.solver.may_differ = True
            cubes[:, slot.span] = shares[:, slot.span]
            if slot.path in wanted and not slot.shape:
                scan = np.tile(cubes[0], (1001, 1))
                scan[:, slot.span.start] = grid = np.linspace(0, 1, len(scan))
                values = np.nan_to_num(program.layout.decode(scan)[slot.path])
                cubes[:, slot.span] = np.interp(wanted[slot.path], values, grid)
        return np.asarray(cubes[np.argmin(program.unmet(cubes))])

    def _plain_start(self, program: Program) -> Array:
        shares = self.noise.uniform(0.02, 0.98, (_DRAWS, program.layout.dimension))
        shares[: _DRAWS // 2] = np.ceil(3 * shares[: _DRAWS // 2]) / 4
        return self._likeliest(program, shares, with_ones=True)

    def _random_start(self, is_at_top: bool, program: Program) -> Array:
        """Many a bound is tight over a range of steps, and fails only near its end."""
        shares = self.noise.uniform(-0.15, 1.3, (_DRAWS, program.layout.dimension))
        shares[0] += 2 * is_at_top
        return self._likeliest(program, shares.clip(1e-3, 1 - 1e-3), with_ones=False)

    def _rounded_start(self, place: Place, grid: int, program: Program) -> Array:
        shares = np.full((1, program.layout.dimension), 0.5)
        for slot in _ordinary(program):
            old = place.cube[place.program.slots[slot.path].span]
            rounded = np.round(grid * np.resize(old, slot.span.stop - slot.span.start))
            shares[0, slot.span] = rounded.clip(1, grid - 1) / grid
        return self._likeliest(program, shares, with_ones=True)

    def _point(self, place: Place) -> Point:
        return place.program.point(place.cube, self.probe.space)

    def _kept(self, place: Place) -> Iterator[Point]:
        if np.isfinite((point := self._point(place)).cube).all():
            self.places[point.layout] = place
            self.points.append(point)
            yield point

    def _fails(self, place: Place | None) -> bool:
        parts = self.probe.run(self._point(place).floats()).parts if place else []
        return any(found.is_glaring for found in parts)

    def _plainer(self, place: Place) -> Iterator[Place]:
        """Solved again with round numbers and short answers, at the least sizes and at its own."""
        own, has_numbers = place.program.sizes, bool(_ordinary(place.program))
        names = own.keys() - {self.solver.extent}
        smaller = [x for x in self._choices[:3] if all(x[name] <= own[name] for name in names)]
        grids = (4, 10, 100) if has_numbers else (2,)
        for sizes, grid in product([*smaller * has_numbers, own], grids):
            with suppress(TooLong):
                start = partial(self._rounded_start, place, grid)
                yield from self.solver.solutions(sizes, start, is_modest=True)

    def around(self, point: Point) -> tuple[Point, list[Point]]:
        """The worst case near a violation, and violations that may round to a plainer witness."""
        for direction in self._directions:
            if point.layout in direction.places:
                return direction.around(point)
        if not (place := self.places.get(point.layout)):
            return point, [point]
        solver = self.solver
        plain = next(filter(self._fails, self._plainer(place)), place)
        guess = guess_of(plain.program, plain.cube)
        widths = range(1, min(plain.width, 4)) if plain.program.has_only_vectors else []
        with suppress(TooLong):
            flat = (solver.in_dimension(plain, guess, *x) for x in product(widths, SPARINGLY))
            plain = next(filter(self._fails, flat), None) or plain
        roomy = (solver.climbed(plain, *each) for each in product(_MORE_ROOM, SPARINGLY))
        places = [plain, *islice(filter(self._fails, roomy), 1)]
        worst = solver.climbed(place, _LEAST_ROOM, "worst instance")
        return self._point(worst), [*map(self._point, places), point]
