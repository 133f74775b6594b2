import errno
import os

import pytest

from theorycheck.errors import InputError
from theorycheck.runs.locks import locked

fcntl = pytest.importorskip("fcntl")


def test_the_lock_is_held_and_then_released(tmp_path):
    def take():
        with (tmp_path / ".work/results.lock").open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)

    with locked(tmp_path, "results"), pytest.raises(BlockingIOError):
        take()
    take()


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks_is_refused_at_the_first_try(number, tmp_path, monkeypatch):
    tries = []

    def flock(*arguments):
        tries.append(arguments)
        if len(tries) > 10:
            pytest.fail("it keeps trying")
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.raises(InputError, match="cannot lock files"), locked(tmp_path, "results"):
        pytest.fail("it went on without the lock")
