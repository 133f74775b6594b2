"""Splitting a .pomdp or .dpomdp file into statements, each a keyword, a colon and a body."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from theorycheck.games.formats.source import Source, expected

_KEYWORD = re.compile(
    r"(?:(?P<first>^[^\S\n]*+)|(?<=\s))"
    r"(?P<keyword>[TOR]|agents|discount|values|states|actions|observations"
    r"|start(?:\s++(?:include|exclude))?)\s*+:",
    re.MULTILINE,
)
_WORD = re.compile(r"[^\s:]+")
_DETACHED_SIGN = re.compile(r"((?:^|[\s*])[+-])[ \t]+")
#: As in Cassandra's scanner, a word also ends where the next could not be part of it.
_SCANNED = re.compile(
    r"\*"
    r"|[+-]?[\d./]++(?:[eE][+-]?\d++)?+(?=[+-]|uniform|identity|reset)"
    r"|[A-Za-z][\w-]*+(?=\+|\.\d)"
    r"|\S+"
)


class Statement(NamedTuple):
    keyword: str
    body: str
    #: Where the body starts in the text.
    offset: int

    def find(self, word: str) -> int:
        """Where the word first stands in the body, or else where the body starts."""
        places = (match.start() for match in _WORD.finditer(self.body) if match[0] == word)
        return self.offset + next(places, 0)

    def from_end(self, words: int) -> int:
        """Where the body's last so many words start."""
        starts = [match.start() for match in _WORD.finditer(self.body)]
        return self.offset + (starts[-words] if 0 < words <= len(starts) else 0)


def without_comments(source: Source) -> Source:
    return Source(source.name, re.sub(r"#.*", "", source.text))


def words_of(text: str, names: Container[str]) -> list[str]:
    """The end of a statement: perhaps a name or an index, and then numbers, as in "*-2"."""
    first = [word for word in text.split(maxsplit=1)[:1] if word in names]
    rest = text.lstrip().removeprefix("".join(first))
    return first + _SCANNED.findall(_DETACHED_SIGN.sub(r"\1", rest))


def statements(source: Source, names: Container[str]) -> Iterator[Statement]:
    """In the middle of a line, a word in `names` is no keyword: an action may be called R."""
    text, keyword, start = source.text, "", 0
    for match in _KEYWORD.finditer(text):
        if match["first"] is None and match["keyword"] in names:
            continue
        if keyword:
            yield Statement(keyword, text[start : match.start()], start)
        elif text[: match.start()].strip():
            break
        keyword, start = match["keyword"], match.end()
    if not keyword:
        first = re.search(r"\S+", text)
        fault = expected("a declaration such as 'states: 2'", first[0] if first else "")
        raise source.error(first.start() if first else 0, fault)
    yield Statement(keyword, text[start:], start)
