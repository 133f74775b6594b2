"""Whole checks of claims with `exists`, `sup` or `inf`, or with `linprog`."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.optimize

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim

EXAMPLES = Path(__file__).parents[2] / "examples"
UNIT, POSITIVE = tc.Real(0, 1), tc.Real(0.1, 2)
LAWS = {"n": tc.Size(2, 3), "p": tc.Simplex("n"), "q": tc.Simplex("n")}


def checked(function, cost=1, **variables):
    claim = tc.Paper("Test").claim("Test", cost=cost)(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def test_a_supremum_that_is_finite_on_one_face_only():
    q, f = np.array([0.3, 0, 0.7, 0]), np.array([-0.2, -1.7, 0.4, 0.9])
    best = tc.sup(lambda p: p @ f - tc.kl(p, q), p=tc.Simplex(4))
    assert best == pytest.approx(np.log(q @ np.exp(f)), abs=1e-6)


@pytest.mark.parametrize(("file", "label"), [("quantifiers.py", ""), ("mdps.py", "Kiefer")])
def test_the_examples(file, label):
    claims = [x for x in load_paper(EXAMPLES / file).claims if x.label.startswith(label)]
    assert claims
    for claim in claims:
        result = tc.check(claim, effort="quick")
        assert result.verdict == claim.expect, result.reason
        if result.verdict == "refuted":
            assert verify_claim(claim, result) is None
            assert "was certified by" in result.reason and result.best_constant is None
            assert (result.script, result.no_script) == (None, "it rests on an inner search")


@pytest.mark.parametrize(
    "claim",
    [
        lambda a: tc.exists(lambda x: tc.eq(x * x, a), x=tc.Real(0, 2)),
        lambda a: tc.iff(tc.exists(lambda x: tc.eq(x * x, a), x=UNIT), tc.le(a, 1)),
        lambda a: tc.exists(lambda x: tc.ge(x, np.sqrt(a)), x=tc.Real(0, np.sqrt(a))),
        lambda a: tc.exists(lambda x: tc.lt(x, a * 1e-9), x=tc.Real(0, 1, open=True)),
        lambda a: tc.eq(tc.sup(lambda x: a * x, x=tc.Real(0, 1, open=True)), a),
        lambda a: tc.exists(lambda t: tc.eq(np.exp(a) - 1, a * np.exp(t * a)), t=UNIT),
    ],
)
def test_irrational_and_boundary_witnesses_survive(claim):
    assert checked(claim, a=POSITIVE).verdict == "survived"


def test_a_peak_that_the_search_misses_is_only_suspicious():
    def needle(a):
        return tc.ge(tc.sup(lambda x: 1 if x == a else 0, x=tc.Real(0, 3)), 1)

    result = checked(needle, a=POSITIVE)
    assert result.verdict == "suspicious" and "may have missed a better point" in result.reason


def by_search(p, q, n):
    def disagreement(J):
        tc.assume([tc.eq(J.sum(0), q), tc.eq(J.sum(1), p)])
        return 1 - np.trace(J)

    return tc.inf(disagreement, J=tc.Real(0, 1, shape=(n, n)))


def by_linprog(p, q, n):
    marginals = np.vstack([np.kron(np.eye(n), np.ones(n)), np.kron(np.ones(n), np.eye(n))])
    return scipy.optimize.linprog(1 - np.eye(n).ravel(), A_eq=marginals, b_eq=[*p, *q]).fun


@pytest.mark.parametrize("coupling", [by_search, by_linprog])
@pytest.mark.parametrize(("halves", "verdict"), [(1, "refuted"), (2, "survived"), (4, "refuted")])
def test_the_best_coupling(coupling, halves, verdict):
    def claim(p, q, n):
        return tc.eq(coupling(p, q, n), halves * tc.tv(p, q) / 2)

    assert checked(claim, **LAWS).verdict == verdict


def test_a_few_cases_get_a_script(tmp_path):
    def pure_saddle(A):
        return tc.exists(
            lambda i, j: tc.le(A[:, j].max(), A[i].min()), i=tc.Index(2), j=tc.Index(2)
        )

    result = checked(pure_saddle, A=tc.Real(0, 1, shape=(2, 2)))
    assert (result.verdict, result.evidence) == ("refuted", "exact")
    (tmp_path / "script.py").write_text(result.script, "utf-8")
    assert subprocess.run([sys.executable, "script.py"], cwd=tmp_path).returncode == 0


def test_mutants_leave_a_body_whole():
    def claim(a, b):
        tc.assume(tc.ge(b, 1))
        # Without `a * x` the best x would be another, and the claim would still hold.
        return tc.le(a, b * tc.sup(lambda x: a * x + a * (1 - x * x), x=UNIT) + b)

    result = checked(claim, a=tc.Real(0, 9), b=POSITIVE)
    caught = {x.without.partition("(")[0]: x.caught for x in result.mutants}
    assert caught == {"tc.assume": True, "b * tc.sup": True, "tc.sup": True, "b": False}


def test_a_body_that_returns_no_relation_is_named_with_its_place():
    def claim(a):
        return tc.exists(lambda x: x - a, x=UNIT)

    line = claim.__code__.co_firstlineno + 1
    with pytest.raises(tc.InputError, match=f"test_inner_searches.py:{line}: .*body of exists"):
        checked(claim, a=UNIT)


def giving_up(*arguments, **options):
    """As SciPy's does at a few programs that have a solution."""
    result = scipy.optimize.linprog(*arguments, **options)
    if current_run() is None and result.fun > 0.9:
        result.fun = None
    return result


@pytest.mark.parametrize("computes_on", [False, True])
def test_a_solver_that_gives_up_in_floats_only_costs_that_instance(computes_on):
    def least(a):
        value = giving_up([1], bounds=(a, 1)).fun
        return tc.eq(value + 0 if computes_on else value, a)

    result = checked(least, a=UNIT)
    assert result.verdict == "survived" and result.counts.undefined, result.reason


@pytest.mark.parametrize("low", [0, 2])
def test_a_program_that_has_no_solution_is_still_bad_input(low):
    def least(a):
        return tc.eq(scipy.optimize.linprog([1], [[1]], [1], bounds=(a, None)).fun, a)

    with pytest.raises(tc.InputError, match="must hold numbers, not None"):
        checked(least, a=tc.Real(low, 3))


def test_a_root_is_found_between_flat_parts():
    def step(a):
        return tc.exists(lambda x: tc.eq(np.clip(10**6 * (x - a), -1, 1), 0.5), x=tc.Real(0, 3))

    assert checked(step, a=POSITIVE, cost=20).verdict == "survived"


def test_the_error_of_an_inner_search_hides_no_mutant():
    def kink(a, b):
        return tc.eq(tc.sup(lambda x: a / b - a * np.sqrt(abs(x * x - 0.5)), x=UNIT), a / b)

    result = checked(kink, a=tc.Real(0, 0.5), b=tc.Real(2, 3), cost=20)
    assert result.verdict == "survived" and "any other factor" in result.reason
    assert {each.without for each in result.mutants if each.caught} == {"a", "b"}
