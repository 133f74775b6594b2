"""The bundled papers' reviews, from the stored verdicts and the causes as they are declared now."""

from pathlib import Path

import msgspec
import pytest

from theorycheck.bundled import BUNDLED
from theorycheck.claims.loading import load_paper
from theorycheck.findings import Review
from theorycheck.report.markdown import referee_note
from theorycheck.runs.files import read_results

REFERENCE = Path(__file__).parents[2] / "reports" / "reference"


@pytest.mark.parametrize("name", BUNDLED)
def test_the_causes_account_for_every_finding_on_one_page(name):
    paper = load_paper(name)
    results = msgspec.structs.replace(
        read_results(REFERENCE / name / "results.json"),
        conventions=paper.conventions,
        main_results=paper.main_results,
        causes=paper.declared_causes,
        transcribed_by=paper.transcribed_by,
    )
    review = Review(results)
    assert review.lapses == []
    assert [cause.title for cause in review.causes if not cause.declared] == []
    note = referee_note(review)
    assert len(note.split()) <= 800
    assert "by a language model" in note
    assert r"\$" not in note, "a formula cannot be typeset"


@pytest.mark.parametrize("name", BUNDLED)
def test_a_cause_names_only_claims_that_are_expected_to_bear_it_out(name):
    paper = load_paper(name)
    expected = {entry.name: entry.expect for entry in paper.entries}
    for cause in paper.declared_causes:
        assert cause.rests_on.items() <= expected.items(), cause.title
        assert {expected[repair] for repair in cause.repairs} <= {"survived"}, cause.title
