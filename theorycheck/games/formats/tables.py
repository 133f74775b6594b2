"""The names and the tables of a .pomdp or .dpomdp file, as its statements fill them in."""

from collections.abc import Sequence
from math import prod

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array
from theorycheck.games.formats.source import (
    MAX_COUNT,
    Fault,
    count,
    expected,
    is_whole,
    quoted,
    require_table,
    whole,
)

ALL = slice(None)
Selection = tuple[int | slice, ...]


class Names:
    """The states, or one agent's actions or observations: declared by a count or by name."""

    def __init__(self, kind: str, words: Sequence[str], limit: int = MAX_COUNT) -> None:
        self.kind = kind
        self.indices: dict[str, int] = {}
        if not words:
            raise expected(f"a count or a list of {kind} names", "")
        if len(words) == 1 and words[0][0] in "+-.0123456789":
            self.count = count(words[0], f"{kind}s", limit)
            return
        self.count = count(str(len(words)), f"{kind}s", limit)
        for index, word in enumerate(words):
            # A name such as "2" could be taken for an index.
            if word == "*" or ":" in word or (is_whole(word) and whole(word) != index):
                raise expected(f"one count, or {kind} names that start with a letter", word)
            if self.indices.setdefault(word, index) != index:
                raise Fault(f"expected distinct {kind} names, found {quoted(word)} twice", word)

    def index(self, word: str) -> int:
        if word in self.indices:
            return self.indices[word]
        if is_whole(word) and whole(word) < self.count:
            return int(word)
        names = ", ".join(list(self.indices)[:8]) + (", ..." if len(self.indices) > 8 else "")
        options = f"{names} or an index" if names else "an index"
        problem = "is out of range" if is_whole(word) else "is unknown"
        raise Fault(
            f"the {self.kind} {quoted(word)} {problem}: expected {options} from 0 to "
            f"{self.count - 1}",
            word,
        )

    def label(self, index: int) -> str:
        return list(self.indices)[index] if self.indices else str(index)


class Field:
    """What stands between two colons of a statement: a state, a joint action or observation."""

    def __init__(self, parts: Sequence[Names]) -> None:
        self.parts = parts
        self.shape = tuple(part.count for part in parts)
        self.size = prod(self.shape)
        self._known: dict[str, Selection] = {}

    def select(self, text: str) -> Selection:
        if text not in self._known:
            self._known[text] = self._select(text.split())
        return self._known[text]

    def _select(self, words: list[str]) -> Selection:
        kind, agents = self.parts[0].kind, len(self.parts)
        if words == ["*"]:
            return (ALL,) * agents
        if len(words) == agents:
            pairs = zip(self.parts, words, strict=True)
            return tuple(ALL if word == "*" else part.index(word) for part, word in pairs)
        if agents == 1:
            raise expected(f"one {kind} or *", " ".join(words))
        if len(words) == 1 and is_whole(words[0]) and whole(words[0]) < self.size:
            return tuple(map(int, np.unravel_index(int(words[0]), self.shape)))
        options = f"one {kind} for each of {agents} agents, *, or a joint index below {self.size}"
        raise expected(options, " ".join(words))

    def label(self, index: int) -> str:
        own = np.unravel_index(index, self.shape)
        return " ".join(part.label(int(i)) for part, i in zip(self.parts, own, strict=True))


class Table:
    """A table in which later statements overwrite earlier ones. It starts as zeros.

    An axis has length 1 until a statement tells its entries apart. Rewards rarely depend on all
    four of their fields, and the whole table would often be too large.
    """

    def __init__(self, what: str, fields: Sequence[Field]) -> None:
        self.what = what
        self.fields = fields
        self.shape = tuple(size for field in fields for size in field.shape)
        self.entries = np.zeros((1,) * len(self.shape), dtype=object)
        self._narrow = [axis for axis, size in enumerate(self.shape) if size > 1]

    def write(self, selection: Selection, values: Array | fmpq) -> None:
        """Set the selected entries to one number, or to an array over the axes left unselected."""
        varies = isinstance(values, np.ndarray)
        for axis in self._narrow:
            told_apart = selection[axis] is not ALL if axis < len(selection) else varies
            if told_apart:
                self._widen(axis)
        self.entries[selection] = values

    def _widen(self, axis: int) -> None:
        shape = list(self.entries.shape)
        shape[axis] = self.shape[axis]
        require_table(tuple(shape), f"the {self.what}")
        self.entries = np.repeat(self.entries, self.shape[axis], axis=axis)
        self._narrow = [other for other in self._narrow if other != axis]

    def by_field(self) -> Array:
        """One axis for each field, of length 1 if no statement depends on that field."""
        wide: list[int] = []
        flat = []
        for field in self.fields:
            lengths = self.entries.shape[len(wide) : len(wide) + len(field.shape)]
            wide += field.shape if prod(lengths) > 1 else lengths
            flat.append(field.size if prod(lengths) > 1 else 1)
        return np.broadcast_to(self.entries, wide).reshape(flat)
