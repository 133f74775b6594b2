"""Reading Gambit's .nfg files, in both their payoff and their outcome form."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import TypeVar

import numpy as np
from flint import fmpq

from theorycheck.arithmetic import Array
from theorycheck.arithmetic.recompile.library import in_floats
from theorycheck.games.formats.source import (
    MAX_PLAYERS,
    Fault,
    Source,
    convert,
    count,
    expected,
    is_whole,
    rational,
    require_table,
    whole,
)
from theorycheck.games.kernels import require_room
from theorycheck.games.pomg import POMG

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[{}]|[^\s{}",]+', re.DOTALL)
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.DOTALL)
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class NormalForm:
    title: str
    players: list[str]
    strategies: list[list[str]]
    #: (players, A1, ..., An), rationals.
    payoffs: Array

    @in_floats
    def to_pomg(self, horizon: int, exact: bool = False) -> POMG:
        """The game repeated `horizon` times, with one state and nothing to observe."""
        n, *actions = self.payoffs.shape
        one = convert(np.ones(1, dtype=object), exact)
        require_room(horizon * prod(actions), f"{horizon} steps of the game", exact=exact)
        return POMG(
            one,
            np.broadcast_to(one, (horizon, 1, *[1] * n)),
            np.broadcast_to(one, (horizon, 1, *actions, 1)),
            convert(self.payoffs, exact).reshape(n, 1, 1, *[1] * n, *actions),
        )


class _Tokens:
    """`word` is the token in hand, or "" at the end. It stays in hand until it is accepted."""

    def __init__(self, text: str) -> None:
        self._matches = _TOKEN.finditer(text)
        self._end = len(text)
        self.advance()

    def advance(self) -> None:
        match = next(self._matches, None)
        self.word, self.offset = (match[0], match.start()) if match else ("", self._end)

    def take(self, parse: Callable[[str], Item]) -> Item:
        item = parse(self.word)
        self.advance()
        return item

    def skip(self, *options: str) -> None:
        if self.word not in options:
            raise expected(" or ".join(map(repr, options)), self.word)
        self.advance()

    def until_brace(self, item: Callable[[], Item]) -> list[Item]:
        """The items of a list in braces. Its closing brace stays in hand, as a place for errors."""
        self.skip("{")
        items = []
        while self.word != "}":
            items.append(item())
        return items

    def string(self) -> str:
        match = _STRING.fullmatch(self.word)
        if not match:
            raise expected("text in double quotes", self.word)
        self.advance()
        return match[1].replace('\\"', '"')


def read_nfg(source: Source) -> NormalForm:
    tokens = _Tokens(source.text)
    try:
        return _game(tokens)
    except Fault as fault:
        raise source.error(tokens.offset, fault) from None


def _game(tokens: _Tokens) -> NormalForm:
    tokens.skip("NFG")
    tokens.skip("1")
    tokens.skip("R", "D")
    title = tokens.string()
    players = tokens.until_brace(tokens.string)
    n = count(str(len(players)), "players", MAX_PLAYERS)
    tokens.advance()

    declared = tokens.until_brace(lambda: _strategies(tokens))
    if len(declared) != n:
        raise Fault(f"expected the strategies of {n} players, found those of {len(declared)}")
    actions = tuple(map(len, declared))
    require_table((n, *actions), "the payoffs")
    tokens.advance()
    if tokens.word.startswith('"'):
        tokens.string()

    if tokens.word == "{":
        outcomes = [[fmpq(0)] * n, *tokens.until_brace(lambda: _outcome(tokens, n))]
        tokens.advance()
        chosen = _body(tokens, prod(actions), "outcome numbers", lambda w: _chosen(w, outcomes))
        numbers = [payoff for outcome in chosen for payoff in outcome]
    else:
        numbers = _body(tokens, n * prod(actions), "payoffs", _payoff)
    # The first player's strategy varies fastest.
    payoffs = np.fromiter(numbers, dtype=object).reshape((n, *actions), order="F")
    return NormalForm(title, players, [list(map(str, own)) for own in declared], payoffs)


def _strategies(tokens: _Tokens) -> list[str] | range:
    if tokens.word != "{":
        return range(1, tokens.take(lambda word: count(word, "strategies")) + 1)
    labels = tokens.until_brace(tokens.string)
    count(str(len(labels)), "strategies")
    tokens.advance()
    return labels


def _payoff(word: str) -> fmpq:
    return rational(word, "a payoff")


def _outcome(tokens: _Tokens, players: int) -> list[fmpq]:
    tokens.skip("{")
    tokens.string()
    payoffs = _body(tokens, players, "payoffs in this outcome", _payoff, end="}")
    tokens.skip("}")
    return payoffs


def _chosen(word: str, outcomes: list[list[fmpq]]) -> list[fmpq]:
    if not is_whole(word) or whole(word) >= len(outcomes):
        raise expected(f"an outcome number from 0 to {len(outcomes) - 1}", word)
    return outcomes[int(word)]


def _body(
    tokens: _Tokens, needed: int, what: str, parse: Callable[[str], Item], end: str = ""
) -> list[Item]:
    items = []
    while tokens.word not in (end, ""):
        items.append(tokens.take(parse))
    if len(items) != needed:
        raise Fault(f"expected {needed} {what}, found {len(items)}")
    return items
