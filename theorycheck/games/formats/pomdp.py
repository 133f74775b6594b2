"""Reading Cassandra's .pomdp files and MADP's .dpomdp files, which extend them to many agents."""

import re
from functools import cached_property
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
from theorycheck.games.formats.statements import Statement, statements, without_comments
from theorycheck.games.formats.tables import Field, Names, Selection, Table

_DETACHED_SIGN = re.compile(r"(\s[+-])[ \t]+")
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
            transitions, sensors = self.kernel("T"), self.kernel("O")
        except Fault as fault:
            raise self.source.error(len(self.source.text), fault) from None
        paid = self.tables["R"].by_field()
        rewards = _expected_rewards(paid, transitions, sensors)
        return Model(
            actions=self.fields["actions"].shape,
            observations=self.fields["observations"].shape,
            start=self.start_or_uniform(),
            transitions=transitions,
            sensors=sensors,
            rewards=-rewards if self.is_cost else rewards,
            discount=self.discount,
            is_cost=self.is_cost,
            rewards_averaged=paid.shape[2:] != (1, 1),
        )

    def declare(self, statement: Statement) -> None:
        keyword, *mode = statement.keyword.split()
        words = statement.body.split()
        if keyword in self.declared:
            raise Fault(f"expected one '{keyword}:', found a second")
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
            require_table((A, S, S), "the transitions")
            require_table((A, S, O), "the observations")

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
        state, action, observation = map(self.field, ("states", "actions", "observations"))
        return {
            "T": Table("transitions", [action, state, state]),
            "O": Table("observations", [action, state, observation]),
            "R": Table("rewards", [action, state, state, observation]),
        }

    def fill(self, statement: Statement) -> None:
        """Carry out a T, O or R statement: some fields, then an entry, a row or a matrix."""
        table = self.tables[statement.keyword]
        texts, words = self.split(statement.body, len(table.fields))
        selection: Selection = ()
        for field, text in zip(table.fields, texts, strict=False):
            selection += field.select(text)
        rest = [field.size for field in table.fields[len(texts) :]]
        if not 0 <= len(table.fields) - len(texts) <= 2:
            most = len(table.fields)
            raise Fault(f"expected {most - 2} to {most} fields between colons, found {len(texts)}")
        if statement.keyword == "R":
            values = self.values(words, rest, probabilities=False)
        else:
            values = self.distributions(words, rest, statement.keyword)
            self.history[statement.keyword].append((statement, selection))
        if isinstance(values, np.ndarray):
            values = values.reshape(table.shape[len(selection) :])
        table.write(selection, values)

    def split(self, body: str, most: int) -> tuple[list[str], list[str]]:
        """The fields of a statement, and the words after them."""
        if (stray := _STRAY_KEYWORD.search(body)) and stray[1] not in self.names:
            raise expected("T:, O:, R: or a declaration", stray[1])
        *texts, last = body.split(":")
        last = _DETACHED_SIGN.sub(r"\1", last)
        if self.decentralised and not texts:
            # The colon after the joint action may be left out at the end of a line.
            action, _, last = last.lstrip().partition("\n")
            return [action], last.split()
        if self.decentralised and len(texts) == most - 1 and _ENTRY_WITHOUT_COLON.match(last):
            raise Fault("expected a colon before the number, or a row that starts on a new line")
        words = last.split()
        # A .pomdp file has no colon before the numbers, though some writers put one there.
        if self.decentralised or len(texts) >= most or not words or self.is_value(words[0]):
            return texts, words
        return [*texts, words[0]], words[1:]

    def is_value(self, word: str) -> bool:
        return word not in self.names and (word in ("uniform", "identity") or "." in word)

    def distributions(self, words: list[str], rest: list[int], keyword: str) -> Array | fmpq:
        if words == ["uniform"] and rest:
            return fmpq(1, rest[-1])
        if words == ["identity"] and len(rest) == 2 and rest[0] == rest[1]:
            return np.where(np.eye(rest[0], dtype=bool), np.array(fmpq(1)), 0)
        if words == ["reset"] and keyword == "T" and rest:
            return np.broadcast_to(self.start_or_uniform(), rest)
        return self.values(words, rest, probabilities=True)

    def values(self, words: list[str], rest: list[int], probabilities: bool) -> Array | fmpq:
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
        return np.fromiter(numbers, dtype=object) if rest else numbers[0]

    def kernel(self, keyword: str) -> Array:
        """The finished T or O table, (A, S, outcomes), with rows that sum to 1 exactly."""
        table = self.tables[keyword]
        actions, states, outcomes = table.fields
        rows = table.by_field()
        rows = np.repeat(rows, outcomes.size // rows.shape[2], axis=2)
        for action, state in np.ndindex(rows.shape[:2]):
            try:
                normalise(rows[action, state])
            except Fault as fault:
                offset = self.row_offset(keyword, action, state)
                row = f"'{keyword}: {actions.label(action)} : {states.label(state)}'"
                if offset is None:
                    raise Fault(f"the file ends, but expected probabilities for {row}") from None
                raise self.source.error(offset, f"the probabilities of {row} {fault}") from None
        return np.broadcast_to(rows, (actions.size, states.size, outcomes.size))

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


def _expected_rewards(table: Array, transitions: Array, sensors: Array) -> Array:
    """R(action, state, next state, observation), averaged over the last two: (A, S)."""
    A, S, _ = transitions.shape
    if table.shape[2:] == (1, 1):
        return np.broadcast_to(table[:, :, 0, 0], (A, S))
    rewards = np.zeros((A, S), dtype=object)
    table = np.broadcast_to(table, (A, S, S, table.shape[3]))
    for action, state in np.ndindex(A, S):
        after = np.flatnonzero(transitions[action, state])
        paid = table[action, state, after]
        if paid.shape[1] > 1:
            paid = paid * sensors[action, after]
        rewards[action, state] = paid.sum(axis=1) @ transitions[action, state, after]
    return rewards
