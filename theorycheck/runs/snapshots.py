"""Which files a paper consists of, and copies of them for workers that lack the originals."""

import importlib.util
import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from theorycheck.runs.messages import Snapshot
from theorycheck.runs.provenance import LIBRARY, digest, file_hash

#: A larger data file is hashed but not copied.
LARGEST_COPY = 20_000_000


class FileWatch:
    """Notes the files that this process opens. Audit hooks are for life: make only one."""

    def __init__(self) -> None:
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._modules: set[Path] = set()
        self._installed = {LIBRARY, Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()}
        sys.addaudithook(self._hear)

    def reset(self) -> None:
        self._read.clear()

    def inputs(self, root: Path) -> set[Path]:
        """The files under `root` that were read since `reset`. Logs and caches are left out."""
        written = {Path(name).resolve() for name in self._written.copy()}
        files = {_source_of(Path(name)).resolve() for name in self._read.copy()} - written
        files = {file for file in files if self._belongs(file, root)}
        # A module is read only once, however many tasks use it.
        self._modules |= {file for file in files if file.suffix == ".py"}
        return files | {file for file in self._modules if file.is_relative_to(root)}

    def _belongs(self, file: Path, root: Path) -> bool:
        if not file.is_relative_to(root) or not file.is_file():
            return False
        # The paper's folder may also hold a virtual environment, or be the home folder.
        inside = [folder for folder in self._installed if not root.is_relative_to(folder)]
        if any(file.is_relative_to(folder) for folder in inside):
            return False
        parts = file.relative_to(root).parts
        return not any(part.startswith(".") or part == "site-packages" for part in parts)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            file, _, flags = arguments
            writing = flags & (os.O_WRONLY | os.O_RDWR)
            (self._written if writing else self._read).add(os.fsdecode(file))


def take_snapshot(entry: Path, files: Iterable[Path], source_hash: str) -> Snapshot:
    """The paper at `entry`, which consists of `files`."""
    files = sorted(files)
    root = Path(os.path.commonpath([entry.parent, *files]))
    named = {file.relative_to(root).as_posix(): file for file in files}
    small = {name: file for name, file in named.items() if file.stat().st_size <= LARGEST_COPY}
    return Snapshot(
        root=str(root),
        entry=entry.relative_to(root).as_posix(),
        source_hash=source_hash,
        hashes=hashes_of(files, root),
        contents={name: file.read_bytes() for name, file in small.items()},
    )


def unpack(snapshot: Snapshot, scratch: Path) -> Path:
    """Write a snapshot's files into a new folder, named after their content, and return it."""
    root = Path(tempfile.mkdtemp(prefix=f"{digest(snapshot.hashes)}-", dir=scratch)).resolve()
    for name, content in snapshot.contents.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def hashes_of(files: Iterable[Path], root: Path) -> dict[str, str]:
    return {file.relative_to(root).as_posix(): file_hash(file) for file in files}


def _source_of(file: Path) -> Path:
    """Python reads a module's cached bytecode, where there is some, instead of its source."""
    try:
        return Path(importlib.util.source_from_cache(str(file)))
    except ValueError:
        return file
