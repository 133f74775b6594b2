"""What the ranges and `depends_on` leave free to grow under a hidden constant."""

from collections.abc import Iterable

from theorycheck.claims.space import Space
from theorycheck.claims.variables import Size

#: A range is read as "and so on" if its end is this many times its start: five rungs of a ladder.
_WIDE = 16


def open_ended(space: Space) -> list[str]:
    """The sizes whose ranges are wide enough to show growth, and so stand for any size."""
    lowest = space.smallest().sizes
    highest: dict[str, int] = {}
    for name, size in space.sizes.items():
        highest[name] = size.bounds(highest)[1]
    return [name for name in space.sizes if highest[name] >= _WIDE * max(lowest[name], 1)]


def held_by(space: Space, depends_on: Iterable[str]) -> set[str]:
    """The sizes and arrays that make up these variables."""
    names = {name for name in depends_on if name in space.variables}
    held = {path for path in [*space.sizes, *space.arrays] if path.split(".")[0] in names}
    for name in names:
        if not isinstance(domain := space.variables[name], Size):
            held.update(domain.sizes_named())
    return held
