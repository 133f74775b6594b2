"""The checks on runs of OVI can fail, and their counterexamples meet the paper's hypotheses."""

from dataclasses import replace
from itertools import product
from math import comb

import numpy as np
import pytest

import theorycheck as tc
from theorycheck.arithmetic import exact_mode, frac
from theorycheck.arithmetic.eventual import lift
from theorycheck.arithmetic.mode import Run, Uncertifiable
from theorycheck.claims.draws import Sampler
from theorycheck.claims.loading import load_paper
from theorycheck.claims.relations import Rejected, as_list
from theorycheck.instances.planted import trap
from theorycheck.learners.ovi import MLE, OVI, SDR, Bonus, Sizes, every_episode, run


@pytest.fixture
def paper():
    return load_paper("low-rank")


def claim(paper, name):
    return next(each for each in paper.claims if each.name == name)


def failure_rate(paper, name, **changes):
    """How often a repaired claim's trial fails on TRAP, once the agent is changed."""
    checked = claim(paper, name)
    repaired = checked.function.__globals__["repaired_agent"]
    checked.function.__globals__["repaired_agent"] = lambda *given: replace(
        repaired(*given), **changes
    )
    example = checked.examples()[0]
    steps_of = checked.function.__globals__["steps_of"]
    for model in ("truth", "rival"):
        example[model] = steps_of(*(np.array(part, float) for part in example[model].values()))
    arrays = {key: np.array(example[key], float) for key in ("initial", "rewards")}
    trial = checked(**example | arrays).trial
    sides = [as_list(trial(Sampler(seed)))[0] for seed in range(60)]
    return np.mean([np.any(each.lhs > each.rhs) for each in sides])


@pytest.mark.parametrize(
    "name", ["lemma_17_repaired", "lemma_37_repaired", "theorem_21_repaired", "theorem_23_repaired"]
)
def test_a_repair_fails_without_its_uniform_actions(name, paper):
    assert failure_rate(paper, name, uniform_steps=0) > 0.1
    assert failure_rate(paper, name, uniform_steps=1) == 0


def test_pessimism_fails_with_a_bonus_of_the_wrong_sign(paper):
    assert failure_rate(paper, "lemma_19_repaired", rule=lambda sizes, n: Bonus(-1, 1)) > 0.9


def test_lemma_20_fails_with_a_bonus_that_does_not_shrink(paper):
    assert failure_rate(paper, "lemma_20", rule=lambda sizes, n: Bonus(n**0.5, 1)) > 0.9


def test_trap_refutes_nothing_where_its_runs_are_rarer_than_delta(paper):
    theorem = claim(paper, "theorem_21")
    assert theorem(delta=0.2, N=10**6).lhs == 0.25
    with pytest.raises(Rejected):
        theorem(delta=0.25, N=10**6)


def test_the_inductive_step_passes_only_where_it_holds_for_every_bonus(paper):
    induction = (
        claim(paper, "theorem_21").function.__globals__["trap_holds"].__wrapped__.__globals__
    )
    plays_action_0, n = induction["plays_action_0"], induction["any_positive"]("n")
    with exact_mode(Run(lift=lift)):
        assert plays_action_0(trap(), MLE, False, [[[n, 0], [1, 0]]])
        assert not plays_action_0(trap(frac(-1, 4)), MLE, False, [[[n, 0], [1, 0]]])
        # After a win the truth is learned, and the choice depends on alpha and lambda.
        with pytest.raises(Uncertifiable):
            plays_action_0(trap(frac(3, 4)), MLE, False, [[[n, 0], [0, 1]]])


def test_whole_runs_are_trapped_on_the_finite_class_but_not_by_equation_5():
    planted, rng = trap(), np.random.default_rng(0)
    sizes = Sizes(H=2, A=2, d=2, N=20, log_models=np.log(2))

    def share_trapped(representation):
        agent = OVI(planted.game, representation, lambda *_: Bonus(2, 1), sizes, uniform_steps=0)
        ends = [list(run(agent, every_episode(20), rng))[-1].latest for _ in range(40)]
        return np.mean([end.data.fitted[0][0, 1].sum() <= 1 for end in ends])

    assert share_trapped(MLE(planted.models)) > 0.1
    assert share_trapped(SDR(2, "history")) == 0


def test_trap_meets_the_strictest_norm_bounds_at_rank_32():
    planted = trap()
    for model in (planted.models[0][0], planted.models[0][1]):
        by_history = np.tile(model.emissions, 2)
        sums = [by_history @ g for g in product([0, 1], repeat=4)]
        assert np.linalg.norm(sums, axis=1).max() <= np.sqrt(32)
        # Assumption 1, with a unit feature for both actions at each of the four later histories.
        assert np.linalg.norm(model.features, axis=-1).sum() ** 2 + 4 * 2**2 <= 32
    first, second = planted.game.rewards
    assert first.sum() ** 2 + 2 * (second.sum(axis=-1) ** 2).sum() <= 32


def test_the_even_split_is_as_likely_as_the_argument_says():
    assert all(comb(2 * k, k) * (2 * k + 1) >= 4**k for k in range(1, 500))


def test_a_refutation_by_trap_is_a_limit(paper):
    result = tc.check(claim(paper, "lemma_17"), effort="quick")
    assert (result.verdict, result.evidence) == ("refuted", "limit")
