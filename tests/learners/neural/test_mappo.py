"""MAPPO and REPMAPPO on a two-step signalling task, and the wrapper of SMAX."""

from dataclasses import dataclass

import numpy as np
import pytest

jax = pytest.importorskip("jax")
pytest.importorskip("equinox")
pytest.importorskip("optax")
jnp = jax.numpy

from theorycheck.errors import Diverged, InputError  # noqa: E402
from theorycheck.learners.neural import mappo, teams  # noqa: E402
from theorycheck.learners.neural.networks import Network  # noqa: E402
from theorycheck.learners.neural.teams import Feedback, Position, View  # noqa: E402

SMALL = {"latents": 4, "hidden": 16, "learning_rate": 5e-3, "steps": 4, "evaluation_rounds": 2}
MAPPO, REPMAPPO = mappo.MAPPO(False, **SMALL), mappo.MAPPO(True, **SMALL)


@dataclass(frozen=True)
class Signals:
    """Twice, two agents must each copy a private signal. A slip loses at once; only a win pays."""

    prize: float = 1.0

    def start(self, key, stage=0):
        signals = jax.random.randint(key, (2,), 0, 3)
        seen = jax.nn.one_hot(signals, 3)
        legal = jnp.tile(jnp.arange(4) < 3, (2, 1))
        view = View(seen, legal, jnp.append(seen.ravel(), stage))
        return Position((signals, jnp.int32(stage)), view)

    def step(self, key, world, actions):
        signals, stage = world
        right = (actions == signals).all()
        won = right & (stage == 1)
        return self.start(key, 1), Feedback(self.prize * won, won | ~right, won)


def one_rollout(settings):
    positions = teams.start(Signals(), 64, jax.random.key(0))
    learner = mappo.untrained(positions.view, settings, np.random.default_rng(0))
    key = jax.random.key(1)
    last, rollout = teams.roll_out(Signals(), 4, learner.actor, positions, positions, False, key)
    return learner, rollout, last.view


@pytest.mark.parametrize("settings", [MAPPO, REPMAPPO], ids=["mappo", "repmappo"])
def test_a_team_learns_to_win(settings):
    before, after = settings.win_rates(Signals(), [0, 30], np.random.default_rng(0))
    assert before < 0.3
    assert after > 0.95


def test_a_run_that_blows_up_says_so():
    with pytest.raises(Diverged):
        list(MAPPO.win_rates(Signals(prize=np.inf), [2], np.random.default_rng(0)))


def test_long_battles_count_as_much_as_short_ones_in_the_win_rate():
    # This actor copies the signals 0 and 1 but not 2, so it wins (4/9)^2 of its battles.
    actor = Network([3, 4], np.random.default_rng(0))
    actor = jax.tree.unflatten(
        jax.tree.structure(actor), [jnp.eye(4)[jnp.array([0, 1, 1])], jnp.zeros(4)]
    )
    rate = teams.win_rate(Signals(), actor, 20_000, 1, np.random.default_rng(0))
    assert rate == pytest.approx(16 / 81, abs=0.01)


def test_illegal_actions_are_never_played():
    _, rollout, _ = one_rollout(MAPPO)
    assert set(np.unique(rollout.actions)) == {0, 1, 2}


def test_advantages_are_discounted_sums_of_surprises_within_a_battle():
    rng = np.random.default_rng(1)
    rewards, values, over = rng.random(6), rng.random(7), np.arange(6) == 2
    surprises = rewards + 0.99 * values[1:] * ~over - values[:-1]
    expected = [
        sum((0.99 * 0.95) ** (u - t) * surprises[u] for u in range(t, 3 if t < 3 else 6))
        for t in range(6)
    ]
    found = mappo.advantages(*map(jnp.asarray, (rewards, over, values[:-1], values[-1])), MAPPO)
    assert np.asarray(found) == pytest.approx(expected, abs=1e-5)


def test_the_critic_reads_a_target_that_moves_by_tau_towards_the_latent_model():
    settings = mappo.MAPPO(True, epochs=1, minibatches=1, **SMALL)
    learner, rollout, last = one_rollout(settings)
    improved = mappo.improve(learner, rollout, last, jax.random.key(2), settings)
    old, (new, _, target) = learner.representation.model, improved.representation
    old, new, target = (np.asarray(model.prior.network.weights[0]) for model in (old, new, target))
    assert abs(new - old).max() > 1e-3
    assert target == pytest.approx(0.99 * old + 0.01 * new, abs=1e-6)

    def inputs(**changes):
        representation = learner.representation._replace(**changes)
        return np.asarray(
            mappo.critic_inputs(learner._replace(representation=representation), last)
        )

    assert inputs().shape == (64, 7 + 4)
    assert (inputs(model=improved.representation.model) == inputs()).all()
    assert (inputs(target=improved.representation.model) != inputs()).any()


def test_a_win_in_smax_is_a_battle_that_earns_its_bonus():
    pytest.importorskip("jaxmarl")
    from theorycheck.learners.neural.smax import Smax

    with pytest.raises(InputError, match="its maps are 3m"):
        Smax("corridor")

    # Shoot the first enemy in range, or else walk east.
    positions = teams.start(Smax("3m"), 64, jax.random.key(0))
    actor = Network([positions.view.observations.shape[-1], 8], np.random.default_rng(0))
    tastes = jnp.array([0.0, 1, 0, 0, 0, 4, 3, 2])
    actor = jax.tree.unflatten(jax.tree.structure(actor), [0 * actor.weights[0], tastes])
    key = jax.random.key(1)
    _, rollout = teams.roll_out(Smax("3m"), 40, actor, positions, positions, True, key)
    rewards, over, won = map(np.asarray, rollout.feedback)
    assert 0 < won.sum() < over.sum()
    assert (won == (rewards > 1)).all()
    assert over[won].all()
