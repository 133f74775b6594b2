"""How `check` ends: the findings in brief, and where to read more."""

from pathlib import Path

import click

from theorycheck.cli._terminal import one_line
from theorycheck.findings import Review
from theorycheck.findings.words import Text, marked
from theorycheck.formulas import in_one_line
from theorycheck.results import Results
from theorycheck.runs.files import RESULTS_FILE


def _bare(text: Text) -> str:
    return "".join(in_one_line(p.text) if p.style == "math" else p.text for p in text)


def print_findings(results: Results) -> None:
    review = Review(results)
    lines = [*review.caveats, _bare(review.standing) or review.counts]
    lines += [f"{point.number}. {_bare(point.heading)}" for point in review.points]
    lines += [*map(_bare, review.rest), *filter(None, [review.coverage]), *review.lapses]
    click.echo()
    click.secho(one_line(f"Findings on {review.title}"), bold=True)
    for line in lines:
        click.echo(one_line(_bare(marked(line))))
    click.echo()


def print_paths(folder: Path, *, has_report: bool) -> None:
    click.echo(f"Results: {folder / RESULTS_FILE}")
    if has_report:
        click.echo(f"Review: {folder / 'referee.md'}")
        pdfs = [name for name in ("report.pdf", "appendix.pdf") if (folder / name).is_file()]
        click.echo(f"Report: {folder / 'report.html'} (and {', '.join(pdfs)})")
