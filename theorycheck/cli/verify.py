"""`theorycheck verify`: re-check stored witnesses."""

from pathlib import Path

import click

from theorycheck.claims.loading import is_bundled, load_paper
from theorycheck.claims.paper import Paper
from theorycheck.decide.verify import has_witness, verify_claim
from theorycheck.declarations import set_options
from theorycheck.errors import InputError
from theorycheck.results import ClaimResult, Results
from theorycheck.runs.files import find_results, read_results


def _paper_of(results: Results, file: Path, given: str | None) -> Paper:
    """A results file may come from anyone, so the only code that it can choose is our own."""
    named = results.argument or results.paper
    if not (given or is_bundled(named)):
        raise InputError(
            f"{file} is not about a bundled paper, so name its file of claims too: "
            "theorycheck verify DIR PAPER"
        )
    set_options(results.options)
    return load_paper(given or named)


def _problem(result: ClaimResult, results: Results, paper: Paper, folder: Path) -> str | None:
    origin = results.carried_over.get(result.name, results)
    if origin.game:
        from theorycheck.instances.own_game import narrow

        is_copy = origin.game.startswith("game/")
        game = folder / "game" / Path(origin.game).name if is_copy else origin.game
        paper = narrow(paper, game, origin.horizon)
    claim = next((claim for claim in paper.claims if claim.name == result.name), None)
    return verify_claim(claim, result) if claim else "the paper has no claim of this name"


def _failures(results: Results, paper: Paper, folder: Path) -> int:
    if results.source_hash != paper.source_hash:
        click.echo(
            f"{paper.name}: the claims' source differs from the one that gave these results."
        )
    stored, failures = [result for result in results.claims if has_witness(result)], 0
    for result in stored:
        problem = _problem(result, results, paper, folder)
        failures += problem is not None
        outcome = f"FAILED  {result.name}: {problem}" if problem else f"ok      {result.name}"
        click.echo("".join(filter(str.isprintable, outcome)))
    click.echo(f"{paper.name}: {len(stored) - failures} of {len(stored)} witnesses stand.")
    return failures


@click.command("verify")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("paper", required=False)
def command(folder: Path, paper: str | None) -> None:
    """Re-check stored witnesses in exact arithmetic. There is no search.

    DIR holds a results.json, or is its parent. PAPER is needed unless the paper is bundled, since
    no code that a results file names is ever run. The exit status is 1 if a witness fails.
    """
    stored = {file: read_results(file) for file in find_results(folder)}
    name = load_paper(paper).name if paper else None
    if name and len(stored) > 1:
        stored = {file: results for file, results in stored.items() if results.paper == name}
        if not stored:
            raise InputError(f"{folder} holds no results for {name}")
    failures = 0
    for file, results in stored.items():
        if any(map(has_witness, results.claims)):
            failures += _failures(results, _paper_of(results, file, paper), file.parent)
        else:
            click.echo(f"{file}: no witnesses to check.")
    if failures:
        raise SystemExit(1)
