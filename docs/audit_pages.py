"""Rewrites the causes and verdicts on each audit's page, from the reference results."""

from pathlib import Path

from theorycheck.bundled import BUNDLED
from theorycheck.findings import Review
from theorycheck.findings.standing import PaperResult
from theorycheck.report.markdown import referee_note
from theorycheck.report.view.badges import cell
from theorycheck.results import Results
from theorycheck.runs.files import read_results

DOCS = Path(__file__).parent
START = "<!-- Written by `make reference`, from here to the next such comment. -->"
END = "<!-- End of what `make reference` writes. -->"
COLUMNS = {
    "As printed": ["printed"],
    "Best plea or other reading": ["plea", "other"],
    "Repaired": ["repaired"],
}
KEY = """\
A cell has the worst [verdict](verdicts.md) under that kind of reading, and "2 of 4" counts the
claims that have it. A step is a line of the proof. † marks a claim that adds to the printed words,
such as a value for a constant."""


def row(result: PaperResult) -> list[str]:
    cells = (cell(result, *kinds) for kinds in COLUMNS.values())
    verdicts = ["; ".join(badge.text for badge in badges) for badges in cells]
    return [result.label, result.standing.words, *verdicts]


def table(review: Review) -> str:
    heads = ["Result", "Standing", *COLUMNS]
    rows = [heads, ["---"] * len(heads), *map(row, review.audit.results.values())]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def searches(results: Results) -> str:
    survivors = [claim for claim in results.claims if claim.verdict == "survived"]
    mutants = [mutant for claim in survivors for mutant in claim.mutants]
    caught = sum(mutant.caught for mutant in mutants)
    return (
        f"The audit has {len(results.claims)} claims and {len(results.studies)} studies. "
        f"Its {len(survivors)} survivors have {len(mutants)} mutants, of which the search caught "
        f"{caught} ({caught / len(mutants):.0%}). The report names each of the others."
    )


def page(name: str) -> str:
    """The page as it should be, with what it says before and after the written part."""
    results = read_results(DOCS.parent / "reports" / "reference" / name / "results.json")
    review = Review(results)
    _title, causes = referee_note(review).strip().split("\n\n", 1)
    before, rest = (DOCS / f"{name}.md").read_text("utf-8").split(START)
    _outdated, after = rest.split(END)
    written = [START, causes, "## Verdicts", KEY, table(review), searches(results), END]
    return before + "\n\n".join(written) + after


if __name__ == "__main__":
    for name in BUNDLED:
        (DOCS / f"{name}.md").write_text(page(name), "utf-8", newline="\n")
