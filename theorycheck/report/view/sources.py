"""The code behind a verdict: a check's own source, and the helpers and values that it names."""

from theorycheck.findings.standing import Check
from theorycheck.report.view.model import Code, Paragraph, Span
from theorycheck.results import Results


def source(check: Check) -> Code | None:
    if not check.source:
        return None
    return Code(check.place or check.name, check.source.rstrip(), "python")


def links_to_helpers(check: Check, results: Results) -> Paragraph | None:
    spans: list[Span] = []
    for number in _named_by(check, results):
        lead = Span(", " if spans else "Helpers and values: ")
        spans += [lead, Span(results.listings[number].name, "code", _anchor(number))]
    return Paragraph(spans, aside=True) if spans else None


def helpers(results: Results) -> list[Code]:
    """Each once, file by file. A partial run has only those that its checks name."""
    checks: list[Check] = [*results.claims, *results.studies]
    named = {n: results.listings[n] for check in checks for n in _named_by(check, results)}

    def position(number: int) -> tuple[bool, str, str]:
        file, _, line = named[number].place.rpartition(":")
        return "/" in file, file, line.zfill(9)

    return [
        Code(f"{named[n].name}, at {named[n].place}", named[n].text, "python", _anchor(n))
        for n in sorted(named, key=position)
    ]


def _named_by(check: Check, results: Results) -> list[int]:
    return [n for n in results.helpers.get(check.name, []) if 0 <= n < len(results.listings)]


def _anchor(number: int) -> str:
    return f"Helper-{number}"
