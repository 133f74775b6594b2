"""Other people's files, with their published answers. THEORYCHECK_GAMES names their folder."""

import os
from pathlib import Path

import numpy as np
import pytest

from benchmarks.stage_kinds import errors
from theorycheck.equilibria import CONCEPTS, expected_payoffs, solve
from theorycheck.errors import InputError
from theorycheck.games.formats import read_game
from theorycheck.games.planning import optimal_value
from theorycheck.games.summary import summarise

FOLDER = os.environ.get("THEORYCHECK_GAMES", "")
pytestmark = pytest.mark.skipif(not FOLDER, reason="THEORYCHECK_GAMES is not set")


def public(pattern):
    paths = sorted(Path(FOLDER).rglob(pattern))
    assert paths, f"no {pattern} in {FOLDER}"
    return paths


def payoffs_of(path):
    return read_game(path).payoffs.astype(float)[None]


def test_every_valid_model_loads():
    for path in public("*.*[pP][oO][mM][dD][pP]"):
        if path.name == "example.dpomdp":
            with pytest.raises(InputError, match=r"example.dpomdp, line \d+: "):
                read_game(path)
        else:
            assert summarise(read_game(path), 2).decoding_depth in (1, 2)


@pytest.mark.parametrize(
    ("pattern", "discount", "values"),
    [
        ("dectiger.*", None, {2: -4, 3: 5.1908125}),
        ("broadcastChannel.*", None, {2: 2, 3: 2.99}),
        ("recycling.*", None, {2: 6.8, 3: 9.76470125}),
        ("recycling.*", 1, {2: 7, 3: 10.660125}),
        ("GridSmall.*", None, {2: 0.856}),
        ("GridSmall.*", 1, {2: 0.91, 3: 1.550444}),
        ("tiger*", 1, {1: -1, 2: -2, 3: 2.72}),
    ],
)
def test_known_optimal_values(pattern, discount, values):
    for model in map(read_game, public(pattern)):
        found = {h: optimal_value(model, h, discount or model.discount) for h in values}
        assert found == pytest.approx(values, abs=1e-6)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_every_normal_form_is_solved(concept):
    for payoffs in map(payoffs_of, public("*.nfg")):
        assert errors(payoffs, solve(payoffs, concept), concept) < 1e-9


def test_known_equilibria():
    def solved(name):
        payoffs = payoffs_of(*public(f"{name}.nfg"))
        return solve(payoffs)[0], expected_payoffs(payoffs, solve(payoffs))[0, 0]

    assert np.allclose(solved("2x2const")[0], np.outer([1 / 3, 2 / 3], [1 / 3, 2 / 3]))
    assert solved("oneill")[1] == pytest.approx(-1 / 5)
    assert solved("e07")[1] == pytest.approx(44 / 5)
    assert solved("g1")[0].max() < 1
    first_actions = [solved("nau2004_sec4")[0].take(0, axis=i).sum() for i in range(3)]
    assert first_actions == pytest.approx([0.61923258, 0.47980422, 0.37882534], abs=1e-8)
