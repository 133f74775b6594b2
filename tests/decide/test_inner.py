"""The judge of `exists`, `sup` and `inf`. Most tests hand it what a bad search might have found."""

import functools
import math
import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic.mode import current_run, tally
from theorycheck.claims import witnesses
from theorycheck.claims.loading import load_paper
from theorycheck.claims.quantifiers.findings import Finding
from theorycheck.decide.certificate import BOXES, CASES, DUAL
from theorycheck.decide.inner import confirming, subdivision
from theorycheck.decide.judge import certify
from theorycheck.decide.statements import Question
from theorycheck.decide.trials import replayed
from theorycheck.decide.verify import _same_number, verify_claim
from theorycheck.results import ClaimResult

UNIT, SIGNED, OPEN = tc.Real(0, 1), tc.Real(-1, 1), tc.Real(0, 1, open=True)
TENTH, ROW = tc.Real(0, 0.1), tc.Real(0, 1, shape="n")
NOTHING = Finding(None)
HAIR, NEARLY_ROOT_2 = Fraction(1, 10**9), Fraction(math.isqrt(2 * 10**140), 10**70)


def at(*inner, **point):
    return Finding({name: np.array(x)[()] for name, x in point.items()}, inner=inner)


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    """A true claim uses all the work that a certificate is allowed."""
    monkeypatch.setattr(confirming, "_WORK", 3e5)
    monkeypatch.setattr(confirming, "_LITTLE_WORK", 1e5)


@pytest.fixture
def judge(ask):
    """With no findings, the real search makes them."""

    def certificate(function, c, *findings):
        return certify(replace(ask(function, c=str(c)), findings=findings or None))

    return certificate


def reaches(c, body, **domains):
    return tc.exists(lambda **point: tc.ge(body(**point), c), **domains)


def under(hypothesis, value):
    tc.assume(hypothesis)
    return value


def stepped(x):
    return 2 - x if x > 0.5 else x


def in_a_corner(x):
    tc.assume([tc.le(x @ [1, 2], 1), tc.ge(1, x @ [2, 1])])
    return x.sum()


#: (whether some point reaches c, the largest c for which one does, the certificate above it)
THRESHOLDS = [
    (lambda c: reaches(c, lambda x: 3 * x + 1, x=tc.Real(-2, 0.1)), "13/10", DUAL),
    (lambda c: reaches(c, lambda x: x, x=TENTH), "1/10", DUAL),
    (lambda c: reaches(c, lambda n, x: x.sum(), n=tc.Size(1, 2), x=ROW), 2, DUAL),
    (lambda c: reaches(c, lambda x: -x, x=tc.Real(0.1, 2)), "-1/10", DUAL),
    (lambda c: reaches(c, lambda p: p @ [1, 3, 2], p=tc.Simplex(3)), 3, DUAL),
    (lambda c: reaches(c, lambda p: p @ [-1, -3], p=tc.Simplex(2)), -1, DUAL),
    (lambda c: reaches(c, lambda p: p[0, 0] - p[1, 1], p=tc.Simplex(2, 2)), 1, DUAL),
    (lambda c: reaches(c, lambda x: x @ [-3, 4], x=tc.Ball(2)), 5, DUAL),
    (lambda c: reaches(c, lambda x: x[0] @ [0.3, 0.4] + 1, x=tc.Ball(3, 2)), "3/2", DUAL),
    (lambda c: reaches(c, lambda x: -abs(x - 0.3).sum(), x=tc.Real(0, 1, shape=2)), 0, DUAL),
    (lambda c: reaches(c, lambda x: abs(x - 0.3) + abs(x - 0.9), x=UNIT), "6/5", DUAL),
    (lambda c: reaches(c, lambda x: abs(x) - 2 * x - abs(x - 0.5), x=SIGNED), "3/2", DUAL),
    (lambda c: reaches(c, lambda p: (p * [1, 2]).min(), p=tc.Simplex(2)), "2/3", DUAL),
    (lambda c: reaches(c, in_a_corner, x=tc.Real(0, 1, shape=2)), "2/3", DUAL),
    (lambda c: reaches(c, lambda x, y: under(tc.eq(x, y), x - 3 * y), x=UNIT, y=UNIT), 0, DUAL),
    (lambda c: reaches(c, lambda x, y: under(tc.eq(x, y), y - 3 * x), x=UNIT, y=UNIT), 0, DUAL),
    (lambda c: reaches(c, lambda x: under(x <= 0.25, x), x=UNIT), "1/4", DUAL),
    (lambda c: reaches(c, lambda M: M[0, 1] - M[1, 0] - M[0, 0], M=tc.Symmetric(2)), 1, DUAL),
    (lambda c: reaches(c, lambda M: M[0, 1] + M[1, 1], M=tc.Symmetric(2)), 2, DUAL),
    (lambda c: reaches(c, lambda M: -M[1, 0, 1] - M[0, 0, 0], M=tc.PSD(2, 2)), 1, DUAL),
    (lambda c: reaches(c, lambda x, i: x - (i - 1) ** 2, x=UNIT, i=tc.Index(3)), 1, DUAL),
    (lambda c: reaches(c, lambda x, y: x + y * y, x=UNIT, y=tc.Real(1, 2)), 5, DUAL),
    (lambda c: reaches(c, lambda x, y: -x - y * y, x=UNIT, y=tc.Real(1, 2)), -1, DUAL),
    (lambda c: reaches(c, lambda i: -abs(i - 280) / 300, i=tc.Index(281)), 0, CASES),
]
CURVED = [
    (lambda c: reaches(c, lambda x: x * (1 - x), x=UNIT), "1/4"),
    (lambda c: reaches(c, lambda x: x * (100 - x) / 2500, x=tc.Real(10, 90)), 1),
    (lambda c: reaches(c, lambda x, y: x - x * x - y / 1e9, x=UNIT, y=tc.Real(0, 1e6)), "1/4"),
    (lambda c: reaches(c, lambda p: p.prod(), p=tc.Simplex(3)), "1/27"),
    (lambda c: reaches(c, lambda p: -(p @ p), p=tc.Simplex(2)), "-1/2"),
    (lambda c: reaches(c, lambda p: p[0] ** 2 + p[1] ** 2 / 2, p=tc.Simplex(2)), 1),
    (lambda c: reaches(c, lambda x: -x.prod(), x=tc.Ball(2)), "1/2"),
    (lambda c: reaches(c, lambda M: 2 * M[0, 1] - M[0, 0] - M[1, 1] - 1, M=tc.PSD(2)), -1),
    (lambda c: reaches(c, lambda x: -x - 1 / x, x=tc.Real(0, 3)), -2),
    (lambda c: reaches(c, lambda x, y: np.log(x) - x + y, x=tc.Real(0, 2), y=tc.Real(2, 2)), 1),
    (lambda c: reaches(c, lambda x: np.exp(x) - np.exp(1) * x, x=UNIT), 1),
    (lambda c: reaches(c, lambda x: np.maximum(np.log(x), -1) - x, x=tc.Real(0, 2)), -1),
]


@pytest.mark.parametrize(("claim", "most", "method"), THRESHOLDS)
def test_a_denial_is_certified_from_just_above_the_threshold(judge, claim, most, method):
    assert judge(claim, most, NOTHING).status == "unknown"
    found = judge(claim, Fraction(most) + HAIR, NOTHING)
    assert (found.status, found.inner, found.evidence) == ("violated", [method], "exact")


@pytest.mark.parametrize(("claim", "most"), CURVED)
def test_a_curved_body_is_subdivided(judge, claim, most):
    assert judge(claim, Fraction(most) - Fraction(1, 50), NOTHING).status == "unknown"
    found = judge(claim, Fraction(most) + Fraction(1, 2 if most == -1 else 50), NOTHING)
    assert (found.status, found.inner, found.evidence) == ("violated", [BOXES], "interval")


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        (lambda c: reaches(1, lambda x: x, x=tc.Real(0, 1, open="high")), False),
        (lambda c: reaches(1, lambda x: x, x=tc.Real(0, 1, open="low")), True),
        (lambda c: reaches(0, lambda x: -x, x=tc.Real(0, 1, open="low")), False),
        (lambda c: reaches(0, lambda x: -x, x=tc.Real(0, 1, open="high")), True),
        (lambda c: tc.exists(lambda x: tc.gt(x, 1), x=UNIT), False),
        (lambda c: tc.exists(lambda x: tc.lt(x, 1e-30), x=OPEN), True),
        (lambda c: tc.exists(lambda x: [tc.gt(x, c), tc.le(x, c)], x=UNIT), False),
        (lambda c: tc.exists(lambda x: [tc.ge(x, c), tc.le(x, c), tc.lt(x, 1)], x=UNIT), True),
        (lambda c: tc.exists(lambda x: tc.eq(x * x, c), x=UNIT), True),
        (lambda c: tc.exists(lambda x: tc.lt((x - c) ** 2, 0), x=UNIT), False),
        (lambda c: tc.exists(lambda x: tc.le((x - c) ** 2, 0), x=UNIT), True),
        (lambda c: tc.exists(lambda x: [tc.lt(c, c), tc.ge(x, 0)], x=UNIT), False),
        (lambda c: tc.exists(lambda x: [tc.le(c, c), tc.ge(x, 0)], x=UNIT), True),
        (lambda c: tc.exists(lambda x: [tc.lt(0, c), tc.ge(x, 0)], x=UNIT), True),
        (lambda c: tc.exists(lambda x: tc.eq(x, np.sqrt(c)), x=tc.Real(0, np.sqrt(c))), True),
        (lambda c: tc.exists(lambda x: tc.eq(x, np.sqrt(c)), x=tc.Real(np.sqrt(c), 1)), True),
        (lambda c: reaches(0, lambda M: [M[0, 1] - 0.5, 0.3 - M[0, 0]], M=tc.PSD(2)), True),
        (lambda c: reaches(0, lambda M: [-M[0, 1] - 0.5, -M[0, 0]], M=tc.PSD(2)), False),
        (lambda c: reaches(NEARLY_ROOT_2, lambda x: x.sum(), x=tc.Ball(2)), True),
        (lambda c: reaches(2.4, lambda x: x + np.sqrt(2) * x, x=UNIT), True),
        (lambda c: reaches(1.5, stepped, x=UNIT), False),
        (lambda c: reaches(1.499, stepped, x=UNIT), True),
        (lambda c: reaches(1, lambda x: np.exp(-1e20 * (x - c) ** 2), x=UNIT), True),
        (lambda c: reaches(1, lambda p: p[0] ** 3, p=tc.Simplex(3)), True),
        (lambda c: reaches(0, lambda p: -((p - [0.1, 0.2, 0.7]) ** 2), p=tc.Simplex(3)), True),
        (lambda c: reaches(0, lambda x: x if x < 0 else 1 / math.floor(c), x=SIGNED), False),
        (lambda c: reaches(2.8, lambda x: np.sqrt(2) * x, x=tc.Real(-1, 2)), True),
        (lambda c: reaches(2.9, lambda x: np.sqrt(2) * x, x=tc.Real(-1, 2)), False),
        (lambda c: reaches(5.9, lambda x, y: -2 * x * np.exp(y) / np.e, x=SIGNED, y=UNIT), False),
        (lambda c: reaches(16, lambda x, y: -2 * x * np.exp(y), x=tc.Real(-3, 1), y=UNIT), True),
        (lambda c: reaches(16, lambda x, y: 2 * x * np.exp(y), x=tc.Real(-1, 3), y=UNIT), True),
        (lambda c: reaches(6, lambda x, y: x * y, x=tc.Real(1, 2), y=tc.Real(1, 3)), True),
        (lambda c: tc.exists(lambda x: tc.any_of(tc.lt(x, 0), tc.gt(x, 1)), x=UNIT), False),
        (lambda c: tc.exists(lambda x: tc.any_of(tc.lt(x, 0), tc.ge(x, 1)), x=UNIT), True),
        (lambda c: tc.exists(lambda x: tc.psd(np.array([[x, 2], [2, 1]])), x=UNIT), False),
        (lambda c: tc.exists(lambda x: tc.psd(np.array([[x, 1], [1, 1]])), x=UNIT), True),
    ],
)
def test_a_search_that_finds_nothing_refutes_only_what_is_false(judge, claim, is_true):
    assert judge(claim, "1/3", NOTHING).status == ("unknown" if is_true else "violated")


def hill(c):
    """1/4."""
    return tc.sup(lambda x: x * (1 - x), x=UNIT)


def valley(c):
    """-1/4."""
    return tc.inf(lambda x: x * (x - 1), x=UNIT)


#: Each is true at c = 1/5 and false at 1/3, and needs an upper bound on the hill to be refuted.
NEEDING_A_BOUND = [
    lambda c: tc.ge(hill(c), c),
    lambda c: tc.le(valley(c), -c),
    lambda c: tc.le(-hill(c), -c),
    lambda c: tc.le(1 / hill(c), 1 / c),
    lambda c: tc.le(np.exp(-hill(c)), np.exp(-c)),
    lambda c: under(tc.le(hill(c), c), tc.le(1, 0)),
    lambda c: tc.any_of(tc.gt(hill(c), c), tc.le(1, 0)),
    lambda c: tc.iff(tc.le(hill(c), c), False),
    lambda c: tc.le(0 if hill(c) > c else 1, 0),
    lambda c: tc.lesssim(c - hill(c), 0),
    lambda c: tc.le([0, c, 0], hill(c)),
    lambda c: tc.in_expectation(lambda draw: tc.ge(hill(c), c + 0 * draw.bernoulli(1))),
    lambda c: tc.with_probability(0.5, lambda draw: tc.ge(hill(c), c)),
]


@pytest.mark.parametrize("claim", NEEDING_A_BOUND)
def test_a_search_that_stops_early_never_refutes(judge, claim):
    assert judge(claim, "1/5", at(x=0.1)).status == "unknown"
    found = judge(claim, "1/3", at(x=0.5))
    assert (found.status, found.inner) == ("violated", [BOXES])


def wild(c):
    """At least 1. No certificate follows an eigenvalue."""
    return tc.sup(lambda x: tc.eig_min(np.diag([x, 2])), x=UNIT)


@pytest.mark.parametrize(
    "claim",
    [
        lambda c: tc.le(wild(c), c),
        lambda c: tc.ge(-wild(c), -c),
        lambda c: tc.ge(1 / wild(c), 1 / c),
        lambda c: tc.eq(wild(c), c),
        lambda c: under(tc.gt(wild(c), c), tc.le(1, 0)),
        lambda c: tc.iff(tc.gt(wild(c), c), False),
        lambda c: tc.le(1 if wild(c) > c else 0, 0),
        lambda c: under(reaches(c, lambda x: x, x=UNIT), tc.le(1, 0)),
    ],
)
def test_a_reached_value_is_enough_on_the_smaller_side(judge, claim):
    found = judge(claim, "1/2", at(x=0.6))
    assert (found.status, found.inner) == ("violated", [])


def test_an_exact_optimum_settles_a_strict_inequality(judge):
    def claim(c):
        return tc.gt(tc.sup(lambda x: x / 3, x=UNIT), c)

    assert judge(claim, "1/3", at(x=1.0)).status == "violated"
    assert judge(claim, "3/10", at(x=0.9)).status == "holds"  # A tie is faint.


def test_an_irrational_optimum_gets_a_narrow_bound(judge):
    def claim(c):
        return tc.ge(tc.sup(lambda x: np.sqrt(2) * x, x=UNIT), c)

    assert judge(claim, "1.414214", at(x=1.0)).status == "violated"


def test_a_point_counts_only_if_it_meets_the_hypotheses(judge):
    def related(c):
        return tc.le(tc.sup(lambda x: under(tc.le(x, 0.5), x), x=UNIT), c)

    def claimed(c):
        return under(tc.exists(lambda x: tc.ge(x, 2), x=UNIT), tc.le(1, c))

    assert judge(related, "0.6", at(x=1.0)).why.endswith("inner values would settle it")
    assert judge(related, "0.4", at(x=0.5)).status == "violated"
    assert judge(claimed, 0, replace(at(x=1.0), is_tied=True)).status == "unknown"


def test_a_point_counts_only_in_its_domain(judge):
    def sized(c):
        return tc.le(tc.sup(lambda n: n, n=tc.Size(1, 300)), c)

    def indexed(c):
        return tc.le(tc.sup(lambda i: i / 100, i=tc.Index(300)), c)

    assert judge(sized, 5, Finding({"n": 300})).status == "violated"
    assert judge(sized, 5, Finding({"n": 301})).status == "unknown"
    assert judge(indexed, 5, at(i=600)).status == "unknown"


def test_empty_sets_and_infinities(judge):
    def empty(c):
        return tc.ge(tc.sup(lambda x: under(tc.ge(x, c), x), x=UNIT), 0)

    def infinite(c):
        return tc.lesssim(tc.sup(lambda x: np.inf if x > c else x, x=UNIT), 1)

    assert judge(empty, 2, NOTHING).status == "violated"
    assert judge(empty, 1, NOTHING).status == "unknown"
    assert judge(infinite, "1/2", at(x=1.0)).status == "violated"
    assert judge(lambda c: tc.le(valley(c), c), 1, NOTHING).status == "unknown"


def saddle(c):
    """1/3, at p = (1/3, 2/3)."""
    A = np.array([[1, -1], [0, 1]])
    return tc.sup(lambda p: tc.inf(lambda q: p @ A @ q, q=tc.Simplex(2)), p=tc.Simplex(2))


def farthest(c):
    """1/4, at x = 1/2."""
    return tc.inf(lambda x: tc.sup(lambda y: (x - y) ** 2, y=UNIT), x=UNIT)


def in_a_box(c):
    """-1/2, at x = 1/4."""
    return tc.sup(lambda x: tc.inf(lambda y: (x - 0.25) * y - 0.5, y=tc.Real(-1, 2)), x=UNIT)


def twice(body, **inner):
    return tc.sup(lambda x: tc.sup(lambda **y: body(x, **y), **inner), x=UNIT)


def some_y(c, x):
    return tc.exists(lambda y: [tc.le(x, y), tc.le(y, c)], y=SIGNED)


NEAR, DISC = at(at(y=0.4), x=1.0), type("Disc", (tc.Ball,), {})(2)


def tent(x, y):
    return x + np.minimum(y, 1 - y)


def cliff(x, y):
    return x + stepped(y)


def below(c):
    return tc.sup(lambda x: under(some_y(c, x), x), x=UNIT)


@pytest.mark.parametrize(
    ("claim", "true_at", "false_at", "finding"),
    [
        (lambda c: tc.ge(saddle(c), c), "1/3", "1/2", at(at(q=[1.0, 0]), p=[0.3, 0.7])),
        (lambda c: tc.le(saddle(c), c), "1/3", "1/10", at(at(q=[1.0, 0]), p=[0.35, 0.65])),
        (lambda c: tc.ge(farthest(c), c), "1/4", "1/2", at(at(y=0.95), x=0.5)),
        (lambda c: tc.ge(in_a_box(c), c), "-1/2", "-0.4", at(at(y=2.0), x=0.24)),
        (lambda c: tc.ge(twice(lambda x, y: x + y - y * y, y=UNIT), c), 1.25, 1.6, NEAR),
        (lambda c: tc.ge(twice(tent, y=UNIT), c), 1.5, 2, NEAR),
        (lambda c: tc.ge(twice(cliff, y=UNIT), c), 2.5, 4, at(at(y=0.6), x=1.0)),
        (lambda c: tc.ge(twice(lambda x, y: x + y, y=OPEN), c), 2, 3, NEAR),
        (lambda c: tc.exists(lambda x: some_y(-c, x), x=UNIT), 0, "0.1", NOTHING),
        (lambda c: tc.ge(below(0.5), c), 0.5, 0.7, at(at(y=0.4), x=0.4)),
    ],
)
def test_nested_quantifiers(judge, claim, true_at, false_at, finding):
    assert judge(claim, true_at, finding).status == "unknown"
    assert judge(claim, false_at, finding).status == "violated"


def test_a_nested_point_bounds_its_supremum_for_every_outer_point(judge):
    def claim(c):
        return tc.le(tc.inf(lambda x: tc.sup(lambda y: x + y * y, y=UNIT), x=UNIT), c)

    assert judge(claim, "0.9", at(at(y=1.0), x=0.0)).status == "violated"
    assert judge(claim, 1, at(at(y=1.0), x=1.0)).status == "unknown"


def not_some_y(x):
    return tc.iff(some_y(0.5, x), False)


@pytest.mark.parametrize(
    ("claim", "finding"),
    [
        (lambda c: tc.exists(not_some_y, x=UNIT), NOTHING),
        (lambda c: reaches(2, lambda x: tc.sup(lambda y: x + y, y=OPEN), x=UNIT), NOTHING),
        (lambda c: reaches(2, lambda x: tc.sup(lambda y: x + y * y, y=OPEN), x=UNIT), NOTHING),
        (lambda c: reaches(1.5, lambda x: tc.sup(stepped, x=UNIT), x=UNIT), NOTHING),
        (
            lambda c: reaches(2, lambda x: tc.inf(lambda y: under(y > 1, y), y=UNIT), x=UNIT),
            NOTHING,
        ),
        (
            lambda c: reaches(1, lambda x: tc.inf(lambda y: under(tc.ge(y, x), y), y=UNIT), x=UNIT),
            NOTHING,
        ),
        (
            lambda c: tc.ge(twice(lambda x, y, i: x + y * (1 - i), y=UNIT, i=tc.Index(2)), 2),
            at(at(y=0.0, i=1), x=0.0),
        ),
    ],
)
def test_true_nested_claims_stand(judge, claim, finding):
    assert judge(claim, 0, finding).status == "unknown"


def over_y(c, body, **domains):
    """For some x, the supremum over the other variables reaches c."""
    return reaches(c, lambda x: tc.sup(lambda **y: x + body(**y), **domains), x=UNIT)


@pytest.mark.parametrize(
    ("claim", "most"),
    [
        (lambda c: over_y(c, lambda y: y - y * y, y=UNIT), 1.25),
        (lambda c: over_y(c, lambda y, z: y * z - y * y, y=UNIT, z=UNIT), 1.25),
        (lambda c: over_y(c, lambda y: y * (1 - y), y=UNIT), 1.25),
        (lambda c: over_y(c, lambda y: y, y=tc.Real(2, 3)), 4),
        (lambda c: over_y(c, lambda y: -y, y=tc.Real(-3, 2)), 4),
        (lambda c: over_y(c, lambda y: y[0], y=tc.Ball(1)), 2),
        (lambda c: over_y(c, lambda y, i: y + i, y=UNIT, i=tc.Index(2)), 3),
        (lambda c: over_y(c, lambda n, y: y.sum(), n=tc.Size(2, 2), y=ROW), 3),
    ],
)
def test_a_nested_supremum_is_at_a_corner_only_if_it_is_linear(judge, claim, most):
    assert judge(claim, most, NOTHING).status == "unknown"
    assert judge(claim, most + 0.5, NOTHING).status == "violated"


def hopeless(c):
    return reaches(c, lambda x: tc.eig_min(np.diag([x, 2])), x=UNIT)


@pytest.mark.parametrize(
    ("claim", "findings", "methods"),
    [
        (lambda c: [hopeless(2), tc.le(c, 0)], [NOTHING], []),
        (lambda c: tc.le(c, np.minimum(wild(c), 0)), [NOTHING], []),
        (lambda c: tc.le(np.inf, hill(c)), [at(x=0.5)], [BOXES]),
        (lambda c: tc.lt(0, tc.sup(lambda x: -x, x=UNIT)), [at(x=0.0)], [DUAL]),
        (
            lambda c: tc.any_of(reaches(c, lambda x: x, x=UNIT), tc.ge(hill(c), c)),
            [NOTHING, at(x=0.5)],
            [DUAL, BOXES],
        ),
    ],
)
def test_only_what_matters_is_certified(judge, claim, findings, methods):
    found = judge(claim, 5, *findings)
    assert (found.status, found.inner) == ("violated", methods)


def test_a_point_with_no_value_settles_nothing(judge):
    def undefined(c):
        return [tc.le(c, 0), tc.le(0, np.fmin(tc.sup(lambda x: x / x, x=UNIT), 1))][0]

    def kept(c):
        return tc.le(np.nan_to_num(tc.sup(lambda x: x / x, x=UNIT), nan=5), c)

    assert judge(undefined, 1, at(x=0.0)).status == "violated"
    assert judge(kept, 2, at(x=0.0)).status == "unknown"


def test_an_infimum_over_no_point_that_was_found_is_not_infinite(judge):
    def claim(c):
        return tc.le(tc.inf(lambda x: tc.eig_min(np.diag([x, 2])), x=UNIT), c)

    assert judge(lambda c: tc.le(abs(wild(c)), c), 5, NOTHING).status == "unknown"

    def other_way(c):
        return under(tc.le(wild(c), 0), tc.le(c, 0))

    assert judge(claim, 1, NOTHING).status == judge(other_way, 1, NOTHING).status == "unknown"


def test_cases_may_depend_on_an_earlier_supremum(judge):
    def claim(c):
        top = wild(c)
        return reaches(c, lambda i: -1 if i else top, i=tc.Index(300))

    assert judge(claim, 1, at(x=0.0), NOTHING).status == "unknown"


def test_no_batch_of_boxes_is_lost(judge, monkeypatch):
    monkeypatch.setattr(subdivision, "_MOST", 50)

    def claim(c):
        return reaches(
            0, lambda x: np.maximum(-((x - c) ** 2), np.exp(x) * np.exp(-x) - 1.004), x=UNIT
        )

    assert judge(claim, "0.1", NOTHING).status == "unknown"


def test_a_faint_violation_gets_less_work(judge, monkeypatch):
    monkeypatch.setattr(confirming, "_LITTLE_WORK", 1)

    def claim(c):
        return tc.ge(tc.sup(lambda x: x, x=UNIT), c)

    assert [judge(claim, c, at(x=1.0)).status for c in ("1.0001", 2)] == ["holds", "violated"]


def test_the_worst_relation_is_heard_first(judge):
    found = judge(lambda c: [tc.le(wild(c), 0.9), tc.le(wild(c), c)], 0, at(x=1.0), at(x=1.0))
    assert [entry.fails for entry in found.entries] == [False, True]


def bumps(n):
    return reaches(0.2 * n, lambda x: x @ (1 - x), x=tc.Real(0, 1, shape=n))


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        (lambda c: reaches(0, lambda x: -x * x, x=UNIT), "however finely"),
        (lambda c: bumps(7), "for its exists, it is not linear, and has over 6 dimensions"),
        (lambda c: reaches(0, lambda x: x[0] ** 2, x=tc.Real(0, 1, shape=6)), "finely|ran out"),
        (lambda c: reaches(0, lambda p: p[0] * p[1], p=tc.Simplex(7)), "finely|ran out"),
        (
            lambda c: reaches(0.251, lambda x: x[:3].sum() * (1 - x[:3].sum()), x=tc.Ball(5)),
            "ran out",
        ),
        (lambda c: reaches(1, lambda i: 0, i=tc.Index(2, shape=15)), "over 20,000 cases"),
        (lambda c: reaches(5, lambda i: i, i=tc.Index(300)), "missed a better case"),
        (lambda c: over_y(9, lambda y: under(y > 0.5, y), y=UNIT), "nested body has hypotheses"),
        (lambda c: over_y(c, lambda y: under(tc.le(y, 1), y), y=UNIT), "nested body has hyp"),
        (lambda c: reaches(5, lambda x: x[0], x=DISC), "a Disc cannot be cut"),
        (lambda c: tc.ge(wild(c), 2), r"its sup, test_inner.py:\d+: `[^`]*` cannot be bounded"),
        (lambda c: reaches(5, lambda x: x**x, x=SIGNED), r"test_inner.py:\d+.*varying power"),
        (lambda c: tc.lesssim(np.log(2) - hill(c), 0), "both a logarithm and an inner search"),
        (lambda c: tc.le(0 if hill(c) > 0 else 1, 0), "the work allowed"),
    ],
)
def test_without_a_certificate_the_reason_is_given(judge, claim, why):
    found = judge(claim, 0, NOTHING)
    assert found.status == "unknown" and found.question.findings
    assert re.search(f"^the inner search may have missed a better point, and .*({why})", found.why)


def test_a_faint_violation_without_a_certificate_is_put_down_to_the_search(judge):
    def claim(c):
        return tc.ge(wild(c), c)

    def scaled(c):
        return tc.ge(1000 * wild(c), 1000 * c)

    assert [entry.fails for entry in judge(claim, "1.0019", at(x=1.0)).entries] == [False]
    assert judge(claim, "0.0009", at(x=0.0)).status == "holds"
    assert judge(claim, "0.0011", at(x=0.0)).status == "unknown"
    assert judge(scaled, "1.0019", at(x=1.0)).status == "holds"
    assert judge(scaled, "1.0021", at(x=1.0)).status == "unknown"


@pytest.mark.parametrize("in_floats", ["-1", "1e-5", "nan"])
def test_a_violation_that_floats_do_not_see_needs_a_certificate(judge, in_floats):
    def claim(c):
        return tc.ge(wild(c), c if current_run() else float(in_floats))

    assert judge(claim, 1, at(x=0.0)).status == "holds"


def test_only_the_certain_relation_is_shown_to_fail(judge):
    def claim(c):
        return [tc.ge(wild(c), 9), tc.le(0, c), tc.le(2, c)]

    found = judge(claim, 1, at(x=1.0))
    assert [entry.fails for entry in found.entries] == [False, False, True]


def test_the_two_runs_must_agree_at_the_inner_point(judge):
    def claim(c):
        return tc.le(tc.sup(lambda x: x if current_run() else 2 * x, x=UNIT), c)

    assert judge(claim, "1/2", at(x=1.0)).status == "disputed"


def test_a_remembered_value_is_no_bound(judge):
    cached, table = functools.cache(hill), {}

    def with_a_cache(c):
        return tc.ge(cached(0), c)

    def with_a_table(c):
        if (key := current_run() is None) not in table:
            table[key] = hill(c)
        return tc.ge(table[key], c)

    for claim in (with_a_cache, with_a_table):
        assert judge(claim, "1/5", at(x=0.1)).status == "unknown"


WITH_A_CACHE = """
import functools
import theorycheck as tc

paper = tc.Paper("Notes")

@functools.cache
def hill():
    return tc.sup(lambda x: x * (1 - x), x=tc.Real(0, 1))

@paper.claim("Lemma")
def high():
    return tc.ge(hill(), 1)
"""


def test_a_cache_keeps_each_run_apart(tmp_path):
    (tmp_path / "cached.py").write_text(WITH_A_CACHE, "utf-8")
    [claim] = load_paper(tmp_path / "cached.py").claims
    assert certify(Question(claim, {}, findings=(at(x=0.5),))).status == "violated"


WITH_A_DICT = """
import theorycheck as tc

paper = tc.Paper("Notes")

def spike(known={}):
    if not known:
        known[0] = tc.sup(lambda x: max(x / 10, 1 - 10**7 * abs(x - 0.3141592)), x=tc.Real(0, 1))
    return known[0]

@paper.claim("Lemma")
def high():
    return tc.ge(spike(), 1)
"""


def test_a_dict_carries_no_inner_value_to_a_later_judgement(tmp_path):
    (tmp_path / "kept.py").write_text(WITH_A_DICT, "utf-8")
    [claim] = load_paper(tmp_path / "kept.py").claims
    assert [certify(Question(claim, {})).status for _ in range(3)] == ["unknown"] * 3


def test_a_claimed_probability_needs_its_bound_too(ask):
    def claim(c):
        return tc.with_probability(1 - c * wild(c), lambda draw: tc.le(1 + draw.uniform(), 0))

    def in_the_trial(c):
        return tc.with_probability(c, lambda draw: tc.le(draw.uniform() + wild(c), 0))

    def status(function):
        question = replace(ask(function, c="1/2"), findings=())
        return replayed(question, 0, 0, 2, [0, 1], level=1).status

    assert (status(claim), status(in_the_trial)) == ("unknown", "violated")


def test_a_certificate_is_charged_to_the_search(judge):
    def charge(claim, count):
        tally.calls = before = tally.calls + 1000
        judge(claim, "0.26", *[NOTHING] * count)
        return tally.calls - before

    once = charge(CURVED[0][0], 1)
    assert 10 < once < 200 and type(once) is int
    assert charge(lambda c: tc.any_of(CURVED[0][0](c), CURVED[0][0](c)), 2) >= 2 * once


@pytest.mark.parametrize(
    ("lhs", "stands"), [("1/4", True), ("2509/10000", True), ("63/250", False)]
)
def test_verify_searches_again_and_allows_for_another_machine(judge, lhs, stands):
    found = judge(NEEDING_A_BOUND[0], "1/3")
    claim, sides = found.question.claim, found.sides()
    assert sides.quantities == {"x (best found)": "1/2"}
    sides.lhs = lhs
    witness = witnesses.write(claim.space, found.question.instance)
    stored = ClaimResult(
        name="f", label="L", verdict="refuted", reason="", witness=witness, sides=sides
    )
    assert (verify_claim(claim, stored) is None) == stands


def test_an_integral_in_a_body_is_reached_but_not_bounded(judge):
    def area():
        return tc.sup(lambda x: tc.integral(lambda t: x * t, 0, 1), x=UNIT)

    assert judge(lambda c: tc.le(area(), c), "0.4", at(x=1.0)).status == "violated"
    assert judge(lambda c: tc.ge(area(), c), "0.4", at(x=0.5)).status == "unknown"


def test_only_rough_sides_get_room():
    assert _same_number("1000", "2001/2", is_rough=True) and _same_number("inf", "inf", True)
    assert not _same_number("[1 +/- 1e-9]", "10001/10000", is_rough=False)


def test_a_relation_after_a_mean_that_is_integrated(judge):
    def claim(c):
        return [tc.in_expectation(lambda draw: tc.le(draw.uniform(), 1)), tc.le(wild(c), c)]

    assert judge(claim, 0, at(x=1.0)).status == "violated"
