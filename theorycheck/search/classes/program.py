"""A claim at fixed sizes as a program in its ordinary variables and in the answers to its calls.

The answers are free numbers, under the interpolation conditions. The program is a tape.
"""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from inspect import unwrap
from typing import Any, NamedTuple

import numpy as np

from theorycheck.arithmetic import Array, Number
from theorycheck.arithmetic.mode import TooLong, Uncertifiable
from theorycheck.claims.classes.domains import Column
from theorycheck.claims.classes.open_members import (
    Answers,
    Call,
    OpenMember,
    open_member,
    steepness,
)
from theorycheck.claims.classes.tables import Limits
from theorycheck.claims.domains import Ball
from theorycheck.claims.logic import all_of, iff
from theorycheck.claims.paper import Claim
from theorycheck.claims.reals import Between, Real
from theorycheck.claims.relations import Rejected, Sides, assume
from theorycheck.claims.space import Layout, Point, Slot, Space
from theorycheck.claims.variables import (
    ArrayDomain,
    Domain,
    Size,
    Sizes,
    measure,
    parameters,
    same_kind,
)
from theorycheck.tape.operations import Kind
from theorycheck.tape.recording import record, stated_sides
from theorycheck.tape.shortcuts import Recorder

#: The share by which the program's classes and hypotheses are smaller than the claim's.
ROOM = "the room"
#: The most answers that one class gives.
MOST_ROWS = 40
_MOST_OPERATIONS = 150_000
#: The signs that a guard allows -> the sign that makes its difference a shortfall.
_TURNS = {1: 1, 3: 1, 4: -1, 6: -1}


def sides_at(claim: Claim, values: Mapping[str, Any]) -> list[Sides]:
    """The claim's relations where its variables have these values, which may be stand-ins."""
    accepted = parameters(claim.function)
    takes_all = any(each.kind is each.VAR_KEYWORD for each in accepted.values())
    taken = {name: values[name] for name in claim.space.variables if takes_all or name in accepted}
    return stated_sides(replace(claim, function=lambda: claim(**taken), space=Space({})), {})


def _answers_from(limits: Limits, vectors: Array, values: Array) -> Answers:
    pool = zip(vectors, values, strict=True)
    unit = steepness(limits)

    def answer(call: Call) -> tuple[Array, Number]:
        if (found := next(pool, None)) is None:
            raise TooLong if len(values) == MOST_ROWS else Rejected
        return found[0] * (1 if call.point is None else unit), found[1] * unit

    return answer


class _UncutBall(Ball):
    """The program has the bound on its length as a constraint, which is smooth."""

    def decode(self, cube: Array, sizes: Sizes) -> Array:
        return same_kind(2 * cube - 1)


class Reading(NamedTuple):
    """(entries or constraints, points) each. The constraints are shortfalls <= 0, gaps == 0."""

    small: Array
    large: Array
    scale: Array
    shortfalls: Array
    gaps: Array


class Program:
    def __init__(
        self,
        space: Space,
        recompiled: Claim,
        sizes: Sizes,
        rows: Mapping[str, int],
        width: int,
        premise: int | None = None,
    ) -> None:
        """`rows` says how many answers each class may give.

        With a `width` above 0, vectors have that length, whatever the claim declares.
        With a `premise`, that side of each `iff` is assumed, and the other one is claimed.
        """
        self.premise, self.has_iff = premise, False
        self.claim, self.sizes, self.rows = recompiled, dict(sizes), dict(rows)
        self.extent = next(iter(space.classes.values())).dimension
        self.width = width or measure(self.extent, sizes)
        #: From the recording: the stand-ins that were called, and the point.
        self.members: dict[str, OpenMember] = {}
        self.start = np.zeros(0)
        own = (name for name, domain in space.variables.items() if self._is_vector(domain))
        answers = (name for name, each in space.classes.items() if each.dimension == self.extent)
        #: The variables whose last axis runs over R^d: the claim's own, and then the answers.
        self.vectors = [*own, *(f"{name} vectors" for name in answers)]
        self.layout = self._opened(space).smallest()
        self.slots = {slot.path: slot for slot in self.layout.slots}

    def _is_vector(self, domain: Domain) -> bool:
        return isinstance(domain, Real | Between | Ball) and domain.shape[-1:] == (self.extent,)

    def _opened(self, space: Space) -> Space:
        """With fixed sizes, and with a stock of answers in place of each class."""
        variables: dict[str, Domain] = {}
        for name, domain in space.variables.items():
            if name in self.sizes:
                size = self.width if name == self.extent else self.sizes[name]
                variables[name] = Size(size, size)
            elif name in self.vectors and isinstance(domain, ArrayDomain):
                widened = _UncutBall(1) if isinstance(domain, Ball) else copy(domain)
                widened.shape = (*domain.shape[:-1], self.width)
                variables[name] = widened
            elif name not in space.classes:
                variables[name] = domain
        for name, members in space.classes.items():
            length = self.width if members.dimension == self.extent else members.dimension
            variables[f"{name} vectors"] = Column((self.rows[name], length), 1)
            variables[f"{name} values"] = Column((self.rows[name],), 1)
        return Space(variables | {ROOM: Real(0, 1)})

    @property
    def has_only_vectors(self) -> bool:
        """Whether nothing else has the dimension in its shape, as a matrix has."""
        space = self.claim.space
        shapes = [
            domain.shape[: -1 if path in self.vectors else None]
            for path, domain in space.arrays.items()
            if not isinstance(domain, Column)
        ]
        is_named = isinstance(self.extent, str) and any(self.extent in shape for shape in shapes)
        return not is_named and all(x.dimension == self.extent for x in space.classes.values())

    @property
    def has_branches(self) -> bool:
        """Whether another recording might differ."""
        has_indices = not all(slot.domain.is_continuous for slot in self.layout.slots)
        return has_indices or self._has_compared

    def is_answer(self, slot: Slot) -> bool:
        return slot.path.rpartition(" ")[0] in self.rows

    def coordinates(self, path: str) -> Array:
        slot = self.slots[path]
        return np.arange(slot.span.start, slot.span.stop).reshape(slot.shape)

    def _stated(self, recorder: Recorder, values: Mapping[str, Any]) -> list[Sides]:
        """The claim's relations, and then two more that hold the conditions and the tables."""
        recorder.comparisons.clear()  # The cube keeps the variables within their bounds.
        self.members = {}
        for name, members in self.claim.space.classes.items():
            if not (limits := members.limits(values)):
                raise Rejected
            vectors = values[f"{name} vectors"]
            answers = _answers_from(limits, vectors, values[f"{name} values"])
            self.members[name] = open_member(limits, vectors.shape[1], answers)
        before = len(recorder.comparisons)
        stated = sides_at(self.claim, {**values, **self.members})
        self._has_compared = len(recorder.comparisons) > before
        self.members = {name: each for name, each in self.members.items() if each.rows}
        if not self.members:
            raise Uncertifiable("it makes no call to its functions or sets")
        conditions = [each.shortfalls(values[ROOM]) for each in self.members.values()]
        tables = [column.ravel() for each in self.members.values() for column in each.table()]
        self._parts = len(stated)
        return [*stated, *(Sides("<=", np.concatenate(x), 0) for x in (conditions, tables))]

    def _iff(self, first: Any, second: Any) -> Any:
        self.has_iff = True
        if self.premise is None:
            return unwrap(iff)(first, second)
        premise, conclusion = (second, first) if self.premise else (first, second)
        assume(premise)
        return conclusion if isinstance(conclusion, Sides | list) else all_of([conclusion])

    def record(self, cube: Array) -> int:
        """Follow the branches that the claim takes at a point. Gives the operations it took."""
        recorder = Recorder(_MOST_OPERATIONS, hopeful=True)
        recorder.trace.shortcuts[iff] = self._iff
        space = self._opened(self.claim.space)
        opened = replace(self.claim, function=lambda **x: self._stated(recorder, x), space=space)
        self.start = cube
        self.tape = record(opened, Point(self.layout, cube), recorder)
        stated = self.tape.entries[: self.tape.stated]
        self.entries = stated[stated[:, 4] < self._parts]
        self._conditions, self._tables = (
            stated[stated[:, 4] == self._parts + i, 0] for i in (0, 1)
        )
        return recorder.trace.operations

    def _replay(self, cubes: Array) -> Array:
        # Imported only now, since a claim with no tape should not wait for numba.
        from theorycheck.tape.replay import replay

        return replay(self.tape, cubes)

    def read(self, cubes: Array) -> Reading:
        """Takes (points, dimension)."""
        rows, room = self._replay(cubes), cubes[:, self.slots[ROOM].span.start]
        hypotheses, guards = self.tape.hypotheses, self.tape.guards
        small, large, scale = rows[hypotheses[:, :3].T]
        is_equation = hypotheses[:, 3] == Kind.EQUAL
        left, right = rows[guards[:, :2].T]
        turns = np.array([_TURNS.get(signs, 0) for signs in guards[:, 2].tolist()]).reshape(-1, 1)
        shortfalls = [
            (small - large + room * scale)[~is_equation],
            (turns * (left - right) + room * (abs(left) + abs(right)))[turns[:, 0] != 0],
            rows[self._conditions],
        ]
        for slot in self.layout.slots:
            if isinstance(slot.domain, _UncutBall):
                vectors = 2 * cubes[:, slot.span].reshape(len(cubes), -1, self.width) - 1
                shortfalls.append((vectors**2).sum(axis=-1).T - 1 + room)
        gaps = np.vstack([(small - large)[is_equation], (left - right)[guards[:, 2] == 2]])
        small, large, scale = rows[self.entries[:, :3].T]
        return Reading(small, large, scale, np.vstack(shortfalls), gaps)

    def unmet(self, cubes: Array) -> Array:
        """(points,): how many hypotheses and branches each point breaks."""
        own = (self.tape.hypotheses[:, 3] != Kind.EQUAL).sum()
        own += np.isin(self.tape.guards[:, 2], list(_TURNS)).sum()
        return np.asarray((~(self.read(cubes).shortfalls[:own] <= 0)).sum(axis=0))

    def point(self, cube: Array, space: Space) -> Point:
        """The claim's own instance, whose tables have a row for each call. Takes no `width`."""
        numbers, columns = self._replay(cube[None])[self._tables, 0], {}
        for name, member in self.members.items():
            for part, column in zip(space.classes[name].parts, member.table(), strict=True):
                columns[f"{name}.{part}"] = numbers[: column.size].reshape(column.shape)
                numbers = numbers[column.size :]
        slots: list[Slot] = []
        pieces = []
        pinned = {path: space.pinned[path] for path in space.arrays if path in space.pinned}
        for path, domain in space.arrays.items():
            if path in pinned:
                continue
            if isinstance(domain, Column):
                column = columns.get(path, np.zeros(space.shape(path, self.sizes)))
                domain = Column(domain.shape, 2 * abs(column).max() or 1.0)
                piece = (1 + column / domain.reach) / 2
            else:
                piece = cube[self.coordinates(path)].clip(0, 1)
            start = slots[-1].span.stop if slots else 0
            slots.append(Slot(path, domain, piece.shape, slice(start, start + piece.size)))
            pieces.append(piece.ravel())
        cube = np.concatenate([[], *pieces])
        return Point(Layout(self.sizes, slots, len(cube), pinned), cube)
