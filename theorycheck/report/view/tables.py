"""Witnesses and named quantities as tables: numbers, arrays of any rank, and parts within parts."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from theorycheck.findings.instances import Leaf, leaves, written
from theorycheck.findings.numbers import TIMES, short
from theorycheck.findings.words import plain
from theorycheck.report.view.model import Table

#: In characters, counting each column's margins: a table this wide still fits the page.
MAX_WIDTH = 96
#: Past these a table stops, and says that it does.
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 96, 64, 256
#: A longer table is cut into lengths that stand side by side.
MAX_HEIGHT = 16
MAX_NUMBERS = 64
#: No further array of a witness is begun after this many tables, or this many cells.
MAX_TABLES, MAX_ALL_CELLS = 30, 600
ELSEWHERE = "results.json has the rest"


@dataclass
class Tabulated:
    tables: list[Table]
    #: What the tables leave out or round, in sentences.
    remarks: list[str]


def tabulate(values: dict[str, Any]) -> Tabulated:
    """The single numbers in one table, then a table for each array."""
    found = list(leaves(values))
    numbers = [(name, value) for name, value in found if not isinstance(value, np.ndarray)]
    arrays = [(name, value) for name, value in found if isinstance(value, np.ndarray)]
    tables = _numbers(numbers[:MAX_NUMBERS])
    while arrays and len(tables) < MAX_TABLES and len(_cells(tables)) < MAX_ALL_CELLS:
        tables += _array(*arrays.pop(0))

    remarks = []
    if left_out := len(arrays) + len(numbers[MAX_NUMBERS:]):
        remarks.append(f"Parts left out here, and given in results.json: {left_out:,}.")
    if any(cell.startswith("≈") for cell in _cells(tables)):
        remarks.append("Numbers marked ≈ are rounded here; results.json has more digits.")
    return Tabulated(tables, remarks)


def _cells(tables: list[Table]) -> list[str]:
    return [cell for table in tables for row in table.rows for cell in row[table.stubs :]]


def inline(values: dict[str, Any], room: int = 420) -> str | None:
    """The values as plain words, if they fit a sentence without any being left out."""
    text = written(values, None, room)
    return None if text is None else plain(text)


def _numbers(numbers: list[Leaf]) -> list[Table]:
    """Names above values, in as many tables as the width needs."""
    head = [name for name, _ in numbers]
    return _fitted(Table("", head, [[short(value, width=25) for _, value in numbers]]))


def _array(name: str, array: Any) -> list[Table]:
    caption = name + (f" ({TIMES.join(map(str, array.shape))})" if array.ndim > 1 else "")
    if array.size == 0:
        return [Table(caption, [], [["empty"]], numeric=False)]
    if array.size > 4 and (array == array.flat[0]).all():
        words = f"all {array.size:,} entries: {short(array.flat[0])}"
        return [Table(caption, [], [[words]], numeric=False)]

    axes = _axis_names(name, array.ndim)
    notes = []
    if idle := _idle_axes(array):
        notes.append(f"the same for every {', '.join(axes[axis] for axis in idle)}")
        array = array[tuple(0 if axis in idle else slice(None) for axis in range(array.ndim))]
        axes = [letter for axis, letter in enumerate(axes) if axis not in idle]

    rows = array.reshape(-1, array.shape[-1])
    columns = range(min(rows.shape[1], MAX_COLUMNS))
    rows = rows[: min(MAX_ROWS, MAX_CELLS // len(columns))]
    is_large = len(rows) * len(columns) < array.size
    if is_large and (array != "0").sum() <= 2 * MAX_HEIGHT:
        nonzero = np.argwhere(array != "0").tolist()
        body = [[*map(str, index), short(array[tuple(index)])] for index in nonzero]
        note = "; ".join([*notes, "every other entry is 0"])
        return _fitted(Table(caption, [*axes, "value"], body, stubs=array.ndim, note=note))

    # An axis of length 1 tells the reader nothing.
    stubs = [axis for axis, length in enumerate(array.shape[:-1]) if length > 1]
    head = [axes[axis] for axis in stubs] + [f"{axes[-1]} = 0", *map(str, columns[1:])]
    body = [
        [str(index[axis]) for axis in stubs] + [short(row[column]) for column in columns]
        for index, row in zip(np.ndindex(array.shape[:-1]), rows, strict=False)
    ]
    if is_large:
        notes.append(f"{len(body) * len(columns):,} of {array.size:,} entries; {ELSEWHERE}")
    return _fitted(Table(caption, head, body, stubs=len(stubs), note="; ".join(notes)))


def _idle_axes(array: Any) -> list[int]:
    """The axes along which a long table would only repeat its rows."""
    if array.size <= 4 * array.shape[-1]:
        return []
    leading = [axis for axis, length in enumerate(array.shape[:-1]) if length > 1]
    return [axis for axis in leading if (array == array.take([0], axis)).all()]


def _axis_names(name: str, rank: int) -> list[str]:
    """A game's arrays have their usual letters. Other axes are i, j, k and so on."""
    owner, _, part = name.rpartition(".")

    def each(letter: str, players: int) -> list[str]:
        return [letter] if players == 1 else [letter + "₀₁₂₃₄₅₆₇"[i] for i in range(players)]

    known = {
        "initial": ["s"],
        "joint_emissions": ["h", "s", "o"],
        "table": ["history", "o", "a"],
        "moves": ["h", "b", "s\N{PRIME}"],
        "replies": ["h", "s", "b"],
        "emissions": ["h", "s", *each("o", rank - 2)],
        "transitions": ["h", "s", *each("a", rank - 3), "s\N{PRIME}"] if rank > 3 else [],
        "rewards": ["player", "h", "s", *each("o", (rank - 3) // 2), *each("a", (rank - 3) // 2)],
    }.get(part, [])
    return known if owner and len(known) == rank else list("ijklmnpq"[:rank])


def _fitted(table: Table) -> list[Table]:
    """Cut a table that is too wide or too long into several, each with its rows' names."""
    lines = [table.head, *table.rows]
    widths = [max(map(len, column)) + 3 for column in zip(*lines, strict=True)]
    stubs = list(range(table.stubs))
    groups: list[list[int]] = []
    for column in range(table.stubs, len(widths)):
        if not groups or sum(widths[c] for c in [*groups[-1], column]) > MAX_WIDTH:
            groups.append(list(stubs))
        groups[-1].append(column)
    height = math.ceil(len(table.rows) / math.ceil(len(table.rows) / MAX_HEIGHT))
    pieces = [
        Table(
            caption="continued" if table.caption else "",
            head=[table.head[column] for column in group],
            rows=[[row[column] for column in group] for row in table.rows[top : top + height]],
            stubs=table.stubs,
        )
        for top in range(0, len(table.rows), height)
        for group in groups
    ]
    if pieces:
        pieces[0].caption, pieces[-1].note = table.caption, table.note
    return pieces
