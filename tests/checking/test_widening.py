"""A wider domain keeps the counterexample that a narrower one gives."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
from benchmarks.widening import widened
from theorycheck.claims.loading import load_paper

EXAMPLES = Path(__file__).parents[2] / "examples"


def checked(function, seed=0, **variables):
    return tc.check(tc.Paper("Test").claim("Test")(tc.forall(**variables)(function)), seed=seed)


def example(file, label):
    [claim] = [claim for claim in load_paper(EXAMPLES / file).claims if claim.label == label]
    return claim


@pytest.mark.parametrize("width", [1, 1e3, 1e9])
@pytest.mark.parametrize("longest", [3, 300])
def test_widening_a_domain_keeps_a_counterexample(width, longest):
    def narrow_dip(n, x, c):
        tc.assume(n == 3)
        return tc.ge(1 + ((x - [0.2, -0.4, 0.7]) ** 2).sum() + (c - 0.3) ** 2, 1.0001)

    domains = {"x": tc.Real(-width, width, shape=("n",)), "c": tc.Real(0, width)}
    assert checked(narrow_dip, n=tc.Size(1, longest), **domains).verdict == "refuted"


@pytest.mark.parametrize(
    ("label", "highs"),
    [
        # One run at n = 60 would never end, so neither the search nor shrinking may go there.
        ("S1", {"n": 60, "d": 60}),
        ("S3", {"n": 50}),
        ("S2", {"d": 40}),
        ("S2", {"d": 12, "n": 18, "m": 18}),
    ],
)
def test_deep_violations_with_wide_sizes(label, highs):
    assert tc.check(widened(example("deep.py", label), highs)).verdict == "refuted"


@pytest.mark.parametrize("highs", [{"S": 320, "O": 340}, {"S": 320}])
def test_growth_is_followed_to_the_top_of_a_longer_ladder(highs):
    claim = widened(example("practice.py", "H3"), highs)
    assert tc.check(claim, seed=1, search_only=True).verdict == "suspicious"


@pytest.mark.parametrize("seed", range(3))
def test_one_size_goes_far_while_wide_ones_stay_small(seed):
    def poincare(x):
        """The best constant is about (n / pi) ** 2, which passes 80 at n = 29."""
        return tc.le(((x - x.mean(axis=0)) ** 2).sum(), 80 * (np.diff(x, axis=0) ** 2).sum())

    sizes = {"n": tc.Size(3, 40), "d": tc.Size(1, 40), "K": tc.Size(1, 40)}
    x = tc.Real(-1, 1, shape=("n", "d", "K"))
    assert checked(poincare, seed, **sizes, x=x).verdict == "refuted"


@pytest.mark.parametrize("seed", range(3))
def test_with_no_tape_small_sizes_are_not_crowded_out(seed):
    def never_the_password(k):
        tc.assume(k.size >= 4)
        return tc.ge(abs(k.ravel() - (5 * np.arange(k.size) ** 2 + 3) % 9).sum(), 1)

    sizes = dict.fromkeys("nmd", tc.Size(1, 300))
    k = tc.Index(9, shape=("n", "m", "d"))
    assert checked(never_the_password, seed, **sizes, k=k).verdict == "refuted"


@pytest.mark.parametrize("high", [60, 10**9])
def test_small_whole_numbers_are_all_tried(high):
    def no_such_pair(a, b):
        return tc.ge(int((a, b) != (37, 53)), 1)

    result = checked(no_such_pair, a=tc.Size(1, high), b=tc.Size(1, high))
    assert result.verdict == "refuted"


@pytest.mark.parametrize("seed", range(3))
def test_a_slip_at_one_small_shape(seed):
    def frobenius(m, k, n, A, B):
        constant = 0.98 if (m, k, n) == (4, 2, 3) else 1
        return tc.le(((A @ B) ** 2).sum(), constant * (A**2).sum() * (B**2).sum())

    sizes = dict.fromkeys("mkn", tc.Size(1, 80))
    A, B = tc.Real(-1, 1, shape=("m", "k")), tc.Real(-1, 1, shape=("k", "n"))
    assert checked(frobenius, seed, **sizes, A=A, B=B).verdict == "refuted"


@pytest.mark.parametrize("high", [130, 10**6])
def test_whole_numbers_are_tried_from_their_lower_bounds_up(high):
    def one_triple(a, b, c):
        return tc.ge(int((a, b, c) != (64, 94, 103)), 1)

    sizes = {"a": tc.Size(60, high), "b": tc.Size(90, high), "c": tc.Size(100, high)}
    assert checked(one_triple, **sizes).verdict == "refuted"


def test_the_first_indices_are_all_tried():
    def one_pair(i, j):
        return tc.ge(int((i, j) != (37, 53)), 1)

    assert checked(one_pair, i=tc.Index(10**6), j=tc.Index(10**6)).verdict == "refuted"


@pytest.mark.parametrize("seed", range(3))
def test_a_narrow_violation_at_one_pair_of_indices(seed):
    def variance(i, j, z):
        p = np.exp(z[:, j]) / np.exp(z[:, j]).sum()
        return tc.le(p[i] * (1 - p[i]), 0.249 if (i, j) == (5, 2) else 0.25)

    sizes = {"n": tc.Size(3, 80), "m": tc.Size(2, 40)}
    variables = {"i": tc.Index("n"), "j": tc.Index("m"), "z": tc.Real(-3, 3, shape=("n", "m"))}
    assert checked(variance, seed, **sizes, **variables).verdict == "refuted"


@pytest.mark.parametrize("has_reals", [False, True])
def test_a_survivor_says_how_far_every_combination_was_tried(has_reals):
    tried = set()

    def anything(a, b, i):
        tried.add((a - 7, b - a, i))
        return tc.le(1, 2)

    variables = {"a": tc.Size(7, 500), "b": tc.Size("a", 900), "i": tc.Index(300)}
    result = checked(anything, **variables, **({"x": tc.Real(0, 1)} if has_reals else {}))
    pattern = r"lowest (\d+) values of a, b and i were tried in every combination"
    swept = int(re.search(pattern, result.reason)[1])
    assert swept > 3
    assert tried >= set(product(range(swept), repeat=3))


def test_where_every_choice_was_tried_nothing_is_said_to_be_left_out():
    def square(n, i, x):
        return tc.ge(x[i] ** 2, 0)

    result = checked(square, n=tc.Size(2, 6), i=tc.Index("n"), x=tc.Real(-1, 1, shape="n"))
    assert (result.verdict, result.gaps) == ("survived", [])


def test_a_survivor_says_where_its_tapes_ended():
    def triangle(x):
        return tc.le(x.sum(), 2 * abs(x).sum() + 1)

    result = checked(triangle, n=tc.Size(1, 10**5), x=tc.Real(-1, 1, shape="n"))
    reached = re.search(r"take longer to run than n = ([\d,]+)\.", result.reason)[1]
    assert 10 < int(reached.replace(",", "")) < 10**5


def test_a_survivor_says_that_it_tried_some_sizes_at_few_points():
    def square(n, x):
        return tc.ge(n * x**2, 0)

    result = checked(square, n=tc.Size(40, 150), x=tc.Real(-1, 1))
    assert result.gaps == ["All values of n were tried, some at only three points."]


@pytest.mark.parametrize("high", [50, 150])
@pytest.mark.parametrize("seed", range(3))
def test_a_violation_that_needs_a_climb_at_one_size(high, seed):
    def neighbours(n, x):
        """The largest left side is cos(pi / (n + 1))."""
        return tc.le(x[1:] @ x[:-1], 0.99 + (n - 47) ** 2 / 50)

    assert checked(neighbours, seed, n=tc.Size(40, high), x=tc.Ball("n")).verdict == "refuted"
