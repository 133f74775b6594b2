"""Standard output and error that cannot stop a command, whatever their encoding or their reader."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, BinaryIO, TextIO

#: Nobody is reading. For a closed pipe, Windows says EINVAL.
_CLOSED = {errno.EPIPE, errno.EINVAL, errno.EBADF}


class _Outlet(io.BufferedIOBase):
    """Passes bytes on at once, and drops them when the reader has gone, as `head` does."""

    def __init__(self, target: BinaryIO) -> None:
        self._target = target
        #: Why output was lost that somebody wanted, as on a full disk.
        self.failure: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            self._target.write(data)
            self._target.flush()
        except OSError as error:
            if error.errno not in _CLOSED:
                self.failure = error
            # Python flushes the stream again as it exits, and a failure then changes the status.
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._target.isatty()

    def fileno(self) -> int:
        return self._target.fileno()


@contextmanager
def forgiving_streams() -> Iterator[None]:
    """A character that the encoding lacks is written as its escape, such as \\u03b5."""
    with ExitStack() as stack:
        # Python has None for a stream that was closed before it started.
        nowhere = stack.enter_context(Path(os.devnull).open("w", encoding="utf-8"))
        stdout = stack.enter_context(redirect_stdout(_forgiving(sys.stdout or nowhere)))
        stack.enter_context(redirect_stderr(_forgiving(sys.stderr or nowhere)))
        try:
            yield
        finally:
            if failure := getattr(getattr(stdout, "buffer", None), "failure", None):
                print(f"Error: cannot write the output: {failure.strerror}", file=sys.stderr)
                raise SystemExit(2)


def _forgiving(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream  # A notebook's, say, which takes any text.
    stream.flush()
    outlet: Any = _Outlet(stream.buffer)
    return io.TextIOWrapper(outlet, stream.encoding, "backslashreplace", write_through=True)
