"""Reading Cassandra's .pomdp files and MADP's .dpomdp files, which extend them to many agents."""

import re
from functools import cached_property
from itertools import pairwise
from math import prod

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array
from theorycheck.games.formats.model import Model
from theorycheck.games.formats.source import (
    ALWAYS_ROUNDING,
    MAX_PLAYERS,
    Fault,
    Source,
    expected,
    is_whole,
    normalise,
    rational,
    require_table,
)
from theorycheck.games.formats.sparse import Kernel
from theorycheck.games.formats.statements import Statement, statements, without_comments, words_of
from theorycheck.games.formats.tables import ALL, Field, Names, Selection, Table

_STRAY_KEYWORD = re.compile(r"\n[ \t]*+([A-Za-z][\w-]*+)[ \t]*+:")
#: "T: a b : 0 : 1 0.5" would otherwise pass for a row of two probabilities.
_ENTRY_WITHOUT_COLON = re.compile(r"[ \t]*+\d++[ \t]++\d*+\.\d*+\s*+$")


def read_pomdp(source: Source) -> Model:
    return _Reader(without_comments(source), decentralised=False).read()


def read_dpomdp(source: Source) -> Model:
    return _Reader(without_comments(source), decentralised=True).read()


class _Reader:
    def __init__(self, source: Source, decentralised: bool) -> None:
        self.source, self.decentralised = source, decentralised
        self.agents = 0 if decentralised else 1
        self.discount, self.is_cost = 1.0, False
        self.is_filling = False
        self.start: Array | None = None
        self.declared: set[str] = set()
        self.fields: dict[str, Field] = {}
        self.names: set[str] = set()
        #: Each statement that gave probabilities, with the entries that it selected.
        self.history: dict[str, list[tuple[Statement, Selection]]] = {"T": [], "O": []}
        self.numbers: dict[str, fmpq] = {}

    def read(self) -> Model:
        for statement in statements(self.source, self.names):
            try:
                if statement.keyword in ("T", "O", "R"):
                    self.fill(statement)
                else:
                    self.declare(statement)
            except Fault as fault:
                raise self.source.error(statement.find(fault.word), fault) from None
        try:
            moves = self.kernel("T")
            sensing = _seeing_the_state(*moves.shape[:2]) if self.is_mdp else self.kernel("O")
            paid = self.tables["R"]
            rewards = _expected_rewards(paid, moves, sensing)
        except Fault as fault:
            raise self.source.error(len(self.source.text), fault) from None
        return Model(
            actions=self.fields["actions"].shape,
            observations=self.fields["states" if self.is_mdp else "observations"].shape,
            start=self.start_or_uniform(),
            moves=moves,
            sensing=sensing,
            rewards=-rewards if self.is_cost else rewards,
            discount=self.discount,
            is_cost=self.is_cost,
            rewards_averaged=any(map(paid.depends_on, range(2, len(paid.fields)))),
            is_mdp=self.is_mdp,
        )

    @property
    def is_mdp(self) -> bool:
        return not self.decentralised and "observations" not in self.fields

    def declare(self, statement: Statement) -> None:
        keyword, *mode = statement.keyword.split()
        words = statement.body.split()
        if keyword in self.declared:
            raise Fault(f"expected one '{keyword}:', found a second")
        if keyword == "observations" and self.is_filling:
            raise Fault("expected 'observations:' before the first T, O or R")
        self.declared.add(keyword)
        if keyword == "agents":
            if not self.decentralised:
                raise Fault("expected no 'agents:' in a .pomdp file: is this a .dpomdp file?")
            self.agents = Names("agent", words, MAX_PLAYERS).count
        elif keyword == "discount":
            self.discount = float(_probability(_only(words), "a discount from 0 to 1"))
        elif keyword == "values":
            if _only(words) not in ("reward", "rewards", "cost", "costs"):
                raise expected("'reward' or 'cost'", _only(words))
            self.is_cost = words[0].startswith("cost")
        elif keyword == "start":
            self.start = _start(self.field("states").parts[0], words, *mode)
        else:
            lists = [words] if keyword == "states" else self.by_agent(statement)
            parts = [Names(keyword[:-1], own) for own in lists]
            self.fields[keyword] = Field(parts)
            self.names.update(*(part.indices for part in parts))
            sizes = {name: field.size for name, field in self.fields.items()}
            A, S, O = (sizes.get(name, 1) for name in ("actions", "states", "observations"))
            require_table((A, S), "the transitions")
            require_table((A, O), "the observations")

    def by_agent(self, statement: Statement) -> list[list[str]]:
        words = statement.body.split()
        if not self.agents:
            raise Fault(f"expected 'agents:' before '{statement.keyword}:'")
        if self.agents == 1:
            return [words]
        lines = [line.split() for line in statement.body.split("\n") if line.strip()]
        if len(words) == self.agents and all(map(is_whole, words)):
            return [[word] for word in words]
        if len(lines) != self.agents:
            raise Fault(
                f"expected {self.agents} lines of {statement.keyword}, one for each agent, "
                f"found {len(lines)}"
            )
        return lines

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise Fault(f"expected '{name}:' to be declared by now")
        return self.fields[name]

    def start_or_uniform(self) -> Array:
        states = self.fields["states"].size
        return np.full(states, fmpq(1, states)) if self.start is None else self.start

    @cached_property
    def tables(self) -> dict[str, Table]:
        state, action = self.field("states"), self.field("actions")
        seen = [] if self.is_mdp else [self.field("observations")]
        return {
            "T": Table("transitions", [action, state, state]),
            "O": Table("observations", [action, state, *seen]),
            "R": Table("rewards", [action, state, state, *seen]),
        }

    def fill(self, statement: Statement) -> None:
        """Carry out a T, O or R statement: some fields, then an entry, a row or a matrix."""
        table, self.is_filling = self.tables[statement.keyword], True
        if statement.keyword == "O":
            self.field("observations")
        texts, words = self.split(statement.body, len(table.fields))
        if self.is_mdp and statement.keyword == "R" and len(texts) >= 3:
            # Some writers of MDPs keep a * for the observation.
            if [text.strip() for text in texts[3:]] == ["*"]:
                texts = texts[:3]
            elif words[:1] == ["*"]:
                words = words[1:]
        selection: Selection = ()
        for field, text in zip(table.fields, texts, strict=False):
            selection += field.select(text)
        rest = [field.size for field in table.fields[len(texts) :]]
        if not 0 <= len(table.fields) - len(texts) <= 2:
            most = len(table.fields)
            raise Fault(f"expected {most - 2} to {most} fields between colons, found {len(texts)}")
        if statement.keyword != "R":
            self.history[statement.keyword].append((statement, selection))
        self.write(statement.keyword, selection, words, rest)

    def write(self, keyword: str, selection: Selection, words: list[str], rest: list[int]) -> None:
        """`rest` has the sizes of the fields that the statement leaves to its numbers."""
        table, is_kernel = self.tables[keyword], keyword != "R"
        if is_kernel and words == ["uniform"] and rest:
            table.fill(selection, fmpq(1, rest[-1]))
        elif is_kernel and words == ["identity"] and len(rest) == 2 and rest[0] == rest[1]:
            table.write(selection, np.arange(rest[0]) * (rest[0] + 1), np.full(rest[0], fmpq(1)))
        elif keyword == "T" and words == ["reset"] and rest:
            start = self.start_or_uniform()
            table.write(selection + (ALL,) * (len(rest) - 1), *_nonzero(start))
        elif rest:
            numbers = np.fromiter(self.values(words, rest, is_kernel), dtype=object)
            table.write(selection, *_nonzero(numbers))
        else:
            table.fill(selection, *self.values(words, rest, is_kernel))

    def split(self, body: str, most: int) -> tuple[list[str], list[str]]:
        """The fields of a statement, and the words after them."""
        if (stray := _STRAY_KEYWORD.search(body)) and stray[1] not in self.names:
            raise expected("T:, O:, R: or a declaration", stray[1])
        *texts, last = body.split(":")
        if self.decentralised and not texts:
            # The colon after the joint action may be left out at the end of a line.
            action, _, last = last.lstrip().partition("\n")
            return [action], words_of(last, self.names)
        if self.decentralised and len(texts) == most - 1 and _ENTRY_WITHOUT_COLON.match(last):
            raise Fault("expected a colon before the number, or a row that starts on a new line")
        words = words_of(last, self.names)
        # A .pomdp file has no colon before the numbers, though some writers put one there.
        if self.decentralised or len(texts) >= most or not words or self.is_value(words[0]):
            return texts, words
        return [*texts, words[0]], words[1:]

    def is_value(self, word: str) -> bool:
        return word not in self.names and (word in ("uniform", "identity") or "." in word)

    def values(self, words: list[str], rest: list[int], probabilities: bool) -> list[fmpq]:
        if probabilities:
            for word in words:
                if word not in self.numbers:
                    self.numbers[word] = _probability(word)
            numbers = [self.numbers[word] for word in words]
        else:
            numbers = [rational(word) for word in words]
        if len(numbers) != prod(rest):
            matrix = f" ({rest[0]} rows of {rest[1]})" if len(rest) == 2 else ""
            plural = "s" * (prod(rest) > 1)
            raise Fault(f"expected {prod(rest)} number{plural}{matrix}, found {len(numbers)}")
        return numbers

    def kernel(self, keyword: str) -> Kernel:
        """The finished T or O table, with rows that sum to 1 exactly."""
        actions, states, outcomes = self.tables[keyword].fields
        places, chances = self.tables[keyword].nonzero()
        shape = (actions.size, states.size, outcomes.size)
        kernel = Kernel(shape, *np.divmod(places, outcomes.size), chances)
        for index, (first, stop) in enumerate(pairwise(kernel.bounds)):
            try:
                normalise(chances[first:stop])
            except Fault as fault:
                action, state = divmod(index, states.size)
                offset = self.row_offset(keyword, action, state)
                row = f"'{keyword}: {actions.label(action)} : {states.label(state)}'"
                if offset is None:
                    raise Fault(f"the file ends, but expected probabilities for {row}") from None
                raise self.source.error(offset, f"the probabilities of {row} {fault}") from None
        return kernel

    def row_offset(self, keyword: str, action: int, state: int) -> int | None:
        """Where the last statement that touched a row did so."""
        actions, states, outcomes = self.tables[keyword].fields
        row = (*np.unravel_index(action, actions.shape), state)
        for statement, selection in reversed(self.history[keyword]):
            pairs = zip(selection, row, strict=False)
            if all(isinstance(chosen, slice) or chosen == index for chosen, index in pairs):
                is_matrix = len(selection) < len(row)
                return statement.from_end(is_matrix * (states.size - state) * outcomes.size)
        return None


def _only(words: list[str]) -> str:
    if len(words) > 1:
        raise expected("one value and then a new statement", words[1])
    return words[0] if words else ""


def _probability(word: str, what: str = "a probability from 0 to 1") -> fmpq:
    value = rational(word, what)
    # A writer's rounding can leave 1.0000000000000002.
    if not 0 <= value <= 1 + ALWAYS_ROUNDING:
        raise expected(what, word)
    return value


def _start(states: Names, words: list[str], mode: str = "") -> Array:
    """A vector, "uniform", or some states among which the start is uniform."""
    named = any(word in states.indices and not is_whole(word) for word in words)
    one_index = len(words) == 1 and is_whole(words[0]) and (states.count > 1 or words == ["0"])
    if not mode and words == ["uniform"] and not named:
        mode, words = "exclude", []
    elif not words:
        raise expected("probabilities, states or 'uniform'", "")
    if mode or named or one_index or words[0][0].isalpha():
        chosen = np.full(states.count, mode == "exclude")
        chosen[[states.index(word) for word in words]] = mode != "exclude"
        if not chosen.any():
            raise Fault("expected at least one state to be left to start from")
        return np.where(chosen, np.array(fmpq(1, int(chosen.sum()))), 0)
    start = np.fromiter(map(_probability, words), dtype=object)
    if len(start) != states.count:
        raise Fault(f"expected {states.count} start probabilities, found {len(start)}")
    try:
        normalise(start)
    except Fault as fault:
        raise Fault(f"the start probabilities {fault}", words[0]) from None
    return start


def _nonzero(numbers: Array) -> tuple[Array, Array]:
    offsets = np.flatnonzero(numbers)
    return offsets, numbers[offsets]


def _seeing_the_state(actions: int, states: int) -> Kernel:
    rows = np.arange(actions * states)
    return Kernel((actions, states, states), rows, rows % states, np.full(len(rows), fmpq(1)))


def _expected_rewards(table: Table, moves: Kernel, sensing: Kernel) -> Array:
    """R(action, state, next state, observation), averaged over the last two: (A, S)."""
    A, S, _ = moves.shape
    O = prod(field.size for field in table.fields[3:])
    places = (moves.rows * S + moves.outcomes) * O
    if O > 1 and table.depends_on(3):
        seen, move = sensing.entries_of(moves.rows // S * S + moves.outcomes, "the rewards")
        paid = table.at(places[move] + sensing.outcomes[seen]) * sensing.chances[seen]
        paid = np.add.reduceat(paid, np.searchsorted(move, np.arange(len(places))))
    elif table.depends_on(2):
        paid = table.at(places)
    else:
        return table.at(np.arange(A * S) * S * O).reshape(A, S)
    return np.asarray(np.add.reduceat(paid * moves.chances, moves.bounds[:-1])).reshape(A, S)
