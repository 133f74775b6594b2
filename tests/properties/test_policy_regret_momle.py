"""The shortcuts behind the results on MOMLE agree with real runs, and the repairs can fail."""

from dataclasses import replace
from math import exp, log, sqrt

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.games.eluder import eluder_count
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.opponents import oblivious_opponent
from theorycheck.games.policies import open_loop_policy
from theorycheck.instances.locks import punishing_game, punishing_opponent, secrets
from theorycheck.learners.regret import Momle, game_problem, run, table_problem, tabulate

RETURNS = np.array([0.0, 1.0])


@pytest.fixture(scope="module")
def paper():
    return load_paper("policy-regret")


def module(paper, name):
    return next(each for key, each in paper.modules.items() if key.endswith(f".{name}"))


def guesses(length):
    return [open_loop_policy(3, 2, [*guess, 0, 0]) for guess in secrets(2, length)]


@pytest.mark.parametrize("length", [1, 2, 3])
def test_momle_wastes_the_closed_form_on_the_real_lock(paper, length):
    locks = module(paper, "lock_class")
    pairs = [locks.entered_lock(secret) for secret in secrets(2, length)]
    pairs = [(game, oblivious_opponent(hiding)) for game, hiding in pairs]
    policies, closed = guesses(length), locks.LockRun(length)
    problem = game_problem(*pairs[-1], policies, tabulate(pairs, policies, kappa=2))
    result = run(Momle(eluder=closed.d, alpha=1), problem, closed.T, np.random.default_rng(0))
    assert result.policy_regret == closed.wasted
    assert result.report.beta == pytest.approx(closed.beta)
    assert problem.eluder_count() == closed.M - 1
    assert (problem.errors() == locks.guessing_problem(closed.M, closed.M - 1).errors()).all()


@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_a_seldom_entered_lock_wastes_at_least_the_closed_form(paper, length):
    locks = module(paper, "lock_class")
    closed = locks.LockRun(length)
    problem = locks.guessing_problem(closed.M, closed.M - 1, entry=1 / (4 * closed.M**0.5))
    result = run(Momle(eluder=closed.d), problem, closed.T, np.random.default_rng(0))
    assert sum(n for guess, n in result.stretches if guess != closed.M - 1) >= closed.wasted


@pytest.mark.parametrize("entry", [1, 0.25])
def test_the_locks_eluder_count_is_that_of_its_operators(paper, entry):
    locks, length = module(paper, "lock_class"), 3
    channels = [HiddenChannels(*locks.entered_lock(u, entry)) for u in secrets(2, length)]
    table = []
    for model in channels:
        # Until the last step, the truth reaches one history of each length.
        steps = np.array(
            [model_errors(model, channels[5], pi).world ** 2 for pi in guesses(length)]
        )
        table.append((steps[:, :-1] + steps[:, 1:]).reshape(-1))
    assert length <= eluder_count(np.array(table)) <= locks.operator_count(length, entry)


def test_the_guessing_table_is_theorem_2s_family(paper):
    game = punishing_game(4)
    pairs = [(game, punishing_opponent(game, secret)) for secret in secrets(2, 2)]
    real = game_problem(*pairs[2], guesses(2), tabulate(pairs, guesses(2)))
    table = module(paper, "lock_class").guessing_problem(4, 2)
    assert (real.models.values == table.models.values).all()
    assert (real.errors() == table.errors()).all()


@pytest.mark.parametrize("b", [1, 5, 30])
def test_momle_has_to_choose_the_twin_in_every_batch_but_the_first(paper, b):
    twins, runs, K = module(paper, "twin_class"), module(paper, "momle_runs"), 2 * b
    twin_class = twins.TwinClass(edge=1 / (K * b))
    laws = twin_class.laws()
    history = run(Momle(eluder=2), twin_class.problem(), K * b, np.random.default_rng(0)).report
    assert twin_class.eluder_count() == twins.TWINS_DIMENSION
    assert history.models[1:].tolist() == [twins.TWIN] * (K - 1)
    for j in range(1, K):
        chosen = runs.optimist(laws[:, twins.LOSS], laws[:, twins.WIN], j * b, history.beta)
        assert chosen == history.models[j]
    assert history.sets[:, twins.TRUTH].all()


def test_momle_turns_to_the_second_rival_in_the_last_batch(paper):
    proposition, b, K = module(paper, "proposition_4"), 10, 20
    lure = 1 - exp(-log(3 * K / 0.05) / ((K - 3 / 2) * b))
    laws = np.array([proposition.last_states(model) for model in proposition.late_switch(lure)])
    problem = table_problem(laws, np.array([0.0, 1.0, 0.0]))
    history = run(Momle(eluder=2), problem, K * b, np.random.default_rng(0)).report
    assert history.models.tolist() == [1] * (K - 1) + [2]
    assert history.policies.tolist() == [0] * (K - 1) + [1]


@pytest.mark.parametrize("H", [2, 5, 10])
def test_the_cauchy_schwarz_step_is_short_by_the_root_of_the_number_of_moves(paper, H):
    (leak,) = module(paper, "lemma_12").steady_leak(H)
    errors = model_errors(leak["rival"], leak["truth"], leak["policy"])
    total, squares = errors.over_episode(errors.world), errors.over_episode(errors.world**2)
    assert total / sqrt(squares) == pytest.approx(sqrt(H - 1))


def test_an_opponent_that_punishes_switches_needs_the_warm_up_term(paper):
    runs, K, b, beta, m = module(paper, "momle_runs"), 64, 32, 7, 24
    instance = runs.alternating_rivals(32, b, beta)
    laws, returns, T = instance["shapes"], np.array(instance["returns"]), K * b
    settled = table_problem(laws, returns)

    def episode(policy, window):
        law, value = settled.episode(policy, window)
        return law, value * (len(set(window)) == 1)

    problem, rng = replace(settled, episode=episode, memory=m), np.random.default_rng(0)
    regret = run(Momle(batches=K, beta=beta), problem, T, rng).policy_regret
    choices = runs.momle_choices(laws, returns, K, b, beta, m, rng=rng)
    charged = runs.worst_regret(laws[0] @ returns, T, choices)
    assert 2 * b + sqrt(3 * beta * 2 * T) < 0.9 * charged < regret <= charged


@pytest.mark.parametrize(
    ("arms", "gap", "rarity", "T"),
    [(200, 0.1, 1, 10**6 + 7), (3, 0.001, 1, 10**8 + 7), (8, 0.5, 1e-6, 10**9 + 7)],
    ids=["many arms", "a tiny gap", "rare wins"],
)
def test_the_repaired_theorem_holds_beyond_its_searched_ranges(paper, arms, gap, rarity, T):
    wins = rarity * module(paper, "momle_runs").overrated_arms(arms, gap)["shapes"][..., 1]
    problem = table_problem(np.stack([1 - wins, wins], axis=-1), RETURNS)
    result = run(Momle(), problem, T, np.random.default_rng(0))
    K, beta = result.report.planned, result.report.beta
    assert 0 < result.policy_regret <= arms * T / K + sqrt(3 * beta * arms * T) + T % K


RADIUS = "tc.assume(tc.ge(beta, tc.log(len(shapes) / DELTA)))"
BUDGET = "tc.assume(tc.ge(budget, 4 * beta + 8 * tc.log(len(shapes) / DELTA)))"

#: The file, a piece of its repair, and what takes its place.
FALSE_VARIANTS = [
    ("theorem_1", "policies * b + ", ""),
    ("theorem_1", " + tc.sqrt(3 * beta * policies * T)", ""),
    ("theorem_1", "policies * T) + (m - 1) * K", "policies * T)"),
    ("theorem_1", RADIUS, ""),
    ("corollary_1", "D * b + ", ""),
    ("corollary_1", " + 2 * tc.sqrt(beta * D * T)", ""),
    ("corollary_1", RADIUS, ""),
    ("proposition_4", ", d, trivial=K", ", d / 2, trivial=K"),
    ("proposition_4", BUDGET, ""),
    ("lemma_11", "d * b, trivial", "0.9 * d * b, trivial"),
    ("lemma_11", BUDGET, ""),
    ("lemma_12", "budget * policies * T", "policies * T"),
    ("lemma_12", BUDGET, ""),
]


@pytest.mark.parametrize(("file", "true", "false"), FALSE_VARIANTS)
def test_a_false_variant_of_a_repair_is_refuted(altered, file, true, false):
    claim = altered("policy-regret", f"{file}_repaired", file, true, false)
    assert tc.check(claim, effort="quick").verdict == "refuted"
