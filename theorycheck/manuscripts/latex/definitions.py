"""The commands that define macros and environments."""

import re
from collections.abc import Callable
from functools import partial

from theorycheck.formulas import TexError, read
from theorycheck.formulas.tokens import UnknownName
from theorycheck.manuscripts.latex.machine import Builtin, Machine, Macro, Parameter
from theorycheck.manuscripts.latex.source import Source, Tokens, joined, tokens_of

#: A macro with one of these draws a symbol from boxes. Its name says more than its body would.
_DRAWING = re.compile(r"\\(mathpalette|mathchoice|ooalign|setbox|tikz|vcenter|\w+box)\b")
_BOXES_OF_TEXT = re.compile(r"\\([hm]|make|par|f|color)box\b")


def _is_mathematics(name: str) -> bool:
    try:
        read(name)
    except TexError as error:
        return not isinstance(error, UnknownName)
    return True


class Definitions:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        #: The macros that stand in for LaTeX's own.
        self.standard: set[str] = set()
        #: The environments whose content is not printed, or is not LaTeX.
        self.hidden = {"comment", "verbatim", "Verbatim", "lstlisting", "minted", "tikzpicture"}
        self.hidden |= {"filecontents", "filecontents*", "thebibliography", "CCSXML"}
        self._is_global = False
        families: dict[str, Callable[[], object]] = {
            "newcommand renewcommand DeclareRobustCommand newrobustcmd": self._command,
            "providecommand": partial(self._command, replaces=False),
            "NewDocumentCommand RenewDocumentCommand": self._document_command,
            "DeclareDocumentCommand ProvideDocumentCommand": self._document_command,
            "newenvironment renewenvironment": partial(self._environment, self._counted),
            "NewDocumentEnvironment": partial(self._environment, self._specified),
            "NewEnviron RenewEnviron": self._collecting_environment,
            "excludecomment excludeversion": lambda: self.hidden.add(machine.word()),
            "includecomment includeversion": lambda: self.hidden.discard(machine.word()),
            "def": self._def,
            "gdef": partial(self._def, everywhere=True),
            "edef": partial(self._def, expands=True),
            "xdef": partial(self._def, everywhere=True, expands=True),
            "let": self._let,
            "global": lambda: setattr(self, "_is_global", True),
        }
        for names, function in families.items():
            machine.commands |= {f"\\{name}": function for name in names.split()}

    @property
    def _source(self) -> Source:
        return self.machine.source

    def _define(self, name: str, macro: Macro) -> None:
        everywhere, self._is_global = self._is_global, False
        if name.startswith("\\") and not self._is_typography(name, macro):
            self.machine.define(name, macro, everywhere)

    def _is_typography(self, name: str, macro: Macro) -> bool:
        """Whether a definition only changes how something looks, by means that we do not have."""
        if _DRAWING.search(_BOXES_OF_TEXT.sub("", joined(macro.body))):
            return "\\begin" not in macro.body and not name.startswith("\\end")
        internals = {token for token in macro.body if "@" in token and token[:3] != "\\c@"}
        if internals - self.standard - self.machine.commands.keys():
            return name in self.standard or _is_mathematics(name)
        return self.machine.files[-1].name.endswith(".cls") and _is_mathematics(name)

    def _name(self) -> str:
        self._source.skip("*")
        return joined(self._source.argument()).strip()

    def _counted(self) -> list[Parameter]:
        """As in [2][default]."""
        count, default = joined(self._source.optional() or []).strip(), self._source.optional()
        parameters = [Parameter("plain")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
        if default is not None:
            parameters[:1] = [Parameter("optional", tuple(default))]
        return parameters

    def _specified(self) -> list[Parameter]:
        """As in {s O{default} m}."""
        parameters = []
        letters = Source("", joined(self._source.argument()))
        while letter := letters.take_visible():
            if letter in "oO":
                default = letters.argument() if letter == "O" else []
                parameters.append(Parameter("optional", tuple(default)))
            elif letter in "sm":
                parameters.append(Parameter("star" if letter == "s" else "plain"))
        return parameters

    def _command(self, replaces: bool = True) -> None:
        name, parameters, body = self._name(), self._counted(), self._source.argument()
        if replaces or not (name in self.machine.macros or _is_mathematics(name)):
            self._define(name, Macro(body, parameters))

    def _document_command(self) -> None:
        name, parameters = self._name(), self._specified()
        self._define(name, Macro(self._source.argument(), parameters))

    def _environment(self, read_parameters: Callable[[], list[Parameter]]) -> None:
        self._source.skip("*")
        name, parameters = self.machine.word(), read_parameters()
        self._define(f"\\{name}", Macro(self._source.argument(), parameters))
        self._define(f"\\end{name}", Macro(self._source.argument()))

    def _collecting_environment(self) -> None:
        name, parameters, code = self.machine.word(), self._counted(), self._source.argument()
        if "\\BODY" not in code:
            self.hidden.add(name)
            return
        middle = code.index("\\BODY")
        self._define(f"\\{name}", Macro(code[:middle], parameters))
        self._define(f"\\end{name}", Macro(code[middle + 1 :]))

    def _def(self, everywhere: bool = False, expands: bool = False) -> None:
        name, is_global = self._source.take_visible(), self._is_global or everywhere
        endings: list[Tokens] = [[]]
        for token in self._source.until("{"):
            if token[0] == "#":
                endings.append([])
            elif not token.isspace():
                endings[-1].append(token)
        # What stands before the first parameter is not an argument, and is left in the text.
        parameters = [Parameter("delimited" if e else "plain", tuple(e)) for e in endings[1:]]
        body = self._source.until("}")
        if expands:
            body = tokens_of(joined(self.machine.expanded(body)))
        self._is_global = is_global
        self._define(name, Macro(body, parameters))

    def _let(self) -> None:
        name = self._source.take_visible()
        self._source.skip("=")
        other = self._source.take_visible()
        if other in ("\\relax", "\\undefined", "\\@undefined"):
            self._is_global = False
            if name not in self.standard:
                self.machine.define(name, None)
        elif other:
            self._define(name, self.machine.macros.get(other) or Macro([Builtin(other)]))
