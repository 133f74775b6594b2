"""The games and shortcuts behind the results on LLVR, against the long way, and false variants."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import sympy
from scipy.linalg import block_diag
from scipy.stats import binom

import theorycheck as tc
from theorycheck.claims.draws import Sampler
from theorycheck.claims.loading import load_paper
from theorycheck.claims.relations import as_list
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.windows import gaps
from theorycheck.instances.low_rank import LowRankGame
from theorycheck.learners.ovi import MLE, OVI, geometric, parameters, run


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


def test_the_learner_has_the_widths_of_a_block_kernel(module):
    agent = module("narrow_paths").on_a_narrow_path(A=5, N=100, delta=0.1, copies=7)
    plan = module("narrow_paths").plan_after(agent, lone=20, crowd=80, n=100)
    kernel = module("latent_kernels").BlockKernel(np.ones(2), 7)
    widths = kernel.uncertainty(np.eye(2), np.array([20, 80]), agent.sizes.latent_ridge)

    assert pytest.approx(kernel.C) == agent.sizes.C
    assert module("latent_runs").feature_norms(agent, plan)[:2] == pytest.approx(widths)


@pytest.mark.parametrize("L", [1, 2])
def test_merged_actions_give_the_run_with_all_actions(module, L):
    A, H, N = 5, 5, 10**12
    merged = module("narrow_paths").on_a_narrow_path(A, N, 0.1, bait=1e-5, H=H, L=L)
    kinds = [0] + [1] * (A - 1)
    step = Factors(np.eye(2)[[kinds, [1] * A]], np.eye(2))
    rewards = np.array(merged.game.rewards).swapaxes(0, 1)[..., kinds]
    game = LowRankGame((A,), np.eye(2)[0], [step] * (H - 1), rewards).windows
    learner = MLE([class_of([step])] * (H - 1))
    full = OVI(game, learner, merged.rule, merged.sizes, uniform_steps=L)

    rng = np.random.default_rng(0)
    short, long = (list(run(each, [N // 2, N], rng))[-1].latest for each in (merged, full))
    assert short.upper == pytest.approx(long.upper, rel=1e-3)
    for few, many in zip(short.data.fitted, long.data.fitted, strict=True):
        assert few[:, 0] == pytest.approx(many[:, 0], rel=1e-3)
        assert few[:, 1] == pytest.approx(many[:, 1:].sum(axis=1), rel=1e-3)


def test_the_latent_determines_the_law_of_the_next_window(module):
    rng, O = np.random.default_rng(0), 3
    step = Factors(rng.dirichlet(np.ones(2), (O**2, 2)), rng.dirichlet(np.ones(O), 2))
    game = LowRankGame((2,), np.eye(O)[0], [step], np.zeros((1, 2, O, 2)), L=2).windows
    wide = module("latent_runs").with_kept_observations(class_of([step]))[0]
    next_window = np.einsum("xao,xaoy->xay", step.law, np.eye(O**2)[game.successor[0]])

    assert wide.law == pytest.approx(step.law)
    assert wide.features @ block_diag(*[step.emissions] * O) == pytest.approx(next_window)


@pytest.mark.parametrize("A", [10**4, 10**5, 10**6, 2 * 10**6])
def test_the_returned_gap_is_linear_in_a_however_often_the_algorithm_plans(module, A):
    N, bait = 10**15, 0.24 * A / 10**6
    agent = module("narrow_paths").on_a_narrow_path(A, N, 0.1, bait)
    *_, last = run(agent, geometric(N, per_decade=20), np.random.default_rng(0))
    assert gaps(agent.game, agent.output(last)).max() == pytest.approx(bait)


def test_a_whole_run_has_larger_certificates_than_the_lower_bound_of_lemma_39(module):
    A, N = 8, 20_000
    agent = module("narrow_paths").on_a_narrow_path(A, N, 0.1)
    agent = replace(agent, rule=parameters.theorem_10)
    rounds = run(agent, geometric(N), np.random.default_rng(0))
    least = min(each.latest.certificate for each in rounds)
    lower_bound = module("lemma_39").lemma_39_many_actions(A=A, N=N).lhs / N
    assert lower_bound <= least <= 3 * lower_bound


def test_the_closed_form_for_polynomial_decay_is_a_close_lower_bound(module):
    rank, nu, N = 3, 1 / 9, 3000
    ridge = N ** (1 / 3) + np.log(2 * N)
    kernel = module("latent_kernels").BlockKernel(np.full(rank, nu), 1 / nu)
    visits = np.eye(rank)[np.random.default_rng(0).integers(rank, size=N)].cumsum(axis=0)
    widths = np.array([kernel.uncertainty(np.eye(rank), counts, ridge) for counts in visits])
    total = 2 * np.minimum(np.sqrt(ridge * kernel.C) * widths, 1).mean(axis=1).sum()
    least = module("lemma_39").lemma_39_polynomial(rank=rank, N=N).lhs

    assert kernel.squared_norm(np.eye(rank)) == pytest.approx(1)
    assert least <= total <= 2 * least


@pytest.mark.parametrize("epsilon", [1 / 20, 1 / 100, 1 / 1000])
def test_fewer_tosses_than_the_lower_bound_cannot_tell_the_coins_apart(module, epsilon):
    def least_failure(tosses):
        heads = np.arange(tosses + 1)
        up, down = (binom.pmf(heads, tosses, 0.5 + sign * 2 * epsilon) for sign in (1, -1))
        return np.minimum(up, down).sum() / 2

    needed = module("theorem_40").episodes_to_tell_apart(epsilon)
    assert least_failure(int(needed)) > 1 / 4 > least_failure(int(8 * needed))


def test_the_episodes_needed_solve_the_bound_for_n(module):
    exponents, (a, b) = module("exponents"), sympy.symbols("a b", positive=True)
    N, inverse = exponents.N, exponents.inverse_epsilon
    needed = exponents.episodes_needed(a / sympy.sqrt(N) + b * N ** sympy.Rational(-1, 3))
    assert sympy.expand(needed - (a * inverse) ** 2 - (b * inverse) ** 3) == 0
    assert exponents.power(exponents.root(a**2 * b + a), b) == sympy.Rational(1, 2)


def test_table_1_follows_once_alpha_is_dropped_as_in_the_paper(altered):
    name = "table_1_exponents_llvr_oracle_free"
    claim = altered("low-rank", name, "table_1", "squared_alpha = C + A_L", "squared_alpha = 1")
    assert tc.check(claim, effort="quick").verdict == "survived"


def test_theorem_50_needs_the_fifth_power_with_one_core_test(altered):
    claim = altered("low-rank", "theorem_50_exponents", "theorem_50", "Q_A = A\n", "Q_A = 1\n")
    assert [relation.lhs for relation in claim()] == [5]


def test_theorem_40_does_not_follow_from_a_larger_power_of_n(altered):
    name = "theorem_40_exponents_other_decays"
    claim = altered("low-rank", name, "theorem_40", "Rational(1, 6)", "Rational(1, 4)")
    assert tc.check(claim, effort="quick").verdict == "refuted"


def share_of_failures(claim, example):
    """At one of the claim's examples, in floats."""
    steps_of = claim.function.__globals__["learner_in"].__globals__["steps_of"]
    problem = example | {key: np.array(example[key], float) for key in ("initial", "rewards")}
    for model in ("truth", "rival"):
        problem[model] = steps_of(*(np.array(part, float) for part in example[model].values()))
    trial = claim(**problem).trial
    return np.mean([trial_fails(trial, seed) for seed in range(40)])


def trial_fails(trial, seed):
    return any(np.any(each.lhs > each.rhs + 1e-9) for each in as_list(trial(Sampler(seed))))


def test_optimism_fails_with_the_printed_alpha(module, altered):
    true = module("lemma_36").lemma_36_repaired
    rules = "parameters.theorem_10_repaired", "parameters.theorem_10"
    false = altered("low-rank", "lemma_36_repaired", "latent_runs", *rules)
    many_latents = true.examples()[0]
    assert share_of_failures(true, many_latents) == 0
    assert share_of_failures(false, many_latents) > 0.2


def test_the_bound_of_lemma_39_fails_with_the_root_of_a(altered):
    bounds = "(tc.sqrt(beta * A**L) + H)", "(tc.sqrt(beta) + H)"
    claim = altered("low-rank", "lemma_39_finite_repaired", "lemma_39", *bounds)
    assert trial_fails(claim(**claim.examples()[0]).trial, seed=0)


def test_a_plan_for_each_power_of_10_overstates_the_summed_certificates_only_a_little(module):
    agent = module("narrow_paths").on_a_narrow_path(A=2, N=10**11, delta=0.1, H=3)
    schedule = geometric(10**11, per_decade=20)
    rounds = run(agent, schedule, np.random.default_rng(0))
    often = np.diff([*schedule, 10**11 + 1]) @ [each.latest.certificate for each in rounds] / 10**11
    for seed in range(10):
        seldom = module("latent_runs").mean_certificate(agent, np.random.default_rng(seed))
        assert often < seldom < 5 * often
