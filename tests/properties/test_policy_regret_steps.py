"""The shortcuts behind the policy-regret paper's lemmas agree with real games and real runs."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import sympy

import theorycheck as tc
from theorycheck.claims.draws import Sampler
from theorycheck.claims.loading import load_paper
from theorycheck.games import POMG
from theorycheck.games.laws import player_law
from theorycheck.games.model_errors import model_errors
from theorycheck.games.operators import HiddenChannels
from theorycheck.games.opponents import episode_values, linear_opponent, policy_regret
from theorycheck.games.policies import open_loop_policy, reactive_policy, uniform_policy
from theorycheck.instances.copycat import Copycat
from theorycheck.instances.locks import punishing_game, punishing_opponent
from theorycheck.learners.regret import Momle, game_problem, run, table_problem, tabulate


@pytest.fixture(scope="module")
def paper():
    return load_paper("policy-regret")


def module(paper, name):
    return next(each for key, each in paper.modules.items() if key.endswith(f".{name}"))


def test_the_episodes_of_appendix_b_are_those_of_a_real_game(paper):
    play, rng, H, m = module(paper, "optimistic_play"), np.random.default_rng(1), 4, 3
    wins, replies = rng.random((3, 2, 2)), rng.dirichlet([1, 1], (3, 2))
    wins[1, 0], wins[2, 1] = 1, 1
    played = play.episodes(wins, replies, H, m, 2, padding=1, kept=[[1, 1, 0], [1, 0, 1]])
    assert [episode.policy for episode in played] == [0] * 4 + [1] * 4
    copycat = Copycat(np.stack([1 - wins, wins], -1), 0, m, horizon=H)
    games, copying, policies = copycat.written_out()
    opponent = linear_opponent(replies[0].T, lambda b: copying.react(b).table, m, policies[1])
    sequence = [policies[episode.policy] for episode in played]
    earned = [episode.earned for episode in played]
    assert earned == pytest.approx(episode_values(games[0], opponent, sequence))
    expected = policy_regret(games[0], opponent, sequence, policies)
    assert play.regret(played) == pytest.approx(expected)


def test_the_enumerable_run_chooses_as_momle_does(paper):
    # The true outcome is certain, so both runs see the same data.
    wins = np.array([[0, 0, 0], [0.3, 0, 0], [0, 0.2, 0.05], [0, 0, 0.1]])
    laws, returns, K, b, beta = np.stack([1 - wins, wins], -1), np.array([0, 1]), 9, 5, 2
    played, L = module(paper, "confidence_sets").optimistic_run(
        Sampler(0), laws, returns, K, b, beta
    )
    learner, rng = Momle(batches=K, beta=beta), np.random.default_rng(0)
    history = run(learner, table_problem(laws, returns), K * b, rng).report
    assert played == history.policies.tolist()
    assert set(played) == {0, 1, 2}
    assert (history.sets[1:] == (L.max(axis=1, keepdims=True) - beta <= L)).all()


def test_the_side_branch_of_equation_21_as_a_real_game(paper):
    equation, H = module(paper, "equation_21"), 6
    start, moves = equation.chains(0.1, 0.25, 0.75)
    emissions, silent = np.array([np.eye(3)] * H)[..., None], uniform_policy(1, 1, H)
    truth, rival = (
        HiddenChannels(
            POMG(start, emissions, np.array([each[:, None, None]] * H), np.zeros((1,) * 7)), silent
        )
        for each in moves
    )
    errors = model_errors(rival, truth, uniform_policy(3, 1, H))
    by_the_claim = (H - 1) * start @ equation.squared_errors(moves)
    assert errors.over_episode(errors.prediction**2) == pytest.approx(by_the_claim)
    assert by_the_claim == pytest.approx(0.1 * (H - 1))
    assert by_the_claim == pytest.approx(equation.error_of_an_episode(start, moves, H))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", ["hopeful_twin", "hopeful_coin"])
def test_momle_has_to_choose_the_hopeful_rival(paper, family, seed):
    proposition, n = module(paper, "proposition_3"), 200
    instance = getattr(proposition, family)(n)
    truth, rival, policy = (instance[name] for name in ("truth", "rival", "policy"))
    mixed = [replace(truth, replies=rival.replies), replace(rival, replies=truth.replies)]
    identity = np.eye(instance["S"])
    pairs = [
        (model.game, linear_opponent(identity, lambda _, model=model: model.response.table))
        for model in (truth, *mixed, rival)
    ]
    problem = game_problem(*pairs[0], [policy], tabulate(pairs, [policy]))
    history = run(Momle(batches=20), problem, n, np.random.default_rng(seed)).report
    assert history.models[1:].tolist() == [3] * 19


@pytest.mark.parametrize(("faces", "T"), [(2, 1), (2, 5), (3, 2)])
def test_the_brackets_are_counted_right(paper, faces, T):
    most = faces * (T + 1)
    grid = [point for point in product(range(most + 1), repeat=faces) if sum(point) <= most]
    assert module(paper, "proposition_1").bracket_count(faces, T) == len(grid)


def test_the_coin_errors_of_lemma_2_are_the_relays_world_errors(paper):
    lemma, coins = module(paper, "lemma_02"), np.random.default_rng(0).dirichlet([1, 1], (1, 3))
    truth, rival = lemma.coin_relay(np.full((3, 2), 0.5)), lemma.coin_relay(coins[0])
    errors = model_errors(rival, truth, uniform_policy(2, 1, 4))
    by_step = np.concatenate([[0], lemma.world_errors(coins)[0]])
    assert errors.world**2 == pytest.approx(by_step[errors.step])


def test_the_projected_opponent_of_equation_4(paper):
    (example,) = module(paper, "equation_04").informed_opponent()
    folded = module(paper, "folded_opponent")
    game, policy, response = (example[name] for name in ("game", "policy", "response"))
    # The opponent always cancels the bit. A blind one gets it right half of the time.
    assert player_law(game, [policy, response]).tolist() == [0.5, 0, 0.5, 0]
    assert np.allclose(folded.augmented_law(game, policy, response, folded.given_history), 0.25)


def test_the_printed_channel_of_lemma_7_factorises_a_real_game(paper):
    channel, rng = module(paper, "lemma_07").printed_channel, np.random.default_rng(0)
    initial, reply = rng.dirichlet([1, 1], 2)
    rule, W = rng.dirichlet([1, 1], (2, 2))
    signals = rng.dirichlet([1, 1], (2, 2, 2))
    emissions = np.array([np.eye(2)] * 2)[..., None]
    game = POMG(initial, emissions, np.array([signals @ W] * 2), np.zeros((1,) * 7))
    profile = [reactive_policy(np.array([rule] * 2)), reactive_policy(np.array([[reply]] * 2))]
    middles = channel(signals, reply, rule, initial).reshape(-1, 2) @ W
    law = np.array([channel(signals, reply, rule, v).sum(axis=-1) for v in middles])
    assert law.reshape(-1) == pytest.approx(player_law(game, profile))


def test_the_symbols_of_the_proofs_do_not_commute(paper):
    equation = module(paper, "equation_12")
    G, G_true, W, W_true = equation.noncommuting("G G_true W W_true")
    lhs, _ = equation.split_sides(G, G_true, W, W_true)
    _, reversed_rhs = equation.split_sides(W, W_true, G, G_true)
    assert sympy.expand((lhs - reversed_rhs)[0]) != 0


def test_the_regret_of_guessing_is_policy_regret(paper):
    theorem, A, H, T = module(paper, "theorem_2"), 2, 4, 5
    game, plans = punishing_game(H, A), theorem.padded_secrets(A, H, H - 2)
    tries = [open_loop_policy(3, A, plan) for plan in plans]
    for seed in range(8):
        right = Sampler(seed).categorical(np.full(4, 0.25))
        played = [tries[min(t, right)] for t in range(T)]
        expected = policy_regret(game, punishing_opponent(game, plans[right]), played, tries)
        assert theorem.regret_of_guessing(Sampler(seed), A, H, H - 2, [0, 1, 2, 3, 0]) == expected


FALSE_VARIANTS = {
    "lemma_4": ("optimistic_play", "else m - 1), policy", "else 0), policy"),
    "proposition_1": ("proposition_1", "tc.log(models) + tc.log(K / delta)", "tc.log(1 / delta)"),
    "lemma_2_repaired": ("lemma_02", "tc.le(n, d * np.log", "tc.le(n, np.log"),
    "equation_4_repaired": (
        "equation_04",
        "response, given_history_and_state",
        "response, given_history",
    ),
    "remark_3": ("folded_opponent", "axis=3, keepdims=True))", "axis=(1, 3), keepdims=True))"),
    "factorisation_of_a_relay": (
        "lemma_01_factorisation",
        "[policy, truth.response]",
        "[policy, open_loop_policy(*truth.replies.shape[1:], [0] * policy.horizon)]",
    ),
    "normalisation": ("lemma_01_stability", "(rule * masses).sum()", "masses.sum()"),
    "stability": ("lemma_01_stability", "ends), l1(v))", "ends), abs(v.sum()))"),
    "lemma_3_for_brackets": ("lemma_03", "other + excess / T", "other + 2 * excess / T"),
    "equation_11": ("equation_11", "chain(J_true[:t])", "chain(J[:t])"),
    "equation_3": ("equation_03", "H * distances", "distances"),
    "proposition_2_repaired": ("proposition_2", ".max(), bound)", ".max(), 2 * beta)"),
    "equation_21_repaired": ("equation_21", "bound = 16 * H *", "bound = 16 *"),
}


@pytest.mark.parametrize("name", FALSE_VARIANTS)
def test_a_false_variant_of_a_survivor_is_refuted(altered, name):
    claim = altered("policy-regret", name, *FALSE_VARIANTS[name])
    assert tc.check(claim, effort="quick").verdict == "refuted"
