"""`exists`, `sup` and `inf` as plain functions, with no judge."""

import math

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import Exact, exact, exact_mode
from theorycheck.arithmetic.mode import Uncertifiable, Undefined
from theorycheck.claims.quantifiers.problems import Problem
from theorycheck.claims.relations import Rejected

UNIT, THREE = tc.Real(0, 1), tc.Index(3)
PRODUCTS = tc.Built(lambda a, b: a * b, a=THREE, b=THREE)


def under(hypothesis, value):
    tc.assume(hypothesis)
    return value


@pytest.fixture(params=["floats", "exact"])
def arithmetic(request):
    if request.param == "floats":
        yield
    else:
        with exact_mode():
            yield


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: tc.sup(lambda i: (i - 1) ** 2 + i, i=THREE), 3),
        (lambda: tc.inf(lambda i: np.array((i - 1) ** 2 - 5), i=THREE), -5),
        (lambda: tc.sup(lambda n, s: s.sum() - n, n=tc.Size(0, 3), s=tc.Index(3, shape="n")), 3),
        (lambda: tc.sup(lambda i: under(tc.le(i, 1), i), i=THREE), 1),
        (lambda: tc.sup(lambda i: under(i > 0, -i), i=THREE), -1),
        (lambda: tc.sup(lambda i: 0.25 * i, i=THREE) * 2, 1),
        (lambda: tc.inf(lambda i: 2 // i, i=THREE), 1),
        (lambda: tc.sup(lambda i: i if i else math.nan, i=THREE), 2),
        (lambda: tc.sup(lambda ab: ab, ab=PRODUCTS), 4),
        (lambda: tc.exists(lambda i: [tc.ge(i, 1), tc.le(i, 1)], i=THREE).lhs, 0),
        (lambda: tc.exists(lambda i: tc.ge(i, 5), i=THREE).lhs, 3),
        (lambda: tc.exists(lambda i: tc.ge(i if i else math.nan, 5), i=THREE).lhs, 3),
    ],
)
def test_a_few_cases_are_all_tried(arithmetic, call, expected):
    assert call() == expected


def test_with_no_case_left(arithmetic):
    assert tc.sup(lambda i: under(False, i), i=THREE) == -math.inf
    assert tc.inf(lambda i: under(False, i), i=THREE) == math.inf
    assert tc.exists(lambda i: under(False, []), i=THREE).lhs == 1
    with pytest.raises(Undefined, match="sup is undefined in every case"):
        tc.sup(lambda i: i // 0, i=THREE)
    with pytest.raises(KeyError):
        tc.sup(lambda i: {}[i], i=THREE)


def test_an_exact_run_does_not_search():
    with exact_mode() as run:
        assert type(Problem("sup", lambda i: i, {"i": THREE}).call({"i": 1})) is Exact
        assert tc.sup(lambda i: exact(i), i=tc.Index(256)) == 255 and not run.needs_findings
        with pytest.raises(Uncertifiable, match="inner inf"):
            tc.inf(lambda i: i, i=tc.Index(257))
        assert run.needs_findings
        with pytest.raises(Uncertifiable, match="inner exists"):
            tc.exists(lambda x: [], x=UNIT)


def coupled(x):
    tc.assume([tc.eq(x.sum(0), [0.5, 0.5]), tc.eq(x.sum(1), [0.2, 0.8])])
    return np.trace(x)


@pytest.mark.parametrize(
    ("body", "domain", "most"),
    [
        (lambda x: x - x**3, UNIT, 2 / 27**0.5),
        (lambda x: x, tc.Real(0, 1, open=True), 1),
        (lambda x: -(x @ x), tc.Simplex(4), -1 / 4),
        (lambda x: x @ [3, 4], tc.Ball(2), 5),
        (lambda x: x[0, 1] - x[0, 0], tc.PSD(2), 1 / 4),
        (lambda x: -abs(x - 777), tc.Index(1000), 0),
        (lambda x: under(tc.ge(x, 0.5), -math.sqrt(x - 0.25)), UNIT, -0.5),
        (lambda x: tc.sup(lambda i: under(tc.le(i, 1), i + x), i=THREE), UNIT, 2),
        (coupled, tc.Real(0, 1, shape=(2, 2)), 0.7),
    ],
)
def test_the_search_in_floats(body, domain, most):
    assert tc.sup(body, x=domain) == pytest.approx(most, abs=1e-6)
    assert tc.inf(lambda x: -body(x), x=domain) == pytest.approx(-most, abs=1e-6)


def test_exists_in_floats_holds_but_for_rounding():
    assert tc.exists(lambda x: tc.eq(x * x, 0.5), x=UNIT).lhs == 0
    assert tc.exists(lambda x: tc.eq(x * x, 1.5), x=UNIT).lhs == 0.5


def test_a_body_may_fail_only_past_an_unmet_hypothesis():
    problem = Problem("sup", lambda x: [tc.assume(tc.ge(x, 1)), {}[x]], {"x": UNIT})
    with pytest.raises(Rejected):
        problem.outcome({"x": 0})
    with pytest.raises(KeyError):
        problem.outcome({"x": 1})
    with exact_mode(), pytest.raises(KeyError):
        problem.outcome({"x": 0})
    with pytest.raises(tc.InputError):
        Problem("sup", lambda x: tc.assume(tc.ge(x, 1)), {"x": UNIT}).outcome({"x": 0})


def cases(limit, **domains):
    return Problem("sup", max, domains).cases(limit)


def test_cases_are_complete_or_absent():
    assert cases(3, i=THREE, x=UNIT) == [{"i": 0}, {"i": 1}, {"i": 2}]
    assert cases(2, i=THREE) is cases(8, i=tc.Index(3, shape=2)) is None
    assert len({str(each) for each in cases(9, i=tc.Index(3, shape=2))}) == 9
    assert type(cases(3, i=THREE)[0]["i"]) is int
    assert cases(4, i=tc.Index(1, shape=(2, 3)))[0]["i"].shape == (2, 3)
    assert len(cases(9, n=tc.Size(1, 3), i=tc.Index("n"))) == 6
    assert cases(9, n=tc.Size(0, 2), x=tc.Ball("n")) == [{"n": 1}, {"n": 2}]


def corners(**domains):
    found = Problem("sup", max, domains).corners({"n": 2})
    return [[x.tolist() for x in corner.values()] for corner in found]


def test_corners_are_complete_or_absent():
    both = corners(i=THREE, n=tc.Size(2, 2), p=tc.Simplex("n"), x=UNIT)
    assert both == [[[1, 0], 0], [[1, 0], 1], [[0, 1], 0], [[0, 1], 1]]
    assert len(corners(p=tc.Simplex(2, 3))) == 9 and len(corners(x=tc.Real(0, 1, shape=5))) == 32
    assert corners(x=tc.Real(0, 1, shape=6)) == corners(x=UNIT, y=tc.Ball(2)) == []
    assert Problem("sup", max, {"p": tc.Simplex(2)}).corners({})[0]["p"].dtype == int


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: tc.exists(lambda x: None, x=UNIT), "in the body of exists, .*relation"),
        (lambda: tc.exists(lambda i: i > 0, i=THREE), "in the body of exists"),
        (lambda: tc.exists(lambda x: tc.lesssim(x, 1), x=UNIT), "may return le"),
        (lambda: tc.exists(lambda x: tc.in_expectation(max), x=UNIT), "may return le"),
        (lambda: tc.sup(lambda x: tc.le(x, 1), x=UNIT), "sup must return one number, not a relat"),
        (lambda: tc.inf(lambda x: x, x=tc.Ball(2)), r"inf must .* not an array of shape \(2,\)"),
        (lambda: tc.inf(lambda i: i > 0, i=THREE), "one number, not False"),
        (lambda: tc.sup(lambda y: y, x=UNIT, z=UNIT), "must take x, z by name"),
        (lambda: tc.sup(tc.le(0, 1), x=UNIT), "sup takes a function first"),
        (lambda: tc.sup(1, x=UNIT), "sup takes a function first"),
        (lambda: tc.sup(max), "sup needs a variable"),
        (lambda: tc.sup(max, f=tc.Convex(1)), "only forall"),
        (lambda: tc.sup(max, x=(0, 1)), r"x=\(0, 1\) is not a domain"),
        (lambda: tc.sup(max, x=tc.Ball("d")), 'x in sup names "d"; .* as d without'),
        (lambda: tc.sup(max, x=tc.Ball("d"), d=UNIT), 'names "d"; inside'),
        (lambda: tc.sup(max, x=tc.Real(0, "G")), 'names "G"; inside'),
        (lambda: tc.sup(max, x=tc.Real(0, "G", shape="d")), 'names "d"; inside'),
    ],
)
def test_bad_input(call, complaint):
    with pytest.raises(tc.InputError, match=complaint):
        call()


@pytest.mark.parametrize("body", [lambda x: x + "", max])
def test_a_type_error_in_a_body_is_its_own(body):
    with pytest.raises(TypeError):
        tc.sup(body, x=UNIT)
