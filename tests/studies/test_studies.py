import json

import msgspec
import numpy as np
import pytest
from scipy.stats import linregress

from theorycheck.errors import InputError
from theorycheck.results import Finding
from theorycheck.studies import Bound, Curve, by_effort, judge, log_log_slope, repeat

X = np.geomspace(1e3, 1e6, 7)
ROOT = Bound(name="root", x=X, y=np.sqrt(X))


def power_law(slope, role="subject", scale=1.0, noise=0.1, runs=16, seed=0):
    factors = 1 + noise * np.random.default_rng(seed).standard_normal((runs, len(X)))
    return Curve(f"slope {slope}", X, scale * X**slope * factors, role)


def finding(*curves, bounds=(ROOT,), **options):
    return judge(curves, bounds, np.random.default_rng(0), x_label="T", y_label="y", **options)


LINEAR = power_law(1, "control")


def test_slope_agrees_with_scipy():
    y = np.random.default_rng(0).uniform(1, 9, len(X))
    assert log_log_slope(X, y) == pytest.approx(linregress(np.log(X), np.log(y)).slope)


@pytest.mark.parametrize("slope", [-0.5, 0, 0.5, 1])
def test_known_slope_is_recovered(slope):
    series = finding(power_law(slope), LINEAR).series[0]
    assert series.slope == pytest.approx(slope, abs=0.02)
    assert series.slope_low < series.slope < series.slope_high


def test_the_band_of_a_slope_covers_the_truth_about_95_times_in_100():
    found = [finding(power_law(0.5, runs=8, seed=seed)).series[0] for seed in range(200)]
    assert 0.9 <= np.mean([s.slope_low <= 0.5 <= s.slope_high for s in found]) <= 0.995


def test_runs_are_resampled_whole():
    # Runs differ by a factor only, so the level is uncertain and the slope is not.
    samples = np.outer([1, 2, 5, 9], np.sqrt(X))
    series = finding(Curve("scaled", X, samples)).series[0]
    assert series.high[0] > 2 * series.low[0]
    assert series.slope_high - series.slope_low < 1e-12


def test_the_worst_member_of_a_family_counts_at_each_point():
    # A gap g costs min(g T, 1 / g): each member levels off, and their envelope is sqrt(T).
    gaps = X**-0.5
    one_run = np.minimum(np.outer(X, gaps), 1 / gaps)
    series = finding(Curve("family", X, [one_run, one_run])).series[0]
    assert series.mean == pytest.approx(np.sqrt(X))


def test_slopes_may_be_fitted_over_part_of_the_range():
    bent = Curve("bent", X, [np.minimum(X, 100 * np.sqrt(X))] * 2)
    assert finding(bent, LINEAR).series[0].slope > 0.6
    assert finding(bent, LINEAR, fit=(9999, np.inf)).series[0].slope == pytest.approx(0.5)


def test_the_constant_is_the_smallest_that_covers_the_curve():
    curve = power_law(0.4, scale=3, noise=0)
    assert finding(curve).series[0].constant == pytest.approx(3 * 1000**-0.1)


@pytest.mark.parametrize(
    ("curves", "outcome"),
    [
        ([power_law(0.5, scale=1e6), LINEAR], "consistent"),
        ([power_law(0.75, scale=1e-6), LINEAR], "inconsistent"),
        ([power_law(0.5)], "no power"),
        ([power_law(0.5), power_law(0.5, "control")], "no power"),
        ([power_law(0.65, noise=0.5), LINEAR], "no power"),
        ([power_law(0.5), LINEAR, power_law(2, "baseline")], "consistent"),
        ([Curve("zero", X, np.zeros((2, 7))), LINEAR], "consistent"),
        ([Curve("jump", X, [[0, 0, 0, 0, 0, 1e5, 1e5]] * 2), LINEAR], "no power"),
    ],
)
def test_outcomes_under_a_hidden_constant(curves, outcome):
    found = finding(*curves)
    assert found.outcome == outcome
    assert msgspec.json.decode(msgspec.json.encode(found), type=Finding) == found


def test_the_whole_bound_is_divided_out():
    logs = np.sqrt(X) * np.log(X) ** 3
    curve = Curve("logs", X, [logs, logs])
    assert finding(curve, LINEAR).outcome == "inconsistent"
    steep = power_law(1.5, "control")
    assert finding(curve, steep, bounds=[Bound(name="b", x=X, y=logs)]).outcome == "consistent"


@pytest.mark.parametrize(
    ("role", "scale", "control", "outcome"),
    [
        ("upper", 0.5, 2, "consistent"),
        ("upper", 2, 2, "inconsistent"),
        ("lower", 2, 0.5, "consistent"),
        ("lower", 0.5, 0.5, "inconsistent"),
        ("lower", 2, 2, "no power"),
    ],
)
def test_an_explicit_bound_is_broken_by_crossing_it(role, scale, control, outcome):
    curves = [power_law(0.5, scale=scale), power_law(0.5, "control", scale=control)]
    bound = Bound(name="b", x=X, y=np.sqrt(X), role=role)
    assert finding(*curves, bounds=[bound], hidden_constant=False).outcome == outcome


def test_a_curve_may_name_its_own_bound():
    curve = Curve("linear", X, [X, X], against="line")
    assert finding(curve, LINEAR, bounds=[ROOT, Bound(name="line", x=X, y=X)]).outcome == (
        "consistent"
    )


@pytest.mark.parametrize(
    ("curve", "message"),
    [
        (Curve("c", X, np.ones((1, 7))), "at least 2 runs"),
        (Curve("c", X, np.ones((7, 2))), r"shape \(7, 2\)"),
        (Curve("c", X, np.full((2, 7), np.nan)), "not finite"),
        (Curve("c", X[::-1], np.ones((2, 7))), "increasing"),
        (Curve("c", X + 1, np.ones((2, 7))), "positive value at x = 1001"),
        (Curve("c", X, np.ones((2, 7)), against="other"), "no bound"),
        (LINEAR, "subject"),
    ],
)
def test_bad_curves_are_refused(curve, message):
    with pytest.raises(InputError, match=message):
        finding(curve)


def test_repeat_gives_each_run_its_own_randomness_and_stacks_them():
    experiments = {"noise": lambda rng: rng.random(3), "two": lambda rng: [[2, 2]]}
    plan = repeat(experiments, by_effort("standard", 2, 7, 20), lambda samples, rng: samples)
    outputs = [task(np.random.default_rng(seed)) for seed, task in enumerate(plan.tasks)]
    samples = plan.conclude(json.loads(json.dumps(outputs)), np.random.default_rng(0))
    assert len(np.unique(samples["noise"])) == 21
    assert samples["two"].tolist() == [[[2, 2]]] * 7
