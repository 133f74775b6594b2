"""LaTeX's counters, from which every printed number comes."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from theorycheck.manuscripts.latex.machine import Machine, Macro
from theorycheck.manuscripts.latex.source import joined, tokens_of

_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


def _roman(value: int) -> str:
    tens = _UNITS[value // 10 % 10].translate(str.maketrans("ivx", "xlc"))
    return tens + _UNITS[value % 10]


def _letter(value: int) -> str:
    return chr(ord("a") + value - 1) if 1 <= value <= 26 else ""


STYLES: dict[str, Callable[[int], str]] = {
    "arabic": str,
    "roman": _roman,
    "Roman": lambda value: _roman(value).upper(),
    "alph": _letter,
    "Alph": lambda value: _letter(value).upper(),
}


class Counters:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._values: dict[str, int] = defaultdict(int)
        #: A counter to those that start again when it steps.
        self._inner: dict[str, set[str]] = defaultdict(set)
        for name, style in [*STYLES.items(), ("value", str)]:
            machine.commands[f"\\{name}"] = partial(self._print, style)
            machine.commands[f"\\@{name}"] = partial(self._print, style)
        word = machine.word
        machine.commands |= {
            "\\newcounter": lambda: self.declare(word(), machine.text(machine.source.optional())),
            "\\setcounter": lambda: self.set(word(), self._amount()),
            "\\addtocounter": lambda: self.add(word(), self._amount()),
            "\\stepcounter": lambda: self.step(word()),
            "\\@addtoreset": lambda: self._nest(word(), word()),
            "\\@removefromreset": lambda: self._nest(word(), word(), resets=False),
        }

    def _own(self, name: str) -> str:
        """A counter may be another name for a second one, by \\let\\c@lemma\\c@theorem."""
        alias = self.machine.macros.get(f"\\c@{name}")
        return joined(alias.body).removeprefix("\\c@") if alias else name

    def __getitem__(self, name: str) -> int:
        return self._values[self._own(name)]

    def set(self, name: str, value: int | None) -> None:
        if value is not None:
            self._values[self._own(name)] = value

    def add(self, name: str, amount: int | None) -> None:
        self.set(name, self[name] + (amount or 0))

    def declare(self, name: str, within: str = "", prefixed: bool = False) -> None:
        self.machine.define(f"\\c@{name}", None, everywhere=True)
        for inner in self._inner.values():
            inner.discard(name)
        self._nest(name, within)
        # A class may print the outer number otherwise in a theorem than in a heading.
        outer = f"\\@theorem{within}"
        outer = outer if outer in self.machine.macros else f"\\the{within}"
        prefix = [outer, "."] if within and prefixed else []
        number = Macro(prefix + tokens_of(f"\\arabic{{{name}}}"))
        self.machine.define(f"\\the{name}", number, everywhere=True)

    def step(self, name: str) -> None:
        self.add(name, 1)
        reached = [self._own(name)]
        for outer in reached:  # grows as it is read
            reached += self._inner[outer].difference(reached)
        self._values |= dict.fromkeys(reached[1:], 0)

    def printed(self, name: str) -> str:
        if f"\\the{name}" not in self.machine.macros:
            return str(self[name])
        return self.machine.text([f"\\the{name}"])

    def _nest(self, name: str, within: str, resets: bool = True) -> None:
        if resets:
            self._inner[within].add(self._own(name))
        else:
            self._inner[within].discard(self._own(name))

    def _amount(self) -> int | None:
        """A number, or a sum of them."""
        text = re.sub(r"\\numexpr|\\the\b|\s", "", self.machine.word())
        if not re.fullmatch(r"([+-]?\d{1,9}\b)+", text):
            return None
        return sum(map(int, re.findall(r"[+-]?\d+", text)))

    def _print(self, style: Callable[[int], str]) -> None:
        name = self.machine.source.argument()
        is_register = len(name) == 1 and name[0].startswith("\\c@")
        self.machine.output += style(self[name[0][3:] if is_register else self.machine.text(name)])
