"""The offline results of the low-rank paper: their quantities the long way, and false variants."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.linalg import block_diag, eigh

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.equilibria import CONCEPTS
from theorycheck.games import windows
from theorycheck.learners.ovi.sampling import play


@pytest.fixture(scope="module")
def module():
    modules = {name.split(".")[-1]: each for name, each in load_paper("low-rank").modules.items()}
    return modules.__getitem__


def random_problem(module, rng, *, H=2, X=3, players=2, n=500, omega=8, copies=2):
    A = 2**players
    return module("offline_games").problem_with_twins(
        H=H,
        n=n,
        omega=omega,
        copies=copies,
        delta=0.1,
        initial=rng.dirichlet(np.ones(X)),
        law=rng.dirichlet(np.ones(X), (X, A)),
        rewards=rng.random((players, X, A)),
        stakes=1,
        others=rng.dirichlet(np.ones(X), (3, X, A)),
        errors=2 * rng.random((3, A)),
        twins=rng.random((3, X, A)),
    )


def sampled(problem, rng):
    return play(problem.game, problem.behaviour, problem.n, rng)


def test_the_widths_and_C_are_those_of_the_kernel_on_all_copies(module):
    rng = np.random.default_rng(0)
    problem = random_problem(module, rng)
    counts, beta = sampled(problem, rng), problem.beta
    plan, alike = problem.plan(counts, alpha=1), beta * problem.copies

    T = block_diag(*[np.ones((alike, alike)) / (alike * beta)] * beta)
    inverse = np.linalg.pinv(T, rtol=1e-10, hermitian=True)
    p = np.repeat(plan.estimate.fits[0].features.reshape(-1, beta), alike, axis=1) / alike
    covariance = p.T @ (counts[0].sum(axis=-1).reshape(-1, 1) * p) + problem.ridge * inverse
    widths = np.sqrt(np.diag(p @ np.linalg.pinv(covariance, rtol=1e-10) @ p.T))

    assert np.trace(T) == pytest.approx(1)
    assert np.diag(p @ inverse @ p.T).max() <= 1
    assert np.sqrt(inverse.sum()) == pytest.approx(problem.C)
    assert problem.widths(plan)[0].ravel() == pytest.approx(widths)
    assert plan.estimate.bonuses[0].ravel() == pytest.approx(widths)


def test_the_coverage_is_the_greatest_ratio_over_enumerated_paths(module):
    rng = np.random.default_rng(1)
    problem = random_problem(module, rng, X=2)
    game, policy = problem.game, list(rng.dirichlet(np.ones(4), (3, 2)))

    def second_moments(rules):
        moments = np.zeros((2, 2, 2))
        for x, a, y, b in product(range(2), range(4), repeat=2):
            chance = game.initial[x] * rules[0][x, a] * game.law[0][x, a, y] * rules[1][y, b]
            features = game.law[0][x, a], game.law[1][y, b]
            moments += chance * np.array([np.outer(each, each) for each in features])
        return moments

    pairs = zip(second_moments(policy), second_moments(problem.behaviour), strict=True)
    expected = max(eigh(*pair, eigvals_only=True)[-1] for pair in pairs)
    assert problem.coverage(policy) == pytest.approx(expected)
    assert problem.coverage(problem.behaviour) == pytest.approx(1)


@pytest.mark.parametrize("concept", CONCEPTS)
def test_the_best_deviation_gains_the_gap(module, concept):
    rng = np.random.default_rng(2)
    game, policy = random_problem(module, rng).game, list(rng.dirichlet(np.ones(4), (3, 3)))
    promised = windows.values(game, policy) + windows.gaps(game, policy, concept)
    for player in range(2):
        deviation = module("offline_runs").best_deviation(game, policy, player, concept)
        assert windows.values(game, deviation)[player] == pytest.approx(promised[player])


@pytest.mark.parametrize("is_better", [True, False])
def test_the_printed_alpha_loses_optimism_and_pessimism(module, is_better):
    games = module("offline_games")
    instance = games.misjudged_action(is_better)[-1]
    parts = {name: np.array(part) for name, part in instance.pop("problem").items()}
    problem = games.problem_with_twins(**instance, **parts)
    counts = sampled(problem, np.random.default_rng(0))

    def is_covered(alpha):
        plan = problem.plan(counts, alpha)
        value = windows.values(problem.game, plan.policy)[0]
        best = value + windows.gaps(problem.game, plan.policy)[0]
        return best <= plan.upper[0] if is_better else plan.lower[0] <= value

    printed = np.sqrt(problem.ridge * problem.C + problem.n * problem.omega * problem.zeta)
    assert not is_covered(printed)
    assert is_covered(problem.repaired_alpha)


@pytest.mark.parametrize(
    ("name", "true", "false"),
    [
        ("lemma_45", "H * tc.sqrt(problem.ridge * C**2 +", "tc.sqrt(problem.ridge * C +"),
        ("lemma_47", "H * tc.sqrt(problem.ridge * C**2 +", "tc.sqrt(problem.ridge * C +"),
        ("lemma_48", "tc.sqrt(omega * beta)", "tc.sqrt(beta)"),
        ("theorem_41", "tc.sqrt(omega * beta)", "tc.sqrt(beta)"),
    ],
)
def test_a_false_variant_of_a_repair_is_refuted(altered, name, true, false):
    claim = altered("low-rank", f"{name}_repaired", name, true, false)
    assert tc.check(claim, effort="quick").verdict == "refuted"


@pytest.mark.parametrize(("H", "players", "omega"), [(40, 1, 2), (2, 6, 64)])
def test_the_repairs_hold_at_a_long_horizon_and_with_many_actions(module, H, players, omega):
    rng = np.random.default_rng(3)
    for n in (10**9, 10**13):
        problem = random_problem(module, rng, H=H, players=players, n=n, omega=omega, copies=1)
        rewards = [each[:1] for each in problem.game.rewards]
        game = replace(problem.game, actions=(2**players,), rewards=rewards)
        problem, alpha = replace(problem, game=game), problem.repaired_alpha
        plan = problem.plan(sampled(problem, rng), alpha)
        value, gap = windows.values(game, plan.policy)[0], windows.gaps(game, plan.policy)[0]
        root = np.sqrt(problem.coverage(plan.policy) / n)

        assert plan.lower[0] <= value <= value + gap + 1e-12 <= plan.upper[0]
        assert plan.certificate <= 2 * H * alpha * (np.sqrt(omega * problem.beta) + H) * root


def test_the_hidden_prize_breaks_optimism_with_the_theorems_alpha_and_not_the_lemmas(module):
    problem = module("theorem_41").hidden_prize(10**12, 10**7, 0.25)
    counts = sampled(problem, np.random.default_rng(0))
    errors = [problem.n * problem.omega**power * problem.zeta for power in (0, 1)]
    theorem, lemma = (
        problem.plan(counts, np.sqrt(problem.ridge * problem.C + error)) for error in errors
    )

    assert windows.gaps(problem.game, theorem.policy).max() == pytest.approx(1 - 3 / 8, abs=1e-6)
    assert problem.coverage(theorem.policy) == pytest.approx(1, abs=1e-6)
    assert theorem.upper[0] < 1 / 2
    assert lemma.upper[0] > 1
