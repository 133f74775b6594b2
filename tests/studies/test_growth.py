"""True rates are never broken and false ones are, on made-up curves and on real bandit runs."""

from functools import cache

import numpy as np
import pytest

from theorycheck.studies import Bound, Curve, judge

SEEDS = range(5)
SHORT, LONG = np.array([100, 300, 1000, 3000, 10_000]), np.geomspace(1e3, 1e6, 7)
RANGES = [np.geomspace(1e2, 1e4, 3), SHORT, np.geomspace(1e3, 1e6, 3), np.geomspace(1e3, 1e6, 8)]
GAPS = np.array([0.01, 0.05, 0.1, 0.2, 0.4])


def outcome(T, samples, bound, control=None, role="upper", **options):
    if control is None:
        control = [bound * T ** (-0.5 if role == "lower" else 0.5)] * 2
    curves = [Curve("subject", T, samples), Curve("control", T, control, "control")]
    bounds = [Bound(name="bound", x=T, y=bound, role=role)]
    found = judge(curves, bounds, np.random.default_rng(0), x_label="T", y_label="y", **options)
    assert f"control {'falls behind' if role == 'lower' else 'outgrows'}" in found.reason
    return found.outcome


def noisy(mean, noise, seed=0):
    return mean * (1 + noise * np.random.default_rng(seed).standard_normal((16, len(mean))))


@cache
def ucb_regret(width, runs):
    """UCB1 on two coins, or greedy at width 0. Shape (seeds, gaps, runs, points of SHORT)."""
    rng = np.random.default_rng(0)
    gaps = np.broadcast_to(GAPS[:, None], (len(SEEDS), len(GAPS), runs))
    chances = 0.5 + np.stack([gaps, -gaps]) / 2
    pulls, wins = np.ones(chances.shape), 1.0 * (rng.random(chances.shape) < chances)
    regrets = []
    for t in range(3, SHORT[-1] + 1):
        first, second = wins / pulls + np.sqrt(width * np.log(t) / pulls)
        pulled = np.stack([first >= second, first < second])
        pulls += pulled
        wins += pulled & (rng.random(gaps.shape) < chances)
        if t in SHORT:
            regrets.append(gaps * pulls[1])
    return np.stack(regrets, axis=-1)


def explore_then_commit(T, gaps, runs, seed):
    """Regret on two coins, after T^(2/3) pulls of each. Shape (runs, points, gaps)."""
    rng = np.random.default_rng(seed)
    pulls = np.ceil(T[:, None] ** (2 / 3)).astype(int)
    shape = runs, len(T), len(gaps)
    good, bad = (rng.binomial(pulls, 0.5 + side * gaps / 2, shape) for side in (1, -1))
    return gaps * (pulls + (bad > good) * (T[:, None] - 2 * pulls))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("gap", GAPS)
def test_ucb1_never_breaks_its_bound(gap, seed):
    which = seed, list(GAPS).index(gap)
    regret, greedy = ucb_regret(2, 8)[which], ucb_regret(0, 96)[which]
    # At the smallest gap it is still linear, which only its place under the bound can excuse.
    for constant in [1, 8] if gap == GAPS[0] else [1e-3, 1, 8]:
        assert outcome(SHORT, regret, constant * np.log(SHORT) / gap, greedy) != "inconsistent"


@pytest.mark.parametrize("seed", SEEDS)
def test_greedy_breaks_the_bound_of_ucb1(seed):
    greedy = ucb_regret(0, 96)[seed, list(GAPS).index(0.1)]
    assert outcome(SHORT, greedy, np.log(SHORT) / 0.1) == "inconsistent"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("T", RANGES)
def test_explore_then_commit_breaks_a_square_root(T, seed):
    regret = explore_then_commit(T, 0.5 / 2 ** np.arange(6), 64, seed)
    assert outcome(T, regret, np.sqrt(T)) == "inconsistent"


@pytest.mark.parametrize("constant", [1e-3, 0.1, 50])
@pytest.mark.parametrize("T", RANGES)
def test_a_steady_power_breaks_the_bound_whatever_its_constant(T, constant):
    for noise, seed in [(0, 0), *((0.1, seed) for seed in SEEDS)]:
        above, below = (noisy(constant * T**power, noise, seed) for power in (2 / 3, 1 / 3))
        assert outcome(T, above, np.sqrt(T)) == "inconsistent"
        assert outcome(T, below, np.sqrt(T), role="lower") == "inconsistent"


@pytest.mark.parametrize("T", RANGES)
def test_a_logarithm_in_the_bound_does_not_hide_a_power(T):
    bound = np.sqrt(T * np.log(T))
    assert outcome(T, noisy(T ** (2 / 3), 0), bound) == "inconsistent"
    for seed in SEEDS:
        assert outcome(T, noisy(T ** (2 / 3), 0.1, seed), bound) != "consistent"


BOUNDED_RATIOS = {
    "less a constant": lambda T: 1 - 0.9 * np.sqrt(T[0] / T),
    "less a smaller power": lambda T: 1 - 0.6 * (T[0] / T) ** (1 / 6),
    "linear for most of the range": lambda T: np.minimum(np.sqrt(3 * T / T[-1]), 1),
    "still bending": lambda T: np.sqrt(T / (T + T[-1] / 5)),
    "doubling trick": lambda T: np.sqrt(2 ** np.ceil(np.log2(T)) / T),
}


@pytest.mark.parametrize("shape", BOUNDED_RATIOS)
@pytest.mark.parametrize("constant", [1e-3, 1e3])
@pytest.mark.parametrize("T", RANGES)
def test_a_ratio_on_its_way_to_a_constant_breaks_nothing(T, constant, shape):
    ratio, root = constant * BOUNDED_RATIOS[shape](T), np.sqrt(T)
    for noise in (0, 0.03):
        assert outcome(T, noisy(root * ratio, noise), root) != "inconsistent"
        assert outcome(T, noisy(root / ratio, noise), root, role="lower") != "inconsistent"


ROOT = np.sqrt(LONG)


@pytest.mark.parametrize(
    ("curve", "options", "expected"),
    [
        pytest.param(ROOT - 25, {}, "consistent", id="levelled off"),
        pytest.param(LONG ** (2 / 3), {"slack": 0.2}, "consistent", id="within the slack"),
        pytest.param(LONG ** (2 / 3), {"fit": (3e5, 1e6)}, "no power", id="two points"),
        pytest.param(LONG ** (2 / 3), {"fit": (1e5, 1e6)}, "no power", id="a small rise"),
        pytest.param(LONG ** (2 / 3) + 3e6 / LONG, {}, "inconsistent", id="after a start-up cost"),
        pytest.param(LONG / 100, {}, "inconsistent", id="linear, and crossing"),
        pytest.param(LONG / 10_000, {}, "no power", id="linear, and still below"),
    ],
)
def test_edges_of_the_rule(curve, options, expected):
    assert outcome(LONG, [curve, curve], ROOT, **options) == expected
