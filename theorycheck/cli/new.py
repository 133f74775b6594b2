"""`theorycheck new`: a starter file."""

from importlib.resources import files
from pathlib import Path

import click

from theorycheck.errors import InputError


@click.command("new")
@click.argument("file", default="claims.py", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Start a file of claims for a paper of your own.

    FILE (claims.py by default) gets one commented claim of each kind. It is never overwritten.
    """
    if file.suffix != ".py":
        file = file.with_name(f"{file.name}.py")
    starter = files("theorycheck.cli").joinpath("starter.py.txt").read_text("utf-8")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(starter)
    except OSError as error:
        raise InputError(f"cannot create {file}: {error.strerror}") from None
    click.echo(f"Wrote {file}. Check it with: theorycheck check {file}")
