"""The closed forms and reductions that the low-rank refutations rest on, against the long way."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import sympy
from scipy.linalg import block_diag
from scipy.optimize import brentq
from scipy.stats import binom

from theorycheck.claims.loading import load_paper
from theorycheck.games import windows
from theorycheck.games.markov import MDP
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi import MLE, Bonus, estimate
from theorycheck.learners.ovi.sampling import play, uniform_play


@pytest.fixture(scope="module")
def module():
    modules = {name.split(".")[-1]: each for name, each in load_paper("low-rank").modules.items()}
    return modules.__getitem__


def test_a_block_kernel_is_the_kernel_on_all_copies(module):
    rng = np.random.default_rng(0)
    nu, copies, ridge = np.array([0.5, 0.3, 0.2]), 4, 2.0
    blocks, counts = rng.dirichlet(np.ones(3), size=5), rng.integers(9, size=5)
    kernel = module("latent_kernels").BlockKernel(nu, copies)

    T = block_diag(*(value * np.ones((copies, copies)) / copies for value in nu))
    p, inverse = np.repeat(blocks, copies, axis=1) / copies, np.linalg.pinv(T, hermitian=True)
    covariance = p.T @ (counts[:, None] * p) + ridge * inverse
    widths = np.sqrt(np.diag(p @ np.linalg.pinv(covariance, rtol=1e-10) @ p.T))
    signs = np.repeat(list(product([-1, 1], repeat=3)), copies, axis=1)

    assert np.trace(T) == pytest.approx(1)
    assert kernel.squared_norm(blocks) == pytest.approx(np.diag(p @ inverse @ p.T))
    assert np.sqrt(np.diag(signs @ inverse @ signs.T).max()) == pytest.approx(kernel.C)
    assert kernel.uncertainty(blocks, counts, ridge) == pytest.approx(widths)


def test_the_least_sum_is_a_close_lower_bound_on_the_certificates(module):
    rank, nu, N, ridge = 3, 1 / 9, 3000, 2.0
    least, C = module("known_model").least_sum(rank, nu, N, ridge)
    kernel = module("latent_kernels").BlockKernel(np.full(rank, nu), 1 / nu)
    visits = np.eye(rank)[np.random.default_rng(0).integers(rank, size=N)].cumsum(axis=0)
    widths = np.array([kernel.uncertainty(np.eye(rank), counts, ridge) for counts in visits])
    total = 2 * np.minimum(np.sqrt(ridge * kernel.C) * widths, 1).mean(axis=1).sum()

    assert kernel.squared_norm(np.eye(rank)) == pytest.approx(1)
    assert pytest.approx(C) == kernel.C
    assert least <= total <= 2 * least


@pytest.mark.parametrize("epsilon", [1 / 20, 1 / 100, 1 / 1000])
def test_fewer_tosses_than_the_lower_bound_cannot_tell_the_coins_apart(module, epsilon):
    def least_failure(tosses):
        heads = np.arange(tosses + 1)
        up, down = (binom.pmf(heads, tosses, 0.5 + sign * 2 * epsilon) for sign in (1, -1))
        return np.minimum(up, down).sum() / 2

    needed = module("coin_games").episodes_to_tell_apart(epsilon)
    assert least_failure(int(needed)) > 1 / 4 > least_failure(int(8 * needed))


def test_the_bonus_after_one_episode_is_closely_bounded(module):
    truth, rival, copies, ridge = np.array([0.5, 0.6]), np.array([0.25, 0.3]), 50, np.log(20)
    learned, bonus = module("coin_games").after_one_episode(truth, rival, 0, 0, 0.1, copies)

    planted = trap()
    features = np.array([[np.transpose([1 - chances, chances])] for chances in (truth, rival)])
    counts = [np.array([[[1, 0], [0, 0]]])]
    fits = MLE([replace(planted.models[0], features=features)]).fit(counts)
    alpha = np.sqrt(ridge * 2 * np.sqrt(copies) + 2 * ridge)
    known = estimate(planted.game, fits, counts, Bonus(alpha, ridge * 2 * copies))

    assert learned == pytest.approx(rival)
    assert 0.99 * bonus <= known.bonuses[0][0].max() <= bonus


@pytest.mark.parametrize("hazard", [0.1, 0.3])
def test_the_long_walk_has_the_gap_of_its_closed_form(module, hazard):
    H, (start, alive, dead) = 6, np.eye(3)

    def walk(risk):
        onward = (1 - risk) * alive + risk * dead
        moves = np.array([[dead, onward], [onward, onward], [dead, dead]])
        game = windows.markov_game(MDP(start, moves, np.zeros((3, 2))).game(H + 1))
        rewards = np.zeros((H + 1, 1, 3, 2))
        rewards[0, 0, 0, 0], rewards[H, 0, 1] = 1 / 4, 1
        return replace(game, rewards=list(rewards))

    gap = windows.gaps(walk(0), windows.equilibrium(walk(hazard)))[0]
    assert module("error_to_gap").error_everywhere(H, hazard).lhs == pytest.approx(gap)


def test_a_register_rolls_like_the_enumerated_paths(module):
    rng = np.random.default_rng(1)
    symbols, emissions = rng.dirichlet(np.ones(2), (4, 2)), rng.dirichlet(np.ones(2), 2)
    register = module("l_step_back").Register(symbols, emissions)
    rule, pairs = rng.dirichlet(np.ones(2), 8), rng.dirichlet(np.ones(16)).reshape(8, 2)

    expected, latents = np.zeros((2, 2, 2)), np.zeros((2, 2))
    for o_0, a_0, o_1, a_1, y, o_2 in product(range(2), repeat=6):
        chance = pairs[4 * o_0 + 2 * a_0 + o_1, a_1] * symbols[2 * o_0 + o_1, a_1, y]
        expected[o_1, a_1, o_2] += chance * emissions[y, o_2]
        latents[o_1, y] += chance * emissions[y, o_2]

    assert register.roll(pairs, rule, 1)[1] == pytest.approx(expected.reshape(8, 1) * rule)
    assert pairs.ravel() @ register.features == pytest.approx(latents.ravel())
    stationary = register.stationary(rule)
    assert register.roll(stationary, rule, 1)[1] == pytest.approx(stationary)


def test_without_its_bonus_the_offline_optimism_check_fails(module):
    rng = np.random.default_rng(2)
    laws = [rng.dirichlet(np.ones(2), shape) for shape in ((), (2, 4), 2, (3, 2, 4))]
    initial, latents, emissions, others = laws
    problem = module("offline_runs").two_player_problem(
        initial, latents, emissions, rng.random((2, 3, 2, 4)), others, np.full(3, 0.1)
    )
    failures = {"optimism": 0, "pessimism": 0}
    for _ in range(30):
        counts = play(problem.game, uniform_play(problem.game), 20, rng)
        for check in failures:
            for alpha in (0, 10):
                plan = problem.plan(counts, Bonus(alpha, 1))
                sides = getattr(module("offline"), check)(problem, None, plan, "ne")
                failed = (sides.lhs > sides.rhs + 1e-9).any()
                assert not (failed and alpha)
                failures[check] += failed
    assert min(failures.values()) >= 5


def test_the_thresholds_named_in_lemmas_53_and_55(module):
    potential = module("potential")

    def slack_53(ridge):
        growth, total = potential.growth_and_potential(np.ones((1, 1, 1)), ridge)
        return 2 * growth - total

    def slack_55(x):
        N = potential.episodes(1.0, x, 1.0)
        return 1 - np.log(x * N) / np.sqrt(N)

    assert brentq(slack_53, 0.1, 1) == pytest.approx(0.39795, abs=1e-5)
    assert 74 < brentq(slack_55, 10, 1000) < 75


def test_the_episodes_needed_solve_the_bound_for_n(module):
    exponents, (a, b) = module("exponents"), sympy.symbols("a b", positive=True)
    N, inverse = exponents.N, exponents.inverse_epsilon
    needed = exponents.episodes_needed(a / sympy.sqrt(N) + b * N ** sympy.Rational(-1, 3))
    assert sympy.expand(needed - (a * inverse) ** 2 - (b * inverse) ** 3) == 0
    assert exponents.power(exponents.root(a**2 * b + a), b) == sympy.Rational(1, 2)
