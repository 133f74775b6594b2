"""The functions and sets of a witness: the table, why it is one, and its picture."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from theorycheck.findings.numbers import short
from theorycheck.report.figures.drawing import Drawing
from theorycheck.report.figures.members import function_plot, set_plot
from theorycheck.report.view.context import Context
from theorycheck.report.view.model import Beside, Block, Table, Tables
from theorycheck.report.view.prose import paragraph, strong
from theorycheck.report.view.tables import MAX_WIDTH, tabulate
from theorycheck.results import ClaimResult, Member

_HEADS = {"points": "point x", "gradients": "gradient g", "values": "value f"}


def _cell(entry: Any) -> str:
    if not isinstance(entry, list):
        return short(entry)
    return short(entry[0]) if len(entry) == 1 else f"({', '.join(map(short, entry))})"


def _tables(name: str, columns: dict[str, Any]) -> list[Table]:
    """A row for each point, or where that is too wide, a table for each column."""
    rows = [[str(i), *map(_cell, row)] for i, row in enumerate(zip(*columns.values(), strict=True))]
    if sum(max(map(len, column)) + 3 for column in zip(*rows, strict=True)) > MAX_WIDTH:
        return tabulate({name: columns}).tables
    return [Table("", ["row", *(_HEADS[part] for part in columns)], rows, stubs=1)]


def _floats(texts: Any) -> Any:
    return np.vectorize(lambda text: float(Fraction(text)))(texts)


def _picture(name: str, member: Member, columns: dict[str, Any]) -> tuple[str, Drawing] | None:
    points = _floats(columns["points"])
    if member.heights:
        what = "The graph" if len(member.axes) == 1 else "Level sets"
        drawing = function_plot(name, member, points, _floats(columns["values"]))
        return f"{what} of {name}, with the rows of its table.", drawing
    if "values" in columns or points.shape[1] > 2:
        return None
    rings = " A ring is a point that the claim projects." * bool(member.projections)
    return f"The set {name}, with the rows of its table.{rings}", set_plot(member, points)


def members(claim: ClaimResult, context: Context) -> Iterator[Block]:
    for name, member in claim.members.items():
        columns = (claim.witness or {})[name]
        kind = "function" if "values" in columns else "set"
        tables = _tables(name, columns)
        yield Tables(f"The {kind} {name}", tables)
        is_rounded = any("≈" in cell for table in tables for row in table.rows for cell in row)
        rounded = "Numbers marked ≈ are rounded here; results.json has them exactly." * is_rounded
        why = paragraph(strong(f"Why this is a {kind} of the class."), member.why, rounded)
        if picture := _picture(name, member, columns):
            yield Beside([why], context.figure(f"{context.anchor(claim)}-{name}", *picture))
        else:
            yield why
