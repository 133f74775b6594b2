"""Claims with integrals and means, from the search to `verify`."""

from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import quad

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim

ROOT = Path(__file__).parents[2]
PAPERS = [ROOT / "examples" / "calculus.py", ROOT / "tests" / "papers" / "with_calculus.py"]
CLAIMS = [claim for path in PAPERS for claim in load_paper(path).claims]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.name)
def test_true_claims_survive_and_false_ones_do_not(claim):
    result = tc.check(claim, effort="quick")
    assert result.verdict == (claim.expect or "survived"), result.reason
    assert verify_claim(claim, result) is None
    assert result.verdict != "refuted" or result.script or result.no_script


def checked(function, **variables):
    claim = tc.Paper("P").claim("L")(tc.forall(**variables or {"c": tc.Real(1, 2)})(function))
    return tc.check(claim, effort="quick")


def test_a_refutation_says_why_it_has_no_script():
    def area(c):
        return tc.le(tc.integral(np.exp, 0, c), c)

    result = checked(area)
    assert (result.evidence, result.no_script) == ("interval", "it takes an integral")


def test_an_enclosure_alone_refutes_nothing():
    def area(c):
        return tc.eq(tc.integral(lambda x: 2 if current_run() else 1, 0, c), c)

    def mean(c):
        return tc.in_expectation(
            lambda draw: tc.le(c * draw.normal() ** 2 * bool(current_run()), 0)
        )

    assert [checked(area).verdict, checked(mean).verdict] == ["suspicious"] * 2


def test_an_integral_that_always_diverges_is_named_with_its_line():
    def harmonic(c):
        return tc.le(tc.integral(lambda x: c / x, 1, np.inf), 1000)

    line = harmonic.__code__.co_firstlineno + 1
    with pytest.raises(tc.InputError, match=rf"test_claims.py:{line}: .* diverges"):
        checked(harmonic)


def test_a_mean_that_diverges_is_called_a_mean():
    def heavy(c):
        return tc.in_expectation(lambda draw: tc.le(np.exp((1 + c) * draw.normal() ** 2), 10))

    with pytest.raises(tc.InputError, match=r"test_claims.py:\d+: .* the mean may diverge"):
        checked(heavy)


def test_so_is_an_integral_that_diverges_at_some_instances():
    def tail(n):
        return tc.le(tc.integral(lambda x: 1 / x**n, 1, np.inf), 1)

    result, line = checked(tail, n=tc.Size(1, 20)), tail.__code__.co_firstlineno + 1
    assert f"skipped: at test_claims.py:{line}, the integral from 1 to inf div" in result.reason


def test_and_one_that_quad_gives_a_number_for():
    def harmonic(c):
        return tc.le(quad(lambda x: c / x, 0, 1)[0], 1000)

    result, line = checked(harmonic), harmonic.__code__.co_firstlineno + 1
    assert f"test_claims.py:{line}: " in result.reason and "may diverge" in result.reason


def test_a_mean_by_quadrature_has_mutants():
    def sub_gaussian(s):
        return tc.in_expectation(
            lambda draw: tc.le(np.exp(s * (draw.uniform() - 0.5)), np.exp(s**2 / 24))
        )

    mutants = checked(sub_gaussian, s=tc.Real(-3, 3)).mutants
    assert any(mutant.caught and mutant.without == "s**2" for mutant in mutants)
