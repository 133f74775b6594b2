"""The text of a formula as a stream of TeX's tokens."""

import re

_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|\S)", re.DOTALL)


class TexError(ValueError):
    """A formula that cannot be set faithfully. The message says why."""


class UnknownName(TexError):
    """A command or an environment that may be the paper's own."""


class Tokens:
    """Commands and single characters, without the white space between them. "" is the end."""

    def __init__(self, tex: str) -> None:
        self._tex = tex
        self._position = 0

    def peek(self) -> str:
        match = _TOKEN.match(self._tex, self._position)
        return re.sub(r"\s", " ", match[1]) if match else ""

    def take(self) -> str:
        token = self.peek()
        if match := _TOKEN.match(self._tex, self._position):
            self._position = match.end()
        return token

    def rest(self) -> str:
        return self._tex[self._position :]

    def skip(self, token: str) -> bool:
        """Take the next token if it is this one."""
        found = self.peek() == token
        if found:
            self.take()
        return found

    def skip_pattern(self, pattern: str) -> None:
        if match := re.compile(pattern).match(self._tex, self._position):
            self._position = match.end()

    def verbatim(self, command: str) -> str:
        """The text between the next pair of braces, spaces and all."""
        if not self.skip("{"):
            raise TexError(f"{command} needs an argument in braces")
        start, depth = self._position, 1
        while depth:
            token = self.take()
            if not token:
                raise TexError(f"unbalanced braces: the {{ after {command} is never closed")
            depth += (token == "{") - (token == "}")
        return self._tex[start : self._position - 1]
