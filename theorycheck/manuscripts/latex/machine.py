"""Just enough of TeX to follow a paper's macros. It opens no file and runs no program."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from theorycheck.errors import InputError
from theorycheck.manuscripts.latex.source import Source, Tokens, joined

#: Limits: the tokens that one use of a macro may lead to, the tokens of the whole paper with its
#: macros written out, and how deep files and arguments may be nested.
MOST_AT_ONCE, MOST_IN_ALL, MOST_NESTED = 1_000_000, 8_000_000, 40
#: What a command and a file count for at least, so that a loop of small ones ends soon too.
_STEP_COST, _FILE_COST = 10, 2000


class Builtin(str):
    """A command with the meaning that LaTeX gives it, whatever the paper has redefined since."""


class Parameter(NamedTuple):
    kind: Literal["plain", "optional", "star", "delimited"]
    #: The default of an optional one, or the ending of a delimited one.
    tokens: tuple[str, ...] = ()


@dataclass(frozen=True)
class Macro:
    body: Tokens
    parameters: list[Parameter] = field(default_factory=list)


class Runaway(Exception):
    """A macro has passed a limit."""


class Machine:
    """Writes macros out, hands `commands` to their functions, and puts the rest in `output`."""

    def __init__(self) -> None:
        self.commands: dict[str, Callable[[], object]] = {}
        self.macros: dict[str, Macro] = {}
        self.output: Tokens = []
        #: The macros that have been expanded.
        self.used: set[str] = set()
        #: The files that are open, and where the next token comes from.
        self.files: list[Source] = []
        self.source = Source("")
        #: For each open group, the meanings to restore at its end.
        self.groups: list[dict[str, Macro | None]] = []
        #: Whether the macro that is being expanded has met a test that only TeX could decide.
        self.has_guessed = False
        self._depth = self._spent = self._spent_before = 0
        self._started_by, self._started_at = "", (self.source, 0)

    @property
    def in_style_file(self) -> bool:
        return any(file.name.endswith((".sty", ".cls")) for file in self.files)

    def complaint(self, problem: object) -> InputError:
        return InputError(f"{self.files[-1].place}: {problem}")

    def define(self, name: str, macro: Macro | None, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                group.pop(name, None)
        elif self.groups:
            self.groups[-1].setdefault(name, self.macros.get(name))
        if macro:
            self.macros[name] = macro
        else:
            self.macros.pop(name, None)

    def is_conditional(self, token: str) -> bool:
        """Whether a \\fi will follow. Packages have tests of their own, with branches in braces."""
        if not token.startswith("\\if") or token == "\\iff":
            return False
        if macro := self.macros.get(token):
            return macro.body in (["\\iftrue"], ["\\iffalse"])
        return token in ("\\iftrue", "\\iffalse") or self.source.peek() != "{"

    def close_group(self) -> None:
        for name, macro in (self.groups.pop() if self.groups else {}).items():
            if macro:
                self.macros[name] = macro
            else:
                self.macros.pop(name, None)

    def read(self, file: Source) -> None:
        self.files.append(file)
        self._spend(len(file.text) + _FILE_COST)
        while True:
            try:
                self._run(file)
                break
            except Runaway:
                # A loop whose exit we could not follow is our failing, and not the paper's.
                if not (self.has_guessed or self.in_style_file):
                    raise self.complaint(
                        f"the macro {self._started_by} never ends, or expands past the limit of "
                        f"{MOST_AT_ONCE:,} tokens or {MOST_NESTED} levels"
                    ) from None
                file.pending.clear()
                self.macros.pop(self._started_by, None)
        self.files.pop()

    def expanded(self, tokens: Tokens) -> Tokens:
        source = Source("")
        source.put_back(tokens)
        outer, self.output = self.output, []
        try:
            self._run(source)
            return self.output
        finally:
            self.output = outer

    def text(self, tokens: Tokens | None) -> str:
        return joined(self.expanded(tokens or [])).strip()

    def word(self) -> str:
        """The next argument, as a name."""
        return self.text(self.source.argument())

    def expand(self, name: str) -> None:
        self._step(name)
        macro = self.macros[name]
        arguments = {f"#{n}": self._argument(p) for n, p in enumerate(macro.parameters, 1)}
        body: Tokens = []
        for token in macro.body:
            if token[0] != "#":
                body.append(token)
            else:
                body += arguments.get(token, [token[token.count("#") // 2 :]])
            if len(body) > MOST_AT_ONCE:
                break
        self.used.add(name)
        self._spend(len(body))
        self._step(name)
        self.source.put_back(body)

    def _step(self, name: str) -> None:
        """Count a step against the command that was last read from the file."""
        if self._started_at != (here := (self.files[-1], self.files[-1].position)):
            self._started_by, self._started_at = name, here
            self._spent_before, self.has_guessed = self._spent, False
        self._spend(_STEP_COST)
        if self._spent - self._spent_before > MOST_AT_ONCE:
            raise Runaway

    def _argument(self, parameter: Parameter) -> Tokens:
        match parameter.kind:
            case "optional":
                given = self.source.optional()
                return list(parameter.tokens) if given is None else given
            case "star":
                return ["*"] * self.source.skip("*")
            case "delimited":
                return self.source.until(*parameter.tokens)
        return self.source.argument()

    def _spend(self, tokens: int) -> None:
        self._spent += tokens
        if self._spent > MOST_IN_ALL:
            raise self.complaint(
                f"with its macros and files written out, the paper passes the limit of "
                f"{MOST_IN_ALL:,} tokens"
            )

    def _run(self, source: Source) -> None:
        if self._depth >= MOST_NESTED:
            raise Runaway
        outer, self.source = self.source, source
        self._depth += 1
        try:
            while token := source.take_words():
                if command := self.commands.get(token):
                    self._step(token)
                    command()
                elif token in self.macros and not isinstance(token, Builtin):
                    self.expand(token)
                elif self.is_conditional(token):
                    self.commands["\\ifvoid"]()  # Like any other test that we cannot decide.
                else:
                    self.output.append(token)
        finally:
            self.source = outer
            self._depth -= 1
