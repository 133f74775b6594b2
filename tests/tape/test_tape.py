"""A tape against the claim's own function, and its gradients against differences."""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy import special

import theorycheck as tc
from theorycheck.claims.loading import activate, load_paper
from theorycheck.claims.relations import Rejected
from theorycheck.claims.space import Point
from theorycheck.decide.recompiling import recompiled
from theorycheck.search.probe import Probe
from theorycheck.search.sampling import draw_layout
from theorycheck.tape.operations import Op
from theorycheck.tape.recording import stated_sides
from theorycheck.tape.replay import backward, on_path, replay
from theorycheck.tape.shelf import Shelf, like

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

VARIABLES = {
    "x": tc.Real(-1, 2, shape=(4,)),
    "t": tc.Real(0.1, 10, log=True),
    "p": tc.Simplex(2, 3),
    "u": tc.Ball(3),
    "A": tc.PSD(3),
    "B": tc.Symmetric(3),
    "M": tc.Real(-1, 1, shape=(3, 3), open=True),
}


def claim_of(function):
    return tc.Paper("Tapes").claim("Test")(tc.forall(**VARIABLES)(function))


@claim_of
def elementwise(x, t):
    smooth = (
        np.sin(x) * np.cos(t) + np.arctan(x) - np.tanh(x) / t + special.erf(x) * special.erfc(x)
    )
    return tc.le(smooth + t**x + x**3, np.exp(-x) + np.log(t) + np.sqrt(t) + math.lgamma(t))


@claim_of
def extremes(x, t, u):
    return [tc.le(abs(x).max(), min(t, x[0])), tc.ge(np.sort(x) * np.sign(x), tc.norm(u, 1))]


@claim_of
def selects(x, t):
    is_large = x > 0.5
    chosen = np.where(is_large, np.sqrt(x), x * t) + is_large * t
    return tc.le(chosen.sum(), np.mean(x < t) + t)


@claim_of
def rounding(x, t):
    return tc.le(math.ceil(3 * t) * x[0], np.floor(5 * x).sum() + t)


@claim_of
def divergences(p):
    return tc.le(tc.tv(p[0], p[1]), tc.kl(p[0], p[1]))


@claim_of
def solving(M, A, u):
    return [
        tc.eq(np.linalg.solve(M, u), np.linalg.inv(A) @ u),
        tc.le(np.linalg.det(M), tc.logdet(A)),
    ]


@claim_of
def spectra(A, B, M):
    return [
        tc.psd(tc.sqrtm(A) - tc.expm(B)),
        tc.le(tc.norm(M, "nuc") + tc.norm(B), tc.sigma_min(M[:, :2]) + np.linalg.eigvalsh(A)[1]),
    ]


@claim_of
def mean(p, x):
    return tc.in_expectation(lambda draw: tc.le(x[draw.categorical(p[0])] ** 2, x[3]))


STRAIGHT = [elementwise, extremes, selects, rounding, divergences, solving, spectra, mean]


@claim_of
def branching(x, t):
    return tc.le(x[0] if t > 1 else x[1], x[np.argmax(x)] + 1)


@claim_of
def mask_as_index(x):
    is_positive = x > 0
    return tc.le(np.where(is_positive, x, 0).sum(), (x[is_positive] ** 2).sum())


@claim_of
def rounded_loop(x, t):
    return tc.le(sum(x[0] ** k for k in range(math.ceil(t))), t)


def recorded(claim, seed=0, reach=0.5):
    activate(claim.paper)
    probe = Probe(claim, (seed,), claim.space)
    shelf, layout = Shelf(claim, recompiled(claim), probe.noise), draw_layout(probe, reach)
    for _ in range(30):
        point = Point(layout, probe.noise.uniform(0.05, 0.95, layout.dimension))
        if probe.observe(point).parts:
            break
    return shelf.record(point, 1e10), shelf


def compared(claim, path, count):
    """How many fresh points stay on the tape's path, each with the function's own sides."""
    noise, layout = np.random.default_rng(1), path.point.layout
    shares = np.linspace(0, 1, count)[:, None]
    cubes = path.point.cube + shares * (noise.random((count, layout.dimension)) - path.point.cube)
    values = replay(path.tape, like(path.point, cubes))
    lanes = np.flatnonzero(on_path(path.tape, values))
    for lane in lanes:
        with suppress(Rejected):
            stated = stated_sides(claim, Point(layout, cubes[lane]).floats())
            for side in (0, 1):
                own = [np.broadcast_arrays(*each.ordered())[side].ravel() for each in stated]
                replayed = values[path.tape.entries[: path.tape.stated, side], lane]
                np.testing.assert_allclose(replayed, np.hstack(own).astype(float), 1e-6, 1e-8)
    return len(lanes)


@pytest.mark.parametrize("claim", STRAIGHT, ids=lambda claim: claim.name)
def test_one_tape_serves_for_every_point(claim):
    path, shelf = recorded(claim)
    assert path, shelf.obstacle
    assert compared(claim, path, 40) == 40


def test_every_spelling_of_a_matrix_product_gives_the_same_tape():
    @claim_of
    def by_operator(A, B, u):
        return tc.le(A @ B @ u, 1)

    @claim_of
    def by_function(A, B, u):
        return tc.le(np.dot(np.matmul(A, B), u), 1)

    @claim_of
    def by_method(A, B, u):
        return tc.le(A.dot(B).dot(u), 1)

    first, *others = (recorded(each)[0].tape for each in (by_operator, by_function, by_method))
    assert all(np.array_equal(first.steps, other.steps) for other in others)


def test_these_claims_use_every_operation():
    assert {Op(op) for claim in STRAIGHT for op in recorded(claim)[0].tape.steps[:, 0]} == set(Op)


@pytest.mark.parametrize("claim", STRAIGHT, ids=lambda claim: claim.name)
def test_gradients_match_differences(claim):
    path, noise = recorded(claim)[0], np.random.default_rng(2)
    rows = np.unique(path.tape.entries[:, :2])
    weights, cubes = noise.normal(size=len(rows)), noise.random((5, path.point.layout.dimension))
    values = replay(path.tape, cubes)
    slopes = np.zeros_like(values)
    slopes[rows] = weights[:, None]
    backward(path.tape, values, slopes)
    for lane, cube in enumerate(cubes):
        steps = 1e-6 * np.eye(len(cube))
        up, down = (weights @ replay(path.tape, cube + s * steps)[rows] for s in (1, -1))
        differences = (up - down) / 2e-6
        assert abs(differences).max() > 0
        tolerance = 1e-5 * abs(differences).max()
        np.testing.assert_allclose(slopes[: len(cube), lane], differences, atol=tolerance)


@pytest.mark.parametrize("claim", [branching, mask_as_index, rounded_loop], ids=lambda c: c.name)
@pytest.mark.parametrize("seed", range(3))
def test_a_tape_knows_the_points_that_take_another_path(claim, seed):
    assert 0 < compared(claim, recorded(claim, seed)[0], 200) < 200


def test_a_claim_with_no_tape_is_searched_point_by_point_and_says_why():
    @claim_of
    def radius(M):
        return tc.le(abs(np.linalg.eigvals(M)).max(), 3)

    result = tc.check(radius, effort="quick")
    assert (result.verdict, result.counts.replayed) == ("survived", 0)
    assert "not symmetric" in result.no_tape
    assert "point by point" in result.reason
    taped = tc.check(claim_of(lambda u: tc.le(u @ u, 2)), effort="quick")
    assert taped.no_tape is None
    assert taped.counts.replayed > 0.9 * taped.evaluations


@pytest.mark.parametrize(
    "file", ["properties/policy_regret", "properties/low_rank", "examples/deep.py"]
)
def test_every_bundled_claim_replays_as_it_runs(file):
    claims = [claim for claim in load_paper(ROOT / file).claims if claim.space.arrays]
    obstacles, points = {}, 0
    for claim in claims:
        path, shelf = recorded(claim)
        if path:
            points += compared(claim, path, 4)
        elif shelf.obstacle != "it states a probability":
            obstacles[claim.name] = shelf.obstacle
    assert points > 2 * len(claims)
    assert not any("different sides" in obstacle for obstacle in obstacles.values()), obstacles
    assert len(obstacles) <= len(claims) / 20, obstacles
