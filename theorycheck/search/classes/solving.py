"""Solve a claim's program at given sizes: by an SDP in any dimension, then locally in its own."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.mode import TooLong, Uncertifiable
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Rejected
from theorycheck.claims.variables import Sizes
from theorycheck.search.classes.guesses import Frame, Guess, cube_of, guess_of
from theorycheck.search.classes.local import Aim, Climb, Goal, Place
from theorycheck.search.classes.program import MOST_ROWS, Program
from theorycheck.search.probe import Probe
from theorycheck.tape.operations import Kind

USUAL_ROOM = 1e-4
#: To keep a witness plain, try to move its answers as little as can be.
SPARINGLY: tuple[Aim, ...] = ("nearest answers", "worst answers")
_MOST_VECTORS, _MOST_GOALS = 30, 4
#: The lengths of the vectors at which a recording is tried. Short ones meet most plain conditions.
_SPREADS = (1, 1, 0.3, 0.3, 0.1, 0.1, 0.03, 0.01, 1, 0.3, 0.1, 0.03)

#: Chooses the ordinary variables: a cube of the program.
Start = Callable[[Program], Array]


class Solver:
    def __init__(self, probe: Probe, recompiled: Claim, premise: int | None) -> None:
        #: The side of each `iff` that its programs assume, and whether they have met one.
        self.premise, self.has_iff = premise, False
        self.probe, self.claim, self.noise = probe, recompiled, probe.noise
        #: The dimension of the claim's first class.
        self.extent = next((each.dimension for each in probe.space.classes.values()), None)
        #: In evaluations of a plain claim.
        self.work = 0.0
        #: Why the latest program could not be made.
        self.obstacle = "few points met its plain conditions"
        #: Whether to solve again at the same sizes could end elsewhere.
        self.may_differ = False
        self.has_sdp = False
        self._programs: dict[tuple[int, ...], Program] = {}

    def _with_width(self, sizes: Sizes, width: int) -> Sizes:
        """With the dimension as near to this as the claim allows."""
        layout = self.probe.space.near({**sizes, str(self.extent): width})
        return layout.sizes if layout else sizes

    def _random_cubes(self, program: Program) -> Iterator[Array]:
        vectors = Frame(program, {}).coordinates
        for spread in _SPREADS:
            cube = self.noise.uniform(0.02, 0.98, program.layout.dimension)
            cube[vectors] = 0.5 + spread * (cube[vectors] - 0.5) / np.sqrt(program.width)
            yield cube

    def _program(
        self, sizes: Sizes, rows: dict[str, int], width: int = 0, near: Guess | None = None
    ) -> Program | None:
        """It takes the branches of a guess, or random ones. Raises TooLong."""
        if kept := self._programs.get(key := (*sizes.values(), *rows.values(), width)):
            return kept
        program = Program(self.probe.space, self.claim, sizes, rows, width, self.premise)
        cubes = list(self._random_cubes(program))
        if near:
            cubes.insert(0, cube_of(program, near.flattened(program.width)) + 1e-6 * cubes[0])
        for cube in cubes:
            self.probe.heartbeat()
            self.work += 20
            try:
                self.work += program.record(cube) / 20
            except TooLong:
                self.obstacle = "it makes too many calls to its functions or sets"
                raise
            except (Rejected, ArithmeticError):
                continue
            except Exception as error:
                is_ours = isinstance(error, Uncertifiable) and str(error).startswith("it")
                self.obstacle = str(error) if is_ours else "its exact run does not finish"
                return None
            self.may_differ |= program.has_branches
            self.has_iff |= program.has_iff
            if not program.has_branches:
                self._programs[key] = program
            return program if len(program.entries) else None
        return None

    def _goals(self, program: Program) -> list[Goal]:
        """The last entry, which is the new one where a claim grows with a size, and some others."""
        *others, last = range(len(program.entries))
        self.may_differ |= len(others) >= _MOST_GOALS
        goals = []
        for entry in [last, *self.noise.permutation(others)[: _MOST_GOALS - 1].tolist()]:
            kind = program.entries[entry, 3]
            goals.append(Goal(entry, kind == Kind.HIDDEN))
            goals += [replace(goals[-1], is_reversed=True)] * int(kind == Kind.EQUAL)
        return goals

    def solutions(self, sizes: Sizes, start: Start, is_modest: bool = False) -> Iterator[Place]:
        """The worst answers for some of the claim's relations. Raises TooLong."""
        sizes = self._with_width(sizes, 2)
        rows = dict.fromkeys(self.probe.space.classes, MOST_ROWS)
        if not (survey := self._program(sizes, rows)):
            return
        rows = dict.fromkeys(rows, 1) | {name: len(x.rows) for name, x in survey.members.items()}
        count = len(Frame(Program(self.probe.space, self.claim, sizes, rows, 0), {}).coordinates)
        may_widen = count <= _MOST_VECTORS and survey.has_only_vectors
        wide = self._program(sizes, rows, count) if may_widen else None
        sizes = sizes if wide else self._with_width(sizes, self.probe.choices.randint(1, 5))
        if not (program := wide or self._program(sizes, rows)):
            return
        cube = start(program)
        for goal in self._goals(program):
            guesses = self._by_sdp(wide, cube, goal, is_modest) if wide else []
            # Tangents may mislead, as where a step depends on the answers or on the dimension.
            self.has_sdp |= bool(guesses)
            if not guesses or (self.noise.random() < 0.3 and not is_modest):
                self.may_differ |= not guesses
                vectors = self.noise.normal(0, 0.3, (count, 3 if wide else program.width))
                guesses.append(guess_of(program, cube)._replace(vectors=vectors))
            like = Place(program, goal, cube, 0)
            for guess, aim in product(guesses, SPARINGLY if is_modest else SPARINGLY[1:]):
                if place := self.in_dimension(like, guess, guess.rank, aim):
                    yield place

    def _by_sdp(self, wide: Program, cube: Array, goal: Goal, is_modest: bool) -> list[Guess]:
        """The worst case with its minimizer at 0, and then any other if that is worse."""
        # Imported only now, since few claims need the solver.
        from theorycheck.search.classes.gram import Gram

        may_centre = any(each.uses_minimizer for each in wide.members.values())
        guesses, top = [], -np.inf
        for is_centred in (True, False) if may_centre else (False,):
            self.probe.heartbeat()
            gram = Gram(wide, cube, goal, is_centred, is_modest)
            if (guess := gram.worst(self.noise)) and gram.height > top + 1e-4:
                guesses.append(guess)
                top = gram.height
            self.work += gram.work
        return guesses

    def in_dimension(self, like: Place, guess: Guess, width: int, aim: Aim) -> Place | None:
        """Climb from a guess, with as nearly this many entries in a vector as the claim allows."""
        sizes: Sizes = like.program.sizes
        sizes = self._with_width(sizes, width) if like.program.has_only_vectors else sizes
        near = guess if like.program.has_branches else None
        program = self._program(sizes, like.program.rows, near=near)
        if not program:
            return None
        # A relation between vectors has fewer entries in fewer dimensions.
        goal = replace(like.goal, entry=min(like.goal.entry, len(program.entries) - 1))
        self.may_differ |= program.width < guess.rank
        cube = cube_of(program, guess.flattened(min(width, program.width)))
        return self.climbed(Place(program, goal, cube, width), USUAL_ROOM, aim)

    def climbed(self, place: Place, room: float, aim: Aim) -> Place:
        self.probe.heartbeat()
        climb = Climb(place, room, aim)
        place = place._replace(cube=climb.top())
        self.work += climb.work
        return place
