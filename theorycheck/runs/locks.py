"""The locks by which two runs share an output folder."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from theorycheck.errors import InputError

#: How a file system says that it has no locks. Some network ones have none.
_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


@contextmanager
def locked(folder: Path, purpose: str) -> Iterator[None]:
    """Keep other runs waiting. The system releases the lock if its holder is killed."""
    try:
        (folder / ".work").mkdir(parents=True, exist_ok=True)
        # A soft lock is only a file. One left by a killed job would keep later runs waiting.
        with FileLock(folder / ".work" / f"{purpose}.lock", fallback_to_soft=False):
            yield
    except OSError as error:
        cause = error.strerror
        if error.errno in _NO_LOCKS:
            cause = f"its file system cannot lock files ({cause}); use a folder on another disk"
        raise InputError(f"cannot write to {folder}: {cause}") from None
