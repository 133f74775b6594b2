"""Classes as variables of a claim, before the judge. There is no search."""

import math

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact, exact_mode
from theorycheck.arithmetic.mode import Run, Trace, Uncertifiable
from theorycheck.claims import witnesses
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Point, Space
from theorycheck.decide.judge import certify
from theorycheck.decide.statements import Question
from theorycheck.errors import InputError

#: x^2, as a table.
SQUARE = {"points": [[0], [1]], "gradients": [[0], [2]], "values": [0, 1]}


def claim_of(function, **domains):
    return tc.Paper("Notes").claim("Lemma")(tc.forall(**domains)(function))


def flat_at_one(f):
    return tc.le(f.grad([1]), 1)


@pytest.mark.parametrize(
    ("domain", "is_member"),
    [
        (tc.Convex(1), True),
        (tc.Convex(1, smooth=2, strong=2), True),
        (tc.Convex(1, smooth=1.99), False),
        (tc.Convex(1, strong=2.01), False),
        (tc.Convex(1, lipschitz=2), True),
        (tc.Convex(1, lipschitz=1.99), False),
        (tc.Convex(1, smooth="two", strong="two"), True),
        (tc.Convex(1, smooth="one"), False),
        (tc.Convex(1, smooth="one", strong="two"), False),
        (tc.Convex(1, lipschitz="negative"), False),
        (tc.Smooth(1, 2), True),
        (tc.Smooth(1, "one"), False),
    ],
)
def test_only_a_member_of_the_class_refutes(domain, is_member):
    numbers = {"one": 1, "two": 2, "negative": -2}
    claim = claim_of(flat_at_one, f=domain, **dict.fromkeys(numbers, tc.Real(-2, 2)))
    table = {f"f.{part}": exact(np.array(column)) for part, column in SQUARE.items()}
    instance = table | {name: exact(x) for name, x in numbers.items()}
    # The judge checks the table itself, wherever it came from.
    assert certify(Question(claim, instance)).status == ("violated" if is_member else "rejected")
    if is_member:
        witnesses.read(claim.space, {"f": SQUARE} | numbers)
    else:
        with pytest.raises(InputError, match=r"f is outside its class: (rows|gradient|its class)"):
            witnesses.read(claim.space, {"f": SQUARE} | numbers)


def test_only_a_smooth_function_may_be_concave_or_lack_a_minimizer():
    table = {"points": [[1], [0]], "gradients": [[-2], [0]], "values": [-1, 0]}
    witnesses.read(Space({"f": tc.Smooth(1, 2)}), {"f": table})
    with pytest.raises(InputError, match="rows 0 and 1 break"):
        witnesses.read(Space({"f": tc.Smooth(1, 1.9)}), {"f": table})
    with pytest.raises(InputError, match="the first row is the minimizer"):
        witnesses.read(Space({"f": tc.Convex(1)}), {"f": table})


def test_a_set_before_the_judge():
    def near_zero(K):
        return tc.le(K.project([5]), 1)

    claim = claim_of(near_zero, K=tc.ConvexSet(1, diameter=2))
    instance = witnesses.read(claim.space, {"K": {"points": [[0], [2]]}})
    assert certify(Question(claim, instance)).sides().lhs == "2"
    with pytest.raises(InputError, match="further apart"):
        witnesses.read(claim.space, {"K": {"points": [[0], [3]]}})
    with pytest.raises(InputError, match=r"K.points has shape \(1, 2\), not \(1, 1\)"):
        witnesses.read(claim.space, {"K": {"points": [[0, 3]]}})


def test_limits_are_exact_or_lie_just_inside():
    with exact_mode():
        low, high = exact(2).sqrt(), exact(3).sqrt()
        limits = tc.Convex(1, smooth=high, strong=low).limits({})
        assert limits.least.is_rational and limits.most.is_rational
        assert 0 < limits.least - low < exact("1e-13") and 0 < high - limits.most < exact("1e-13")
        assert tc.Convex(1, smooth=0.1).limits({}).most == exact("1/10")
        assert tc.Convex(1, smooth=exact(1) / 3).limits({}).most == exact("1/3")
        assert tc.Convex(1, smooth=0).limits({}).is_quadratic
    assert tc.Smooth(1, exact(1) / 4).limits({}).most == 0.25


@pytest.mark.parametrize(
    "domain",
    [
        tc.Convex("d", lipschitz=0.5),
        tc.Convex("d", smooth="L", strong=0.5),
        tc.Smooth("d", 3),
        tc.ConvexSet("d", diameter=0.5),
    ],
)
def test_any_point_of_the_cube_is_one_member_in_both_runs(domain):
    def ask(f):
        answer = f.project if isinstance(domain, tc.ConvexSet) else f.grad
        return tc.eq(answer(np.array([0.3, -0.4])), 7)

    claim = claim_of(ask, d=tc.Size(2, 2), L=tc.Real(1, 2), f=domain)
    layout, answers = claim.space.smallest(), []
    for cube in np.random.default_rng(0).random((6, layout.dimension)):
        floats = Point(layout, cube).floats()
        with exact_mode():
            instance = witnesses.snapped(claim.space, floats, witnesses.faithfully)
        [relation] = certify(Question(claim, instance)).relations
        answers.append([x.approximately() for x in relation.lhs])
        assert claim.run(floats).lhs == pytest.approx(answers[-1])
    assert np.min(answers) < 0 < np.max(answers)


def test_an_empty_class_is_skipped_in_floats_and_no_table_is_taped():
    claim = claim_of(flat_at_one, L=tc.Real(0, 2), f=tc.Convex(1, smooth="L", strong=1))
    layout = claim.space.smallest()
    floats = Point(layout, np.full(layout.dimension, 0.25)).floats()
    with pytest.raises(Rejected):
        claim.run(floats)
    with exact_mode():
        instance = witnesses.snapped(claim.space, floats, witnesses.faithfully)
    assert certify(Question(claim, instance)).status == "rejected"
    recording = Run(trace=Trace(shortcuts={len: len}))
    with exact_mode(recording), pytest.raises(Uncertifiable, match="ranges over a class"):
        claim.run(instance)


@pytest.mark.parametrize(
    ("domain", "words"),
    [
        (tc.Convex("d"), "any convex function on R^d that attains its minimum"),
        (
            tc.Convex(2, smooth="L", strong=0.5),
            "any L-smooth, 0.5-strongly convex function on R^2 that attains its minimum",
        ),
        (
            tc.Convex(2, lipschitz=1),
            "any 1-Lipschitz convex function on R^2 that attains its minimum",
        ),
        (tc.Smooth("d", 1), "any 1-smooth function on R^d, convex or not"),
        (tc.ConvexSet("d"), "any closed convex set in R^d"),
        (tc.ConvexSet(3, "D"), "any closed convex set in R^3 of diameter at most D"),
    ],
)
def test_a_class_in_words(domain, words):
    assert domain.describe() == words


@pytest.mark.parametrize(
    ("declare", "complaint"),
    [
        (lambda: tc.Convex(1, smooth=1, strong=2), r"Convex\(smooth=1, strong=2\) is empty"),
        (lambda: tc.Convex(1, smooth="small", strong=2), r"smooth=small, strong=2\) is empty"),
        (lambda: tc.Convex(1, smooth=1, strong="large"), r"smooth=1, strong=large\) is empty"),
        (lambda: tc.Convex(1, strong=1, lipschitz=1), "cannot take both strong and lipschitz"),
        (lambda: tc.Convex(1, strong="small", lipschitz=1), "cannot take both"),
        (lambda: tc.Convex(1, smooth=-1), "Convex's smooth must be a finite number .* not -1"),
        (lambda: tc.Convex(1, smooth=True), "not True"),
        (lambda: tc.Convex(1, lipschitz=math.inf), "Convex's lipschitz must be"),
        (lambda: tc.ConvexSet(1, diameter=[1]), "ConvexSet's diameter must be"),
        (lambda: tc.Smooth(1, None), "^Smooth needs its constant"),
        (lambda: tc.Smooth(0, 1), "the dimension of Smooth"),
        (lambda: tc.Smooth("n", 1), '"n"'),
        (lambda: tc.Convex(1, smooth="L"), 'the class of f names "L", which is not'),
        (lambda: tc.Smooth(1, "vector"), 'the class of f names "vector", which is not'),
        (lambda: tc.Built(lambda g: g, g=tc.Convex(1)), "f.g is a class, so it must be a variable"),
    ],
)
def test_a_bad_class_is_named(declare, complaint):
    others = {"small": tc.Real(0, 1), "large": tc.Real(2, 3), "vector": tc.Real(0, 1, shape=2)}
    with pytest.raises(InputError, match=complaint):
        claim_of(flat_at_one, f=declare(), **others)


def test_no_inner_variable_is_a_class():
    with pytest.raises(InputError, match="f is a class, which only forall can range over, not sup"):
        tc.sup(lambda f: f([0]), f=tc.Convex(1))


def test_limits_that_are_left_out():
    assert tc.Convex(1, strong=None, lipschitz=1).limits({}).least == 0
    assert "1.41421356237-smooth" in tc.Smooth(1, math.sqrt(2)).describe()


def test_a_limit_may_be_a_size():
    claim = claim_of(flat_at_one, n=tc.Size(1, 3), f=tc.Convex(1, smooth="n"))
    instance = witnesses.read(claim.space, {"n": 2, "f": SQUARE})
    assert certify(Question(claim, instance)).status == "violated"
