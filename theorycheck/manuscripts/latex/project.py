"""The files of a LaTeX paper, in a folder or an archive. Nothing outside it is ever opened."""

import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TypeVar

from theorycheck.errors import InputError
from theorycheck.manuscripts.files import MOST_BYTES, MOST_TEXT, decoded, read_bytes, too_large

MOST_FILES = 5000

File = TypeVar("File")

_CLASS = re.compile(
    r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]*\]\s*)?\{(.*?)\}", re.MULTILINE
)
_NOT_PAPERS = ("standalone", "subfiles", "beamer")


def _leaves(name: str) -> bool:
    return bool(re.match(r"\.\.(/|$)|[/~|]|[A-Za-z]:", posixpath.normpath(name.replace("\\", "/"))))


@dataclass
class Project:
    main: str
    #: From a name within the project to that file's content, if there is such a file.
    content: Callable[[str], bytes | None]

    def locate(self, name: str, folder: str = "") -> str:
        """As TeX would, from the main file's folder."""
        found = posixpath.normpath(posixpath.join(posixpath.dirname(self.main), folder, name))
        if _leaves(found):
            raise InputError(f"{name} lies outside the paper's folder; copy it there")
        return found

    def text(self, name: str) -> str | None:
        content = self.content(name)
        return None if content is None else decoded(content, name)


def from_path(path: Path) -> Project:
    """A folder, or a main file with the folder around it."""
    root = (path if path.is_dir() else path.parent).resolve()

    def content(name: str) -> bytes | None:
        try:
            file = (root / name).resolve()
            if not file.is_relative_to(root):
                raise InputError(f"{name} is a link that leads outside the paper's folder")
            return read_bytes(file, MOST_TEXT) if file.is_file() else None
        except (OSError, RuntimeError):  # A name that is too long, or a loop of links.
            return None

    if not path.is_dir():
        main = read_bytes(path)
        return Project(path.name, lambda name: main if name == path.name else content(name))
    files = _few(root.rglob("*.[tT][eE][xX]"), path)
    names = [file.relative_to(root).as_posix() for file in files if not file.is_symlink()]
    return Project(_main_file(names, content, path, "name one of them"), content)


def is_archive(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04") or content[257:262] == b"ustar"


def from_archive(content: bytes, path: Path) -> Project:
    """A tar or zip file. It is unpacked in memory."""
    try:
        files = dict(_members(content, path))
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"{path} is a damaged or encrypted archive: {error}") from None
    names = [name for name in files if name.lower().endswith(".tex")]
    return Project(_main_file(names, files.get, path, "unpack it, and name one"), files.get)


def _few(files: Iterable[File], path: Path) -> list[File]:
    found = list(islice(files, MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise InputError(f"{path} holds more than the limit of {MOST_FILES:,} files")
    return found


def _members(content: bytes, path: Path) -> Iterator[tuple[str, bytes]]:
    def require_inside(names: list[str], sizes: list[int]) -> None:
        if outside := next(filter(_leaves, names), None):
            raise InputError(f"{path}: its member {outside!r} leads outside the paper's folder")
        if sum(sizes) > MOST_BYTES:
            raise too_large(f"{path}, once unpacked,", MOST_BYTES)

    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as zipped:
            entries = _few(zipped.infolist(), path)
            require_inside([e.filename for e in entries], [e.file_size for e in entries])
            for entry in entries:
                # The other methods of compression cannot be stopped at a size.
                if not entry.is_dir() and entry.compress_type <= zipfile.ZIP_DEFLATED:
                    with zipfile.Path(zipped, entry.filename).open("rb") as member_file:
                        yield posixpath.normpath(entry.filename), member_file.read(MOST_TEXT + 1)
        return
    with tarfile.TarFile(fileobj=io.BytesIO(content)) as tar:
        members = _few(tar, path)
        links = [posixpath.join(posixpath.dirname(m.name), m.linkname) for m in members]
        require_inside([m.name for m in members] + links, [m.size for m in members])
        for member in members:
            if member.isfile() and (stream := tar.extractfile(member)):
                yield posixpath.normpath(member.name), stream.read(MOST_TEXT + 1)


def _main_file(
    names: list[str], content: Callable[[str], bytes | None], path: Path, advice: str
) -> str:
    mains = []
    for name in sorted(names):
        if not posixpath.basename(name).startswith("."):
            found = _CLASS.search(decoded(content(name) or b"", name))
            mains += [name] if found and found[1] not in _NOT_PAPERS else []
    # arXiv's note on an archive names the file to compile.
    note = (content("00README.json") or content("00README.XXX") or b"").decode("latin-1")
    named = re.findall(r'(\S+) toplevelfile|"([^"]+)",\s*"usage"\s*:\s*"toplevel"', note)
    mains = [name for name in mains if any(name in pair for pair in named)] or mains
    if not mains:
        raise InputError(f"{path} has no main file: no .tex file in it has a \\documentclass")
    if len(mains) > 1:
        raise InputError(f"{path} has several main files: {', '.join(mains[:10])}; {advice}")
    return mains[0]
