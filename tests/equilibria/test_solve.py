import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from benchmarks.stage_kinds import KINDS, errors, games_of
from theorycheck.arithmetic import exact, exact_mode, sqrt, to_float
from theorycheck.equilibria import CONCEPTS, SolverError, expected_payoffs, solve, stage, stage_gaps
from theorycheck.equilibria.deviations import deviation_gains
from theorycheck.errors import InputError

CHICKEN = np.array([[[[6, 2], [7, 0]], [[6, 7], [2, 0]]]])


def matrix(text):
    return np.array([row.split() for row in text.split(";")], dtype=float)


def strategies(row, column, concept="ne"):
    joint = solve([[row, column]], concept)[0]
    return joint.sum(axis=1), joint.sum(axis=0)


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_answer_meets_the_definition(kind, concept):
    rng = np.random.default_rng(0)
    for actions in [(3, 3), (2, 5), (4,), (1, 3), (2, 2, 2), (3, 1, 2), (2, 3, 2, 2)]:
        for zero_sum in (False, True):
            payoffs = games_of(kind, 100, actions, rng, zero_sum)
            assert errors(payoffs, solve(payoffs, concept), concept).max() < 1e-9


def test_degenerate_games_of_three_players_without_a_pure_equilibrium():
    payoffs = games_of("tied", 30_000, (2, 2, 2), np.random.default_rng(0))
    joints = solve(payoffs)
    assert (joints.max(axis=(1, 2, 3)) < 1).sum() > 300
    assert errors(payoffs, joints, "ne").max() < 1e-9


@pytest.mark.parametrize("concept", CONCEPTS)
def test_the_checks_reject_a_wrong_answer(concept):
    from theorycheck.equilibria.kernels import accept, fill_regrets

    payoffs = games_of("random", 200, (2, 3, 2), np.random.default_rng(1))
    joints = np.concatenate([solve(payoffs[:100], "cce"), solve(payoffs[:100], "ne")])
    gains = stage_gaps(payoffs, joints, concept).max(axis=1)
    assert 80 < (gains > 1e-9).sum() < 200
    regrets, actions = np.empty((3, 12)), np.array([2, 3, 2])
    for game, joint, gain in zip(payoffs, joints, gains, strict=True):
        fill_regrets(game.reshape(3, 12), actions, regrets)
        assert accept(regrets, actions, joint.ravel(), concept == "ce", 1e-10) == (gain < 1e-9)
    assert (errors(payoffs, joints, concept)[gains > 1e-6] > 1e-9).all()


@pytest.mark.parametrize("noise", [0, 1e-8])
@pytest.mark.parametrize("scale", [1, 1e-7, 1e7])
def test_games_that_have_broken_other_solvers(scale, noise):
    rng = np.random.default_rng(2)

    def game(text):
        return (matrix(text) + noise * rng.normal(size=matrix(text).shape)) * scale

    tournament = game(
        "0 -1 -1 -1 1 -1; 1 0 1 -1 -1 -1; 1 -1 0 -1 -1 1;1 1 1 0 -1 -1; -1 1 1 1 0 -1; 1 1 -1 1 1 0"
    )
    for played in strategies(tournament, -tournament):
        assert np.allclose(played, [0, 0, 1 / 3, 0, 1 / 3, 1 / 3], atol=1e-6)
    row, column = strategies(matrix("-3 3; -3 5") * scale, game("2 7; 4 2"))
    assert np.allclose(column, [1, 0])
    assert row[0] <= 2 / 7 + 1e-6
    cliff = game("-1 -1 -1; 0 0 0; -1 -1 -10000")
    assert np.allclose(strategies(cliff, cliff)[0], [0, 1, 0])
    negative = game("-1 -3; -4 -2")
    row, column = strategies(negative, -negative)
    assert row @ negative @ column / scale == pytest.approx(-2.5)


def test_the_only_equilibrium_of_a_matching_cycle_is_found():
    # Players 0 and 1 copy the next player and player 2 avoids player 0, so everybody must mix.
    payoffs = np.zeros((1, 3, 2, 2, 2))
    for a, b, c in np.ndindex(2, 2, 2):
        payoffs[0, :, a, b, c] = (a == b) * (1 + a), (b == c) * (1 + 2 * b), (c != a) * (1 + 3 * c)
    expected = np.einsum("a,b,c->abc", [1 / 5, 4 / 5], [2 / 3, 1 / 3], [3 / 4, 1 / 4])
    assert np.allclose(solve(payoffs)[0], expected, rtol=0, atol=1e-11)
    with pytest.raises(SolverError, match="no pure equilibrium"):
        solve(exact(payoffs.astype(int)))


@pytest.mark.parametrize("concept", ["ce", "cce"])
def test_correlated_equilibria_have_the_greatest_total_payoff(concept):
    assert np.allclose(solve(CHICKEN, concept), [[[1 / 2, 1 / 4], [1 / 4, 0]]])
    payoffs = games_of("random", 20, (3, 4), np.random.default_rng(3))
    totals = expected_payoffs(payoffs, solve(payoffs, concept)).sum(axis=1)
    for game, total in zip(payoffs, totals, strict=True):
        gains = deviation_gains(game, concept)
        best = linprog(-game.sum(axis=0).ravel(), gains, 0 * gains[:, 0], np.ones((1, 12)), [1])
        assert total == pytest.approx(-best.fun)


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("actions", [(3, 3), (2, 2, 2)])
def test_an_answer_does_not_depend_on_the_batch(actions, concept):
    payoffs = games_of("tied", 200, actions, np.random.default_rng(4))
    alone = [solve(game[None], concept)[0] for game in payoffs]
    assert (solve(payoffs[::-1], concept)[::-1] == alone).all()
    assert solve(payoffs[:0], concept).shape == (0, *actions)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_exact_payoffs_give_exact_equilibria(concept):
    payoffs = np.random.default_rng(5).integers(-1, 2, (25, 2, 3, 3))
    with exact_mode():
        joints = solve(exact(payoffs), concept)
        assert stage_gaps(exact(payoffs), joints, concept).max() <= 0
        assert (joints.sum(axis=(1, 2)) == 1).all()
    assert errors(payoffs, to_float(joints), concept).max() < 1e-15
    assert solve(CHICKEN.astype(object), "ce")[0, 0, 1] == Fraction(1, 4)


def test_a_lone_player_chooses_among_balls():
    with exact_mode():
        payoffs = sqrt(exact([[[[2], [5], [3]], [[7], [2], [3]]]]))
        assert solve(payoffs, "ce").tolist() == [[[0], [1], [0]]]


def fail_everything(games, concept):
    return np.empty((len(games), games[0, 0].size)), np.zeros(len(games), dtype=bool)


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("kind", ["random", "near-ties"])
def test_the_slower_methods_take_over(monkeypatch, kind, concept):
    monkeypatch.setattr(stage, "_solve_compiled", fail_everything)
    payoffs = games_of(kind, 15, (3, 3), np.random.default_rng(6))
    assert errors(payoffs, solve(payoffs, concept), concept).max() < 1e-11


def test_a_failed_solve_raises(monkeypatch):
    monkeypatch.setattr(stage, "_solve_compiled", fail_everything)
    monkeypatch.setattr(stage, "_slower_answers", lambda *_: [np.array([1, 0, 0, 0])])
    with pytest.raises(SolverError, match="game 0"):
        solve(CHICKEN)


@pytest.mark.parametrize(
    ("payoffs", "concept", "message"),
    [
        (CHICKEN, "nash", "unknown concept 'nash'"),
        (CHICKEN[0], "ne", r"shape \(games, players"),
        (np.zeros((1, 2, 0, 2)), "ne", "at least one action"),
        (CHICKEN * np.nan, "ce", "game 0 are not"),
        (CHICKEN * 1j, "ne", "real numbers"),
        ([[[1, 2], [3]]], "ne", "real numbers"),
        (np.zeros((1, 2, 200, 200)), "ce", "the limit"),
    ],
)
def test_bad_input_is_named(payoffs, concept, message):
    with pytest.raises(InputError, match=message):
        solve(payoffs, concept)


def test_numba_waits_until_it_is_needed():
    code = (
        "import sys; from theorycheck.equilibria import solve;"
        "assert solve([[[1, 3, 2]]]).tolist() == [[0, 1, 0]]; assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
