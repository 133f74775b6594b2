"""The quick part of the search-quality suite; `python -m benchmarks search` runs all of it."""

from pathlib import Path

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
