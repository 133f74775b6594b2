"""LaTeX mathematics to a tree of plain data.

A node is one character, or a list of a kind and its arguments. `templates/formula.typ` has one
function for each kind. Nothing in a formula is ever evaluated as typst.
"""

import re
import unicodedata
from typing import Any

from theorycheck.formulas import vocabulary as known
from theorycheck.formulas.tokens import TexError as TexError
from theorycheck.formulas.tokens import Tokens, UnknownName

Node = str | list[Any]

MAX_LENGTH = 5000
#: typst limits the depth of its calls.
MAX_DEPTH = 12

_ENCLOSED = re.compile(r"\$\$?([^$]*)\$\$?|\\\[(.*)\\\]|\\\((.*)\\\)", re.DOTALL)
_ROW_ENDS = {"", "}", "&", r"\\", r"\right", r"\end"}
_OUT_OF_PLACE = {
    "": "the formula ends too early",
    "}": "unbalanced braces: a } closes nothing",
    "&": "& belongs in an environment such as aligned",
    r"\\": r"\\ belongs in an environment such as aligned",
    r"\right": r"a \right has no \left in its group",
    r"\end": r"an \end has no \begin in its group",
    "$": "$ inside a formula: write it without dollars, and words as \\text{...}",
    "%": r"% would start a comment: write \%",
    "#": r"# is not mathematics: write \#",
    "_": "a subscript is out of place",
    "^": "a superscript is out of place",
}


def read(tex: str) -> list[list[Node]]:
    """The lines of a formula. Raises `TexError` for anything that is not understood."""
    if len(tex) > MAX_LENGTH:
        raise TexError(f"the formula is longer than {MAX_LENGTH} characters")
    if control := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|\t(?=[a-z])|\r(?!\n)", tex):
        raise TexError(f'the control character {control[0]!r}: write LaTeX as a raw string, r"..."')
    if enclosed := _ENCLOSED.fullmatch(tex.strip()):
        tex = "".join(enclosed.groups(""))
    reader = _Reader(tex, depth=0)
    rows = reader.rows()
    reader.close("", "")
    if any(len(row) > 1 for row in rows):
        return [[["table", "aligned", rows]]]
    return [list(row[0][1]) for row in rows]


class _Reader:
    """Recursive descent: a row is a run of atoms, and an atom may carry scripts."""

    def __init__(self, tex: str, depth: int) -> None:
        self.tokens = Tokens(tex)
        self.depth = depth

    def close(self, closer: str, complaint: str) -> None:
        token = self.tokens.take()
        if token != closer:
            raise TexError(_OUT_OF_PLACE[token] if token else complaint)

    def rows(self) -> list[list[Node]]:
        """Cells separated by & and rows by \\\\."""
        rows: list[list[Node]] = [[self.row()]]
        while self.tokens.peek() in ("&", r"\\"):
            if self.tokens.take() == r"\\":
                self.tokens.skip_pattern(r"\[[\d.-]+\w\w\]")
                rows.append([])
            rows[-1].append(self.row())
        return rows[:-1] if len(rows) > 1 and rows[-1] == [["row", []]] else rows

    def row(self, until: str = "") -> Node:
        nodes: list[Node] = []
        while (token := self.tokens.peek()) not in _ROW_ENDS and token != until:
            if token in known.IGNORED:
                self.tokens.take()
            elif token in known.INFIXES and not until:
                self.tokens.take()
                return ["row", [[known.INFIXES[token], ["row", nodes], self.row(until=token)]]]
            else:
                nodes.append(self.scripted())
        return ["row", nodes]

    def scripted(self) -> Node:
        base: Node = ["row", []] if self.tokens.peek() in ("_", "^", "'") else self.atom()
        if self.tokens.peek() in (r"\limits", r"\nolimits"):
            base = [self.tokens.take()[1:], base]
        scripts: dict[str, Node] = {}
        primes: list[Node] = []
        while (mark := self.tokens.peek()) in ("_", "^", "'"):
            self.tokens.take()
            if ("^" if mark == "'" else mark) in scripts:
                raise TexError(f"double {'sub' if mark == '_' else 'super'}script: add braces")
            if mark == "'":
                primes.append("\N{PRIME}")
            else:
                scripts[mark] = self.argument(mark)
        if primes:
            scripts["^"] = ["row", [*primes, scripts.get("^", ["row", []])]]
        if not scripts:
            return base
        if isinstance(base, str) and not base.isalnum() and base not in known.LARGE_OPERATORS:
            base = ["nolimits", base]  # typst would put a relation's subscript underneath
        return ["attach", base, scripts.get("_"), scripts.get("^")]

    def argument(self, command: str) -> Node:
        if self.tokens.peek() in _ROW_ENDS:
            raise TexError(f"{command} lacks an argument")
        return self.atom()

    def optional(self, command: str) -> Node | None:
        if not self.tokens.skip("["):
            return None
        inside = self.row(until="]")
        self.close("]", f"the [ after {command} is never closed")
        return inside

    def atom(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TexError(f"the formula is nested more than {MAX_DEPTH} deep")
        token = self.tokens.take()
        node = self.structure(token) or self.command(token) or _symbol(token)
        self.depth -= 1
        return node

    def command(self, token: str) -> Node | None:
        """The commands that the vocabulary lists."""
        if token in known.SPACES:
            return ["space", known.SPACES[token]]
        if token in known.FUNCTIONS or token in known.FUNCTIONS_WITH_LIMITS:
            return ["function", token[1:], token in known.FUNCTIONS_WITH_LIMITS]
        if token in known.WRAPPERS:
            return [known.WRAPPERS[token], self.argument(token)]
        if token in known.SWITCHES:
            return [known.SWITCHES[token], self.row()]
        if token in known.PAIRS:
            return [known.PAIRS[token], self.argument(token), self.argument(token)]
        if token in known.ACCENTS:
            return ["accent", self.argument(token), known.ACCENTS[token]]
        if token in known.SPACING_CLASSES:
            return ["class", known.SPACING_CLASSES[token], self.argument(token)]
        if token in known.TEXTS:
            return self.text(token)
        if token in known.SIZES:
            height, spacing = known.SIZES[token]
            return ["class", spacing, ["big", self.delimiter(token), height]]
        if token in known.ARROWS:
            below = self.optional(token)
            return ["attach", ["arrow", known.ARROWS[token]], below, self.argument(token)]
        return None

    def structure(self, token: str) -> Node | None:
        """Groups, and the commands with a syntax of their own."""
        match token:
            case "{":
                group = self.row()
                self.close("}", "unbalanced braces: a { is never closed")
                # Braces take a sign's spacing away, as in 1{,}000.
                is_sign = len(group[1]) == 1 and group[1][0] in list(",:=+\N{MINUS SIGN}")
                return ["class", "normal", group] if is_sign else group
            case r"\left":
                left, inside = self.delimiter(token), self.row()
                self.close(r"\right", r"a \left has no \right")
                return ["fenced", left, inside, self.delimiter(r"\right")]
            case r"\middle":
                return ["middle", self.delimiter(token)]
            case r"\begin":
                return self.environment()
            case r"\sqrt":
                return ["root", self.optional(token), self.argument(token)]
            case r"\operatorname":
                limits = self.tokens.skip("*")
                return ["operator", ["upright", self.argument(token)], limits]
            case r"\mathop":
                return ["operator", self.argument(token), True]
            case r"\substack":
                stack = _Reader(self.tokens.verbatim(token), self.depth)
                rows = stack.rows()
                stack.close("", "")
                return ["table", "stack", rows]
            case r"\not":
                return _negated(self.argument(token))
            case r"\bmod" | r"\mod":
                return ["class", "binary", ["text", "mod", "roman"]]
            case r"\pmod":
                modulus = [["function", "mod", False], self.argument(token)]
                return ["row", [["space", 0.5], "(", *modulus, ")"]]
            case r"\tag":
                return ["row", [["space", 2.0], "(", self.text(token), ")"]]
            case r"\kern" | r"\mkern":
                self.tokens.skip_pattern(r" *[-+]?[\d.]+ ?[a-z]{2}")
                return ["space", 0.0]
            case r"\hspace" | r"\label":
                self.tokens.verbatim(token)
                return ["space", 1.0 if token == r"\hspace" else 0.0]
        return None

    def delimiter(self, command: str) -> str:
        token = self.tokens.take()
        if token == ".":
            return ""
        found = {"<": "⟨", ">": "⟩"}.get(token) or (token and known.character(token))
        if not found or found not in known.DELIMITERS:
            raise TexError(f"{command} needs a delimiter, such as ( or \\{{, after it")
        return found

    def environment(self) -> Node:
        name = self.tokens.verbatim(r"\begin")
        if name.removesuffix("*") not in known.ENVIRONMENTS:
            raise UnknownName(f"unknown environment {name}")
        layout, left, right = known.ENVIRONMENTS[name.removesuffix("*")]
        if name == "array":
            self.tokens.verbatim(r"\begin{array}")
        table: Node = ["table", layout, self.rows()]
        self.close(r"\end", rf"\begin{{{name}}} has no \end")
        if (ending := self.tokens.verbatim(r"\end")) != name:
            raise TexError(rf"\begin{{{name}}} is closed by \end{{{ending}}}")
        return ["fenced", left, table, right] if left else table

    def text(self, command: str) -> Node:
        """Words, which may have mathematics between dollars."""
        parts = re.split(r"(?<!\\)\$", self.tokens.verbatim(command))
        if len(parts) % 2 == 0:
            raise TexError(f"a $ inside {command} is never closed")
        nodes: list[Node] = []
        for index, part in enumerate(parts):
            if index % 2:
                inner = _Reader(part, self.depth)
                nodes.append(inner.row())
                inner.close("", "")
            elif part:
                nodes.append(["text", _words(part, command), known.TEXTS.get(command, "roman")])
        return nodes[0] if len(nodes) == 1 else ["row", nodes]


def _symbol(token: str) -> Node:
    if token in _OUT_OF_PLACE:
        raise TexError(_OUT_OF_PLACE[token])
    found = known.character(token)
    if found is None:
        if token[0] == "\\":
            raise UnknownName(f"unknown command {token}")
        raise TexError(f"cannot set {token!a}")
    return ["class", known.CLASSES[token], found] if token in known.CLASSES else found


def _negated(node: Node) -> Node:
    if isinstance(node, str):
        struck = unicodedata.normalize("NFC", node + "\N{COMBINING LONG SOLIDUS OVERLAY}")
        if len(struck) == 1:
            return struck
    return ["class", "relation", ["cancel", node]]


def _words(source: str, command: str) -> str:
    if unknown := re.search(r"\\[^ ,;%&#_${}][a-zA-Z]*", source):
        raise UnknownName(f"{unknown[0]} inside {command}: put mathematics there between dollars")
    words = re.sub(r"\\[ ,;]|~|\s+", " ", source).replace("--", "\N{EN DASH}")
    return re.sub(r"\\(.)|[{}]", lambda match: match[1] or "", words)
