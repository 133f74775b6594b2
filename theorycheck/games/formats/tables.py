"""The names and the tables of a .pomdp or .dpomdp file, as its statements fill them in."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.text import quoted
from theorycheck.games.formats.source import (
    MAX_COUNT,
    Fault,
    count,
    expected,
    is_whole,
    require_table,
    whole,
)

ALL = slice(None)
Selection = tuple[int | slice, ...]
ZERO = fmpq(0)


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

    The whole table would often be too large. So it keeps what was written, with each * as it
    stands, and works out entries on demand. An entry's place is its index in the flat table.
    """

    def __init__(self, what: str, fields: Sequence[Field]) -> None:
        self.what = what
        self.fields = fields
        self.shape = tuple(size for field in fields for size in field.shape)
        self._strides = [prod(self.shape[axis + 1 :]) for axis in range(len(self.shape))]
        #: Everything written, in order.
        self._values = [ZERO]
        #: By the axes that have a *: from a place, with 0 on those axes, to an index of `_values`.
        self._writes: dict[tuple[int, ...], dict[int, int]] = defaultdict(dict)

    def fill(self, selection: Selection, value: fmpq) -> None:
        """Set the selected entries to one number. Axes left unselected count as *."""
        stars, place = self._locate(selection + (ALL,) * (len(self.shape) - len(selection)))
        self._writes[stars][place] = len(self._values)
        self._values.append(value)

    def write(self, selection: Selection, offsets: Array, values: Array) -> None:
        """Set the block over the unselected axes to these values at these offsets, and else 0."""
        self.fill(selection, ZERO)
        stars, place = self._locate(selection)
        indices = range(len(self._values), len(self._values) + len(values))
        self._writes[stars].update(zip((place + offsets).tolist(), indices, strict=True))
        self._values.extend(values)

    def _locate(self, selection: Selection) -> tuple[tuple[int, ...], int]:
        stars, place = [], 0
        for axis, chosen in enumerate(selection):
            if isinstance(chosen, int):
                place += chosen * self._strides[axis]
            else:
                stars.append(axis)
        return tuple(stars), place

    def _groups(self) -> Iterator[tuple[tuple[int, ...], Array, Array]]:
        """The starred axes, with the places written under them in order, and their indices."""
        for stars, writes in self._writes.items():
            if writes:
                places, indices = (np.fromiter(each, int) for each in (writes, writes.values()))
                order = np.argsort(places)
                yield stars, places[order], indices[order]

    def depends_on(self, field: int) -> bool:
        """Whether any statement tells the entries of this field apart."""
        first = sum(len(each.shape) for each in self.fields[:field])
        axes = range(first, first + len(self.fields[field].shape))
        wide = {axis for axis in axes if self.shape[axis] > 1}
        return any(not wide.issubset(stars) for stars in self._writes)

    def at(self, places: Array) -> Array:
        """The entries at these places: what was written there last."""
        return np.asarray(np.fromiter(self._values, object)[self._last_writes(places)])

    def _last_writes(self, places: Array) -> Array:
        last = np.zeros(len(places), dtype=int)
        for stars, written, indices in self._groups():
            keys = places.copy()
            for axis in stars:
                keys -= places // self._strides[axis] % self.shape[axis] * self._strides[axis]
            nearest = np.searchsorted(written, keys).clip(max=len(written) - 1)
            last = np.maximum(last, np.where(written[nearest] == keys, indices[nearest], 0))
        return last

    def nonzero(self) -> tuple[Array, Array]:
        """The places of the entries that are not 0, in order, and those entries."""
        values = np.fromiter(self._values, object)
        is_nonzero, covered = values.astype(bool), np.zeros(0, dtype=int)
        for stars, written, indices in self._groups():
            places = written[is_nonzero[indices]]
            if not len(places):
                continue
            sizes = [self.shape[axis] for axis in stars]
            require_table((len(places) * prod(sizes),), f"the {self.what}")
            for axis, size in zip(stars, sizes, strict=True):
                places = np.add.outer(places, np.arange(size) * self._strides[axis]).ravel()
            covered = np.sort(np.concatenate([covered, places]), kind="stable")
            covered = covered[np.diff(covered, prepend=-1) != 0]
            require_table(covered.shape, f"the {self.what}")
        last = self._last_writes(covered)
        return covered[is_nonzero[last]], values[last[is_nonzero[last]]]
