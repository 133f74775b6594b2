"""The low-rank generators, model classes and planted games."""

from itertools import product

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games import laws, structure
from theorycheck.games.eigendecay import Eigendecay
from theorycheck.games.factors import factorise, law_rank
from theorycheck.games.policies import uniform_policy
from theorycheck.games.windows import equilibrium, gaps, values
from theorycheck.instances.low_rank import (
    block_game,
    decodable_game,
    eigendecay_game,
    low_rank_game,
)
from theorycheck.instances.model_classes import model_class
from theorycheck.instances.planted import ambush, arms, chain, lock, trap
from theorycheck.learners.ovi import MLE, OVI, Sizes, every_episode, parameters, run, uniform_play


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def greatest_norm(emissions):
    """The greatest |emissions @ g| over g in [0, 1], which is reached at a corner."""
    corners = np.array(list(product([0, 1], repeat=emissions.shape[-1])))
    return np.linalg.norm(emissions @ corners.T, axis=-2).max()


@pytest.mark.parametrize("draw", [low_rank_game, block_game])
def test_the_rank_is_low_for_observations_and_full_for_histories(draw, rng):
    game = draw(rng)
    assert structure.observation_ranks(game.pomg) == [3, 3]
    assert structure.history_ranks(game.pomg) == [24, 24**2]
    for step in game.factors:
        assert np.linalg.norm(step.features, axis=-1).max() <= 1
        assert greatest_norm(step.emissions) <= np.sqrt(3) + 1e-12


def test_a_block_games_observation_names_its_latent_state(rng):
    game = block_game(rng, zero_sum=True)
    assert ((game.factors[0].emissions > 0).sum(axis=0) == 1).all()
    assert game.rewards.sum(axis=0) == pytest.approx(1)


@pytest.mark.parametrize("L", [1, 2, 3])
def test_a_decodable_game_needs_exactly_its_window(L, rng):
    game = decodable_game(rng, L=L, actions=(2,))
    assert structure.is_decodable(game.pomg, L)
    assert L == 1 or not structure.is_decodable(game.pomg, L - 1)
    on_histories = laws.values(game.pomg, [uniform_policy(2, 2, 4)])
    assert values(game.windows, uniform_play(game.windows)) == pytest.approx(on_histories)


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: low_rank_game(rng, rank=7),
        lambda rng: low_rank_game(rng, horizon=1),
        lambda rng: decodable_game(rng, L=5),
        lambda rng: decodable_game(rng, rank=1, observations=1),
        lambda rng: block_game(rng, actions=(2, 2, 2), zero_sum=True),
        lambda rng: Eigendecay("polynomial", 1),
        lambda rng: lock(40, 0),
        lambda rng: arms(4, 4),
    ],
)
def test_impossible_sizes_are_refused(draw, rng):
    with pytest.raises(InputError):
        draw(rng)


@pytest.mark.parametrize(
    ("decay", "third"),
    [
        (Eigendecay("finite", 4), 1),
        (Eigendecay("polynomial", 2), 1 / 9),
        (Eigendecay("exponential", 1), np.exp(-2)),
    ],
)
def test_an_eigendecay_games_priors_lie_in_the_kernels_unit_ball(decay, third, rng):
    game, kernel = eigendecay_game(rng, decay)
    assert kernel[2] / kernel[0] == pytest.approx(third)
    assert len(kernel) == (4 if decay.regime == "finite" else 32)
    assert (game.factors[0].features ** 2 / kernel).sum(axis=-1).max() <= 1


def test_any_law_factorises_with_the_norms_of_definition_4(rng):
    law = low_rank_game(rng).factors[0].law
    factors = factorise(law)
    assert factors.rank == 3
    assert factors.law == pytest.approx(law)
    assert np.linalg.norm(factors.features, axis=-1).max() == pytest.approx(1)
    assert greatest_norm(factors.emissions) <= 1.01 * np.sqrt(3)


def test_a_class_holds_laws_of_the_same_rank_with_errors_on_every_scale(rng):
    truth = factorise(low_rank_game(rng).factors[0].law)
    (models,) = model_class([truth], rng)
    assert len(models) == 64
    assert models.law.min() > -1e-12
    assert models.law.sum(axis=-1) == pytest.approx(1)
    assert max(map(law_rank, models.law)) == 3
    errors = abs(models.law - truth.law).sum(axis=-1).max(axis=(1, 2))
    assert errors[-1] == 0
    assert set(np.floor(np.log10(errors[errors > 0]))) >= {-1, -2, -3, -4, -5}


def agent_on(planted, rule, uniform_steps, episodes):
    sizes = Sizes(H=2, A=2, d=2, N=episodes, log_models=np.log(2))
    return OVI(planted.game, MLE(planted.models), rule, sizes, uniform_steps=uniform_steps)


def test_trap_holds_the_printed_algorithm_and_not_the_repaired_one(rng):
    stuck = {0: 0, 1: 0}
    for uniform_steps, _ in product(stuck, range(40)):
        agent = agent_on(trap(), parameters.experiment, uniform_steps, 25)
        rounds = list(run(agent, every_episode(25), rng))
        unlucky = rounds[0].latest.data.covering[0][0, 1, 0] == 1
        last_gap = gaps(agent.game, rounds[-1].latest.policy).max()
        stuck[uniform_steps] += last_gap == 0.25
        assert uniform_steps or not unlucky or last_gap == 0.25
    assert stuck[0] >= 8
    assert stuck[1] == 0


def test_ambush_breaks_pessimism_in_runs_that_replan_after_every_episode(rng):
    agent, broken = agent_on(ambush(1 / 40), parameters.experiment, 0, 20), 0
    for _ in range(40):
        plans = [r.latest for r in run(agent, every_episode(20), rng)]
        broken += any(p.lower[0] > values(agent.game, p.policy)[0] + 0.2 for p in plans)
    assert broken >= 5


def test_only_the_secret_pays_in_arms_and_lock():
    for planted in (arms(8, 5), lock(3, 5)):
        game = planted.game
        assert values(game, equilibrium(game))[0] == 1
        assert values(game, uniform_play(game))[0] == 1 / 8
        assert (planted.models[-1].law[5] == game.law[-1]).all()
        assert max(map(law_rank, game.law)) == 2


def test_chain_pays_the_expected_lifetime():
    game = chain(10, 1000).game
    assert values(game, uniform_play(game))[0] == pytest.approx(10 * (1 - 0.9**10))
