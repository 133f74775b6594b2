"""The commands that declare theorems."""

import re
from dataclasses import dataclass

from theorycheck.manuscripts.citations import kind_of
from theorycheck.manuscripts.latex.counters import Counters
from theorycheck.manuscripts.latex.machine import Machine, Macro
from theorycheck.manuscripts.latex.source import Source, Tokens, joined


@dataclass
class Declaration:
    #: Expanded at each use, since some papers put a restated theorem's number there.
    heading: Tokens
    #: None if it has no number.
    counter: str | None


def keys_of(tokens: Tokens | None) -> dict[str, Tokens]:
    """Options such as name=Lemma, sibling=theorem."""
    source, keys = Source(""), {}
    source.put_back(tokens or [])
    while source.peek():
        item = source.until(",") or [source.take()]
        if "=" in item:
            keys[joined(item[: item.index("=")]).strip()] = item[item.index("=") + 1 :]
    return keys


class Theorems(dict[str, Declaration]):
    """By the name of the environment."""

    def __init__(self, machine: Machine, counters: Counters) -> None:
        self.machine, self.counters = machine, counters
        #: The environments that were used without a declaration.
        self.guessed: list[str] = []
        machine.commands |= {
            "\\newtheorem": self._new,
            "\\renewtheorem": self._new,
            "\\spnewtheorem": self._new_with_fonts,
            "\\declaretheorem": self._declare_by_keys,
        }

    def guess(self, name: str) -> None:
        """For an environment of a class that did not come with the paper."""
        if re.fullmatch("[a-zA-Z]+", name) and (kind := kind_of(name)):
            self.guessed.append(name)
            self._add(name, list(kind))

    def _add(
        self, name: str, heading: Tokens, shared: str = "", within: str = "", numbered: bool = True
    ) -> None:
        machine = self.machine
        self[name] = Declaration(heading, (shared or name) if numbered else None)
        # An alias made for this very theorem stays one.
        if not shared:
            self.counters.declare(name, within, prefixed=True)
        elif shared != name:
            machine.define(f"\\the{name}", Macro([f"\\the{shared}"]), everywhere=True)
        machine.define(f"\\{name}", Macro(["\\@statement", "{", *name, "}"]), everywhere=True)
        machine.define(f"\\end{name}", Macro(["\\@endstatement"]), everywhere=True)

    def _new(self) -> None:
        machine, source = self.machine, self.machine.source
        numbered, name = not source.skip("*"), machine.word()
        shared, heading = machine.text(source.optional()), source.argument()
        self._add(name, heading, shared, machine.text(source.optional()), numbered)

    def _new_with_fonts(self) -> None:
        self._new()
        self.machine.source.argument()
        self.machine.source.argument()

    def _declare_by_keys(self) -> None:
        machine = self.machine
        keys, names = keys_of(machine.source.optional()), machine.word()
        keys |= keys_of(machine.source.optional())

        def first(*spellings: str) -> Tokens:
            return next((keys[key] for key in spellings if key in keys), [])

        def word(*spellings: str) -> str:
            return machine.text(first(*spellings)).strip("{}")

        for name in map(str.strip, names.split(",")):
            self._add(
                name,
                first("name", "title", "heading") or list(name.capitalize()),
                shared=word("sibling", "numberlike", "sharenumber"),
                within=word("numberwithin", "parent", "within"),
                numbered=word("numbered") != "no",
            )
