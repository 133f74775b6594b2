"""One claim or study on its way to a result: which task comes next, and what a reply means."""

from typing import Final

import msgspec

from theorycheck.results import ClaimResult
from theorycheck.runs.messages import Failure, Item, Output, Result, Task
from theorycheck.runs.store import Store

#: Seconds for putting the chunks together, so that a tight time limit cannot discard them.
FINISH_LIMIT = 30.0


class Job:
    """Chunks may finish in any order. Only their indices matter, so every run ends the same."""

    def __init__(self, item: Item, store: Store, time_limit: float) -> None:
        self.blank = item.blank
        self.result: Result | None = None
        #: Set when the job ended because the claim itself is malformed.
        self.bad_input: str | None = None
        self._store = store
        self._time_limit = time_limit
        self._seconds = 0.0
        self._chunks: dict[int, Output | Failure] = {}
        #: How many chunks matter: all of them, or up to the first that settles the verdict.
        self._needed: int | None = None
        self._next_chunk = 0
        self._running = 0
        self._finishing = False
        if item.chunk_count is not None:
            self._resume(item.chunk_count)

    @property
    def chunks(self) -> tuple[int, int]:
        """How many are done, and of how many."""
        needed = self._needed or 0
        return min(len(self._chunks), needed), needed

    @property
    def fraction_done(self) -> float:
        if self.result is not None:
            return 1.0
        done, needed = self.chunks
        return done / max(needed, 1)

    @property
    def may_end_early(self) -> bool:
        """Most false claims fall in their first chunk, which wastes any work on the others."""
        return isinstance(self.blank, ClaimResult) and self._running > 0 and not self._chunks

    def next_task(self) -> Task | None:
        """A task to start now, or None if the job has to wait for replies."""
        task = self._choose_task()
        if task is not None:
            self._running += 1
        return task

    def receive(self, task: Task, reply: Output | Failure) -> None:
        self._running -= 1
        if self.result is not None or (task.step == "chunk" and self._finishing):
            return
        if task.step == "chunk":
            self._receive_chunk(task.index, reply)
        elif isinstance(reply, Failure):
            self._fail(reply)
        elif task.step == "plan":
            self._resume(int(reply.text))
        else:
            self._finish(reply)

    def _choose_task(self) -> Task | None:
        name, limit = self.blank.name, self._time_limit
        if self.result is not None or self._finishing:
            return None
        if self._needed is None:
            return None if self._running else Task(step="plan", name=name, time_limit=limit)

        while self._next_chunk in self._chunks:
            self._next_chunk += 1
        if self._next_chunk < self._needed:
            return self._chunk_task()

        outputs = self._leading_outputs()
        if len(outputs) < self._needed:
            return None
        self._finishing = True
        chunks = tuple(output.text for output in outputs)
        step: Final = "merge" if isinstance(self.blank, ClaimResult) else "conclude"
        return Task(step=step, name=name, chunks=chunks, time_limit=max(limit, FINISH_LIMIT))

    def _chunk_task(self) -> Task | None:
        index = self._next_chunk
        self._next_chunk += 1
        # A claim's chunks share its time. Each of a study's tasks has all of it.
        spent = self._seconds if isinstance(self.blank, ClaimResult) else 0.0
        if spent >= self._time_limit:
            self._receive_chunk(index, Failure(cause="time", reason=""))
            return None
        limit = self._time_limit - spent
        return Task(step="chunk", name=self.blank.name, index=index, time_limit=limit)

    def _resume(self, chunk_count: int) -> None:
        self._needed = chunk_count
        for index in range(chunk_count):
            if (output := self._store.recall(self.blank.name, index)) is not None:
                self._add_chunk(index, output)

    def _receive_chunk(self, index: int, reply: Output | Failure) -> None:
        self._add_chunk(index, reply)
        if isinstance(reply, Output):
            self._seconds += reply.seconds
            self._store.keep(self.blank.name, reply, index)
        # A failure counts once it is clear that no earlier chunk settles the verdict.
        outputs = len(self._leading_outputs())
        following = self._chunks.get(outputs)
        if isinstance(following, Failure) and outputs != self._needed:
            self._fail(following)

    def _add_chunk(self, index: int, reply: Output | Failure) -> None:
        assert self._needed is not None
        self._chunks[index] = reply
        if isinstance(reply, Failure) or reply.decisive:
            self._needed = min(self._needed, index + 1)

    def _leading_outputs(self) -> list[Output]:
        outputs: list[Output] = []
        while isinstance(chunk := self._chunks.get(len(outputs)), Output):
            outputs.append(chunk)
            if chunk.decisive:
                break
        return outputs

    def _finish(self, reply: Output) -> None:
        inputs = dict(reply.inputs)
        for chunk in self._leading_outputs():
            inputs |= chunk.inputs
        self._store.keep(self.blank.name, msgspec.structs.replace(reply, inputs=inputs))
        self.result = decode_result(self.blank, reply)

    def _fail(self, failure: Failure) -> None:
        """End without storing anything for reuse: another run may well fare better."""
        reason = failure.reason
        if failure.cause == "time":
            reason = f"Time ran out: it passed the time limit of {self._time_limit:g} s."
        if failure.cause == "input":
            self.bad_input = reason
        if isinstance(self.blank, ClaimResult):
            self.result = msgspec.structs.replace(
                self.blank,
                verdict="inconclusive" if failure.cause == "time" else "error",
                reason=reason,
                traceback=failure.details or None,
            )
        else:
            error = failure.details or reason
            self.result = msgspec.structs.replace(self.blank, reason=reason, error=error)


def decode_result(blank: Result, output: Output) -> Result:
    result: Result = msgspec.json.decode(output.text, type=type(blank))
    return result
