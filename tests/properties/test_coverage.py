"""Each audit covers its paper, and a reader can find any claim from its label."""

import inspect
import re

import pytest

from theorycheck.bundled import BUNDLED
from theorycheck.claims.loading import load_paper

NUMBERED = {
    "policy-regret": {
        "Lemma": range(1, 13),
        "Proposition": range(1, 5),
        "Corollary": range(1, 4),
        "Theorem": range(1, 3),
    },
    "low-rank": {
        "Lemma": [5, 12, 13, *range(15, 21), 22, *range(34, 40), *range(42, 49), *range(51, 57)],
        "Theorem": [6, 7, 10, 14, 21, 23, 24, 29, 33, 40, 41, 49, 50],
    },
}


def result_of(label):
    return label.partition(" (")[0]


@pytest.fixture(scope="module", params=BUNDLED)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def paper(name):
    return load_paper(name)


def test_every_numbered_result_has_an_entry(name, paper):
    numbered = {f"{kind} {n}" for kind, numbers in NUMBERED[name].items() for n in numbers}
    entries = {result_of(entry.label) for entry in (*paper.entries, *paper.notes)}
    assert numbered <= set(paper.statements) <= entries


def test_every_claim_has_words_and_a_formula(paper):
    assert [claim.name for claim in paper.claims if not (claim.description and claim.tex)] == []


def test_every_claim_is_a_plain_function_under_its_literal_label(paper):
    sources = [file.read_text("utf-8") for file in paper.path.glob("*.py")]
    for claim in paper.claims:
        assert inspect.getclosurevars(claim.function).nonlocals == {}, claim.name
        (source,) = (each for each in sources if re.search(rf"^def {claim.name}\(", each, re.M))
        assert f'"{claim.label}"' in source, claim.name


def test_only_steps_fail_beside_a_definition(paper):
    beside = [claim for claim in paper.claims if claim.label.startswith("Definition")]
    assert {claim.scope for claim in beside if claim.expect != "survived"} == {"step"}


def test_no_true_lemma_of_the_low_rank_paper_is_shown_as_resting_on_a_failure():
    paper = load_paper("low-rank")
    failed = {claim.label for claim in paper.claims if claim.expect == "refuted"}
    failed |= set(map(result_of, failed))
    true = {*(f"Lemma {n}" for n in (22, 42, 51, 55, 56)), "Equation 21", "Equation 34"}
    reached = set(true)
    for _ in paper.statements:
        for entry in [*paper.claims, *paper.notes]:
            if reached & {entry.label, result_of(entry.label)}:
                reached |= set(entry.uses)
    assert reached > true
    assert not reached & failed
