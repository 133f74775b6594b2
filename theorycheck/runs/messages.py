"""What passes between a run and its worker processes: plain data, and no code."""

import sys
from typing import Literal

from msgspec import Struct, field

from theorycheck.bundled import is_bundled
from theorycheck.results import ClaimResult, Effort, Results, StudyResult

Result = ClaimResult | StudyResult

#: Whether a worker gives each task a process of its own. Only on Linux is a bare fork safe.
FORKS = sys.platform == "linux"


class Assignment(Struct, kw_only=True):
    """What all the tasks of one run on one paper have in common."""

    #: A bundled name or a path.
    paper: str
    game: str | None = None
    #: "module:function", which takes a paper, the game and the horizon to the paper on that game.
    narrowing: str = ""
    horizon: int | None = None
    options: dict[str, str] = field(default_factory=dict)
    effort: Effort = "standard"
    seed: int = 0
    search_only: bool = False
    #: Seconds for importing the paper, and bytes for each worker process.
    import_limit: float
    memory_limit: int
    #: The working folder.
    folder: str
    #: Once the paper has been outlined: the hash of its source and, unless it is bundled, the text
    #: of each file. So it can be edited during a run.
    source_hash: str | None = None
    sources: dict[str, str] = field(default_factory=dict)

    @property
    def is_users(self) -> bool:
        """A user's paper may read anything, and do anything to its process."""
        return not is_bundled(self.paper)


class Task(Struct, kw_only=True):
    """One step of a run, which begins with an "outline" of the paper.

    A claim takes "chunk"s and a "merge", and then a "recheck" if it has a stored witness that
    this run did not match. A study takes a "plan", "chunk"s and a "conclude".
    """

    step: Literal["outline", "plan", "chunk", "merge", "recheck", "conclude", "fingerprint"]
    name: str = ""
    index: int = 0
    chunks: tuple[str, ...] = ()
    time_limit: float
    #: Whether it needs the search's libraries.
    searches: bool = False
    wants_fingerprint: bool = False
    #: For a merge: the time limit, if the chunks are what was found before it was passed.
    ran_out_after: float | None = None


class Output(Struct, kw_only=True):
    """What a step computed."""

    #: JSON: a number of chunks, a chunk or a result.
    text: str
    #: The chunks after this one cannot change the verdict.
    decisive: bool = False
    #: False after an error, which may lie with the machine rather than with the claim.
    reusable: bool = True
    #: A claim's sides at a few fixed instances, if the task asked for them.
    fingerprint: list[float] = field(default_factory=list)
    seconds: float = 0.0


class Failure(Struct, kw_only=True):
    """Why a step computed nothing."""

    cause: Literal["time", "crash", "exception", "input"]
    reason: str
    details: str = ""
    #: The whole message, which may hold a path.
    unstored: str = ""
    #: If time ran out: the last `SoFar`.
    text: str = ""


class SoFar(Struct, kw_only=True):
    """What a chunk would report if its time ran out now."""

    text: str


class Process(Struct, kw_only=True):
    """The process that performs a task: the worker's child, or on Windows its launcher's."""

    pid: int


class Item(Struct, kw_only=True):
    """A claim or a study."""

    #: Its description, with no findings.
    blank: Result
    #: None for a study, which has to be planned first.
    chunk_count: int | None
    #: An extra of theorycheck that it needs, and that is not installed.
    missing_extra: str | None = None


class Outline(Struct, kw_only=True):
    """All that a run needs to know of a paper, which it never imports itself."""

    #: The paper's results, without claims or studies.
    header: Results
    items: list[Item]
    sources: dict[str, str]
    #: The path of the PDF, LaTeX or text that the paper names as its source.
    manuscript: str = ""


Reply = Outline | Output | Failure
Message = Reply | SoFar | Process | str

#: A worker says these before its reply, so that each phase can have a time limit of its own.
STARTING = "starting"
IMPORTING = "importing"
WORKING = "working"


def out_of_memory(limit: int) -> str:
    return f"It needed more than the memory limit of {limit / 1e9:g} GB (see --memory-limit)."
