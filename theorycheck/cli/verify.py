"""`theorycheck verify`: re-check stored witnesses."""

from pathlib import Path

import click

from theorycheck.bundled import is_bundled
from theorycheck.claims.loading import load_paper, locate
from theorycheck.claims.paper import Paper
from theorycheck.cli._options import name_value_pairs
from theorycheck.decide.verify import has_witness, verify_claim
from theorycheck.declarations import set_options
from theorycheck.errors import InputError
from theorycheck.results import Origin, Results
from theorycheck.runs.files import find_results, read_results
from theorycheck.runs.inputs import stored_game, stored_options
from theorycheck.runs.places import is_about


def _require_named(results: Results, file: Path, given: str | None) -> str:
    """A results file may come from anyone, so the only code that it can choose is our own."""
    named = results.argument or results.paper
    if not (given or is_bundled(named)):
        raise InputError(
            f"{file} is not about a bundled paper, so name its file of claims too: "
            "theorycheck verify DIR PAPER"
        )
    return given or named


class _Papers:
    """The paper as each stored run saw it: with that run's options, and on its game."""

    def __init__(self, argument: str, folder: Path, given: dict[str, str]) -> None:
        self._argument, self._folder, self._given = argument, folder, given
        self._loaded: dict[str, Paper] = {}

    def of(self, run: Origin | Results) -> Paper:
        stored = {name: x for name, x in run.options.items() if name not in self._given}
        options = stored_options(stored, self._folder) | self._given
        # The exact run executes the file again, so the options must stay in force.
        set_options(options)
        if (key := str((options, run.game, run.horizon))) not in self._loaded:
            paper = load_paper(self._argument)
            if run.game:
                from theorycheck.instances.own_game import narrow

                paper = narrow(paper, stored_game(run.game, self._folder), run.horizon)
            self._loaded[key] = paper
        return self._loaded[key]


def _failures(results: Results, papers: _Papers) -> int:
    if results.source_hash != papers.of(results).source_hash:
        click.echo(
            f"{results.paper}: the claims' source differs from the one that gave these results."
        )
    stored, failures = [result for result in results.claims if has_witness(result)], 0
    for result in stored:
        paper = papers.of(results.carried_over.get(result.name, results))
        claim = next((claim for claim in paper.claims if claim.name == result.name), None)
        problem = verify_claim(claim, result) if claim else "the paper has no claim of this name"
        failures += problem is not None
        outcome = f"FAILED  {result.name}: {problem}" if problem else f"ok      {result.name}"
        click.echo("".join(filter(str.isprintable, outcome)))
    click.echo(f"{results.paper}: {len(stored) - failures} of {len(stored)} witnesses stand.")
    return failures


def _about(paper: str, stored: dict[Path, Results]) -> dict[Path, Results]:
    """Two papers of one name have a folder each."""
    name, path = locate(paper)
    named = {file: results for file, results in stored.items() if results.paper == name}
    where = paper if is_bundled(paper) else str(path)
    return {file: named[file] for file in named if is_about(file.parent, where)} or named


@click.command("verify")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("paper", required=False)
@click.option(
    "--set",
    "options",
    multiple=True,
    callback=name_value_pairs,
    metavar="NAME=VALUE",
    help="In place of a stored option, such as the path of a folder.",
)
def command(folder: Path, paper: str | None, options: dict[str, str]) -> None:
    """Re-check stored witnesses in exact arithmetic. There is no search.

    DIR holds a results.json, or is its parent. PAPER is needed unless the paper is bundled, since
    no code that a results file names is ever run. The exit status is 1 if a witness fails.
    """
    stored = {file: read_results(file) for file in find_results(folder)}
    if paper and len(stored) > 1 and not (stored := _about(paper, stored)):
        raise InputError(f"{folder} holds no results for {paper}")
    failures = 0
    for file, results in stored.items():
        if any(map(has_witness, results.claims)):
            argument = _require_named(results, file, paper)
            failures += _failures(results, _Papers(argument, file.parent, options))
        else:
            click.echo(f"{file}: no witnesses to check.")
    if failures:
        raise SystemExit(1)
