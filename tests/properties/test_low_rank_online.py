"""The checks of Algorithm 1 with MLE and SDR: their shortcuts against whole runs, their power."""

from dataclasses import replace
from itertools import product
from math import comb

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact_mode, frac
from theorycheck.arithmetic.eventual import lift
from theorycheck.arithmetic.mode import Run, Uncertifiable
from theorycheck.claims.loading import load_paper
from theorycheck.claims.relations import Rejected
from theorycheck.games.factors import Factors, class_of
from theorycheck.games.markov import MDP
from theorycheck.games.windows import equilibrium, gaps, markov_game, values
from theorycheck.instances.planted import RARE, ambush, arms, lock, trap, whitened_trap
from theorycheck.learners.ovi import MLE, OVI, SDR, every_episode, geometric, parameters, run


@pytest.fixture(scope="module")
def paper():
    return load_paper("low-rank")


@pytest.fixture(scope="module")
def claim(paper):
    return {each.name: each for each in paper.claims}.__getitem__


@pytest.fixture(scope="module")
def module(paper):
    return {name.split(".")[-1]: each for name, each in paper.modules.items()}.__getitem__


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def as_printed(module):
    def agent(planted, N, learner=MLE, rule=parameters.theorem_6, oracle=False):
        sizes = module("guarantees").sizes_of(planted.game, planted.models, N, 0.1)
        printed = OVI(planted.game, learner(planted.models), rule, sizes, oracle=oracle)
        return replace(printed, uniform_steps=0, reward_free=False)

    return agent


def whole_run(agent, rng):
    return list(run(agent, every_episode(agent.sizes.N), rng))


@pytest.mark.parametrize("oracle", [False, True])
def test_whole_runs_that_start_with_a_vain_try_end_as_the_claims_say(module, oracle, rng):
    trapped = module("trapped_runs")
    agent, plan = trapped.after_a_vain_try(parameters.theorem_6, 10, 0.1, oracle)
    runs = [whole_run(agent, rng) for _ in range(100)]
    ends = [rounds[-1] for rounds in runs if rounds[0].latest.data.fitted[0][0, 1, 0] == 1]

    assert len(ends) / len(runs) == pytest.approx(trapped.chance_of_a_vain_try(), abs=0.1)
    for end in ends:
        assert (end.latest.data.fitted[0] == plan.data.fitted[0]).all()
        assert gaps(agent.game, agent.output(end)) == trapped.returned_gap(agent, plan) == 1 / 4


def test_the_vain_try_refutes_nothing_where_it_is_rarer_than_delta(claim):
    assert claim("theorem_21")(delta=0.2, N=10**6).lhs == 0.25
    with pytest.raises(Rejected):
        claim("theorem_21")(delta=0.25, N=10**6)


def test_a_refutation_by_the_vain_try_is_a_limit(claim):
    result = tc.check(claim("lemma_17"), effort="quick")
    assert (result.verdict, result.evidence) == ("refuted", "limit")


def test_every_entry_that_rests_on_an_induction_says_so(paper):
    resting = [
        each
        for each in paper.claims
        if any(name.endswith("_by_induction") for name in each.function.__code__.co_names)
    ]
    assert len(resting) >= 13
    assert [each.name for each in resting if "induction" not in each.function.__doc__] == []


def test_the_inductive_step_passes_only_where_it_holds_for_every_bonus(module):
    plays_action_0, n = module("induction").plays_action_0, module("induction").any_positive("n")
    with exact_mode(Run(lift=lift)):
        assert plays_action_0(trap(), MLE, False, [[[n, 0], [1, 0]]])
        assert not plays_action_0(trap(frac(-1, 4)), MLE, False, [[[n, 0], [1, 0]]])
        # After a win the truth is learned, and the choice depends on alpha and lambda.
        with pytest.raises(Uncertifiable):
            plays_action_0(trap(frac(3, 4)), MLE, False, [[[n, 0], [0, 1]]])


def test_the_trap_meets_the_strictest_norm_bounds_at_rank_32():
    (models,) = trap().models
    for model in (models[0], models[1]):
        by_history = np.tile(model.emissions, 2)
        sums = [by_history @ g for g in product([0, 1], repeat=4)]
        assert np.linalg.norm(sums, axis=1).max() <= np.sqrt(32)


def test_equation_5_over_all_factorisations_is_not_trapped(as_printed, rng):
    agent = as_printed(trap(), 20, rule=lambda *_: parameters.Bonus(2, 1))
    agent = replace(agent, representation=SDR(2, "history"))
    tries = [whole_run(agent, rng)[-1].latest.data.fitted[0][0, 1].sum() for _ in range(30)]
    assert min(tries) > 1


@pytest.mark.parametrize("oracle", [False, True])
def test_whole_runs_with_equation_5_on_the_class_are_trapped(module, as_printed, oracle, rng):
    theorem, planted = module("theorem_07"), whitened_trap()
    agent = as_printed(planted, 9, theorem.SpectralObjective, parameters.theorem_7, oracle)
    runs = [whole_run(agent, rng) for _ in range(120)]
    ends = [rounds[-1] for rounds in runs if rounds[0].latest.data.fitted[0][0, 1, 0] == 1]

    assert len(ends) / len(runs) == pytest.approx(theorem.chance_of_a_vain_try(), abs=0.07)
    for end in ends:
        assert end.latest.data.fitted[0][:, 1].sum() == 1
        assert gaps(agent.game, agent.output(end)) == theorem.returned_gap(2, 0.1, oracle) == 1 / 8


def test_that_class_meets_assumption_1_with_means_but_not_with_sums():
    planted = whitened_trap()
    norms = np.linalg.norm(planted.models[0].features, axis=-1)
    for table in (*norms, *(rewards[0] for rewards in planted.game.rewards)):
        assert (table.mean(axis=1) ** 2).mean() <= 2
    assert all((table.sum(axis=1) ** 2).sum() > 2 for table in norms)


def test_whole_runs_keep_to_action_0_until_the_rare_outcome(as_printed, rng):
    agent, waited, misled = as_printed(ambush(1 / 16), 30, rule=parameters.lemma_19), 0, 0
    for _ in range(40):
        plans = [each.latest for each in whole_run(agent, rng)]
        if plans[0].data.fitted[0][:, 1].any():
            continue
        for plan in plans:
            if plan.data.fitted[0][..., RARE].any():
                learned = values(plan.estimate.model, plan.policy)
                misled += learned[0] > values(agent.game, plan.policy)[0] + 1 / 4
                break
            assert (plan.policy[0][:, 0] == 1).all()
            waited += 1
    assert waited > 100
    assert misled > 2


def test_the_even_split_is_as_likely_as_the_argument_says(module):
    for k in range(1, 200):
        rare = 1 / (8 * k)
        exactly = comb(2 * k, k) / 4**k * (1 - rare) ** (2 * k) * rare / 4
        assert module("ambushed_runs").chance_of_an_even_split(k) <= exactly


@pytest.mark.parametrize("hide", [lambda secret: arms(16, secret), lambda secret: lock(4, secret)])
def test_the_learner_guesses_no_faster_than_the_lower_bound(module, as_printed, hide, rng):
    episodes = int(module("guessing").episodes_to_guess(16, delta=1 / 2))
    found = []
    for secret in [*range(16)] * 2:
        agent = as_printed(hide(secret), episodes, oracle=True)
        found.append(gaps(agent.game, agent.output(whole_run(agent, rng)[-1]))[0] < 1 / 2)
    assert 0 < np.mean(found) <= 1 / 2 + 0.15


def test_the_misjudged_walk_costs_a_quarter_of_each_step(module):
    walk_or_stay = module("lemma_12").walk_or_stay
    assert gaps(walk_or_stay(33, 0), equilibrium(walk_or_stay(33, 1 / 33))) == pytest.approx(8)


def test_two_plans_leave_the_lured_gap_of_many(module, rng):
    lured = module("lured_runs")
    agent = lured.lured_agent(
        H=3, d=3, A=8, N=10**9, log_models=2, signal=2e-3, lure=0.9, delta=0.1
    )
    *_, last = run(agent, geometric(10**9, per_decade=4), rng)
    gap = gaps(agent.game, agent.output(last))[0]
    assert gap > 0
    assert lured.gap_of_a_run(agent, rng) == pytest.approx(gap)


def test_theorem_21s_repair_needs_its_uniform_actions(module, rng):
    lured = module("lured_runs")
    agent = lured.lured_agent(
        H=2, d=2, A=2, N=10**12, log_models=2, signal=0.5, lure=0.5, delta=0.1
    )
    bound = module("benches").theorem_21_gap(agent.sizes)
    printed = lured.without_uniform_actions(agent)
    assert np.mean([lured.gap_of_a_run(printed, rng) > bound for _ in range(40)]) > 0.3
    assert max(lured.gap_of_a_run(agent, rng) for _ in range(40)) <= bound


@pytest.mark.parametrize("slip", [0, 0.9])
def test_the_repairs_hold_where_the_prize_is_many_rare_steps_away(module, slip, rng):
    """Uniform play all but never gets there, unlike in the games of the claims."""
    H, A, N = 5, 6, 10**15

    def advancing_by(action):
        features = np.tile([0.0, 1.0], (2, A, 1))
        features[0, action] = [1 - slip, slip]
        return Factors(features, np.eye(2))

    process = MDP(np.array([1.0, 0]), advancing_by(A - 1).law, np.zeros((2, A)))
    game = markov_game(process.game(H))
    prize = np.array([[[1.0] * A, [0] * A]])
    game = replace(game, rewards=[*game.rewards[:-1], prize])
    models = [class_of([advancing_by(action) for action in range(A)])] * (H - 1)
    sizes = module("guarantees").sizes_of(game, models, N, 0.1)
    agent = OVI(game, MLE(models), parameters.lemma_17, sizes)

    schedule = geometric(N, per_decade=3)
    plans = [each.latest for each in run(agent, schedule, rng)]
    assert all(gaps(game, plan.policy)[0] <= plan.certificate for plan in plans)
    total = np.diff([*schedule, N + 1]) @ [plan.certificate for plan in plans]
    assert total / N <= module("benches").theorem_21_gap(sizes) < 0.01


#: Claim, file, a piece of its code, and a change that makes it false.
FALSE_VARIANTS = [
    ("lemma_12_repaired", "lemma_12", "np.sum(steps_left * tc", "np.sum(tc"),
    ("lemma_17_repaired", "lemma_17", "alpha = H * tc.sqrt", "alpha = tc.sqrt"),
    ("lemma_20_exponents", "lemma_20", "covers(H**3 * d**2", "covers(H**3 * d"),
    ("theorem_21_exponents", "theorem_21", "covers(H**6", "covers(H**5"),
    ("theorem_21_repaired", "theorem_21", "bound = H**3 * d**2 * A *", "bound = H**3 *"),
    (
        "theorem_21_certificate_repaired",
        "whole_runs",
        'CONCEPTS[problem["concept"]])',
        'CONCEPTS[problem["concept"]], uniform_steps=0)',
    ),
]


@pytest.mark.parametrize("variant", FALSE_VARIANTS, ids=lambda variant: variant[0])
def test_a_false_variant_is_refuted(altered, variant):
    assert tc.check(altered("low-rank", *variant), effort="quick").verdict == "refuted"
