"""`any_of` and `iff` against Python's own logic, with no search."""

import itertools
import operator

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode
from theorycheck.claims.logic import all_of
from theorycheck.claims.relations import Rejected

RELATIONS = {
    tc.le: operator.le,
    tc.lt: operator.lt,
    tc.ge: operator.ge,
    tc.gt: operator.gt,
    tc.eq: operator.eq,
}


def holds(relation):
    try:
        tc.assume(relation)
    except Rejected:
        return False
    return True


def statements(number):
    """(relation, its truth) for each comparison at each sign, and on an array."""
    for (relation, truth), x in itertools.product(RELATIONS.items(), [-1, 0, 2, [0, 2]]):
        yield relation(number(x), 0), bool(np.all(truth(np.array(x), 0)))


def compare_with_python(number):
    for (r, a), (s, b) in itertools.product(statements(number), repeat=2):
        assert holds(tc.any_of(r, s)) == (a or b)
        assert holds(tc.iff(r, s)) == (a == b)
        assert holds(tc.iff(r, s).first_side) == a
        assert holds(tc.any_of([r, s], False)) == (a and b)
        assert holds(tc.iff(tc.any_of(r, s), r)) == ((a or b) == a)


def test_truth_tables_in_floats():
    compare_with_python(lambda x: np.array(x, float))


def test_truth_tables_exactly():
    with exact_mode():
        compare_with_python(exact)


def sides(relation):
    assert relation.is_compound
    return relation.lhs, relation.comparison, relation.rhs, relation.magnitude


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (lambda: tc.any_of(tc.le(5, 2), tc.le([1, 9], [0, 7])), (2, "<=", 0, 16)),
        (lambda: tc.any_of(tc.lt(2, 2), tc.le(5, 2)), (3, "<=", 0, 7)),
        (lambda: tc.any_of(tc.lt(3, 2), tc.le(2, 1)), (1, "<=", 0, 5)),
        (lambda: tc.any_of(tc.lt(3, 2), tc.le(4, 1)), (1, "<", 0, 5)),
        (lambda: tc.any_of(tc.lt(0.1 + 0.2, 0.3), tc.le(5, 2)), (3, "<=", 0, 7)),
        (lambda: tc.any_of(tc.lt(1e6 + 1e-9, 1e6), tc.le(5, 2)), (3, "<=", 0, 7)),
        (lambda: tc.any_of(tc.psd(np.diag([-1, 4])), tc.le(5, 2)), (1, "<=", 0, 5)),
        (lambda: tc.any_of(tc.le(0, np.inf)), (-np.inf, "<=", 0, 0)),
        (lambda: tc.any_of(False, np.array([True, False])), (1, "<=", 0, 0)),
        (lambda: all_of([np.True_]), (-1, "<=", 0, 0)),
        (lambda: tc.any_of(tc.eq(5, 2)), (3, "<=", 0, 7)),
        (lambda: all_of([]), (-1, "<=", 0, 0)),
        (lambda: all_of([tc.lt([], [])]), (-1, "<=", 0, 0)),
        (lambda: all_of([tc.le(1, 4), tc.le(1, 2)]), (-1, "<=", 0, 3)),
    ],
)
def test_the_left_side_is_by_how_much_the_nearest_case_fails(relation, expected):
    assert sides(relation()) == expected


def test_exact_numbers_have_no_rounding():
    hair = exact("1e-30")
    assert sides(tc.any_of(tc.lt(hair, hair), tc.le(exact(1), 0))) == (1, "<=", 0, 0)
    assert sides(tc.any_of(tc.lt(hair, 0), tc.le(exact(1), 0))) == (hair, "<", 0, 0)
    assert sides(tc.any_of(tc.lt(0, -hair), False)) == (hair, "<", 0, 0)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (tc.any_of, "at least one"),
        (lambda: tc.any_of([tc.le(0, 1), tc.le(0, 1)]), "one by one"),
        (lambda: tc.any_of(True, [np.ones(2)]), "^any_of takes relations"),
        (lambda: tc.iff(tc.lesssim(1, 1), True), "^iff takes le"),
        (lambda: tc.iff(True, tc.in_expectation(lambda draw: tc.le(0, 1))), "^iff takes le"),
        (lambda: all_of([1]), "^exists takes relations"),
    ],
)
def test_bad_input(call, complaint):
    with pytest.raises(tc.InputError, match=complaint):
        call()
