"""The commands that read other files."""

import posixpath
import re
from functools import partial

from theorycheck.errors import InputError
from theorycheck.manuscripts.latex import classes
from theorycheck.manuscripts.latex.machine import MOST_NESTED, Machine, Macro
from theorycheck.manuscripts.latex.project import Project
from theorycheck.manuscripts.latex.source import Source, joined

#: Pictures, and files that come with TeX. They hold no result, so they need not be there.
_NO_RESULTS = re.compile(
    r".*\.(\w+_tex|\w+_t|pgf|tikz|bbl|def|sty|cfg)"
    r"|\\jobname.*|(glyphtounicode|xy|xypic|epsf|psfig|pstricks|amssym|pdfcolor)(\.tex)?"
)


class Inclusion:
    def __init__(self, machine: Machine, project: Project) -> None:
        self.machine, self.project = machine, project
        #: The folders that \import has entered, and the options of each open class or package.
        self._folders = [""]
        self._options: list[list[str]] = [[]]
        self._class_options: list[str] = []
        machine.commands |= {
            **dict.fromkeys(["\\input", "\\include", "\\subfile"], self._input),
            **dict.fromkeys(["\\import", "\\subimport", "\\inputfrom"], self._import),
            **dict.fromkeys(["\\usepackage", "\\RequirePackage"], partial(self._load, ".sty")),
            **dict.fromkeys(
                ["\\documentclass", "\\LoadClass", "\\LoadClassWithOptions"],
                partial(self._load, ".cls"),
            ),
            "\\DeclareOption": self._option,
            "\\IfFileExists": self._if_exists,
            "\\InputIfFileExists": partial(self._if_exists, reads=True),
            "\\endinput": lambda: machine.source.close(),
        }

    def _find(self, name: str, suffixes: tuple[str, ...]) -> Source | None:
        if name.startswith("\\"):  # A command such as \jobname, which names what a run leaves.
            return None
        try:
            for folder in dict.fromkeys([self._folders[-1], ""]):
                for suffix in suffixes:
                    path = self.project.locate(name.removesuffix(suffix) + suffix, folder)
                    if (text := self.project.text(path)) is not None:
                        return Source(path, text)
        except InputError as error:
            if self.machine.in_style_file:  # A class looks for files that only its publisher has.
                return None
            raise self.machine.complaint(error) from None
        return None

    def _file_name(self) -> str:
        source = self.machine.source
        if source.peek() == "{":
            return self.machine.word().strip('"')
        letters = [source.take_visible()]
        while re.fullmatch(r"[^\s\\}]", token := source.take()):
            letters.append(token)
        source.put_back([token] * bool(token))
        return self.machine.text([letter for letter in letters if letter])

    def _input(self) -> None:
        name, machine = self._file_name(), self.machine
        file = self._find(name, (".tex", ""))
        if file is None:
            if machine.in_style_file or _NO_RESULTS.fullmatch(name):
                return
            raise machine.complaint(f"\\input names {name}, which is missing")
        chain = [each.name for each in machine.files]
        if file.name in chain:
            cycle = " -> ".join([*chain[chain.index(file.name) :], file.name])
            raise machine.complaint(f"\\input goes round in a cycle: {cycle}")
        if len(chain) >= MOST_NESTED // 2:
            raise machine.complaint(f"\\input is nested past the limit of {len(chain)} files")
        if not file.name.endswith((".pgf", ".tikz")):
            machine.read(file)

    def _import(self) -> None:
        self.machine.source.skip("*")
        self._folders.append(posixpath.join(self._folders[-1], self.machine.word()))
        self._input()
        self._folders.pop()

    def _if_exists(self, reads: bool = False) -> None:
        name, source = self.machine.word(), self.machine.source
        present, absent = source.argument(), source.argument()
        if reads:
            present += ["\\input", "{", *name, "}"]
        source.put_back(present if self._find(name, (".tex", "")) else absent)

    def _load(self, suffix: str) -> None:
        machine = self.machine
        options = joined(machine.source.optional() or []).replace(" ", "").split(",")
        if suffix == ".cls":
            self._class_options += options
        for name in map(str.strip, machine.word().split(",")):
            file = posixpath.basename(name) + suffix
            if f"\\ver@{name}" in machine.macros or not name:
                continue
            machine.define(f"\\ver@{name}", Macro([]), everywhere=True)
            self._options.append(options + self._class_options)
            known = classes.in_place_of(file, self._options[-1])
            own = self._find(name, (suffix,)) if known is None else None
            machine.read(own or Source(file, known or classes.for_want_of(file)))
            self._options.pop()

    def _option(self) -> None:
        source = self.machine.source
        name = None if source.skip("*") else self.machine.word()
        code = source.argument()
        if name in self._options[-1]:
            # Packages run it at \ProcessOptions, when the switches have had their defaults.
            earlier = self.machine.macros.get("\\ProcessOptions", Macro([])).body
            forget = ["\\let", "\\ProcessOptions", "\\@empty"]
            self.machine.define("\\ProcessOptions", Macro(earlier + code + forget))
