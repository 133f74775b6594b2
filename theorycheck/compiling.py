"""Where numba keeps our compiled code, and quantecon's.

numba discards a function's code only when that function's own file changes, although the code
includes all that the function calls. So the folder is named after all that could be called. numba
also refuses to define a cached function if it has nowhere to write, so there is always a folder.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

_HERE = Path(__file__).parent
#: The files whose compiled functions are called from other files.
_CALLED = [
    "equilibria/kernels.py",
    *("tape/operations.py", "tape/matrices.py", "tape/replay.py"),
    *("search/heights.py", "search/steps.py"),
]


def _numba() -> Any:
    """Imported late, since asking about the cache should be quick."""
    import numba

    return numba


def compiled(function: Callable[..., Any]) -> Any:
    with own_cache():
        return _numba().njit(cache=True, error_model="numpy")(function)


def inner(function: Callable[..., Any]) -> Any:
    """For a function that only compiled code calls, which is quicker to compile."""
    options: dict[str, Any] = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return _numba().njit(error_model="numpy", **options)(function)


def is_compiled(name: str) -> bool:
    """Whether the cache holds a function of this name."""
    return any(_folder().glob(f"*/*.{name}-*.nbi"))


@contextmanager
def own_cache() -> Iterator[None]:
    """Functions defined meanwhile are cached in our folder. A user's own are left as they are."""
    config = _numba().config
    folder, users = _folder(), config.CACHE_DIR
    config.CACHE_DIR = str(folder)
    try:
        yield
    finally:
        config.CACHE_DIR = users


@cache
def _folder() -> Path:
    source = b"".join((_HERE / name).read_bytes() for name in _CALLED)
    kernels = hashlib.sha256(source).hexdigest()[:8]
    for parent in _parents():
        folder = parent / f"compiled-{version('quantecon')}-{kernels}"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    # Not a fixed name in the shared temporary folder: numba runs what it finds there.
    private = tempfile.mkdtemp(prefix="theorycheck-")
    atexit.register(shutil.rmtree, private, ignore_errors=True)
    return Path(private)


def _parents() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen).absolute()
    yield _HERE / "__pycache__"
    with suppress(RuntimeError):  # There may be no home.
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "theorycheck"
