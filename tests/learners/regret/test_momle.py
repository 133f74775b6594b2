from dataclasses import replace
from math import ceil, log, sqrt

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games import POMG
from theorycheck.games.laws import player_law, values
from theorycheck.games.opponents import episode_values, oblivious_opponent, policy_regret
from theorycheck.games.policies import uniform_policy
from theorycheck.instances.copycat import alarm, dilemma
from theorycheck.instances.random_games import random_game, random_policy
from theorycheck.learners.regret import (
    Exp3,
    ExploreThenCommit,
    Greedy,
    MiniBatchedExp3,
    Momle,
    run,
    table_problem,
    tabulate,
)
from theorycheck.learners.regret.around import problem_around


def play(learner, problem, episodes, seed=0):
    return run(learner, problem, episodes, np.random.default_rng(seed))


def bandit(*models):
    wins = np.array(models)
    return table_problem(np.stack([1 - wins, wins], axis=-1), np.array([0.0, 1.0]))


def scripted(*stretches):
    return lambda session, rng: [session.play(*stretch) for stretch in stretches]


@pytest.mark.parametrize("padding", [None, 0, 1])
@pytest.mark.parametrize("learner", [Momle(), Exp3(), ExploreThenCommit()])
def test_policy_regret_is_that_of_the_definition(learner, padding):
    copycat = replace(dilemma(0.2, memory=4), padding=padding)
    result = play(learner, copycat.problem(), 60)
    games, opponent, policies = copycat.written_out()
    played = [policies[i] for i, length in result.stretches for _ in range(length)]
    assert len(episode_values(games[0], opponent, played)) == 60
    expected = policy_regret(games[copycat.truth], opponent, played, policies)
    assert result.policy_regret == pytest.approx(expected)


def test_cooperating_has_external_regret_and_defecting_has_policy_regret():
    problem = dilemma(0.2, accuracy=1).problem()
    defect, cooperate = (play(scripted((action, 100)), problem, 100) for action in (0, 1))
    assert (defect.policy_regret, defect.external_regret) == pytest.approx((20, 0))
    assert (cooperate.policy_regret, cooperate.external_regret) == pytest.approx((0, 25))


def test_the_history_follows_algorithm_1_line_by_line():
    problem, T = dilemma(0.1).problem(), 5000
    history = play(Momle(eluder=2), problem, T).report
    K = ceil(sqrt(2 * T))
    assert (history.planned, history.beta) == (K, pytest.approx(log(49 * K / 0.05)))
    assert (history.lengths[:-1] == T // K).all()
    assert history.lengths.sum() + 4 * history.warmed_up.sum() == T
    assert np.flatnonzero(history.warmed_up).tolist() == [0, *history.switches]
    likelihoods = np.zeros(49)
    for j, (policy, model) in enumerate(zip(history.policies, history.models, strict=True)):
        members = likelihoods >= likelihoods.max() - history.beta
        assert (history.sets[j] == members).all() and members[model]
        assert problem.models.values[model, policy] == problem.models.values[members].max()
        likelihoods += np.log(problem.models.laws[:, policy]) @ history.counts[j]
    assert history.sets[-1].sum() < 49


@pytest.mark.parametrize("warm_up", ["forced", "as printed", "never"])
@pytest.mark.parametrize("batches", [7, 150, 1003])
@pytest.mark.parametrize("game", [dilemma(0.05), alarm(12)])
def test_playing_many_batches_at_once_changes_no_run(monkeypatch, game, batches, warm_up):
    learner, problem = Momle(batches=batches, warm_up=warm_up), game.problem()
    at_once = play(learner, problem, 4000)
    monkeypatch.setattr("theorycheck.learners.regret.batches._MOST_OFFERED", 0)
    singly = play(learner, problem, 4000)
    assert at_once.stretches == singly.stretches
    for name, value in vars(singly.report).items():
        assert np.array_equal(getattr(at_once.report, name), value), name


def test_likelihoods_agree_with_hmmlearn():
    rng, H = np.random.default_rng(0), 4
    hmm = pytest.importorskip("hmmlearn.hmm").CategoricalHMM(n_components=3, n_features=2)
    hmm.startprob_, hmm.transmat_ = rng.dirichlet([1] * 3), rng.dirichlet([1] * 3, 3)
    hmm.emissionprob_ = rng.dirichlet([1] * 2, 3)
    emissions = np.tile(hmm.emissionprob_[..., None], (H, 1, 1, 1))
    transitions = np.tile(hmm.transmat_[:, None, None], (H, 1, 1, 1, 1))
    game = POMG(hmm.startprob_, emissions, transitions, np.zeros((2, 1, 1, 1, 1, 1, 1)))
    opponent = oblivious_opponent(uniform_policy(1, 1, H))
    models = tabulate([(game, opponent)], [uniform_policy(2, 1, H)])
    assert models.log_laws[0, 0b0111, 0] == pytest.approx(hmm.score([[0], [1], [1], [1]]))


@pytest.mark.parametrize("horizon", [2, 4], ids=["whole tree", "pruned tree"])
def test_tables_hold_the_laws_and_values_of_the_game(horizon):
    rng = np.random.default_rng(0)
    game = random_game(rng, 2, (3, 2), (2, 3), horizon)
    policy, response = random_policy(rng, 3, 2, horizon), random_policy(rng, 2, 3, horizon)
    models = tabulate(
        [(game, oblivious_opponent(response))], [uniform_policy(3, 2, horizon), policy]
    )
    assert models.laws[0, 1] == pytest.approx(player_law(game, (policy, response)))
    assert models.values[0, 1] == pytest.approx(values(game, (policy, response))[0])


def test_the_printed_algorithm_can_skip_its_first_warm_up_and_lose_the_truth():
    problem, T = alarm().problem(), 10_000
    printed = play(Momle(warm_up="as printed", initial_policy=0), problem, T)
    assert not printed.report.warmed_up[0] and not printed.report.sets[1:, 0].any()
    assert printed.policy_regret > 0.19 * T
    for learner in Momle(), Momle(warm_up="as printed", initial_policy=1):
        result = play(learner, problem, T)
        assert result.report.sets[:, 0].all() and result.policy_regret < 0.01 * T


def test_the_revealing_filter_keeps_a_model_out_even_if_it_fits_best():
    problem = bandit([0.5, 0.9], [0.6, 0.1])
    problem = replace(problem, models=replace(problem.models, alphas=np.array([0.1, 0.5])))
    history = play(Momle(alpha=0.5), problem, 1000).report
    assert (history.sets == [False, True]).all()
    assert play(Momle(), problem, 1000).report.sets[-1, 0]
    with pytest.raises(InputError, match=r"the largest is 0\.5"):
        play(Momle(alpha=0.6), problem, 10)


def test_data_that_no_model_allows_leaves_every_model_in():
    problem = replace(bandit([1.0], [1.0]), episode=lambda policy, window: ([1.0, 0.0], 0.0))
    assert play(Momle(), problem, 9).report.sets.all()


@pytest.mark.parametrize("episodes", [1, 2, 7])
@pytest.mark.parametrize(
    "learner", [Momle(eluder=50), Greedy(), Exp3(), MiniBatchedExp3(), ExploreThenCommit()]
)
def test_learners_play_exactly_t_episodes_however_few(learner, episodes):
    stretches = play(learner, dilemma(0.2).problem(), episodes).stretches
    assert sum(length for _, length in stretches) == episodes


def test_greedy_gets_stuck_where_optimism_does_not():
    problem = bandit([0.5, 0.9], [0.5, 0.1])
    greedy = {round(play(Greedy(), problem, 1000, seed).policy_regret) for seed in range(10)}
    assert greedy == {0, 400}
    assert play(Momle(), problem, 1000).policy_regret == 0


def test_exp3_keeps_to_its_bound_and_explore_then_commit_to_its_trial():
    problem, T = bandit([0.3, 0.5, 0.8]), 3000
    assert 0 < play(Exp3(), problem, T).external_regret < sqrt(2 * 3 * T * log(3))
    assert play(ExploreThenCommit(), problem, T).policy_regret == pytest.approx(100 * (0.5 + 0.3))
    assert play(MiniBatchedExp3(), problem, T).policy_regret < 0.2 * T


@pytest.mark.parametrize("players", [1, 2, 3])
def test_momle_learns_a_class_built_around_any_game(players):
    rng = np.random.default_rng(players)
    game = random_game(rng, 2, (2,) * players, (2,) * players, 2)
    problem = problem_around(game, rng, models=8, policies=6)
    assert problem.errors().max(axis=1).min() < 1e-20
    assert play(Momle(), problem, 100_000).policy_regret < 500


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (scripted((0, 5)), "stopped with 5 of 10"),
        (scripted((2, 10)), r"policy in 0\.\.1"),
        (scripted((-1, 10)), r"policy in 0\.\.1"),
        (scripted((0, 2.5)), "whole"),
        (Momle(batches=11), "11 batches"),
        (Momle(delta=0), "delta"),
        (Momle(warm_up="always"), "warm_up"),
        (Momle(alpha=0.5), "alphas"),
    ],
)
def test_bad_learners_are_refused(learner, message):
    with pytest.raises(InputError, match=message):
        play(learner, bandit([0.5, 0.6]), 10)


def test_a_tree_too_large_is_refused_at_once():
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="limit"):
        problem_around(random_game(rng, 2, (2, 2), (2, 2), 30), rng)
