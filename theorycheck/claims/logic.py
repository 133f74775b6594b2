"""`any_of` and `iff`. Each comes down to one number: by how much the nearest alternative fails."""

from dataclasses import replace
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from theorycheck.arithmetic import Number, exact, maximum, minimum
from theorycheck.arithmetic.arrays import wants_exact
from theorycheck.arithmetic.mode import replaceable
from theorycheck.claims.floats import real_floats
from theorycheck.claims.relations import Comparison, Relation, Sides
from theorycheck.errors import InputError


class _Excess(NamedTuple):
    """A statement that holds where this number is below 0, or also at 0 unless it is strict."""

    number: Number
    is_strict: bool
    #: In floats, the size of the sides that it came from.
    magnitude: float = 0.0

    @property
    def just_fails(self) -> bool:
        """Whether it is strict and tied. In floats, up to rounding."""
        rounding = 1e-14 * self.magnitude if self.magnitude else 0
        return self.is_strict and bool(abs(self.number) <= rounding)

    def negated(self) -> "_Excess":
        return _Excess(-self.number, not self.is_strict, self.magnitude)


def _of_relation(relation: Relation, name: str) -> _Excess:
    if not isinstance(relation, Sides) or relation.is_hidden:
        raise InputError(f"{name} takes le, ge, lt, gt, eq, psd, any_of, iff or a plain condition")
    is_exact = wants_exact(relation.lhs, relation.rhs)
    small, large = map(exact if is_exact else real_floats, relation.ordered())
    gaps = np.ravel(abs(small - large) if relation.comparison == "==" else small - large)
    if not len(gaps):
        return _Excess(-1, False)
    if is_exact:
        return _Excess(reduce(maximum, gaps), relation.is_strict)
    size = np.ravel(abs(small) + abs(large) + relation.magnitude)[gaps.argmax()]
    return _Excess(gaps.max(), relation.is_strict, size if size < np.inf else 0)


def _any(excesses: list[_Excess]) -> _Excess:
    # An alternative that fails by nothing would hide by how much the others fail.
    excesses = [x for x in excesses if not x.just_fails] or excesses
    by_kind = [[x.number for x in excesses if x.is_strict == strict] for strict in (False, True)]
    least = [reduce(minimum, numbers) for numbers in by_kind if numbers]
    # Only where both kinds occur does it matter which of them is the nearer.
    is_strict = least[1] < least[0] if len(least) == 2 else not by_kind[0]
    number = reduce(minimum, least)
    nearest = (x.magnitude for x in excesses if x.magnitude and x.number == number)
    return _Excess(number, bool(is_strict), max(nearest, default=0))


def _excess(statement: Any, name: str) -> _Excess:
    """Of a plain condition, a relation, or a list of relations that must all hold."""
    if isinstance(statement, bool | np.bool_ | np.ndarray) and np.asarray(statement).dtype == bool:
        return _Excess(-1 if np.all(statement) else 1, False)
    if not isinstance(statement, Relation | list | tuple):
        raise InputError(f"{name} takes relations, such as tc.le(x, 0), not {statement!r:.40}")
    if isinstance(statement, Relation):
        return _of_relation(statement, name)
    denials = [_excess(each, name).negated() for each in statement]
    return _any(denials).negated() if denials else _Excess(-1, False)


def _relation(excess: _Excess) -> Sides:
    comparison: Comparison = "<" if excess.is_strict else "<="
    return Sides(comparison, excess.number, 0, magnitude=excess.magnitude, is_compound=True)


def all_of(statements: list[Any]) -> Sides:
    """As one relation, for `exists`."""
    return _relation(_excess(statements, "exists"))


def any_of(*alternatives: Any) -> Relation:
    """At least one of these holds. A relation on arrays holds if all its entries do."""
    if not alternatives:
        raise InputError("any_of needs at least one relation")
    if len(alternatives) == 1 and not isinstance(alternatives[0], Relation):
        raise InputError("any_of takes its alternatives one by one; write any_of(*relations)")
    return _relation(_any([_excess(each, "any_of") for each in alternatives]))


@replaceable
def iff(first: Any, second: Any) -> Relation:
    """Both hold, or neither does."""
    a, b = _excess(first, "iff"), _excess(second, "iff")
    forwards, backwards = _any([a.negated(), b]), _any([a, b.negated()])
    both = _any([forwards.negated(), backwards.negated()]).negated()
    return replace(_relation(both), first_side=_relation(a))
