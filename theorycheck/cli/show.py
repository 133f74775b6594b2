"""`theorycheck show`: one claim in full."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import click

from theorycheck.bundled import is_bundled
from theorycheck.checking.samples import sample_witnesses
from theorycheck.claims.loading import load_paper
from theorycheck.claims.paper import Claim, Paper
from theorycheck.cli._claims import assignments, find_entry
from theorycheck.cli._terminal import one_line
from theorycheck.results import ClaimResult, Results
from theorycheck.runs.files import RESULTS_FILE, read_results
from theorycheck.runs.places import Question


def _section(title: str, *lines: str | None) -> None:
    if text := "\n".join(line for line in lines if line):
        click.secho(f"\n{title}", bold=True)
        click.echo(textwrap.indent(text, "  "))


def _results_file(paper: Paper, argument: str, out: Path) -> Path | None:
    """Of a plain run on this paper, and not on another of its name."""
    header = Results(
        paper=paper.name, title=paper.title, source_hash=paper.source_hash, claims=[], studies=[]
    )
    where = argument if is_bundled(argument) else str(paper.path)
    folder = Question(where, header, [entry.name for entry in paper.entries]).earlier_place(out)
    return folder / RESULTS_FILE if folder and (folder / RESULTS_FILE).is_file() else None


def _mutants(claim: ClaimResult) -> Iterator[str]:
    for mutant in claim.mutants:
        outcome = "caught    " if mutant.caught else "not caught"
        yield f"{outcome}  without {one_line(mutant.words)}, {mutant.place}"
        if mutant.witness:
            yield f"{'':12}at {' '.join(assignments(mutant.witness))}"


def _last_verdict(paper: Paper, name: str, file: Path) -> list[str]:
    results = read_results(file)
    if results.carried_over.get(name, results).source_hash != paper.source_hash:
        return [f"none: the claims' source has changed since {file} was written"]
    notes = [f"With --set {option}={value}" for option, value in results.options.items()]
    notes += ["This is from a run before the latest."] * (name in results.carried_over)
    for claim in results.claims:
        if claim.name == name:
            grade = f" ({claim.evidence})" if claim.evidence else " (untested)" * claim.is_untested
            witness = [" ".join(assignments(claim.witness))] if claim.witness else []
            witness += [f"Pattern: {claim.pattern}."] * bool(claim.pattern)
            return [f"{claim.verdict}{grade}. {claim.reason}", *witness, *_mutants(claim), *notes]
    for study in results.studies:
        if study.name == name:
            return [f"{study.outcome}. {study.reason}", *notes]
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
    helpers = paper.helpers()
    named = [helpers.listings[number] for number in helpers.of(entry.function)]
    _section("Source", entry.source)
    if named:
        _section("Helpers and values", *(f"{each.name}, at {each.place}" for each in named))
    if isinstance(entry, Claim):
        variables = entry.space.variables.items()
        _section("Variables", *(f"{each}: {domain.describe()}" for each, domain in variables))
        _section("Sample instances", *(" ".join(assignments(w)) for w in sample_witnesses(entry)))
    file = _results_file(paper, paper_argument, out)
    nothing = [f"none: {out} holds no run on this very file, without --game or --search-only"]
    _section("Last verdict", *(_last_verdict(paper, entry.name, file) if file else nothing))
