"""The quick part of the search-quality suite; `python -m benchmarks search` runs all of it."""

from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper

EXAMPLES = Path(__file__).parents[2] / "examples"


def verdict(file, name, **options):
    [claim] = [claim for claim in load_paper(EXAMPLES / file).claims if claim.name == name]
    return tc.check(claim, **options).verdict


@pytest.mark.parametrize("name", ["i2", "e1", "e3", "e8", "p4"])
@pytest.mark.parametrize("seed", [0, 1])
def test_false_practice_claims_are_refuted_unaided(name, seed):
    assert verdict("practice.py", name, seed=seed, search_only=True) == "refuted"


@pytest.mark.parametrize("name", ["i1", "i3", "e2", "e7", "e9", "h2", "h4", "p1", "p5"])
def test_true_ones_survive(name):
    assert verdict("practice.py", name, effort="quick") == "survived"


@pytest.mark.parametrize(
    ("name", "expected"), [("h1", "suspicious"), ("h3", "suspicious"), ("e5", "refuted")]
)
def test_hard_ones(name, expected):
    assert verdict("practice.py", name, effort="quick") == expected


@pytest.mark.parametrize("name", ["wirtinger", "samuelson", "entropy_deficit", "hidden_direction"])
def test_narrow_violations_in_many_dimensions(name):
    assert verdict("narrow.py", name) == "refuted"


@pytest.mark.parametrize(
    "name", ["q_permanent", "shapiro", "causal_mask", "cyclic_differences", "kantorovich"]
)
def test_deep_violations(name):
    assert verdict("deep.py", name) == "refuted"


def test_five_matrices_unaided():
    assert verdict("practice.py", "e5", search_only=True) == "refuted"


def checked(function, **variables):
    return tc.check(tc.Paper("Test").claim("Test")(tc.forall(**variables)(function)))


def test_a_second_array_is_tried_as_a_renaming_of_the_first():
    def sorted_entries_tell_apart(x, y):
        tc.assume(len(set(x)) == 12 and set(x) == set(y))
        return tc.eq(x, y)

    vector = tc.Real(0, 1, shape=(12,))
    assert checked(sorted_entries_tell_apart, x=vector, y=vector).verdict == "refuted"


def test_a_second_array_is_tried_as_a_sparse_change_of_the_first():
    def never_one_apart(x, y):
        tc.assume(len(set(x)) == 30)
        return tc.ge(abs(np.count_nonzero(x != y) - 1), 1)

    vector = tc.Real(0, 1, shape=(30,))
    assert checked(never_one_apart, x=vector, y=vector).verdict == "refuted"
