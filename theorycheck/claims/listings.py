"""The text of a claim and of all that it names, for a reader to hold against the paper."""

import ast
import inspect
import linecache
import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from theorycheck.arithmetic.recompile.library import is_library, part_of
from theorycheck.results import Listing

Namespace = dict[str, Any]

#: What a claim's declaration says in words is printed as prose.
_IN_PROSE = {"tex", "uses", "reading", "description", "argued"}
_ABSOLUTE_PATH = re.compile(r"""["'](~?/[^\s/"']+[/"']|~/|[A-Za-z]:[\\/]|\\\\\\\\\w)""")
_WITHHELD = "# (it may hold a path, so it is not stored)"


def _text(function: Any) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function)).rstrip()
    except (OSError, TypeError):
        return ""


def _parsed(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except (SyntaxError, ValueError):  # A lambda comes with the rest of its line.
        return []


def _without_docstring(text: str) -> str:
    """The docstring is printed as prose just above."""
    definition = next(iter(_parsed(text)), None)
    if not (isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition)):
        return text
    lines, docstring = text.split("\n"), definition.body[0]
    return "\n".join(lines[: docstring.lineno - 1] + lines[docstring.end_lineno :])


def _handed(function: Any) -> Iterator[tuple[str, Any]]:
    """What the factory that made this function gave it."""
    if isinstance(function, FunctionType):
        cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        for name, cell in cells:
            with suppress(ValueError):  # The factory never set it.
                yield name, cell.cell_contents


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | str | Fraction)


def _blind(text: str) -> str:
    return _WITHHELD if _ABSOLUTE_PATH.search(text) else text


def source_of(function: Any) -> str:
    """The function's source, with the values and functions that a factory handed to it."""
    handed = dict(_handed(function))
    values = [_blind(f"{name} = {x!r}") for name, x in handed.items() if _is_plain(x)]
    functions = [_text(x) for x in handed.values() if isinstance(x, FunctionType)]
    texts = ["\n".join(values), _without_docstring(_text(function)), *functions]
    return "\n\n\n".join(filter(None, dict.fromkeys(texts)))


def _mentions(node: ast.AST) -> Iterator[ast.expr | ast.arg]:
    """Names, dotted names and parameters in the order written, outside annotations and prose."""
    if isinstance(node, ast.Name | ast.Attribute | ast.arg):
        yield node
    if not (isinstance(node, ast.keyword) and node.arg in _IN_PROSE):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for child in ast.iter_child_nodes(node):
            if child is not annotation:
                yield from _mentions(child)


def _references(statements: list[ast.stmt]) -> list[tuple[str, ...]]:
    """The global names that these read, each with the attribute that follows it, if any."""
    found: list[tuple[str, ...]] = []
    for statement in statements:
        mentions = list(_mentions(statement))
        local = {x.arg for x in mentions if isinstance(x, ast.arg)}
        local |= {x.id for x in mentions if isinstance(x, ast.Name) and type(x.ctx) is ast.Store}
        for mention in mentions:
            match mention:
                case ast.Name(name) if name not in local:
                    found.append((name,))
                case ast.Attribute(ast.Name(name), attribute) if name not in local:
                    found.append((name, attribute))
    return list(dict.fromkeys(found))


def _changed_by(node: ast.AST) -> Iterator[str]:
    """The names that a statement of a module binds, assigns into, or calls a method of."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            yield name
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            yield name
        case ast.comprehension() | ast.Lambda():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _changed_by(child)


class _Module:
    """Where each of a module's names comes from."""

    def __init__(
        self, namespace: Namespace, text: str, is_own: bool, imported: Mapping[str, ModuleType]
    ) -> None:
        self.namespace, self.lines, self.is_own = namespace, text.split("\n"), is_own
        self.statements: dict[str, list[ast.stmt]] = defaultdict(list)
        #: Name to the module that it is imported from, and its name there.
        self.imports: dict[str, tuple[str, str]] = {}
        for statement in _parsed(text):
            for name in set(_changed_by(statement)):
                self.statements[name].append(statement)
            if isinstance(statement, ast.ImportFrom):
                relative = "." * statement.level + (statement.module or "")
                home = resolve_name(relative, namespace.get("__package__"))
                names = {alias.asname or alias.name: alias.name for alias in statement.names}
                if "*" in names:
                    names = {name: name for name in dir(imported.get(home))}
                self.imports |= {name: (home, there) for name, there in names.items()}

    def listing(self, name: str) -> Listing:
        ranges = [
            (min(x.lineno for x in [s, *getattr(s, "decorator_list", [])]), s.end_lineno)
            for s in self.statements[name]
        ]
        text = "\n".join(line for first, last in ranges for line in self.lines[first - 1 : last])
        dotted = self.namespace["__name__"].replace(".", "/")
        file = Path(self.namespace["__file__"]).name if self.is_own else f"{dotted}.py"
        return Listing(name=name, place=f"{file}:{ranges[0][0]}", text=_blind(text))


@dataclass(frozen=True)
class _Definition:
    module: _Module
    name: str


class Helpers:
    """Finds the functions, classes and values that a paper's checks name, at any remove.

    They are those of the paper's own files, and the games and learners of the library that those
    files name, each with what it needs from its own file.
    """

    def __init__(
        self,
        sources: Mapping[Path, str],
        modules: Mapping[str, ModuleType],
        ignored: Collection[object] = (),
    ) -> None:
        self._sources = {str(file): text for file, text in sources.items()}
        self._imported = {**sys.modules, **modules}
        self._ignored = set(map(id, ignored))
        self._modules: dict[int, _Module] = {}
        self._needs: dict[_Definition, list[_Definition]] = {}
        self._numbers: dict[_Definition, int] = {}
        self.listings: list[Listing] = []

    def of(self, function: Any) -> list[int]:
        """Places in `listings`, the nearest helper first."""
        functions = [function, *(value for _, value in _handed(function))]
        reached: list[_Definition] = []
        for each in map(inspect.unwrap, filter(inspect.isfunction, functions)):
            if module := self._module(getattr(each, "__globals__", {})):
                reached += self._named_in(_parsed(_text(each)), module)
        reached = list(dict.fromkeys(reached))
        for definition in reached:  # grows as it is read, breadth first
            module, name = definition.module, definition.name
            if definition not in self._numbers:
                self._numbers[definition] = len(self.listings)
                self.listings.append(module.listing(name))
                self._needs[definition] = self._named_in(module.statements[name], module)
            reached += [each for each in self._needs[definition] if each not in reached]
        return [self._numbers[definition] for definition in reached]

    def _named_in(self, statements: list[ast.stmt], module: _Module) -> list[_Definition]:
        found = []
        for name, *attribute in _references(statements):
            value = module.namespace.get(name)
            if not isinstance(value, ModuleType):
                found.append(self._definition(module.namespace, name))
            elif attribute:
                found.append(self._definition(vars(value), attribute[0]))
        return [x for x in dict.fromkeys(found) if x and (module.is_own or x.module is module)]

    def _definition(self, namespace: Namespace, name: str) -> _Definition | None:
        seen = set()
        while (module := self._module(namespace)) and name in namespace:
            if id(namespace[name]) in self._ignored or (module, name) in seen:
                break
            seen.add((module, name))
            if name in module.statements:
                return _Definition(module, name)
            home, name = module.imports.get(name, ("", name))
            namespace = getattr(self._imported.get(home), "__dict__", {})
        return None

    def _module(self, namespace: Namespace) -> _Module | None:
        """None for one whose source is no part of a transcription, such as NumPy's."""
        file, name = namespace.get("__file__"), namespace.get("__name__", "")
        is_own = file in self._sources
        if not file or not (is_own or (is_library(name) and part_of(name) != "studies")):
            return None
        if id(namespace) not in self._modules:
            text = self._sources[file] if is_own else "".join(linecache.getlines(file))
            self._modules[id(namespace)] = _Module(namespace, text, is_own, self._imported)
        return self._modules[id(namespace)]
