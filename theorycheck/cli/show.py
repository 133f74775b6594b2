"""`theorycheck show`: one claim in full."""

import textwrap
from pathlib import Path

import click

from theorycheck.checking.samples import sample_witnesses
from theorycheck.claims.loading import load_paper
from theorycheck.claims.paper import Claim, Paper
from theorycheck.cli._claims import assignments, find_entry
from theorycheck.runs.files import RESULTS_FILE, read_results


def _section(title: str, *lines: str | None) -> None:
    if text := "\n".join(line for line in lines if line):
        click.secho(f"\n{title}", bold=True)
        click.echo(textwrap.indent(text, "  "))


def _last_verdict(paper: Paper, name: str, out: Path) -> list[str]:
    file = out / paper.name / RESULTS_FILE
    if not file.is_file():
        return [f"none: there is no {file}"]
    results = read_results(file)
    origin = results.carried_over.get(name, results)
    stale = ["The claims' source has changed since."] * (origin.source_hash != paper.source_hash)
    for claim in results.claims:
        if claim.name == name:
            grade = f" ({claim.evidence})" if claim.evidence else ""
            witness = [" ".join(assignments(claim.witness))] if claim.witness else []
            return [f"{claim.verdict}{grade}. {claim.reason}", *witness, *stale]
    for study in results.studies:
        if study.name == name:
            return [f"{study.outcome}. {study.reason}", *stale]
    return [f"none: {file} holds no result for it"]


@click.command("show")
@click.argument("paper_argument", metavar="PAPER")
@click.argument("name", metavar="CLAIM")
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    default="reports",
    metavar="DIR",
    help="Where `check` wrote its results.",
)
def command(paper_argument: str, name: str, out: Path) -> None:
    """Show one claim: its formula, domains, source, sample instances and last verdict.

    CLAIM is its name, or its label if no other claim has that label.
    """
    paper = load_paper(paper_argument)
    entry = find_entry(paper, name)
    click.secho(f"{entry.label} [{entry.reading}]: {entry.name}, at {entry.place}", bold=True)
    _section("Statement", entry.description, entry.tex)
    _section("Source", entry.source)
    if isinstance(entry, Claim):
        variables = entry.space.variables.items()
        _section("Variables", *(f"{each}: {domain.describe()}" for each, domain in variables))
        _section("Sample instances", *(" ".join(assignments(w)) for w in sample_witnesses(entry)))
    _section("Last verdict", *_last_verdict(paper, entry.name, out))
