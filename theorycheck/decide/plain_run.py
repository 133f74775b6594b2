"""The second of the two runs: the user's untouched function, in real NumPy."""

import math
import numbers
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.arrays import binary
from theorycheck.arithmetic.mode import Undefined, float_mode
from theorycheck.claims import witnesses
from theorycheck.claims.floats import TIE, real_floats
from theorycheck.claims.relations import Rejected, Sides
from theorycheck.claims.trials import mean_relations
from theorycheck.decide.entries import relations_of
from theorycheck.decide.statements import Enumerated, Question, Statement, stated_by


class NoSides(Exception):
    """The plain run gave nothing to compare. The message says what it did instead."""


@contextmanager
def in_numpy() -> Iterator[None]:
    with float_mode(), warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield


def _number(x: Any) -> Exact:
    """A number's own value, bit for bit."""
    is_exact = isinstance(x, numbers.Rational | np.bool_ | Exact)
    number: Exact = exact(x) if is_exact else binary(float(real_floats(x)))
    return number


_numbers = np.frompyfunc(_number, 1, 1)


def _as_data(relation: Sides) -> Sides:
    lhs, rhs = (_numbers(np.asarray(side)) for side in (relation.lhs, relation.rhs))
    return replace(relation, lhs=lhs, rhs=rhs)


def with_ties_closed(relation: Sides) -> Sides:
    """In floats, with the sides made equal wherever rounding alone could have parted them."""
    lhs, rhs = np.broadcast_arrays(real_floats(relation.lhs), real_floats(relation.rhs))
    noise = TIE * (abs(lhs) + abs(rhs) + relation.magnitude)
    is_tie = (abs(lhs - rhs) <= noise) & (noise < math.inf)
    return replace(relation, lhs=np.where(is_tie, rhs, lhs), rhs=rhs)


def _statements_as_data(statement: Statement) -> list[Statement]:
    if isinstance(statement, Sides):
        return [_as_data(statement)]
    if statement.at_least is None:
        return [_as_data(mean) for mean in mean_relations(statement.outcomes)]
    outcomes = [
        (_number(weight), [_as_data(with_ties_closed(sides)) for sides in relations])
        for weight, relations in statement.outcomes
    ]
    return [Enumerated(_number(statement.at_least), outcomes)]


def plain_run(question: Question) -> list[Sides]:
    """The claim's relations at the nearest floats, with each side as exact data."""
    claim = question.claim
    try:
        with in_numpy(), question.following():
            floats = witnesses.in_floats(claim.space, question.instance)
            stated = stated_by(claim, floats, question.trial, question.integrates)
            data = [each for one in stated.statements for each in _statements_as_data(one)]
        with exact_mode():
            return relations_of(data)
    except Rejected:
        raise NoSides("finds a hypothesis unmet") from None
    except Undefined:
        raise NoSides("finds a side undefined") from None
    except (Exception, SystemExit) as error:
        raise NoSides(f"raises {type(error).__name__}") from None
