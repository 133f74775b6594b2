"""What a machine with no shared file system needs to run a paper: its source and its data."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath

import msgspec

from theorycheck.errors import InputError
from theorycheck.runs.messages import Assignment

#: Bytes of data that a run sends to each dask worker.
MOST_DATA = 200_000_000


class Luggage(msgspec.Struct):
    """Paths are those of the machine that started the run, as their names below its root."""

    assignment: Assignment
    files: dict[tuple[str, ...], bytes]
    #: Each absolute path in the assignment that has to point into the copy.
    places: dict[str, tuple[str, ...]]


def _texts(source: str) -> Iterator[str]:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def _files_at(path: Path) -> Iterator[Path]:
    """The file, or those below the folder, without caches and hidden ones."""
    if path.is_file():
        yield path
    for folder, inner, names in os.walk(path, followlinks=True):
        inner[:] = [name for name in inner if name[0] != "." and name != "__pycache__"]
        yield from (Path(folder, name) for name in names if name[0] != ".")


def _named_by(text: str, folder: Path) -> list[Path]:
    """What a text such as "data", "../c.json" or "*.csv" names, if anything."""
    path = PurePath(text)
    if not path.is_absolute() and path.name.strip(".*"):
        with suppress(OSError, ValueError):
            found = folder.glob(text) if "*" in text and path.suffix else [folder / text]
            return [Path(os.path.normpath(each)) for each in found if each.exists()]
    return []


def _data(assignment: Assignment) -> Iterator[Path]:
    """A paper's folder, and whatever its source or its options name beside it or here."""
    here, paper = Path(assignment.folder), Path(assignment.paper)
    named = [paper] if assignment.is_users and paper.is_dir() else []
    for file, source in assignment.sources.items():
        for text in set(_texts(source)):
            named += _named_by(text, here) + _named_by(text, Path(file).parent)
    for value in assignment.options.values():
        named += _named_by(value, here) + _named_by(value, paper.parent)
    for path in dict.fromkeys(named):
        yield from _files_at(path)


def pack(assignment: Assignment) -> Luggage:
    given = [assignment.game or "", *assignment.options.values()]
    given = [text for text in given if Path(text).is_absolute() and Path(text).is_file()]
    sizes: dict[Path, int] = {}
    total = 0
    for file in (each for group in (map(Path, given), _data(assignment)) for each in group):
        if file not in sizes and file.is_file():
            sizes[file] = file.stat().st_size
            if (total := total + sizes[file]) > MOST_DATA:
                raise InputError(
                    f"the data that {assignment.paper} names, such as "
                    f"{max(sizes, key=sizes.__getitem__)}, is past the limit of "
                    f"{MOST_DATA // 10**6} MB for a cluster; put it on a shared file system, "
                    "and open it by its absolute path"
                )
    files = {file.parts[1:]: file.read_bytes() for file in sizes}
    files |= {Path(file).parts[1:]: text.encode() for file, text in assignment.sources.items()}
    places = [assignment.folder, *given, *assignment.sources]
    places += [assignment.paper] * assignment.is_users
    return Luggage(assignment, files, {place: Path(place).parts[1:] for place in places})


def unpack(luggage: Luggage, root: Path) -> Assignment:
    """Write the files below `root`, and give the assignment that refers to those copies."""
    for names, content in luggage.files.items():
        root.joinpath(*names).parent.mkdir(parents=True, exist_ok=True)
        root.joinpath(*names).write_bytes(content)

    def moved(text: str) -> str:
        return str(root.joinpath(*luggage.places[text])) if text in luggage.places else text

    original = luggage.assignment
    Path(moved(original.folder)).mkdir(parents=True, exist_ok=True)
    return msgspec.structs.replace(
        original,
        paper=moved(original.paper),
        folder=moved(original.folder),
        game=original.game and moved(original.game),
        options={name: moved(value) for name, value in original.options.items()},
        sources={moved(file): text for file, text in original.sources.items()},
    )
