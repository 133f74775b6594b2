"""Tables and the members that they stand for, against the textbook's conditions in fractions."""

from fractions import Fraction
from itertools import permutations, product

import numpy as np
import pytest
from scipy.optimize import nnls

import theorycheck as tc
from theorycheck.arithmetic import Exact, exact, exact_mode, to_float
from theorycheck.arithmetic.mode import Uncertifiable, Undefined, float_mode
from theorycheck.arithmetic.unknowns.spans import Interval
from theorycheck.arithmetic.unknowns.terms import Term
from theorycheck.claims.classes.maxima import Pieces, distinct_rows
from theorycheck.claims.classes.members import Hull, Interpolant
from theorycheck.claims.classes.tables import FunctionLimits, SetLimits, Table
from theorycheck.errors import InputError

HALF = Fraction(1, 2)
#: The least and the most curvature, the Lipschitz constant, and whether row 0 is a minimizer.
CLASSES = {
    "convex": (0, None, None, True),
    "lipschitz": (0, None, 3 * HALF, True),
    "strong": (HALF, None, None, True),
    "smooth": (0, 3, None, True),
    "smooth and strong": (HALF, 3, None, True),
    "smooth and lipschitz": (0, 3, 3 * HALF, True),
    "quadratic": (2, 2, None, True),
    "not convex": (-3, 3, None, False),
    "affine": (0, 0, None, False),
}
each_class = pytest.mark.parametrize("kind", CLASSES.values(), ids=CLASSES)
fractions = np.frompyfunc(lambda x: Fraction(str(x)), 1, 1)


def limits_of(kind, convert=exact):
    return FunctionLimits(*(None if x is None else convert(x) for x in kind[:3]), kind[3])


def is_interpolable(kind, *table):
    mu, L, G, has_minimizer = kind
    rows = list(zip(*map(fractions, table), strict=True))
    for (x, g, f), (y, h, e) in permutations(rows, 2):
        least = e + h @ (x - y) + mu * ((x - y) @ (x - y)) / 2
        excess = g - h - mu * (x - y)
        if L is not None and mu < L:
            least += excess @ excess / (2 * (L - mu))
        if f < least or (mu == L and excess.any()):
            return False
    is_short = G is None or all(g @ g <= G**2 for _, g, _ in rows)
    return is_short and not (has_minimizer and rows[0][1].any())


def halves(rng, *shape):
    """A coarse grid, on which ties and equal rows are common."""
    return exact(rng.integers(-3, 4, shape)) / 2


def random_tables(count, rows=5):
    rng = np.random.default_rng(0)
    for d in np.resize([1, 2, 3], count):
        yield halves(rng, rows, d), halves(rng, rows, d), halves(rng, rows)


def close(exactly, floats):
    return np.allclose(to_float(exactly), floats, rtol=0, atol=1e-9)


@each_class
def test_a_table_is_taken_just_if_it_meets_the_conditions(kind):
    rng, outcomes = np.random.default_rng(1), set()
    with exact_mode():
        for table, column in product(random_tables(6, rows=3), range(3)):
            table = limits_of(kind).mended(*table)
            table[column].flat[rng.integers(table[column].size)] += exact(rng.integers(-1, 2)) / 8
            outcomes.add(is_taken := limits_of(kind).problem(*table) is None)
            assert is_taken == is_interpolable(kind, *table)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("name", "gradients", "values", "problem"),
    [
        ("smooth", [0, 3], [0, "3/2"], None),
        ("smooth", [0, 3], [0, "1.500000000000000000001"], "rows 0 and 1 break"),
        ("smooth", [0, 3], [0, "1.499999999999999999999"], "rows 1 and 0 break"),
        ("smooth", [1, 1], [0, 1], "the first row is the minimizer"),
        ("smooth", [0, 3], [0], "differ in number"),
        ("smooth", [0], [0, 1], "differ in number"),
        ("lipschitz", [0, "3/2"], [0, 1], None),
        ("lipschitz", [0, "8/5"], [0, 1], "gradient 1 has squared norm 64/25"),
        ("affine", [0, 2], [0, 1], "rows 0 and 1 break"),
    ],
)
def test_what_is_wrong_with_a_table_is_named(name, gradients, values, problem):
    with exact_mode():
        columns = ([0, 1], gradients, values)
        points, gradients, values = (np.array([*map(exact, column)]) for column in columns)
        found = limits_of(CLASSES[name]).problem(points[:, None], gradients[:, None], values)
    assert problem in found if problem else found is None


@each_class
def test_mending_makes_a_member_and_leaves_one_alone(kind):
    for table in random_tables(6):
        with exact_mode():
            mended = limits_of(kind).mended(*table)
            again = limits_of(kind).mended(*mended)
        assert is_interpolable(kind, *mended)
        assert all((a == b).all() for a, b in zip(mended, again, strict=True))
        # The plain run mends a witness, which must not move although its floats are rounded.
        floats = limits_of(kind, float).mended(*map(to_float, mended))
        assert all(map(close, mended, floats))


@each_class
def test_all_answers_of_a_function_fit_one_member_of_its_class(kind):
    rng = np.random.default_rng(2)
    for table in random_tables(6):
        with exact_mode():
            table = limits_of(kind).mended(*table)
            f = Interpolant(limits_of(kind), *table)
            asked = [*table.points, *halves(rng, 4, f.dimension)]
            rows = [(x, f.grad(x), f(x)) for x in asked]
            steps = [exact(n) / 3 for n in (1, 2, 7)] * kind[3]
            ends = [f.prox(x, step) for x, step in zip(asked[::-1], steps, strict=False)]
            for x, step, z in zip(asked[::-1], steps, ends, strict=False):
                rows.append((z, (x - z) / step, f(z)))
            columns = [np.concatenate([a, b]) for a, *b in zip(table, *rows, strict=True)]
        assert is_interpolable(kind, *columns)

        plain = Interpolant(limits_of(kind, float), *map(to_float, table))
        # The exact one is also called in floats, by a simulation.
        for each in (plain, f):
            for x, gradient, value in rows[: len(asked)]:
                assert close(gradient, each.grad(to_float(x))) and close(value, each(to_float(x)))
            for x, step, z in zip(asked[::-1], steps, ends, strict=False):
                assert close(z, each.prox(to_float(x), to_float(step)))


def test_mending_keeps_a_row_whose_piece_ties_with_another():
    with exact_mode():
        table = [exact(np.array(column)) for column in ([[0], [0]], [[0], [1]], [0, 0])]
        assert limits_of(CLASSES["convex"]).mended(*table).gradients[1] == 1


def absolute_value(convert):
    """|x - 1| + 2, with a row at its kink and one on each side."""
    columns = ([[1], [0], [3]], [[0], [-1], [1]], [2, 3, 4])
    return Interpolant(limits_of(CLASSES["convex"], convert), *map(convert, map(np.array, columns)))


def test_a_function_with_a_kink():
    with exact_mode():
        f, root = absolute_value(exact), exact(2).sqrt()
        assert (f.minimizer, f.minimum) == ([1], 2)
        assert [f.grad([x]) for x in (-5, 1, root)] == [[-1], [0], [1]]
        assert [f.prox([4], step) for step in (0, 1, 9)] == [[4], [3], [1]]
        assert close(f([root]), 2**0.5 + 1)
        with float_mode():
            assert (f.minimizer.dtype, f.minimum) == (float, 2.0)


@pytest.mark.parametrize("scale", [2.0**-40, 1, 2.0**40])
def test_at_a_kink_each_row_keeps_its_own_subgradient(scale):
    """Both planes are highest at both points, up to the rounding of 0.1 + 0.2."""
    points = scale * np.array([[0.1 + 0.2, 0], [0.3, 1], [0.3, -4]])
    gradients = np.array([[0.0, 0], [1, 0], [-1, 0]])
    f = Interpolant(limits_of(CLASSES["convex"], float), points, gradients, np.zeros(3))
    assert [f.grad(x)[0] for x in points] == [0, 1, -1]
    assert f.grad(scale * np.array([0.3 - 1e-9, 1]))[0] == -1


def test_a_claim_cannot_change_a_member_through_its_answers():
    f, K, x = absolute_value(to_float), Hull(np.ones((1, 1))), np.ones(1)
    for answer in (f.minimizer, f.grad(x), f.prox(x, 0), K.project(x)):
        answer += 1
    assert (f.minimizer, f.grad(x), x, K.project(x)) == (1, 0, 1, 1)


def test_a_projection_is_the_nearest_point_of_the_hull():
    rng = np.random.default_rng(3)
    for points, *_ in random_tables(12, rows=7):
        for x in 2 * halves(rng, 3, points.shape[1]):
            with exact_mode():
                p = Hull(points).project(x)
                assert ((points - p) @ (x - p) <= 0).all()
            corners = np.vstack([to_float(points).T, np.ones(len(points))])
            assert nnls(corners, [*to_float(p), 1])[1] < 1e-9
            assert close(p, Hull(to_float(points) + 1e5).project(to_float(x) + 1e5) - 1e5)


def test_the_best_weights_leave_no_duality_gap():
    rng = np.random.default_rng(4)
    for _, slopes, intercepts in random_tables(60, rows=9):
        with exact_mode():
            x, pieces = halves(rng, slopes.shape[1]), Pieces(slopes, intercepts / 8, exact(3))
            value, slope = pieces.at(x)
            assert value == max(intercepts / 8 + slopes @ (x - 3 * slope)) + 3 * (slope @ slope) / 2


def test_extra_softness_is_a_smoother_class():
    for table in random_tables(3):
        table = Table(*map(to_float, table))
        smoother = limits_of(CLASSES["smooth"], float).shortfalls(table)
        assert close(smoother, limits_of(CLASSES["convex"], float).shortfalls(table, 1 / 3))


def test_a_diameter():
    with exact_mode():
        points = exact(np.array([[1, 1], [2, 1], [5, 5]]))
        assert SetLimits(None).problem(points) is None
        for order in permutations(range(3)):
            assert SetLimits(exact(6)).problem(points[[*order]]) is None
            assert SetLimits(exact("5.6")).problem(points[[*order]])
        assert SetLimits(exact(5)).problem(points[1:]) is None
        assert "points 0 and 2 are further apart" in SetLimits(exact(5)).problem(points)
        for diameter in (None, exact(6)):
            assert (SetLimits(diameter).mended(points)[0] == points).all()
        [shrunk] = SetLimits(exact(4)).mended(points)
        assert (2 * shrunk == [[2, 2], [3, 2], [6, 6]]).all()


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda f, K: f(1.0), r"^f\(x\) takes a point of shape \(1,\), not a single number$"),
        (lambda f, K: f.grad([1, 2]), r"^f.grad\(x\) takes .*, not an array of shape \(2,\)$"),
        (lambda f, K: f.prox(None, 1), r"^f.prox\(x, step\) takes a point .*, not None$"),
        (lambda f, K: f.prox([1], [1]), "takes one number as its step"),
        (lambda f, K: K.project("x"), r"^K.project\(x\) takes a point .*, not str$"),
        (lambda f, K: [1] in K, r"take K.project\(y\)"),
    ],
)
def test_a_bad_call_is_named(call, complaint):
    with pytest.raises(InputError, match=complaint):
        call(absolute_value(to_float), Hull(np.zeros((1, 1))))


@pytest.mark.parametrize("name", ["prox", "minimizer", "minimum"])
def test_a_smooth_function_has_only_values_and_gradients(name):
    f = Interpolant(limits_of(CLASSES["not convex"], float), *np.zeros((2, 1, 1)), np.zeros(1))
    with pytest.raises(InputError, match=f"so it has no {name};"):
        getattr(f, name)([0], 1)


def test_no_certificate_of_a_quantifier_passes_through_a_member():
    with exact_mode(), pytest.raises(Uncertifiable, match="an inner variable reaches"):
        absolute_value(exact)([Exact(Term("unknown", Interval(0, 1)))])


def test_calls_that_are_undefined():
    with pytest.raises(Undefined, match="infinite or undefined point"):
        absolute_value(to_float)([np.nan])
    with exact_mode(), pytest.raises(Undefined):
        absolute_value(exact)([exact(0).log()])
    with pytest.raises(ArithmeticError, match="is negative"):
        absolute_value(to_float).prox([0], -0.5)


def test_only_the_first_of_equal_rows_is_kept():
    slopes, intercepts = np.array([[1, 2], [1, 2], [1, 2], [3, 4]]), np.array([0, 1, 0, 0])
    assert distinct_rows(slopes, intercepts) == [0, 1, 3]


@pytest.mark.parametrize("slopes", [[1, 1, -1], [1, 1], [1, -1]])
def test_a_repeated_piece_is_no_kink(slopes):
    def huber(x):
        pieces = Pieces(exact(np.array(slopes)[:, None]), exact(np.zeros(len(slopes), int)), 1)
        return pieces.at(x)[0]

    with exact_mode():
        curvatures = [tc.hessian(huber)(exact(np.array([x])))[0, 0] for x in (HALF, 3)]
    assert curvatures == [-1 in slopes, 0]
