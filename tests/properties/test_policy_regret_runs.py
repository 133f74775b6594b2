"""The helpers behind the results on MOMLE agree with real games, and the survivors can fail."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.games.eluder import eluder_count
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.opponents import episode_values, linear_opponent, oblivious_opponent
from theorycheck.games.opponents import policy_regret as regret_by_definition
from theorycheck.games.policies import open_loop_policy
from theorycheck.instances.copycat import Copycat, alarm
from theorycheck.instances.locks import punishing_game, punishing_opponent, secrets
from theorycheck.learners.regret import Momle, game_problem, run, tabulate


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


def test_the_episodes_of_appendix_b_are_those_of_a_real_game(paper):
    play, rng, m = module(paper, "optimistic_play"), np.random.default_rng(1), 3
    wins, replies = rng.random((3, 2, 2)), rng.dirichlet([1, 1], (3, 2))
    wins[1, 0], wins[2, 1] = 1, 1
    played = play.episodes(wins, replies, m, 2, padding=1, kept=[[1, 1, 0], [1, 0, 1]])
    assert [episode.policy for episode in played] == [0] * 4 + [1] * 4
    games, copying, policies = Copycat(np.stack([1 - wins, wins], -1), 0, m).written_out()
    opponent = linear_opponent(replies[0].T, lambda b: copying.react(b).table, m, policies[1])
    sequence = [policies[episode.policy] for episode in played]
    earned = [episode.earned for episode in played]
    assert earned == pytest.approx(episode_values(games[0], opponent, sequence))
    expected = regret_by_definition(games[0], opponent, sequence, policies)
    assert play.regret(played) == pytest.approx(expected)


def test_the_claims_alarm_game_is_the_studys(paper):
    laws = alarm().problem().models.laws
    claimed = np.array(module(paper, "algorithm_1").ALARM_GAME)
    # The table lists the trajectories as loss, alarm, win.
    assert laws[..., [0, 2, 1]] == pytest.approx(claimed)


def test_momle_stays_with_the_twin_in_every_batch(paper):
    twins, b = module(paper, "twin_class"), 30
    twin_class = twins.TwinClass(edge=1 / (8 * b**2))
    history = run(Momle(eluder=2), twin_class.problem(), 2 * b**2, np.random.default_rng(0)).report
    assert twin_class.eluder_count() == 2
    assert history.models.tolist() == [twins.TWIN] * 2 * b
    assert history.sets[:, twins.TRUTH].all()


FALSE_VARIANTS = {
    "lemma_3_for_brackets": ("lemma_03", "other + excess / T", "other + 2 * excess / T"),
    "proposition_1": ("proposition_1", "max(), radius(len(laws), K, delta)", "max(), 1 / 100"),
    "lemma_4": ("optimistic_play", "else m - 1), policy", "else 0), policy"),
    "equation_3_repaired": ("equation_02", "distance(played) + warm_up_cost", "0 + warm_up_cost"),
    "proposition_2_repaired": ("proposition_2", "max(past), allowed", "max(past), allowed / 100"),
    "lemma_10_repaired": ("lemma_10", "sum(), allowed / b)", "sum(), allowed / (10 * b))"),
    "proposition_4_repaired": ("lemma_10", "choices)), d)", "choices)), d - 1 / 2 * (d > 0))"),
    "lemma_11_repaired": ("lemma_11", "sum(), d * b,", "sum(), 0.9 * d * b,"),
    "lemma_12_repaired": ("lemma_11", "sum(), bound,", "sum(), bound / 100,"),
    "theorem_1_repaired": ("theorem_1", "policies * b + tc.sqrt", "0 * b + 0.1 * tc.sqrt"),
    "corollary_1_repaired": (
        "theorem_1",
        "choices), bound, trivial=T)\n",
        "choices), bound / 200)\n",
    ),
}


@pytest.mark.parametrize("name", FALSE_VARIANTS)
def test_a_false_variant_of_a_survivor_is_refuted(paper, name, tmp_path):
    file, true, false = FALSE_VARIANTS[name]
    copy = shutil.copytree(Path(module(paper, file).__file__).parent, tmp_path / "variant")
    source = (copy / f"{file}.py").read_text()
    assert true in source
    (copy / f"{file}.py").write_text(source.replace(true, false))
    (claim,) = (each for each in load_paper(copy).claims if each.name == name)
    assert tc.check(claim, effort="quick").verdict == "refuted"
