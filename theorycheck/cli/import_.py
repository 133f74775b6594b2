"""`theorycheck import`: from a paper to a file of stubs."""

import json
import os
from collections import Counter
from pathlib import Path

import click

from theorycheck.cli._terminal import one_line
from theorycheck.errors import InputError
from theorycheck.manuscripts import Manuscript, claims_file, read_manuscript
from theorycheck.manuscripts.proofs import dependants
from theorycheck.manuscripts.revision import Revision, compare

_STARTING_POINTS = 5
_LONGEST_LINE = 200


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="claims.py",
    show_default=True,
    help="The file of claims to write, or to add to.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the results, and write no file.")
def command(file: Path, output: Path, as_json: bool) -> None:
    """Start a file of claims from a paper's PDF, LaTeX or text.

    FILE is a PDF; a main .tex file, a folder or an arXiv archive; or text or Markdown. Each
    numbered result gets a stub. Nothing is ever overwritten: for a revised paper, the command says
    which statements have changed, and appends stubs for the new ones.
    """
    manuscript = read_manuscript(file)
    for doubt in manuscript.doubts:
        click.echo(one_line(doubt), err=True)
    if as_json:
        found = [
            {"label": s.label, "name": s.name, "statement": s.text, "page": s.page, "uses": s.uses}
            for s in manuscript.statements
        ]
        click.echo(json.dumps(found, indent=1))
        return
    if output.suffix != ".py":
        output = output.with_name(f"{output.name}.py")
    if output.exists():
        _revise(output, manuscript, _path_from(output, file))
        return
    _write(output, "x", claims_file.whole_file(manuscript, _path_from(output, file)))
    _say_what_was_found(manuscript)
    click.echo(f"\nWrote {output}, with a stub for each. Add claims to it, and run:")
    click.echo(f"  theorycheck check {output}")


def _path_from(output: Path, file: Path) -> str:
    try:
        return Path(os.path.relpath(file.resolve(), output.resolve().parent)).as_posix()
    except ValueError:  # On another drive.
        return file.resolve().as_posix()


def _write(file: Path, mode: str, text: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open(mode, encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None


def _say(line: str, indent: int = 0) -> None:
    line = one_line(line)
    click.echo(" " * indent + line[:_LONGEST_LINE] + "..." * (len(line) > _LONGEST_LINE))


def _say_what_was_found(manuscript: Manuscript) -> None:
    statements = manuscript.statements
    kinds = Counter(each.kind.lower() for each in statements).most_common()
    counts = [f"{n} {kind if n == 1 else kind.replace('ry', 'rie') + 's'}" for kind, n in kinds]
    click.secho(one_line(manuscript.title), bold=True)
    _say(f"Found {', '.join(counts)}.")
    if manuscript.left_out:
        _say(f"Of other kinds, and not imported: {', '.join(manuscript.left_out)}.")

    resting = dependants(statements)
    provable = [each for each in statements if each.kind not in ("Definition", "Assumption")]
    ranked = sorted(provable, key=lambda each: -len(resting[each.label]))[:_STARTING_POINTS]
    if not (ranked := [each for each in ranked if resting[each.label]]):
        click.echo("\nNo proof was seen to cite another result, so begin where you have doubts.")
        return
    click.echo("\nBegin with the results that most others rest on:")
    for each in ranked:
        users = resting[each.label]
        name = f" ({each.name})" * bool(each.name)
        where = f"page {each.page}" if each.page else each.place
        _say(f"{each.label}{name}, {where}, carries {len(users)}: {', '.join(users)}", indent=2)


def _revise(output: Path, manuscript: Manuscript, source: str) -> None:
    # A first import has no need of NumPy.
    from theorycheck.claims.loading import load_paper

    refusal = f"{output} exists, and is left as it is"
    try:
        paper = load_paper(output)
    except InputError as error:
        raise InputError(f"{refusal}; name another file with -o, or mend it: {error}") from None
    earlier = dict.fromkeys(paper.statements, "") | {k: v.text for k, v in paper.printed.items()}
    revision = compare(earlier, manuscript.statements)
    is_same_paper = revision.recognised or paper.title == manuscript.title
    if not ((paper.stubs or paper.source) and is_same_paper):
        raise InputError(f"{refusal}: it was not imported from this paper; name another with -o")
    # Every formula would seem changed, and a renumbered result would not be known again.
    if paper.source and _is_pdf(paper.source) != _is_pdf(source):
        raise InputError(
            f"{refusal}: it was imported from {paper.source}, and a PDF can be compared only with "
            "a PDF; give the new version in the same form, or name another file with -o"
        )

    _say_what_changed(revision)
    if not (revision.new or revision.renumbered or source != str(paper.source)):
        click.echo(f"There is nothing to add to {output}.")
        return
    home = next(m for m in paper.modules.values() if getattr(m, "__file__", "") == str(paper.path))
    variable = next(name for name, value in vars(home).items() if value is paper)
    manuscript.macros = {k: v for k, v in manuscript.macros.items() if paper.macros.get(k) != v}
    text = claims_file.addition(variable, manuscript, source, revision.renumbered, revision.new)
    _write(output, "a", text)
    stubs = f"{len(revision.new)} stub{'s' * (len(revision.new) != 1)}"
    click.echo(f"Added the new version to the end of {output}, with {stubs}.")


def _is_pdf(source: str | Path) -> bool:
    return Path(source).suffix.lower() == ".pdf"


def _say_what_changed(revision: Revision) -> None:
    for label, difference in revision.changed.items():
        _say(f"Changed: {label}: {difference}")
    for old, new in revision.renumbered.items():
        if old not in revision.removed:
            _say(f"Renumbered: {old} is now {new}")
    for label in revision.removed:
        _say(f"No longer in the paper: {label}")
    for each in revision.new:
        _say(f"New: {each.label}")
    if revision.changed:
        click.echo("Bring the claims on what changed up to date, and then its stub's `statement`.")
    else:
        click.echo("No statement has changed its wording.")
