"""Sampling, planning and whole runs of OVI."""

import re
from dataclasses import dataclass, replace
from itertools import product
from math import log, sqrt
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from theorycheck.arithmetic import exact_mode, frac, is_exact, to_float
from theorycheck.errors import InputError
from theorycheck.games import gaps as tree
from theorycheck.games.eigendecay import Eigendecay
from theorycheck.games.factors import Factors
from theorycheck.games.windows import gaps, history_policy, values, window_game
from theorycheck.instances.learning import Options, prepare
from theorycheck.instances.low_rank import LowRankGame, block_game, decodable_game, low_rank_game
from theorycheck.instances.planted import trap
from theorycheck.instances.random_games import random_game
from theorycheck.learners.ovi import (
    MLE,
    OVI,
    SDR,
    Bonus,
    Data,
    Fit,
    Sizes,
    every_episode,
    geometric,
    parameters,
    plan_offline,
    run,
    uniform_play,
)
from theorycheck.learners.ovi.planning import widths
from theorycheck.learners.ovi.sampling import collect, occupancies
from theorycheck.learners.ovi.sharing import needs_shared_observations, needs_shared_randomness


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def always_first(game):
    return [np.eye(rule.shape[1])[np.zeros(len(rule), dtype=int)] for rule in uniform_play(game)]


def final_gap(agent, episodes, rng):
    *_, last = run(agent, geometric(episodes, per_decade=2), rng)
    return gaps(agent.game, agent.output(last), agent.concept).max(), last


@pytest.mark.parametrize("L", [0, 1, 2])
def test_each_step_gets_the_samples_that_the_proofs_describe(L, rng):
    game, n = low_rank_game(rng, observations=3, actions=(2,), horizon=6).windows, 10**10
    policy, uniform = always_first(game), uniform_play(game)

    def expected(h, steps):
        start = max(h + 1 - steps, 0)
        return occupancies(game, policy[:start] + uniform[start:])[h][..., None] * game.law[h]

    data = collect(game, policy, n, L, rng)
    for h in range(5):
        assert data.covering[h] / n == pytest.approx(expected(h, L), abs=1e-4)
        second = expected(h, 2 * L) if 0 < L <= h else 0
        assert (data.fitted[h] - data.covering[h]) / n == pytest.approx(second, abs=1e-4)


def test_the_values_are_those_of_the_printed_recursion_with_its_late_bonus(rng):
    game = low_rank_game(rng, rank=2, observations=2, actions=(2, 2)).windows
    sizes = Sizes(H=3, A=4, d=2, N=50, log_models=1)
    agent = OVI(game, SDR(2), lambda sizes, n: Bonus(0.7, 2), sizes)
    plan = next(run(agent, [50], rng)).latest
    fits, counts = plan.estimate.fits, plan.data.covering

    def bonus(h, x, a):
        features = fits[h].features
        gram = 2 * np.eye(features.shape[-1])
        for y, b in product(range(2), range(4)):
            gram += counts[h][y, b].sum() * np.outer(features[y, b], features[y, b])
        return min(0.7 * sqrt(features[x, a] @ np.linalg.inv(gram) @ features[x, a]), 3)

    def value(h, x, earned, sign):
        total = sign * earned
        for a in range(4):
            later = 0
            for o in range(2 if h < 2 else 0):
                later += fits[h].law[x, a, o] * value(h + 1, o, bonus(h, x, a), sign)
            total += plan.policy[h][x, a] * (game.rewards[h][:, x, a] + later)
        return total

    for sign, computed in ((1, plan.upper), (-1, plan.lower)):
        assert computed == pytest.approx(
            sum(game.initial[x] * value(0, x, 0, sign) for x in (0, 1))
        )
    assert gaps(plan.estimate.shifted(1), plan.policy).max() < 1e-9


def test_a_kernel_enters_the_bonus_through_its_inverse(rng):
    features, counts = rng.random((3, 2, 4)), rng.integers(9, size=(3, 2, 5))
    kernel = Eigendecay("polynomial", 2).eigenvalues(4)
    scaled = widths(features * np.sqrt(kernel), counts, 3)
    assert widths(features, counts, 3 / kernel) == pytest.approx(scaled)


def test_a_plan_is_the_same_in_exact_arithmetic():
    def upper():
        planted, counts = trap(), [np.array([[[70, 0], [12, 18]]])]
        sizes = Sizes(H=2, A=2, d=2, N=100, log_models=frac(7, 10))
        agent = OVI(planted.game, MLE(planted.models), parameters.lemma_17, sizes)
        return agent.plan_with(agent.representation.fit(counts), Data(counts, counts), 100).upper

    with exact_mode():
        exact_value = upper()
    assert is_exact(exact_value)
    assert to_float(exact_value) == pytest.approx(upper())


def test_the_parameters_are_the_theorems():
    sizes = Sizes(H=3, A=4, d=2, N=1000, log_models=log(5), L=2, omega=7)
    whole, so_far = log(3 * 1000 * 5 / 0.1), log(3 * 10 * 5 / 0.1)
    plain, ridge = sqrt(4 * whole + 4 * so_far), 2 * log(1000) + whole
    for rule, alpha in (
        (parameters.theorem_6, plain),
        (parameters.lemma_17, 3 * plain),
        (parameters.theorem_7, 6 * plain),
        (parameters.theorem_10, sqrt(ridge * sqrt(2) + 2 * 16 * so_far)),
        (parameters.theorem_10_repaired, 3 * sqrt(ridge * 2 + 2 * 16 * so_far)),
        (parameters.lemma_45, sqrt(ridge * sqrt(2) + 2 * 49 * so_far)),
    ):
        assert rule(sizes, 10).alpha == pytest.approx(alpha)


@pytest.mark.parametrize("algorithm", ["mle", "sdr", "llvr", "llvr-gaussian", "psr"])
@pytest.mark.parametrize("oracle", [False, True])
def test_every_algorithm_learns_a_game_that_needs_windows_of_two(algorithm, oracle, rng):
    game = decodable_game(rng, L=2).pomg
    agent = prepare(game, algorithm, 10**12, rng, Options(oracle=oracle, models=16))
    gap, last = final_gap(agent, 10**12, rng)
    assert (4 if algorithm == "psr" else 2) == agent.sizes.L
    assert gap < gaps(agent.game, uniform_play(agent.game)).max() / 100
    assert gap <= last.best.certificate < 0.1
    on_histories = history_policy(game, agent.game, agent.output(last))
    assert tree.gaps(game, on_histories, "ne", sees="joint").max() == pytest.approx(gap, abs=1e-9)


@pytest.mark.parametrize("concept", ["ne", "ce", "cce"])
def test_three_players_reach_each_kind_of_equilibrium(concept, rng):
    game = block_game(rng, states=2, actions=(2, 2, 2)).pomg
    gap, last = final_gap(prepare(game, "sdr", 10**10, rng, Options(concept=concept)), 10**10, rng)
    assert gap <= last.best.certificate < 0.1


def test_the_oracle_must_explore_without_reward_to_cover_its_own_equilibrium(rng):
    # Player 0 picks a room for good. Room 0 pays player 1 well, and room 1 pays player 0 a little.
    enter, stay = np.array([np.eye(2)] * 2), np.repeat(np.eye(2)[:, None], 2, axis=1)
    factors = [Factors(features, np.eye(2)) for features in (enter, stay, stay)]
    rewards = np.zeros((2, 4, 2, 2))
    rewards[1, 1:, 0], rewards[0, 1:, 1] = 1, 0.1
    game = LowRankGame((2, 1), np.array([1.0, 0.0]), factors, rewards).windows
    sizes, visits = Sizes(H=4, A=2, d=2, N=10**12, log_models=1), {}
    for reward_free in (False, True):
        agent = OVI(
            game, SDR(2), lambda *_: Bonus(20, 1), sizes, oracle=True, reward_free=reward_free
        )
        *_, last = run(agent, geometric(10**12), rng)
        assert agent.output(last)[0][0, 1] == 1
        visits[reward_free] = last.latest.data.fitted[2][1].sum()
    assert visits[False] < 10**6 < 10**11 < visits[True]


def test_sdr_as_printed_does_not_learn_and_its_certificate_does_not_show_it(rng):
    game = block_game(rng, zero_sum=True).pomg
    gap, last = final_gap(prepare(game, "sdr", 10**10, rng, Options(as_printed=True)), 10**10, rng)
    assert gap > 5 * last.best.certificate


def test_a_users_own_representation_plugs_in(rng):
    class Tabular:
        def fit(self, counts, previous, rng):
            laws = [(table + 1) / (table + 1).sum(axis=-1, keepdims=True) for table in counts]
            return [Fit(np.eye(24).reshape(6, 4, 24), law) for law in laws]

    agent = replace(prepare(block_game(rng).pomg, "sdr", 10**8, rng), representation=Tabular())
    assert final_gap(agent, 10**8, rng)[0] < 0.02


def test_the_loop_takes_any_agent_and_keeps_the_least_certificate(rng):
    @dataclass
    class Counting:
        def play(self, data, plan, episodes, rng):
            return (data or 0) + episodes

        def replan(self, data, n, plan, rng):
            return SimpleNamespace(seen=data, certificate=abs(n - 4))

    rounds = list(run(Counting(), [1, 3, 9], rng))
    assert [(r.latest.seen, r.best.seen) for r in rounds] == [(1, 1), (3, 3), (9, 3)]
    with pytest.raises(InputError, match="must increase"):
        list(run(Counting(), [2, 2], rng))


def test_schedules():
    assert list(every_episode(3)) == [1, 2, 3]
    assert geometric(250, per_decade=2) == [1, 3, 10, 32, 100, 250]
    assert {10**power for power in range(16)} <= set(geometric(10**15))
    with pytest.raises(InputError, match="from 1 to 1e15"):
        geometric(0)


def test_offline_ovi_as_printed_is_drawn_to_what_the_data_cover_least():
    planted, counts = trap(bait=0.6), [np.array([[[10_000, 0], [1, 1]]])]
    earned = {}
    for subtract in (False, True):
        learner = MLE(planted.models)
        plan = plan_offline(planted.game, counts, learner, Bonus(1, 1), subtract=subtract)
        earned[subtract] = values(planted.game, plan.policy)[0]
    assert earned == pytest.approx({False: 0.5, True: 0.6})


def test_what_a_policy_needs_to_be_shared(rng):
    game = window_game(random_game(rng, 2, (2, 2), (2, 2), 1), 1)
    own, swapped = np.eye(4), np.eye(4)[[0, 2, 1, 3]]
    together = np.tile([0.5, 0, 0, 0.5], (4, 1))
    needs = [
        (needs_shared_observations(game, (2, 2), [rule]), needs_shared_randomness(game, [rule]))
        for rule in (own, swapped, together)
    ]
    assert needs == [(False, False), (True, False), (False, True)]


def test_the_manuals_examples_run(capsys):
    manual = (Path(__file__).parents[3] / "docs" / "ovi.md").read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    gap, certificate = map(float, capsys.readouterr().out.split())
    assert gap <= certificate < 1
