"""What a result depends on, as versions and hashes."""

import hashlib
import sys
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import msgspec

from theorycheck.results import Origin, Results

LIBRARY = Path(__file__).resolve().parents[1]

#: The packages that take part in a verdict or a study. The last four come with extras.
PACKAGES = (
    "theorycheck",
    "numpy",
    "scipy",
    "sympy",
    "hypothesis",
    "python-flint",
    "numba",
    "quantecon",
    "jax",
    "optax",
    "equinox",
    "jaxmarl",
)


def versions() -> dict[str, str]:
    """Python, the installed packages that matter, and a hash of the library's own files."""
    found = {"python": f"{sys.version_info.major}.{sys.version_info.minor}"}
    for package in PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    # An editable install changes while its version number stays.
    found["theorycheck source"] = _library_hash()
    return found


def origin_of(results: Results) -> Origin:
    return Origin(**{name: getattr(results, name) for name in Origin.__struct_fields__})


def digest(value: object) -> str:
    """A short hash of plain data."""
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:20]


def file_hash(file: Path) -> str:
    """The hash of a file's content; empty if it cannot be read."""
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return ""


def _library_hash() -> str:
    hashes = {}
    for file in LIBRARY.rglob("[!.]*.*"):
        name = file.relative_to(LIBRARY)
        # A wheel holds the bundled papers too, but each paper has a hash of its own.
        if file.is_file() and not {"__pycache__", "_papers"} & set(name.parts):
            hashes[name.as_posix()] = file_hash(file)
    return digest(hashes)
