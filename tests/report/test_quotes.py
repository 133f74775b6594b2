"""An imported paper in the report: its own statements, its stubs, and the coverage."""

import html
import re

import msgspec
import pypdf
import pytest
import typst

from theorycheck import results as r
from theorycheck.findings import Review
from theorycheck.findings.standing import Standing
from theorycheck.manuscripts.quoting import quote_in
from theorycheck.report import write_report
from theorycheck.report.markdown import referee_note

USES = {"Lemma 1": [], "Lemma 2": ["Lemma 1"], "Lemma 3": [], "Theorem 1": ["Lemma 2"]}


@pytest.fixture
def results():
    return r.Results(
        paper="claims",
        title="Means",
        statements=list(USES),
        stubs=[r.Stub(label=label, uses=uses) for label, uses in USES.items()],
        printed=[r.Printed(label="Lemma 2", text="If $x$ is <b>real</b>,\n\n$$x^2 \\ge 0.$$")],
        claims=[r.ClaimResult(name="squares", label="Lemma 2", verdict="survived", source="pass")],
        studies=[],
    )


def pages(results, folder):
    write_report(results, folder)
    pdfs = (pypdf.PdfReader(folder / name) for name in ("report.pdf", "appendix.pdf"))
    return (folder / "report.html").read_text("utf-8"), *pdfs


def test_the_first_page_gives_the_coverage(results, tmp_path):
    said = (
        "Of the paper's 4 numbered results, 1 has a check. The rest are not yet checked. Going by "
        "what the proofs cite, Theorem 1 rests on 2 other results. Of these, Lemma 1 has no check."
    )
    page, short, _ = pages(results, tmp_path)
    assert said in html.unescape(page.partition("<main>")[0])
    assert said in (tmp_path / "referee.md").read_text("utf-8")
    assert "Lemma 1 has no check" in " ".join(short.pages[0].extract_text().split())
    quoted = re.search("<blockquote>.*?</blockquote>", page, re.DOTALL)[0]
    assert "&lt;b&gt;real" in quoted and 'class="formula' in quoted


@pytest.mark.parametrize("change", [{"reading_kind": "repaired"}, {"verdict": "error"}])
def test_a_repair_or_an_error_is_no_check(results, change):
    results.claims = [msgspec.structs.replace(results.claims[0], **change)]
    assert "none has a check" in Review(results).coverage


def test_a_stub_has_not_survived_and_passes_a_fault_on(results):
    assert Review(results).audit.results["Theorem 1"].standing is Standing.STUB
    results.claims = [r.ClaimResult(name="first", label="Lemma 1", verdict="refuted")]
    assert Review(results).audit.results["Lemma 1"].dependants == ["Lemma 2", "Theorem 1"]


def test_a_pdf_is_cropped_and_a_change_is_flagged(results, tmp_path):
    paper = b"Before.\n#pagebreak()\n*Lemma 2.* _A cube is never negative._"
    (tmp_path / "paper.pdf").write_bytes(typst.compile(paper))
    quote_in(results, tmp_path / "paper.pdf", pytest.fail)
    page, _, appendix = pages(results, tmp_path / "report")
    assert "Lemma 2 in the paper, page 2" in page and '<img src="data:image/png;base64,' in page
    assert any(each.images for each in appendix.pages)
    assert "The paper has changed Lemma 2 since" in Review(results).caveats[0]


def test_without_the_paper_the_stubs_are_quoted(results, tmp_path):
    before, warnings = list(results.printed), []
    quote_in(results, tmp_path / "gone.pdf", warnings.append)
    assert results.printed == before and "no such file" in warnings[0]


def test_a_stored_picture_that_is_none_stays_out(results, tmp_path):
    results.printed[0].picture, results.printed[0].width = "'/><script>", 100
    page, _, _ = pages(results, tmp_path)
    assert "<img" not in page and "&lt;b&gt;real" in page


def test_stubs_alone_give_no_all_clear(results):
    assert "found nothing refuted" in referee_note(Review(results))
    results.claims = []
    assert "found nothing refuted" not in referee_note(Review(results))


@pytest.mark.parametrize("has_changed", [True, False])
def test_a_fault_says_that_its_statement_has_changed(results, has_changed):
    results.claims = [r.ClaimResult(name="squares", label="Lemma 2", verdict="refuted")]
    results.printed[0].has_changed = has_changed
    fault = referee_note(Review(results)).partition("\n1. ")[2].splitlines()[0]
    assert ("has since changed this statement" in fault) == has_changed
