"""The low-rank paper's definitions, equations and technical lemmas, against the long way."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import brentq

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.games.factors import Factors
from theorycheck.instances.random_games import random_game


@pytest.fixture(scope="module")
def module():
    modules = {name.split(".")[-1]: each for name, each in load_paper("low-rank").modules.items()}
    return modules.__getitem__


@pytest.mark.parametrize(("L", "O", "A"), [(1, 3, 2), (2, 2, 3), (3, 2, 2)])
def test_a_register_steps_like_its_enumerated_windows(module, L, O, A):
    rng = np.random.default_rng(1)
    symbols, emissions = rng.dirichlet(np.ones(O), (O**L, A)), rng.dirichlet(np.ones(O), O)
    register = module("l_step_back").Register(L, symbols, emissions)
    shape = (O, A) * (L - 1) + (O,)
    pairs = rng.dirichlet(np.ones(np.prod(shape) * A)).reshape(*shape, A)
    rule = rng.dirichlet(np.ones(A), np.prod(shape))

    windows, latents = np.zeros(shape), np.zeros((O,) * L)
    for pair, symbol, o in product(np.ndindex(pairs.shape), range(O), range(O)):
        context = np.ravel_multi_index(pair[::2], (O,) * L)
        chance = pairs[pair] * symbols[context, pair[-1], symbol] * emissions[symbol, o]
        windows[(*pair[2:], o)] += chance
        latents[(*pair[2::2], symbol)] += chance

    rolled = register.roll(pairs.reshape(-1, A), rule)
    assert len(rolled) == L + 1
    assert rolled[1] == pytest.approx(windows.reshape(-1, 1) * rule)
    assert pairs.ravel() @ register.features == pytest.approx(latents.ravel())


def problem_of(module, instance):
    """The objects that a supplied instance of the L-step-back lemmas describes."""
    steps, parts = module("l_step_back"), instance["problem"]
    kernel = steps.unit_trace(parts["kernel"]["spectrum"], instance["copies"])
    truth = steps.Register(instance["L"], **parts["truth"])
    return steps.Problem(instance["n"], **{**parts, "kernel": kernel, "truth": truth})


@pytest.mark.parametrize(("L", "A"), [(1, 1000), (2, 40), (3, 10), (6, 2)])
def test_lemmas_34_and_43_repaired_are_tight_far_beyond_the_searched_sizes(module, L, A):
    steps = module("l_step_back")
    instance = steps.one_good_sequence(L, A)
    problem, data_rule = problem_of(module, instance), steps.online(instance)["data_rule"]
    online = module("lemma_34").lemma_34_repaired(L, A, problem.n, problem, data_rule)
    offline = module("lemma_43").lemma_43_repaired(
        L, problem.n, problem, problem.start, problem.uniform
    )
    for sides in (online, offline):
        assert sides.lhs == 1
        assert 1 <= sides.rhs < 1.01


@pytest.mark.parametrize(("L", "A", "holds"), [(6, 2, True), (4, 1, True), (6, 1, False)])
@pytest.mark.parametrize("chance", [1e-2, 1e-6])
def test_lemma_44_repaired_needs_two_actions_in_long_windows(module, L, A, holds, chance):
    """The learned model sees a 1 with some chance at each step, and g marks any 1 in the window."""
    problem = problem_of(module, module("l_step_back").one_good_sequence(L, A))
    any_one = np.ones((2, A) * L)
    any_one[(0, slice(None)) * L] = 0
    problem = replace(problem, n=10**22, g=any_one.reshape(-1, A), rule=problem.uniform)
    learned = replace(problem.truth, emissions=np.array([[1 - chance, chance]] * 2))
    sides = module("lemma_44").lemma_44_repaired(
        L, problem.n, problem, problem.start, problem.uniform, learned
    )
    assert (sides.lhs <= sides.rhs) == holds


@pytest.mark.parametrize("A", [2, 30, 1000])
@pytest.mark.parametrize("chance", [0.1, 1e-6])
def test_lemma_16_repaired_is_tight_with_many_actions_and_rare_errors(module, A, chance):
    """g is 1 at an observation that only the learned model expects, and small at one action."""
    truth, learned = (Factors(np.ones((2, A, 1)), np.array([[p, 1 - p]])) for p in (0, chance))
    rule, start = np.tile(np.eye(A)[0], (2, 1)), np.array([1, 0])
    g = np.array([np.ones(A), 3 * chance * np.eye(A)[0]])
    sides = module("lemma_16").lemma_16_repaired(
        A, 1, 10**18, 1, start, rule, rule, truth, learned, g, rule
    )
    assert 0.9 * sides.rhs < sides.lhs <= sides.rhs


@pytest.mark.parametrize("concept", ["ne", "cce", "ce"])
def test_stage_equilibria_are_exact_with_three_players_and_three_steps(module, concept):
    rng = np.random.default_rng(5)
    game = random_game(rng, 2, [2, 1, 1], [2, 2, 2], 3)
    game = replace(game, rewards=rng.random((3, 3, 1, 2, 1, 1, 2, 2, 2)))
    best, value = module("equilibrium_notions").deviations_and_values(game, 3, concept)
    assert (best <= value + 1e-9).all()


def test_lemma_52_repaired_holds_on_long_adaptive_data(module):
    """Each batch visits the pair at which the leading model most overrates what was seen."""
    rng, n, batch, delta, runs = np.random.default_rng(6), 10**6, 10**4, 0.5, 40
    coins = module("estimation").biased_coins(16, delta)
    zeta = 4 * np.log(33 / delta) / n
    # Each rival's error is just above the bound, so any rival that wins is a failure.
    distances = np.full(32, 1.001 * np.sqrt(2 * zeta))
    models = module("estimation").model_class(coins["truth"], coins["others"], distances)
    assert (((models[:-1] - coins["truth"]) ** 2).sum(axis=2) > zeta).all()

    failures = 0
    for _ in range(runs):
        counts, losses = np.zeros((16, 2)), np.zeros(33)
        for _ in range(n // batch):
            leader = models[np.argmin(losses[:-1])] - coins["truth"]
            counts[np.argmax((leader * counts).sum(axis=1))] += rng.multinomial(batch, [0.5, 0.5])
            losses = (models**2).sum(axis=2) @ counts.sum(axis=1) - 2 * np.tensordot(models, counts)
        failures += np.argmin(losses) != 32
    assert failures <= delta * runs


def test_the_models_that_refute_lemma_52_are_scored_by_equation_5_under_its_constraint(module):
    rng = np.random.default_rng(2)
    d_0, (truth, model) = rng.dirichlet(np.ones(2)), rng.dirichlet(np.ones(3), (2, 2))
    phi, p = np.array([1, -1]), rng.dirichlet(np.ones(6)).reshape(2, 3)
    mu = phi[:, None] * model
    assert d_0 @ phi**2 == pytest.approx(1)
    assert all(abs(mu.ravel() @ g) <= 1 + 1e-12 for g in product(range(2), repeat=6))

    mu_prime = mu / p
    fit = (d_0[:, None] * truth * phi[:, None] * mu_prime * p).sum()
    printed = -fit + (p * p * mu_prime**2).sum() / 2
    assert module("spectral_objective").history_objective(d_0, truth, model) == pytest.approx(
        printed
    )


def test_whitened_features_meet_the_constraint(module):
    rng = np.random.default_rng(3)
    d_0 = rng.dirichlet(np.ones(6))
    phi = module("spectral_objective").whitened(rng.normal(size=(6, 3)), d_0)
    assert phi.T @ (d_0[:, None] * phi) == pytest.approx(np.eye(3) / 3)


@pytest.mark.parametrize("l", [0, 1, 2])
def test_the_truths_lead_in_equation_6_is_the_divergence_between_the_futures(module, l):
    rng, equation_6 = np.random.default_rng(4), module("equation_06")
    priors, emissions = rng.dirichlet(np.ones(2), 2), rng.dirichlet(np.ones(3), (2, 2))
    _, lead = equation_6.error_and_lead(priors, emissions, l)

    priors, emissions = equation_6.smoothed(priors), equation_6.smoothed(emissions)
    futures = [list(future) for future in product(range(3), repeat=l)]
    true, rival = np.array([(priors * emissions[..., f].prod(axis=2)).sum(1) for f in futures]).T
    assert lead == pytest.approx(true @ np.log(true / rival), abs=1e-12)


def test_the_thresholds_named_in_lemmas_53_and_55(module):
    def slack_53(ridge):
        growth, total = module("potential").growth_and_potential(np.ones((1, 1, 1)), ridge)
        return 2 * growth - total

    def slack_55(x):
        N = module("lemma_55").episodes(1.0, x, 1.0)
        return 1 - np.log(x * N) / np.sqrt(N)

    assert brentq(slack_53, 0.1, 1) == pytest.approx(0.39795, abs=1e-5)
    assert 74 < brentq(slack_55, 10, 1000) < 75


def test_only_steps_fail_beside_a_definition_or_an_assumption():
    claims = load_paper("low-rank").claims
    beside = [claim for claim in claims if claim.label.startswith(("Definition", "Assumption"))]
    assert {claim.scope for claim in beside if claim.expect != "survived"} == {"step"}


#: Slips that no mutant makes: (claim, file, a piece of its code, a change that makes it false).
FALSE_VARIANTS = [
    ("definition_3_repaired", "equilibrium_notions", 'concept, "joint")', 'concept, "state")'),
    ("definition_25", "moment_matching", "pooled = true.sum(axis=0)", "pooled = true[0]"),
    ("definition_57", "definition_57", "(np.arange(O) % Z == np", "(np.arange(O) % Z >= np"),
    (
        "l_step_equilibrium_repaired",
        "equilibrium_notions",
        "(game, policy)\n",
        "(game, policy)[::-1]\n",
    ),
    ("equation_1_shared", "equilibrium_notions", 'concept, "joint")', 'concept, "state")'),
    ("equation_2_shared", "equilibrium_notions", 'concept, "joint")', 'concept, "state")'),
    ("equation_4", "equation_04", "observation, action][:, None]", "observation, 0][:, None]"),
    ("equation_6", "elbo", "- tc.kl(q, prior)\n", "- tc.kl(q, prior) / 2\n"),
    ("equation_34", "elbo", "- tc.kl(q, prior)\n", "+ tc.kl(q, prior)\n"),
    ("elbo_gradient_repaired", "appendix_f", "tc.exp(-formula)", "tc.exp(-formula / 2)"),
    ("remark_32_matern", "remark_32", "np.arange(1, m + 1) ** 2", "np.arange(1, m + 1) ** 3"),
    ("remark_32_gaussian", "remark_32", "tc.exp(-np.arange(m))", "tc.exp(-np.arange(m) ** 2)"),
    ("lemma_43_repaired", "lemma_43", "omega**L", "omega ** min(L, 2)"),
    ("lemma_55", "lemma_55", "epsilon**2, 75))\n    N =", "epsilon**2, 70))\n    N ="),
]


@pytest.mark.parametrize("variant", FALSE_VARIANTS, ids=lambda variant: variant[0])
def test_a_false_variant_is_refuted(altered, variant):
    assert tc.check(altered("low-rank", *variant), effort="standard").verdict == "refuted"


@pytest.mark.parametrize("smaller", ["1", "A", "A ** (L - 1)", "A ** min(L, 2)", "2**L"])
def test_lemma_34_repaired_needs_all_of_its_factor_for_the_actions(altered, smaller):
    rest = " * problem.mean_square(data, problem.uniform) + ridge * B**2 * C**2"
    claim = altered("low-rank", "lemma_34_repaired", "lemma_34", "A**L" + rest, smaller + rest)
    assert tc.check(claim, effort="quick").verdict == "refuted"
