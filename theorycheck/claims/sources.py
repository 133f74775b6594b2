"""The files that a paper's code consists of, read once and imported as they were then."""

import ast
import importlib.util
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from theorycheck.errors import InputError

#: A file's absolute path -> its text.
Sources = dict[Path, str]

_IMPORTERS = ("import_module", "__import__")


def read_source(file: Path) -> str:
    content = file.read_bytes()
    try:
        return importlib.util.decode_source(content)
    except (UnicodeDecodeError, SyntaxError) as error:
        problem = str(error)
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{file.name}:{line}: the byte 0x{content[error.start]:02x} is not UTF-8; "
            "save the file as UTF-8"
        ) from None
    raise InputError(f"{file.name}:1: {problem}")


def _imports(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """(line, leading dots, names between the other dots) of what may be imported, anywhere."""
    # The import itself will report a syntax error.
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                yield from ((node.lineno, 0, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = node.module.split(".") if node.module else []
                yield from ((node.lineno, node.level, [*package, a.name]) for a in node.names)
            elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_IMPORTERS):
                texts = (x.value for x in node.args[:1] if isinstance(x, ast.Constant))
                yield from ((node.lineno, 0, str(text).split(".")) for text in texts)


def _modules_at(folder: Path, names: list[str]) -> Iterator[Path]:
    for name in names:
        files = (folder / name / "__init__.py", folder / f"{name}.py")
        yield from (file for file in files if file.is_file())
        folder = folder / name


def _require_no_rival(helper: Path, name: str, place: str) -> None:
    """Python would take the helper, but theorycheck's own code needs the other module."""
    try:
        rival = None if name in sys.builtin_module_names else importlib.util.find_spec(name)
    except ValueError:  # The running script has no spec.
        return
    if rival and rival.origin and Path(rival.origin).resolve() != helper.resolve():
        own = helper.name if helper.stem == name else f"the folder {name}"
        raise InputError(
            f"{place}: `import {name}` would give Python's or an installed package's module, and "
            f"not {own} beside the paper; rename that one"
        )


def gather(entries: Iterable[Path], folders: Sequence[Path]) -> Sources:
    """These files and the helpers in `folders` that they import, inside functions too."""
    sources: Sources = {}
    waiting = list(entries)
    while waiting:
        if (file := waiting.pop()) in sources:
            continue
        sources[file] = read_source(file)
        for line, dots, names in _imports(sources[file]):
            for folder in file.parents[dots - 1 : dots] if dots else folders:
                # In a package, a plain name means the installed module, as it does in Python.
                is_plain = not dots and not (folder / "__init__.py").is_file()
                for helper in _modules_at(folder, names[:1]):
                    if is_plain and helper != file:
                        _require_no_rival(helper, names[0], f"{file.name}:{line}")
                waiting += _modules_at(folder, names)
    return sources


class FixedLoader(SourceFileLoader):
    """Runs the text that it is given, whatever the file or its cached bytecode hold by now."""

    def __init__(self, name: str, file: Path, text: str) -> None:
        super().__init__(name, str(file))
        self.text = text

    def get_code(self, fullname: str) -> CodeType:
        return compile(self.text, self.path, "exec", dont_inherit=True)


class FixedFinder:
    """Goes first on `sys.meta_path` while a paper is in use."""

    def __init__(self, sources: Mapping[Path, str]) -> None:
        self.sources = sources
        self._names = {name for file in sources for name in (file.stem, file.parent.name)}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.rpartition(".")[2] not in self._names or name in sys.builtin_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.origin is None or (file := Path(spec.origin)) not in self.sources:
            return None
        spec.loader = FixedLoader(name, file, self.sources[file])
        return spec
