from itertools import product

import numpy as np
import pytest

from theorycheck.games.posterior import lipschitz_constant
from theorycheck.instances.copycat import alarm, dilemma, ladder
from theorycheck.learners.regret import Momle, game_problem, run, tabulate


@pytest.mark.parametrize(
    "copycat", [dilemma(0.1, 3), dilemma(0.2, 2, 0.7, horizon=4), ladder(4, 50, 3, 2), alarm(3)]
)
def test_the_tables_are_those_of_the_written_out_games(copycat):
    games, opponent, policies = copycat.written_out()
    models = tabulate([(game, opponent) for game in games], policies)
    full, short = game_problem(games[copycat.truth], opponent, policies, models), copycat.problem()
    first_step = copycat.emission[0] @ copycat.pay[: len(copycat.emission)]
    assert short.models.values + first_step == pytest.approx(full.models.values)
    assert short.models.alphas == pytest.approx(full.models.alphas)
    assert short.errors() == pytest.approx(full.errors())
    assert short.padding == full.padding
    for policy, window in product(range(2), product(range(2), repeat=copycat.memory)):
        value = short.episode(policy, window)[1] + first_step
        assert value == pytest.approx(full.episode(policy, window)[1])


def test_the_copycat_is_posterior_lipschitz():
    games, opponent, policies = dilemma(0.1, memory=2).written_out()
    assert lipschitz_constant(games[0], opponent, policies) == pytest.approx(1)


def test_each_rung_of_the_ladder_costs_one_switch():
    m, rivals = 5, 20
    problem = ladder(rivals, length=100, beta=4, memory=m).problem()
    result = run(Momle(batches=50, beta=4), problem, 5000, np.random.default_rng(0))
    assert result.report.models[: rivals + 1].tolist() == [*range(1, rivals + 1), 0]
    # The share of mismatches falls from (m - 1)/m to 1/m, and each loses 1/2.
    assert result.policy_regret == pytest.approx(rivals * (m - 1) / 4)
