"""One claim or study on its way to a result: which task comes next, and what a reply means."""

from typing import Final

import msgspec

from theorycheck.results import ClaimResult, Origin
from theorycheck.runs.messages import Failure, Item, Output, Result, Task
from theorycheck.runs.store import Dated
from theorycheck.runs.work import Work

#: Seconds for putting the chunks together, so that a tight time limit cannot discard them.
FINISH_LIMIT = 30.0


class Job:
    """Chunks may finish in any order. Only their indices matter, so every run ends the same."""

    def __init__(
        self, item: Item, work: Work, time_limit: float, refutation: Dated | None = None
    ) -> None:
        self.blank = item.blank
        self.result: Result | None = None
        #: Set if the result rests on the witness of an earlier run.
        self.origin: Origin | None = None
        #: Set when the job ended because the claim itself is malformed.
        self.bad_input: str | None = None
        self._work, self._time_limit = work, time_limit
        #: A stored refutation, and the weaker result that waits for it to be checked again.
        self._refutation = refutation
        self._weaker: Result | None = None
        self._seconds = 0.0
        self._chunks: dict[int, Output | Failure] = {}
        #: How many chunks matter: all of them, or up to the first that settles the verdict.
        self._needed: int | None = None
        self._next_chunk = 0
        self._running = 0
        self._finishing = False
        if stored := work.recall(self.blank.name):
            self._conclude(self._decoded(stored))
        elif item.chunk_count is not None:
            self._resume(item.chunk_count)

    def only_recheck(self) -> "Job":
        """Leave out the search: the result is a refutation only if the stored witness stands."""
        if self.result is None and self._weaker is None:
            self._conclude(self._decoded(Output(text=self._nothing_found())))
        return self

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
        task = None if self.result is not None or self._finishing else self._choose_task()
        if task is not None:
            self._running += 1
            self._finishing = task.step not in ("plan", "chunk")
        return task

    def receive(self, task: Task, reply: Output | Failure) -> None:
        self._running -= 1
        if self.result is not None or (task.step == "chunk" and (self._finishing or self._weaker)):
            return
        if task.step == "chunk":
            self._receive_chunk(task.index, reply)
        elif task.step == "recheck":
            self._receive_recheck(reply)
        elif isinstance(reply, Failure):
            self._fail(reply)
        elif task.step == "plan":
            self._resume(int(reply.text))
        else:
            self._work.keep(self.blank.name, reply)
            self._conclude(self._decoded(reply))

    def _choose_task(self) -> Task | None:
        name, last_limit = self.blank.name, max(self._time_limit, FINISH_LIMIT)
        if self._weaker and self._refutation:
            both = (self._weaker, self._refutation.result)
            texts = tuple(msgspec.json.encode(result).decode() for result in both)
            return Task(step="recheck", name=name, chunks=texts, time_limit=last_limit)
        if self._needed is None:
            plan = Task(step="plan", name=name, time_limit=self._time_limit)
            return None if self._running else plan

        while self._next_chunk in self._chunks:
            self._next_chunk += 1
        if self._next_chunk < self._needed and (task := self._chunk_task()):
            return task

        texts, ran_out = tuple(output.text for output in self._leading_outputs()), None
        if len(texts) < self._needed:
            # Time may have run out. Then whatever any chunk has found by now counts.
            if self._running or self.result is not None or len(texts) not in self._chunks:
                return None
            found = (self._chunks[index] for index in sorted(self._chunks))
            texts = tuple(filter(None, (chunk.text for chunk in found)))
            ran_out = self._time_limit
            texts = texts or (self._nothing_found(),)
        step: Final = "merge" if isinstance(self.blank, ClaimResult) else "conclude"
        return Task(
            step=step, name=name, chunks=texts, time_limit=last_limit, ran_out_after=ran_out
        )

    def _nothing_found(self) -> str:
        blank = msgspec.structs.replace(self.blank, verdict="inconclusive")
        return msgspec.json.encode(blank).decode()

    def _chunk_task(self) -> Task | None:
        index = self._next_chunk
        self._next_chunk += 1
        # A claim's chunks share its time. Each of a study's tasks has all of it.
        is_claim = isinstance(self.blank, ClaimResult)
        limit = self._time_limit - self._seconds * is_claim
        if limit <= 0:
            self._add_chunk(index, Failure(cause="time", reason=""))
            return None
        searches = isinstance(self.blank, ClaimResult) and bool(self.blank.domains)
        name = self.blank.name
        return Task(step="chunk", name=name, index=index, time_limit=limit, searches=searches)

    def _resume(self, chunk_count: int) -> None:
        self._needed = chunk_count
        for index in range(chunk_count):
            if (output := self._work.recall(self.blank.name, index)) is not None:
                self._add_chunk(index, output)

    def _receive_chunk(self, index: int, reply: Output | Failure) -> None:
        self._add_chunk(index, reply)
        if isinstance(reply, Output):
            self._seconds += reply.seconds
            self._work.keep(self.blank.name, reply, index)
        # A failure counts once it is clear that no earlier chunk settles the verdict.
        outputs = len(self._leading_outputs())
        following = self._chunks.get(outputs)
        if isinstance(following, Failure) and outputs != self._needed:
            is_merged = following.cause == "time" and isinstance(self.blank, ClaimResult)
            if not is_merged:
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

    def _decoded(self, output: Output) -> Result:
        result: Result = msgspec.json.decode(output.text, type=type(self.blank))
        return result

    def _conclude(self, result: Result) -> None:
        """A stored witness gets its say before a weaker verdict replaces it."""
        is_weaker = isinstance(result, ClaimResult) and result.verdict != "refuted"
        if is_weaker and self._refutation and not self.bad_input:
            self._weaker, self._finishing = result, False
        else:
            self.result = result

    def _receive_recheck(self, reply: Output | Failure) -> None:
        assert isinstance(self._weaker, ClaimResult) and self._refutation is not None
        self.result = self._weaker
        if isinstance(reply, Failure) and self._weaker.verdict in ("survived", "vacuous"):
            reason = f"A stored counterexample could not be checked again. {reply.reason}"
            self.result = msgspec.structs.replace(self.blank, verdict="inconclusive", reason=reason)
        elif isinstance(reply, Output) and Dated(rechecked := self._decoded(reply)).refutes:
            self.result, self.origin = rechecked, self._refutation.origin

    def _fail(self, failure: Failure) -> None:
        """End without storing anything for reuse: another run may well fare better."""
        reason = failure.reason
        if failure.cause == "time":
            reason = f"Time ran out: it passed the time limit of {self._time_limit:g} s."
        if failure.cause == "input":
            self.bad_input = failure.unstored
        result = msgspec.structs.replace(self.blank, reason=reason, unstored=failure.unstored)
        if isinstance(result, ClaimResult):
            result.verdict = "inconclusive" if failure.cause == "time" else "error"
            result.traceback = failure.details or None
        else:
            result.error = failure.details or reason
        self._conclude(result)
