"""`theorycheck list`: papers, and their claims."""

import click

from theorycheck.bundled import BUNDLED
from theorycheck.claims.loading import load_paper
from theorycheck.claims.paper import Study


@click.command("list")
@click.argument("papers", nargs=-1, metavar="[PAPER]...")
def command(papers: tuple[str, ...]) -> None:
    """List a paper's claims and studies; with no PAPER, those of the bundled papers."""
    for paper in [load_paper(argument) for argument in papers or BUNDLED]:
        click.secho(f"{paper.name}: {paper.title}", bold=True)
        name_width = max((len(entry.name) for entry in paper.entries), default=0)
        for entry in paper.entries:
            kind = "study, " if isinstance(entry, Study) else ""
            click.echo(f"  {entry.name:{name_width}}  {entry.label} [{kind}{entry.reading}]")
        for note in paper.notes:
            click.echo(f"  {'':{name_width}}  {note.label} [note]")
        checked = {entry.label.partition("(")[0].rstrip() for entry in paper.entries}
        for label in (label for label in paper.stubs if label not in checked):
            click.echo(f"  {'':{name_width}}  {label} [not yet checked]")
        click.echo()
