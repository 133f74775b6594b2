"""The low-rank paper's definitions, equations and technical lemmas, against the long way."""

from itertools import product

import numpy as np
import pytest
from scipy.optimize import brentq

import theorycheck as tc
from theorycheck.claims.loading import load_paper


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


#: Claims that have no mutants -> (file, a piece of its code, a change that makes it false).
FALSE_VARIANTS = {
    "definition_3_repaired": ("equilibrium_notions", 'concept, "joint")', 'concept, "state")'),
    "definition_25": ("moment_matching", "pooled = true.sum(axis=0)", "pooled = true[0]"),
    "equation_34": ("elbo", "- tc.kl(q, prior)\n", "+ tc.kl(q, prior)\n"),
    "elbo_gradient_repaired": ("appendix_f", "tc.exp(-formula)", "tc.exp(-formula / 2)"),
    "remark_32_matern": ("remark_32", "np.arange(1, m + 1) ** 2", "np.arange(1, m + 1) ** 3"),
}


@pytest.mark.parametrize("name", FALSE_VARIANTS)
def test_a_false_variant_is_refuted(altered, name):
    claim = altered("low-rank", name, *FALSE_VARIANTS[name])
    assert tc.check(claim, effort="standard").verdict == "refuted"
