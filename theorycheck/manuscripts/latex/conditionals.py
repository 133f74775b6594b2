"""Tests and branches, so that what \\iffalse hides stays hidden."""

import operator
import re

from theorycheck.manuscripts.latex.machine import Builtin, Machine, Macro
from theorycheck.manuscripts.latex.source import Source, Tokens, joined

_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Conditionals:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._expandable = {
            "\\iftrue": lambda: None,
            "\\iffalse": lambda: self._branch(False),
            # Macros that ask are nearly always used in formulas.
            "\\ifmmode": lambda: None,
            "\\ifvoid": lambda: self._branch(None),
            "\\ifx": lambda: self._branch(self._meaning() == self._meaning()),
            "\\if": lambda: self._branch(self._next_expanded() == self._next_expanded()),
            "\\ifdefined": lambda: self._branch(self._source.take_visible() in machine.macros),
            "\\ifcsname": lambda: self._branch(self._built_name() in machine.macros),
            "\\ifnum": lambda: self._branch(self._comparison()),
            "\\else": lambda: self._skip_to("\\fi"),
            "\\fi": lambda: None,
            "\\csname": lambda: self._source.put_back([self._built_name()]),
            "\\expandafter": self._expand_after,
        }
        machine.commands |= self._expandable
        machine.commands |= {
            "\\newif": self._new_switch,
            "\\@ifnextchar": self._if_next,
            "\\@ifundefined": lambda: self._choose(f"\\{machine.word()}" not in machine.macros),
            "\\@ifempty": lambda: self._choose(not joined(self._source.argument()).strip()),
            "\\@ifequal": lambda: self._choose(machine.word() == machine.word()),
            "\\ifthenelse": lambda: self._choose(self._holds(machine.word())),
        }

    @property
    def _source(self) -> Source:
        return self.machine.source

    def _branch(self, holds: bool | None) -> None:
        """None stands for a test that only TeX could decide. It is taken to fail."""
        self.machine.has_guessed |= holds is None
        if not holds:
            self._skip_to("\\else", "\\fi")

    def _skip_to(self, *endings: str) -> None:
        depth = 0
        while token := self._source.take_words():
            if depth == 0 and token in endings:
                return
            if token in ("\\newif", "\\let"):
                for _ in range(1 + (token == "\\let")):
                    self._source.take_visible()
            depth += self.machine.is_conditional(token) - (token == "\\fi")

    def _choose(self, holds: bool) -> None:
        first, second = self._source.argument(), self._source.argument()
        self._source.put_back(first if holds else second)

    def _holds(self, test: str) -> bool:
        """A test of the ifthen package, whose parts have been expanded to 0 and 1."""
        if compared := re.fullmatch(r"(\d{1,9}) *([<=>]) *(\d{1,9})", test):
            return bool(_COMPARISONS[compared[2]](int(compared[1]), int(compared[3])))
        digits = re.sub(r"\\not|\\NOT|[\s{}]", "", test)
        self.machine.has_guessed |= digits not in ("0", "1")
        return (digits == "1") != ("\\not" in test.lower())

    def _if_next(self) -> None:
        wanted, first, second = (self._source.argument() for _ in range(3))
        self._source.put_back(first if [self._source.peek()] == wanted else second)

    def _new_switch(self) -> None:
        name = self._source.take_visible()
        self.machine.define(name, Macro([Builtin("\\iffalse")]))
        for value in ("true", "false"):
            self.machine.define(f"\\{name[3:]}{value}", Macro(["\\let", name, f"\\if{value}"]))

    def _meaning(self) -> object:
        """All commands that the paper has not defined count as one."""
        self.machine.has_guessed = True
        token = self._source.take_visible()
        if token == "\\relax" or not token.startswith("\\"):
            return None if token == "\\relax" else token
        return self.machine.macros.get(token)

    def _built_name(self) -> str:
        return "\\" + self.machine.text(self._source.until("\\endcsname"))

    def _expand_once(self, token: str) -> bool:
        if token in self._expandable:
            self._expandable[token]()
        elif token in self.machine.macros and not isinstance(token, Builtin):
            self.machine.expand(token)
        else:
            return False
        return True

    def _expand_after(self) -> None:
        held: Tokens = []
        token = "\\expandafter"
        while token == "\\expandafter":
            held.append(self._source.take_visible())
            token = self._source.take_visible()
        if not self._expand_once(token):
            held.append(token)
        self._source.put_back([each for each in held if each])

    def _next_expanded(self) -> str:
        while self._expand_once(token := self._source.take_visible()):
            pass
        return token

    def _number(self) -> int | None:
        digits = self._next_expanded()
        if digits == "\\value":
            digits = self.machine.text([digits, "{", *self._source.argument(), "}"])
        while digits.isdecimal() and (token := self._source.take()):
            if not token.isdecimal():
                self._source.put_back([token])
                break
            digits += token
        return int(digits[:12]) if digits.isdecimal() else None

    def _comparison(self) -> bool | None:
        left = self._number()
        if left is None or self._source.peek() not in _COMPARISONS:
            return None
        compare, right = _COMPARISONS[self._source.take_visible()], self._number()
        return None if right is None else bool(compare(left, right))
