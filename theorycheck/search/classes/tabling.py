"""From a violation in floats to tables that a person can check against the algorithm.

The answers that the claim got are rounded, and it is run exactly on those. So the table's points
are the very points at which it asks, unless they are irrational.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from theorycheck.arithmetic import Array, Number, exact, exact_mode, to_float
from theorycheck.arithmetic.mode import ExactFailure, Run, float_mode
from theorycheck.claims import witnesses
from theorycheck.claims.classes.maxima import distinct_rows
from theorycheck.claims.classes.members import Function, Set
from theorycheck.claims.classes.open_members import Call, OpenFunction, OpenMember, open_member
from theorycheck.claims.classes.tables import Table
from theorycheck.claims.paper import Claim
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Instance, Point
from theorycheck.claims.variables import Rounding, assemble
from theorycheck.search.classes.program import sides_at

_DENOMINATORS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 20, 50, 100, 1000, 10**4, 10**6, 10**8)


def _roundings() -> Iterator[tuple[Rounding, Rounding]]:
    """For vectors and for values, coarsest first. A value is about a square of their numbers."""
    for denominator in _DENOMINATORS:
        finer = 2 * denominator**2 if denominator <= 20 else 10 * denominator
        yield witnesses.on_grid(denominator), witnesses.on_grid(finer)


def _true_answer(member: Function | Set, call: Call) -> tuple[Array, Number]:
    if isinstance(member, Set):
        return member.nearest(to_float(call.point)), 0.0
    if call.point is None:
        return member.lowest()
    x = to_float(call.point)
    if call.step is None:
        return member.at(x)[::-1]
    z = member.proximal(x, step := to_float(call.step))
    return (x - z) / step, member(z)


def _opened(claim: Claim, instance: Instance, answer: Any) -> dict[str, OpenMember]:
    """Run the claim on stand-ins for its classes. Gives those, with the rows that it asked for."""
    space, members = claim.space, {}
    instance = witnesses.with_indices(space, instance)
    for name, each in space.classes.items():
        if not (limits := each.limits(instance)):
            raise Rejected
        dimension = instance[f"{name}.points"].shape[1]
        members[name] = open_member(limits, dimension, partial(answer, name))
    others = (name for name in space.variables if name not in members)
    values = {name: assemble(name, space.variables[name], instance) for name in others}
    sides_at(claim, values | members)
    return members


def _lifted(member: OpenFunction, table: Table) -> Table:
    """Raise each value to what the other rows demand, by Bellman and Ford's method."""
    for _ in table.values:
        table = table._replace(values=table.values + member.limits.shortfalls(table).max(axis=1))
    return table


class Tabler:
    def __init__(self, claim: Claim, recompiled: Claim, floats: Instance) -> None:
        self.recompiled, self.floats = recompiled, floats
        self.members = {n: assemble(n, each, floats) for n, each in claim.space.classes.items()}
        #: By the variable and the number of the call. Rounding must not change which row answers.
        self._answers: dict[tuple[str, int], tuple[Array, Number]] = {}
        #: Each class with the calls that the claim makes in floats, if they can be listed.
        self.visited: dict[str, OpenMember] = {}
        with suppress(Exception, Rejected):
            self.visited = _opened(claim, floats, self._answer)

    def _answer(self, name: str, call: Call) -> tuple[Array, Number]:
        if (name, call.number) not in self._answers:
            with float_mode():
                self._answers[name, call.number] = _true_answer(self.members[name], call)
        return self._answers[name, call.number]

    def rounded(self, for_vectors: Rounding, for_values: Rounding) -> Instance | None:
        space = self.recompiled.space

        def answer(name: str, call: Call) -> tuple[Array, Number]:
            vector, value = self._answer(name, call)
            return for_vectors(vector), for_values(value)

        def rational(x: Any) -> Any:
            return for_values(x.approximately()) if x.is_ball else x

        with suppress(Exception, Rejected, ExactFailure), exact_mode(Run(allow_ties=True), 400):
            instance = witnesses.snapped(space, self.floats, for_vectors)
            members = _opened(self.recompiled, instance, answer) if self.visited else {}
            for name, member in members.items():
                if not member.rows:
                    continue
                table = [np.frompyfunc(rational, 1, 1)(exact(x)) for x in member.table()]
                if isinstance(member, OpenFunction):
                    table = list(_lifted(member, Table(*table)))
                paths = (f"{name}.{part}" for part in space.classes[name].parts)
                instance |= dict(zip(paths, table, strict=True))
                if member.limits.problem(*table):
                    return None
            for name, each in space.classes.items():
                kept = distinct_rows(*each.table(name, instance))
                instance |= {f"{name}.{x}": instance[f"{name}.{x}"][kept] for x in each.parts}
            return instance
        return None


def plain_instances(claim: Claim, recompiled: Claim, points: list[Point]) -> Iterator[Instance]:
    """Exact instances near these points, the coarsest first."""
    tablers = [Tabler(claim, recompiled, point.floats()) for point in points]
    for rounding in _roundings():
        yield from filter(None, (tabler.rounded(*rounding) for tabler in tablers))
