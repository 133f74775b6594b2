import numpy as np
import pytest
from hypothesis import given, settings

import theorycheck as tc
from theorycheck.games.laws import values
from theorycheck.instances import domains
from theorycheck.instances.random_games import random_game


@settings(max_examples=20, database=None, derandomize=True, deadline=None)
@given(
    tc.strategy(
        n=tc.Size(1, 3),
        steps=tc.Size(1, 2),
        game=domains.pomgs("n", ("n", 2), (2, "n"), "steps", rewards_on=("observation",)),
        first=domains.policies("n", 2, "steps"),
        second=domains.policies(2, "n", "steps"),
    )
)
def test_games_and_policies_fit_together_under_any_size_names(instance):
    game, n = instance["game"], instance["n"]
    assert game.rewards.shape == (2, instance["steps"], 1, n, 2, 1, 1)
    earned = values(game, [instance["first"], instance["second"]])
    assert ((earned >= 0) & (earned <= instance["steps"] + 1e-9)).all()


def test_sizes_of_a_users_game():
    game = random_game(np.random.default_rng(0), 3, (2, 4), (2, 2), 5)
    assert domains.pomgs("S", (2, "O"), ("A", "A"), "H").sizes_of(game) == (
        {"S": 3, "H": 5, "O": 4, "A": 2}
    )
    assert domains.pomgs("S", ("O", "O"), ("A", "A"), "H").sizes_of(game) is None
    assert domains.pomdps("S", "O", "A", "H").sizes_of(game) is None


def test_bad_domains_are_named():
    with pytest.raises(tc.InputError, match="not on \\['weather'\\]"):
        domains.pomdps(2, 2, 2, 2, rewards_on=["weather"])
    with pytest.raises(tc.InputError, match="one size of observations"):
        domains.pomgs(2, (2,), (2, 2), 2)


paper = tc.Paper("Claims on the ready domains")


@paper.claim("True for chains", cost=20)
@tc.forall(S=tc.Size(1, 3), chain=domains.markov_chains("S"), other=tc.Simplex("S"))
def a_step_contracts(chain, other):
    return tc.le(tc.tv(chain.law(1), other @ chain.transitions), tc.tv(chain.initial, other))


@paper.claim("False for MDPs", expect="refuted", cost=20)
@tc.forall(S=tc.Size(1, 3), mdp=domains.mdps("S", 2), policy=tc.Simplex("S", 2))
def values_are_at_most_one(mdp, policy):
    return tc.le(mdp.values(policy, 0.5), 1)


@paper.claim("False for POMDPs", expect="refuted", cost=20)
@tc.forall(H=tc.Size(1, 2), game=domains.pomdps(2, 2, 2, "H"), policy=domains.policies(2, 2, "H"))
def totals_are_at_most_one(game, policy):
    return tc.le(values(game, [policy])[0], 1)


def test_claims_on_the_domains_get_exact_verdicts():
    verdicts = [(result.verdict, result.evidence) for result in tc.check(paper, effort="quick")]
    assert verdicts == [("survived", None), ("refuted", "exact"), ("refuted", "exact")]
