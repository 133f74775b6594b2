"""How the suite of experiments judges its trials, and how it behaves without JAX."""

import subprocess
import sys

import numpy as np
import pytest

from theorycheck.claims.loading import load_paper
from theorycheck.declarations import set_options
from theorycheck.errors import InputError

SUITE = "low-rank-experiments"
JITTER = np.array([0.0, 0.01, -0.01, 0.02])


def module(name):
    modules = load_paper(SUITE).modules
    return next(modules[key] for key in modules if key.endswith(name))


def block_trials(llvr, dqn):
    levels = {"llvr": llvr + JITTER, "dqn": dqn - JITTER, "uniform": 0.8 + 0 * JITTER}
    levels["myopic"] = 0.1 + JITTER
    return [{name: [[levels[name][k], 0, 0, 0]] for name in levels} for k in range(4)]


def block_finding(trials):
    return module("table_2").conclude(3, [100], {}, trials, None)


def smax_finding(trials):
    return module("figure_1").conclude(
        "3m", [9], {"battles": 2, "evaluation_rounds": 2}, trials, None
    )


def smax_trials(mappo, repmappo):
    return [[rate] for jitter in JITTER for rate in (mappo + jitter, repmappo - jitter)]


@pytest.fixture
def options():
    yield set_options
    set_options({})


@pytest.mark.parametrize(
    ("llvr", "dqn", "outcome"),
    [
        (0.1, 0.5, "consistent"),
        (0.3, 0.1, "inconsistent"),
        (0.6, 1.0, "inconsistent"),
        (0.2, 0.21, "no power"),
    ],
)
def test_llvr_must_beat_dqn_and_half_of_uniform_play(llvr, dqn, outcome):
    finding = block_finding(block_trials(llvr, dqn))
    assert finding.outcome == outcome
    assert [series.name for series in finding.series] == ["llvr", "dqn", "uniform", "myopic"]
    assert [bound.y[0] for bound in finding.bounds] == [0.2566, 1.1101]


@pytest.mark.parametrize(
    ("repmappo", "outcome"), [(0.9, "consistent"), (0.3, "inconsistent"), (0.62, "no power")]
)
def test_a_difference_in_win_rate_must_exceed_the_noise(repmappo, outcome):
    finding = smax_finding(smax_trials(0.6, repmappo))
    assert finding.outcome == outcome
    assert ("within the noise" in finding.reason) == (outcome == "no power")
    assert "not the paper's SMAC" in finding.reason


def test_a_diverged_trial_is_named_and_stops_the_comparison():
    trials = block_trials(0.1, 0.5)
    trials[3]["llvr"] = "NaN in the latent model"
    finding = block_finding(trials)
    assert finding.outcome == "no power"
    assert "Run 4 of 4 of llvr diverged: NaN in the latent model" in finding.reason
    assert finding.series[0].mean == pytest.approx([0.1])


def test_a_learner_that_always_diverges_has_no_curve():
    trials = smax_trials(0.6, 0.9)
    trials[1::2] = ["NaN in the networks"] * 4
    finding = smax_finding(trials)
    assert finding.outcome == "no power"
    assert finding.reason.count("of repmappo diverged") == 4
    assert [series.name for series in finding.series] == ["mappo"]


def test_the_maps_option_chooses_the_studies(options):
    names = [study.name for study in load_paper(SUITE).studies]
    assert sorted(names) == ["block_game_h10", "block_game_h3", "smax_2s3z", "smax_3m"]
    options({"maps": "2s3z"})
    assert "smax_3m" not in [study.name for study in load_paper(SUITE).studies]


@pytest.mark.parametrize("given", [{"seeds": "1"}, {"tuning": "best"}, {"steps": "-5"}])
def test_a_bad_option_is_refused(options, given):
    options(given)
    with pytest.raises(InputError, match=f"--set {next(iter(given))}"):
        load_paper(SUITE)


def test_only_the_neural_learners_import_jax():
    script = f"""
import importlib, pkgutil, sys, theorycheck
from theorycheck.claims.loading import load_paper
load_paper("{SUITE}")
for found in pkgutil.walk_packages(theorycheck.__path__, "theorycheck."):
    if not any(part in found.name for part in (".neural.", "__main__", "._papers")):
        importlib.import_module(found.name)
sys.exit("jax" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
