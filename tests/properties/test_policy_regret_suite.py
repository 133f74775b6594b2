"""The policy-regret suite covers the paper, and its helpers give the known numbers."""

from collections import defaultdict

import numpy as np
import pytest
import sympy

from theorycheck.claims.loading import load_paper
from theorycheck.games import POMG
from theorycheck.games.laws import player_law
from theorycheck.games.policies import reactive_policy

NUMBERED = [
    f"{kind} {number}"
    for kind, count in {"Lemma": 12, "Proposition": 4, "Corollary": 3, "Theorem": 2}.items()
    for number in range(1, count + 1)
]
STEPS = [
    *(f"Equation {number}" for number in (2, 3, 4, 11, 12, 17, 25, 26)),
    *(f"Lemma 1 (part {number})" for number in range(1, 5)),
    *(f"Theorem 2 (part {number})" for number in ("i", "ii", "iii")),
    "Example 1 (the note after it)",
    "Lemma 9 (controlled-mass bound)",
    "Proposition 3 (pseudo-inverse bound)",
]


@pytest.fixture(scope="module")
def paper():
    return load_paper("policy-regret")


def result_of(label):
    return label.partition(" (")[0]


def module(paper, name):
    return next(each for key, each in paper.modules.items() if key.endswith(name))


def test_every_numbered_result_and_weighty_step_is_run(paper):
    assert len(NUMBERED) == 21
    assert set(NUMBERED) <= set(paper.statements)
    statements = [claim for claim in paper.claims if claim.scope == "statement"]
    assert set(NUMBERED) <= {result_of(entry.label) for entry in (*statements, *paper.studies)}
    assert set(STEPS) <= {claim.label for claim in paper.claims}


def test_every_other_statement_is_run_or_has_a_note(paper):
    entries = (*paper.claims, *paper.studies, *paper.notes)
    assert set(paper.statements) <= {result_of(entry.label) for entry in entries}


def test_every_claim_has_words_and_a_formula(paper):
    assert [claim.name for claim in paper.claims if not (claim.description and claim.tex)] == []


def test_every_printed_failure_comes_with_a_repair_that_should_survive(paper):
    repaired, failed = defaultdict(bool), set()
    for claim in paper.claims:
        if claim.reading.startswith("as printed") and claim.expect != "survived":
            failed.add(result_of(claim.label))
        elif claim.reading.startswith("repaired"):
            repaired[result_of(claim.label)] |= claim.expect == "survived"
    assert sorted(result for result in failed if not repaired[result]) == []


def test_the_projected_opponent_of_equation_4(paper):
    equation = module(paper, "equation_04")
    (example,) = equation.informed_opponent()
    game, policy, response = (example[name] for name in ("game", "policy", "response"))
    # The opponent always cancels the bit. A blind one gets it right half of the time.
    assert player_law(game, [policy, response]).tolist() == [0.5, 0, 0.5, 0]
    assert np.allclose(equation.augmented_law(game, policy, response, equation.given_history), 0.25)


def test_the_printed_channel_of_lemma_7_factorises_a_real_game(paper):
    channel, rng = module(paper, "lemma_07").printed_channel, np.random.default_rng(0)
    initial, reply = rng.dirichlet([1, 1], 2)
    rule, W = rng.dirichlet([1, 1], (2, 2))
    signals = rng.dirichlet([1, 1], (2, 2, 2))
    emissions = np.array([np.eye(2)] * 2)[..., None]
    game = POMG(initial, emissions, np.array([signals @ W] * 2), np.zeros((1,) * 7))
    profile = [reactive_policy(np.array([rule] * 2)), reactive_policy(np.array([[reply]] * 2))]
    middles = channel(signals, reply, rule, initial).reshape(-1, 2) @ W
    product = np.array([channel(signals, reply, rule, v).sum(axis=-1) for v in middles])
    assert product.reshape(-1) == pytest.approx(player_law(game, profile))


def test_the_symbols_of_the_proofs_do_not_commute(paper):
    equation = module(paper, "equation_11")
    G, G_true, W, W_true = equation.noncommuting("G G_true W W_true")
    lhs, _ = equation.split_sides(G, G_true, W, W_true)
    _, reversed_rhs = equation.split_sides(W, W_true, G, G_true)
    assert sympy.expand((lhs - reversed_rhs)[0]) != 0
