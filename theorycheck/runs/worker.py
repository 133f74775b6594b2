"""The worker process: `python -m theorycheck.runs.worker`. It reads tasks and writes replies."""

import faulthandler
import os
import pickle
import sys
from typing import BinaryIO

from theorycheck.runs.messages import Reply


def main() -> None:
    requests, replies = _take_pipes()
    faulthandler.enable()
    # Imported only now, because no library may print into the replies.
    from theorycheck.runs.steps import Performer

    def say(message: Reply | str) -> None:
        pickle.dump(message, replies)
        replies.flush()

    assignment, task = pickle.load(requests)
    _limit_resources(assignment.memory_limit)
    performer = Performer(assignment)
    while True:
        say(performer.perform(task, announce=say))
        try:
            _, task = pickle.load(requests)
        except EOFError:
            return


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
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
