"""The worker process: `python -m theorycheck.runs.worker`. It reads tasks and writes replies."""

import faulthandler
import os
import pickle
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from io import BufferedReader
from typing import BinaryIO

import psutil

from theorycheck.garbage import collecting_seldom
from theorycheck.runs.messages import FORKS, Message, Process

#: Once a child has needed a module of these, the worker imports it for the children to come.
_SHARED = {"theorycheck", "numpy", "scipy", "sympy", "mpmath", "hypothesis", "numba", "quantecon"}


@collecting_seldom()
def main() -> None:
    requests, replies = _take_pipes()
    faulthandler.enable()
    # Imported only now, because no library may print into the replies.
    from theorycheck.runs.steps import Performer

    def say(message: Message) -> None:
        pickle.dump(message, replies)
        replies.flush()

    def perform(performer: Performer) -> None:
        say(Process(pid=os.getpid()))
        say(performer.perform(task, say))

    needed: list[str] = []
    while requests.peek(1):
        assignment, task = pickle.load(requests)
        if assignment is not None:
            _limit_resources(assignment.memory_limit)
            os.chdir(assignment.folder)
            performer, is_users = Performer(assignment), assignment.is_users
        if task.searches:
            # The search would do this itself, out of the time of whichever claim is first.
            from theorycheck.search.warming import warm_up

            warm_up()
        if task.step != "merge":
            _preload(needed)
        if FORKS and is_users and task.step != "merge":
            needed = _in_a_child(partial(perform, performer))
        else:
            perform(performer)


def _preload(modules: list[str]) -> None:
    while modules:
        with suppress(Exception):
            import_module(modules.pop())


def _in_a_child(action: Callable[[], None]) -> list[str]:
    """Whatever a paper's code does to its process ends with it. Gives the modules worth sharing.

    If the child dies, the worker dies the same death, which is how the run learns of it.
    """
    with tempfile.TemporaryFile() as note:
        if (child := os.fork()) == 0:
            try:
                known = set(sys.modules)
                action()
                new = [name for name in sys.modules if name not in known]
                # A process with threads cannot be forked safely.
                is_calm = psutil.Process().num_threads() == 1
                pickle.dump([n for n in new if is_calm and n.partition(".")[0] in _SHARED], note)
                note.flush()
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        note.seek(0)
        with suppress(EOFError):
            modules: list[str] = pickle.load(note)
            return modules
    if status < 0:
        faulthandler.disable()
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    os._exit(status)


def _take_pipes() -> tuple[BufferedReader, BinaryIO]:
    """Keep stdin and stdout for messages. A paper's code reads nothing, and prints to nowhere."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return requests, replies


def _limit_resources(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        # Not RLIMIT_AS: JAX reserves far more address space than it ever uses.
        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        if most != resource.RLIM_INFINITY:
            memory = min(memory, most)
        resource.setrlimit(resource.RLIMIT_DATA, (memory, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    main()
