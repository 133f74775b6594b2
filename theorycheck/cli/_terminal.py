"""Text for the terminal, in which a user's labels and messages stay text."""

from collections.abc import Sequence

import click

COLOURS = {
    "refuted": "red",
    "inconsistent": "red",
    "error": "magenta",
    "suspicious": "yellow",
    "vacuous": "yellow",
    "inconclusive": "cyan",
    "no power": "cyan",
    "survived (untested)": "cyan",
    "survived": "green",
    "consistent": "green",
}
#: A longer cell pushes its own row to the right, rather than every row.
WIDEST_COLUMN = 40


def one_line(text: str) -> str:
    """Without line breaks or escape codes."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """One line a row and nothing cut off, so that the output can be searched."""
    table = [[one_line(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(len, column)), WIDEST_COLUMN) for column in zip(*table, strict=True)]
    for number, row in enumerate(table):
        cells = [
            coloured(cell) + " " * (width - len(cell))
            for cell, width in zip(row, widths, strict=True)
        ]
        click.secho("  ".join(cells).rstrip(), bold=True if number == 0 else None)


def coloured(text: str) -> str:
    """A verdict or an outcome in its colour; other text as it is."""
    verdict = text.removesuffix(" *")
    colour = COLOURS.get(verdict) or COLOURS.get(verdict.partition(" (")[0])
    return click.style(text, fg=colour) if colour else text
