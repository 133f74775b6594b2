"""Stored witnesses are re-checked by `verify`."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def refuted():
    claims = load_paper(ROOT / "tests/papers/everyday.py").claims
    return {claim.name: (claim, tc.check(claim, effort="quick")) for claim in claims}


def test_every_witness_verifies(refuted):
    assert {name: verify_claim(*pair) for name, pair in refuted.items()} == dict.fromkeys(refuted)


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("pinsker", {"q": ["1/2", "1/2"], "p": ["1/2", "1/2"], "n": 2}, "the claim holds"),
        ("pinsker", {"q": ["1", "1"], "p": ["1", "0"], "n": 2}, "outside its domain"),
        ("pinsker", {"n": 99}, "n = 99 is not from 2 to 5"),
        ("pinsker", {"p": "__import__('os')"}, "shape"),
        ("on_the_sphere", {"x": ["3/5", "3/5", "0"]}, "hypotheses"),
        ("root_is_additive", {"d": 1, "A": [["1/9"]], "B": [["1/9"]]}, "but the results say"),
        ("maximum_without_a_union_bound", {"n": 1}, "replayed|the results say"),
    ],
)
def test_an_altered_witness_does_not(refuted, name, change, complaint):
    claim, result = refuted[name]
    assert re.search(
        complaint, verify_claim(claim, replace(result, witness=result.witness | change))
    )


def test_too_few_recorded_failures_do_not_verify(refuted):
    claim, result = refuted["maximum_without_a_union_bound"]
    trials = replace(result.trials, failures=result.trials.failures[:3])
    assert "too few" in verify_claim(claim, replace(result, trials=trials))
