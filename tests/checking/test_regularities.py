"""What is said about a witness is exactly true of it."""

from fractions import Fraction

import numpy as np
import pytest

from theorycheck.checking.regularities import pattern_of


def stored(values):
    return np.frompyfunc(str, 1, 1)(np.array(values, dtype=object)).tolist()


ROOTS = [Fraction(round(100 / t**0.5), 100) for t in range(1, 11)]
MESSY = [[1, 2, 3], [5, 7, 4], [9, 8, 6]]
CASES = [
    ([Fraction(1, 3)] * 3, "every entry of x is 1/3"),
    ([0, 0, 0, 1, 0, 0, 0], "every entry of x is 0 except that x[3] = 1"),
    ([1, 1, 1, 0, 0, 0, 0, 0], "x is 1 (3 times), then 0 (5 times)"),
    ([1, -1, 0] * 3, "x repeats (1, -1, 0)"),
    ([7, 5, 3, 1, -1, -3], "x goes from 7 to -3 in equal steps of 2"),
    (
        [Fraction(2, 3 * t) for t in range(1, 9)],
        "for t = 1 to 8, the t-th entry of x is 2/(3 t)",
    ),
    (
        [Fraction(1, t * t) for t in range(8, 0, -1)],
        "for t = 1 to 8, the t-th entry of x from the end is 1/t^2",
    ),
    (
        [3 * Fraction(-1, 2) ** t for t in range(8)],
        "for t = 1 to 8, the t-th entry of x is 3 * (-1/2)^(t-1)",
    ),
    (ROOTS, "for t = 1 to 10, the t-th entry of x is 1/sqrt(t) rounded to 2 decimal places"),
    ([Fraction(n, 12) for n in (5, 0, 6, 9, 4)], "x is (5, 0, 6, 9, 4) / 12"),
    (np.array(MESSY) * Fraction(1, 20), "the entries of x are whole multiples of 1/20"),
    (np.eye(3, dtype=int), "x is the identity matrix"),
    (
        np.eye(4, dtype=int)[[2, 3, 1, 0]],
        "x is the permutation matrix of the cycle 0 -> 2 -> 1 -> 3 -> 0, from row to column",
    ),
    (
        np.eye(4, dtype=int)[[1, 0, 3, 2]],
        "x is the permutation matrix with its 1s in columns (1, 0, 3, 2)",
    ),
    (np.diag([3, 2, 5]), "x is diagonal, with the entries (3, 2, 5)"),
    (3 * np.eye(3, dtype=int) + 1, "x has 4 on its diagonal and 1 elsewhere"),
    ([[1, 2, 3]] * 3, "every row of x is (1, 2, 3)"),
    (
        np.outer([2, 4, -6], [1, 3, 5]),
        "x has rank one: it is the column (2, 4, -6) times the row (1, 3, 5)",
    ),
]


@pytest.mark.parametrize("values, words", CASES)
def test_a_pattern_is_said(values, words):
    assert pattern_of({"n": 3, "y": "1/2", "x": stored(values)}) == words


@pytest.mark.parametrize("values, words", CASES)
def test_it_is_not_said_once_any_entry_is_off_by_a_hair(values, words):
    for place in np.ndindex(np.shape(values)):
        changed = np.array(np.array(values).tolist(), dtype=object)
        changed[place] += Fraction(1, 10**30)
        assert pattern_of({"x": stored(changed)}) != words


def test_a_wrong_rounding_is_not_called_a_rounding():
    assert pattern_of({"x": stored([*ROOTS[:-1], ROOTS[-1] - Fraction(1, 100)])}) == (
        "x is (100, 71, 58, 50, 45, 41, 38, 35, 33, 31) / 100"
    )


def test_arrays_that_nearly_agree_and_parts_of_built_variables():
    other = [[1, 2, 3], [5, 7, 0], [9, 8, 6]]
    witness = {"M": {"P": stored(MESSY), "r": ["0"] * 3}, "Q": stored(other), "s": ["0"] * 4}
    assert pattern_of(witness) == (
        "Q equals M.P except that Q[1, 2] = 0; every entry of M.r and s is 0"
    )


@pytest.mark.parametrize("value", [stored(MESSY), ["1", "1"], ["[1.41 +/- 0.01]"] * 5, "1", 4])
def test_nothing_is_said_without_a_pattern(value):
    assert pattern_of({"x": value}) == ""
