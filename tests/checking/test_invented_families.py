"""From a hidden constant, with nothing supplied, to a family that can be checked again."""

from pathlib import Path

import msgspec
import numpy as np
import pytest
from msgspec.structs import replace

import theorycheck as tc
from theorycheck.checking import blank_result, families, with_stored_witness
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim
from theorycheck.results import ClaimResult
from theorycheck.search.growth import is_growing

RATES = load_paper(Path(__file__).parents[2] / "examples" / "rates.py").claims
UNIT = tc.Real(0, 1, open=True)


def declared(function, **domains):
    return tc.Paper("Notes").claim("Lemma")(tc.forall(**domains)(function))


def checked(function, **domains):
    return tc.check(declared(function, **domains), effort="quick")


@pytest.mark.parametrize("claim", RATES, ids=lambda claim: claim.name)
def test_rates(claim):
    result = tc.check(claim, effort="quick")
    assert result.verdict == claim.expect
    if claim.expect == "refuted":
        stored = msgspec.json.decode(msgspec.json.encode(result), type=ClaimResult)
        assert (stored.evidence, stored.found_by) == ("limit", "search")
        assert stored.script and verify_claim(claim, stored) is None


@pytest.fixture(scope="module")
def entropy():
    claim = declared(lambda p: tc.lesssim(p * np.log(1 / p), p), p=UNIT)
    return claim, tc.check(claim, effort="quick")


def test_the_reason_shows_the_family(entropy):
    _, result = entropy
    assert result.limit.instance == {"p": "1/k"} and result.limit.ratio == "log(k)"
    assert "p = 1/k falls to 0" in result.reason


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("1/2 + 1/k", "does not diverge"),
        ("1/k**2", "not the family's member"),
        ("print('ran')", "not a formula in k"),
    ],
)
def test_verify_reads_the_stored_family(entropy, formula, problem, capsys):
    claim, result = entropy
    altered = replace(result, limit=replace(result.limit, instance={"p": formula}))
    assert problem in verify_claim(claim, altered)
    assert not capsys.readouterr().out


def test_a_stored_family_is_judged_again(entropy):
    claim, result = entropy
    weaker = blank_result(claim, "survived", "")
    again = with_stored_witness(claim, weaker, result)
    assert (again.verdict, again.limit, again.ladders) == ("refuted", result.limit, result.ladders)
    repaired = declared(lambda p: tc.lesssim(p * np.log(1 / p), p, depends_on="p"), p=UNIT)
    assert with_stored_witness(repaired, weaker, result) is weaker


def test_a_size_that_leaves_its_range_is_mentioned():
    result = checked(lambda T: tc.lesssim(T, np.sqrt(T)), T=tc.Size(1, 1000))
    assert result.verdict == "refuted"
    assert "ends at 1,000" in result.reason and 'depends_on="T"' in result.reason


@pytest.mark.parametrize(
    ("function", "size"),
    [
        (lambda T: tc.lesssim(2**T, 1), tc.Size(1, 8)),
        (lambda T: tc.lesssim(1.001**T, 1), tc.Size(1, 1000)),
        (lambda T: tc.lesssim(T, 1, depends_on="T"), tc.Size(1, 1000)),
        (lambda T: tc.assume(T <= 1000) or tc.lesssim(T, 1), tc.Size(1, 1000)),
    ],
)
def test_a_range_that_is_part_of_the_claim_is_not_left(function, size):
    assert checked(function, T=size).verdict != "refuted"


def test_what_sympy_cannot_follow_is_suspicious_with_its_family():
    result = checked(lambda x: tc.lesssim(np.sin(x), x**2), x=UNIT)
    assert result.verdict == "suspicious" and "x = 1/k falls to 0" in result.reason


def test_sympy_has_a_budget(entropy, monkeypatch):
    monkeypatch.setattr(families, "_MOST_CALLS", 100)
    result = tc.check(entropy[0], effort="quick")
    assert result.verdict == "suspicious" and "p = 1/k falls to 0" in result.reason


def test_two_models_that_differ_after_a_rare_event():
    def expected_error(p, a, b):
        return tc.lesssim(abs(a - b).sum(axis=1).max(), p @ abs(a - b).sum(axis=1))

    domains = {"p": tc.Simplex(3), "a": tc.Simplex(3, 3), "b": tc.Simplex(3, 3)}
    result = checked(lambda p, a, b: tc.assume(p > 0) or expected_error(p, a, b), **domains)
    assert result.evidence == "limit"


@pytest.mark.parametrize(("guard", "verdict"), [(0, "suspicious"), (1e-6, "survived")])
def test_a_huge_ratio_is_suspicious_only_if_it_is_still_rising(guard, verdict):
    """No quotient of polynomials tends to the root of 3, and the scale hides it from the sides."""

    def near_a_root(x, scale):
        tc.assume(tc.lt(x * x, 3))
        return tc.lesssim(scale / (3 - x * x + guard), scale)

    result = tc.check(declared(near_a_root, x=tc.Real(0, 3), scale=tc.Real(0, 1)))
    assert result.verdict == verdict and result.best_constant > 1e5


def test_a_ratio_that_levels_off_late_is_not_flagged():
    assert not is_growing("T", [53.6, 113, 177, 219, 236])
    assert is_growing("T", [53.6, 113, 177, 250, 251])


def test_arrays_that_grow_are_shown_by_their_form():
    result = checked(lambda x: tc.lesssim(x.sum(), 1), d=tc.Size(1, 32), x=tc.Real(0, 1, shape="d"))
    assert result.verdict == "suspicious" and "every entry of x is about 1" in result.reason
    weights = checked(
        lambda T, g: tc.lesssim(g @ np.arange(1, T + 1) ** -0.5, np.sqrt(g @ g)),
        T=tc.Size(1, 1000),
        g=tc.Real(0, 1, shape="T"),
    )
    assert "t**(-0.5)" in weights.reason


def test_blocks_find_a_dimension_that_hides_behind_a_hypothesis():
    practice = load_paper(Path(__file__).parents[2] / "examples" / "practice.py")
    [h3] = [claim for claim in practice.claims if claim.name == "h3"]
    result = tc.check(h3, search_only=True)
    assert result.verdict == "suspicious" and "doubles, with alpha" in result.reason
