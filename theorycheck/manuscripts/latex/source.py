"""A file as TeX's tokens, and the arguments of commands."""

import re
from collections.abc import Iterable

Tokens = list[str]

PARAGRAPH = "\n\n"

_TOKEN = re.compile(
    r"(?:%[^\n]*(?:\n[ \t]*+(?!\n))?)*+"
    r"(\\verb\*?([^a-zA-Z\s@]).*?\2|\\(?:url|href)\{[^{}\n]*\}|\\[a-zA-Z@]+|\\[\s\S]|#+[1-9]?|\s+|.|)"
)
_WORDS = re.compile(r"[^\\%{}$\n]+")


def joined(tokens: Iterable[str]) -> str:
    """With a space wherever a letter would otherwise run on into a command's name."""
    pieces, last = [], ""
    for token in tokens:
        if last[:1] == "\\" and last[-1].isalpha() and token[:1].isalpha():
            pieces.append(" ")
        pieces.append(token)
        last = token
    return "".join(pieces)


def tokens_of(text: str) -> Tokens:
    return list(iter(Source("", text).take, ""))


class Source:
    """The tokens of a text, without its comments. "" is the end."""

    def __init__(self, name: str, text: str = "") -> None:
        self.name, self.text, self.position = name, text, 0
        #: What was put back, last first.
        self.pending: Tokens = []

    @property
    def place(self) -> str:
        line = self.text.count("\n", 0, self.position) + 1
        return f"{self.name}:{line}"

    def take(self) -> str:
        if self.pending:
            return self.pending.pop()
        match = _TOKEN.match(self.text, self.position)
        assert match
        self.position, token = match.end(), match[1]
        if token.isspace():
            return PARAGRAPH if token.count("\n") > 1 else " "
        return "\\ " if token == "\\\n" else token

    def take_words(self) -> str:
        """All up to the next token that can mean something, which is much quicker."""
        match = None if self.pending else _WORDS.match(self.text, self.position)
        if not match:
            return self.take()
        self.position = match.end()
        return match[0]

    def put_back(self, tokens: Tokens) -> None:
        self.pending += reversed(tokens)

    def take_visible(self) -> str:
        while (token := self.take()).isspace():
            pass
        return token

    def peek(self) -> str:
        """The next token that is not a space."""
        passed = [self.take()]
        while passed[-1] == " ":
            passed.append(self.take())
        self.put_back([token for token in passed if token])
        return passed[-1]

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take_visible())

    def until(self, *ending: str) -> Tokens:
        """The tokens before the next `ending` outside braces, which is passed over."""
        tokens: Tokens = []
        depth, wanted = 0, list(ending)
        while token := self.take():
            tokens.append(token)
            depth += (token == "{") - (token == "}")
            is_outside = depth <= wanted.count("{") - wanted.count("}")
            if token == ending[-1] and is_outside and tokens[-len(ending) :] == wanted:
                return tokens[: -len(ending)]
            if depth < 0:
                self.put_back([tokens.pop()])
                break
        return tokens

    def argument(self) -> Tokens:
        token = self.take_visible()
        if token == "}":
            self.put_back([token])
        return self.until("}") if token == "{" else [token] * (token not in ("", "}"))

    def optional(self) -> Tokens | None:
        return self.until("]") if self.skip("[") else None

    def skip_environment(self, name: str) -> None:
        """As verbatim text, in which braces need not match and % is no comment."""
        ending = rf"\end{{{name}}}"
        passed = joined(reversed(self.pending))
        if ending in passed:
            self.pending = tokens_of(passed.partition(ending)[2])[::-1]
            return
        self.pending.clear()
        found = self.text.find(ending, self.position)
        self.position = len(self.text) if found < 0 else found + len(ending)

    def close(self) -> None:
        self.pending, self.position = [], len(self.text)
