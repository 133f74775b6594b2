"""The table of verdicts: a row for each result."""

from itertools import groupby

from theorycheck.findings.standing import PaperResult, Standing, grade_of
from theorycheck.report.view.badges import cell
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Badge, Group, Paragraph, Row, Span, parts_of
from theorycheck.report.view.prose import abbreviated, paragraph

#: For the filter, where a standing's own words are too long.
_IN_BRIEF = {
    Standing.REFUTED: "refuted as printed",
    Standing.READING: "refuted under a reading",
    Standing.STEP: "step refuted",
    Standing.SUSPICIOUS: "suspicious",
    Standing.INCONSISTENT: "inconsistent study",
    Standing.ERROR: "error",
    Standing.DEPENDS: "refuted premise",
    Standing.UNTESTED: "untested",
    Standing.INDIRECT: "checked indirectly",
    Standing.NOTE: "only a note",
}


def groups(context: Context) -> list[Group]:
    alike = groupby(context.audit.worst_first(), lambda result: result.standing)
    rows = {standing: [_row(each, context) for each in members] for standing, members in alike}
    return [
        Group(
            heading=standing.words.capitalize(),
            brief=_IN_BRIEF.get(standing, standing.words),
            tag=standing.name.lower(),
            tone=standing.tone,
            size=len(rows[standing]),
            rows=rows[standing],
        )
        for standing in rows
    ]


def key(groups: list[Group]) -> Paragraph:
    """Only the words and marks that the table uses."""
    rows = list(parts_of(groups, Row))
    badges = " ".join(badge.text for badge in parts_of(groups, Badge))
    marks = {
        "A cell has the worst verdict on the result's claims under that kind of reading.": True,
        "“2 of 4” counts the claims that have it.": " of " in badges,
        "† marks a claim that adds something to the printed words, such as a value for a "
        "constant.": "†" in badges,
        "A step is a line of the proof, and a result may be true though a step fails.": "step"
        in badges,
        "The best plea is the kindest reading that the authors could ask for.": any(
            row.other for row in rows
        ),
        "A variant is another reading of what survived as printed.": "variant" in badges,
        "Refuted premises are refuted results that the proof uses, directly or not.": any(
            row.rests_on for row in rows
        ),
    }
    said = [words for words, is_used in marks.items() if is_used]
    terms = Span("How to read this report", target="terms")
    return paragraph(*said, terms, "explains the verdicts and the grades of evidence.")


def _row(result: PaperResult, context: Context) -> Row:
    return Row(
        label=result.label,
        names=f"{result.label}; {abbreviated(result.label)}",
        own_anchor=context.rows[result.label],
        anchor=context.sections.get(result.label, ""),
        printed=cell(result, "printed"),
        other=cell(result, "plea", "other"),
        repaired=cell(result, "repaired"),
        evidence=grade_of(result),
        rests_on=_premises(result.rests_on),
    )


def _premises(refuted: list[str]) -> str:
    """The nearest, and how many more."""
    if not refuted:
        return ""
    return abbreviated(refuted[0]) + f" and {len(refuted) - 1} more" * (len(refuted) > 1)
