"""The table of verdicts: a row for each result."""

from itertools import groupby

from theorycheck.findings.standing import PaperResult, grade_of
from theorycheck.findings.words import unique
from theorycheck.report.view.badges import cell
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Badge, Group, Row, parts_of
from theorycheck.report.view.prose import abbreviated


def groups(context: Context) -> list[Group]:
    return [
        Group(standing.words.capitalize(), standing.tone, [_row(r, context) for r in members])
        for standing, members in groupby(context.audit.worst_first(), lambda r: r.standing)
    ]


def key(groups: list[Group]) -> str:
    """Only the marks that the table uses."""
    badges = "".join(badge.text for badge in parts_of(groups, Badge))
    marks = {
        "Each column gives the worst verdict; 2/3 means two claims of three.": "/" in badges,
        "† As printed, with a qualification that the entry names.": "†" in badges,
        "Refuted premises are what the proof uses, directly or not: the nearest, and how many "
        "more.": any(row.rests_on for row in parts_of(groups, Row)),
    }
    return " ".join(words for words, is_used in marks.items() if is_used)


def _row(result: PaperResult, context: Context) -> Row:
    tags: list[str] = [claim.verdict for claim in result.claims]
    extra = {"study": result.studies, "note": result.notes, "no check": result.is_empty}
    return Row(
        label=result.label,
        anchor=context.sections.get(result.label, ""),
        printed=cell(result, "printed"),
        other=cell(result, "plea", "other"),
        repaired=cell(result, "repaired"),
        evidence=grade_of(result),
        rests_on=_premises(result.rests_on),
        tags=unique(tags + [tag for tag, present in extra.items() if present]),
    )


def _premises(refuted: list[str]) -> str:
    """The nearest, and how many more."""
    if not refuted:
        return ""
    nearest = abbreviated(refuted[0])
    if nearest.endswith("…") and " (" in nearest:
        nearest = nearest.partition(" (")[0] + " (part)"
    return nearest + f" +{len(refuted) - 1}" * (len(refuted) > 1)
