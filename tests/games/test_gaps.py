from dataclasses import replace
from itertools import product
from math import prod

import numpy as np
import pytest

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.errors import InputError
from theorycheck.games import POMG, Policy
from theorycheck.games.gaps import best_response, gaps
from theorycheck.games.laws import values
from theorycheck.games.policies import history_count, joint_policy, uniform_policy
from theorycheck.instances.random_games import random_game, random_policy

SEES = ["private", "joint", "state"]


def instance(seed, states, observations, actions, horizon):
    rng = np.random.default_rng(seed)
    game = random_game(rng, states, observations, actions, horizon)
    game = replace(game, rewards=rng.random(game.full_rewards.shape))
    private = [random_policy(rng, *own, horizon) for own in zip(observations, actions, strict=True)]
    return game, private, random_policy(rng, prod(observations), prod(actions), horizon)


def best_by_recursion(game, policy, i, concept, sees):
    """Follow single paths, group them by all that the deviator has seen, and try each action."""

    def best(h, paths):
        if h == game.horizon:
            return 0
        groups = {}
        for weight, history, s in paths:
            for (o, seen), told in product(enumerate(np.ndindex(game.observations)), joints):
                chance = (
                    game.emissions[h, s, *seen] * policy.step(h)[history, o, joints.index(told)]
                )
                view = {"private": seen[i], "joint": (history, o), "state": (history, o, s)}[sees]
                group = groups.setdefault((view, told[i] if concept == "ce" else None), [])
                group.append((weight * chance, history, s, o, seen, told))
        return sum(max(try_(h, g, a) for a in range(game.actions[i])) for g in groups.values())

    def try_(h, group, own):
        total, paths = 0, []
        for weight, history, s, o, seen, told in group:
            played = (*told[:i], own, *told[i + 1 :])
            total += weight * game.full_rewards[i, h, s, *seen, *played]
            grown = (history * policy.observations + o) * policy.actions + joints.index(played)
            moves = game.transitions[h, s, *played]
            paths += [(weight * p, grown, after) for after, p in enumerate(moves)]
        return total + best(h + 1, paths)

    joints = list(np.ndindex(game.actions))
    return best(0, [(p, 0, s) for s, p in enumerate(game.initial)])


@pytest.mark.parametrize("sees", SEES)
@pytest.mark.parametrize("concept", ["cce", "ce"])
@pytest.mark.parametrize(
    "sizes", [(2, (2, 2), (2, 3), 2), (2, (1, 2, 2), (2, 2, 1), 2), (1, (2, 1), (2, 2), 3)]
)
def test_gaps_of_a_correlated_policy_agree_with_recursion_on_paths(sizes, concept, sees):
    game, _, policy = instance(0, *sizes)
    best = [best_by_recursion(game, policy, i, concept, sees) for i in range(game.players)]
    assert np.allclose(gaps(game, policy, concept, sees), best - values(game, policy), atol=1e-12)


def test_the_best_response_beats_every_deterministic_policy():
    game, (other, _), _ = instance(1, 3, (2, 2), (3, 2), 2)
    tables = np.eye(2)[np.array(list(np.ndindex((2,) * 10)))].reshape(-1, 5, 2, 2)
    best = max(values(game, [other, Policy(table)])[1] for table in tables)
    response = best_response(game, [other, uniform_policy(2, 2, 2)], 1)
    assert values(game, [other, response])[1] == pytest.approx(best, abs=1e-12)
    assert gaps(game, [other, response])[1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("sizes", [(2, (2, 1), (2, 2), 3), (2, (2, 1, 2), (2, 3, 2), 2)])
def test_gaps_add_up_to_the_nash_conv_of_openspiel(sizes):
    pyspiel = pytest.importorskip("pyspiel")
    from benchmarks.open_spiel_peer import as_open_spiel

    game, policies, _ = instance(2, *sizes)
    theirs = pyspiel.nash_conv(*as_open_spiel(game, policies))
    assert theirs > 0.05
    assert gaps(game, policies).sum() == pytest.approx(theirs, abs=1e-9)


def test_knowing_more_never_hurts_and_independent_advice_is_worth_nothing():
    game, private, policy = instance(3, 3, (2, 2), (2, 2), 3)
    table = np.array([[gaps(game, policy, c, sees) for sees in SEES] for c in ("cce", "ce")])
    assert (np.diff(table, axis=0) >= -1e-12).all()
    assert (np.diff(table, axis=1) > 0).all()
    assert np.allclose(gaps(game, private, "ce"), gaps(game, private, "ne"))
    assert np.allclose(gaps(game, joint_policy(private)), gaps(game, private))


def test_a_blind_guess_has_a_gap_of_one_half_only_if_the_deviator_sees_the_state():
    with exact_mode():
        stay = np.eye(2, dtype=int)[None, :, None, :].repeat(2, axis=2)
        paid = np.eye(2, dtype=int).reshape(1, 1, 2, 1, 2)
        game = POMG(exact(["1/2", "1/2"]), exact([[[1], [1]]]), exact(stay), exact(paid))
        guess = [Policy(exact([[["1/3", "2/3"]]]))]
        assert [str(gaps(game, guess, "ce", sees)[0]) for sees in SEES] == ["0", "0", "1/2"]


@pytest.mark.parametrize("sees", SEES)
def test_exact_gaps_are_rational_and_agree_with_floats(sees):
    rng = np.random.default_rng(4)

    def rows(*shape):
        counts = exact(rng.integers(1, 6, shape))
        return counts / counts.sum(axis=-1, keepdims=True)

    parts = [rows(2), rows(2, 2, 4).reshape(2, 2, 2, 2), rows(2, 2, 2, 2, 2)]
    parts.append(rows(2, 2, 2, 1, 1, 2, 2))
    table = rows(history_count(4, 4, 2), 4, 4)
    with exact_mode():
        found = gaps(POMG(*parts), Policy(table), "ce", sees)
        assert best_response(POMG(*parts), Policy(table), 0).table.dtype == object
    assert all(gap.is_rational for gap in found)
    rounded = gaps(POMG(*map(to_float, parts)), Policy(to_float(table)), "ce", sees)
    assert np.allclose(to_float(found), rounded)


def test_bad_requests_are_named():
    game, policies, _ = instance(5, 2, (2, 2), (2, 2), 2)
    with pytest.raises(InputError, match="private, joint, state, not 'all'"):
        gaps(game, policies, sees="all")
    with pytest.raises(InputError, match="unknown concept 'nash'"):
        gaps(game, policies, "nash")
    with pytest.raises(InputError, match=r"players are 0\.\.1, not 2"):
        best_response(game, policies, 2)
    long = random_game(np.random.default_rng(0), 2, (2, 2), (2, 2), 8)
    with pytest.raises(InputError, match="too large"):
        gaps(long, [uniform_policy(2, 2, 8)] * 2)
