"""What passes between a run and its worker processes: plain data, and no code."""

from typing import Literal

from msgspec import Struct, field

from theorycheck.results import ClaimResult, Effort, Results, StudyResult

Result = ClaimResult | StudyResult


class Snapshot(Struct, kw_only=True):
    """A paper's files as they were when the run began. Their names are relative to `root`."""

    #: The folder on the machine that started the run.
    root: str
    #: The paper's own file or folder.
    entry: str
    source_hash: str
    #: File to its hash: the source, and whatever else the paper read when it was imported.
    hashes: dict[str, str]
    contents: dict[str, bytes]
    #: The content of the file given with `--game`.
    game: bytes | None = None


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
    #: None until the paper has been outlined.
    snapshot: Snapshot | None = None
    #: Where a worker may unpack the snapshot, and whether it has to.
    scratch: str = ""
    remote: bool = False


class Task(Struct, kw_only=True):
    """One step of a run, which begins with an "outline" of the paper.

    A claim takes "chunk"s and a "merge". A study takes a "plan", "chunk"s and a "conclude".
    """

    step: Literal["outline", "plan", "chunk", "merge", "conclude"]
    name: str = ""
    index: int = 0
    chunks: tuple[str, ...] = ()
    time_limit: float


class Output(Struct, kw_only=True):
    """What a step computed."""

    #: JSON: a number of chunks, a chunk or a result.
    text: str
    #: The chunks after this one cannot change the verdict.
    decisive: bool = False
    #: False after an error, which may lie with the machine rather than with the claim.
    reusable: bool = True
    #: File to its hash, for the files beside the paper that the step read.
    inputs: dict[str, str] = field(default_factory=dict)
    seconds: float = 0.0


class Failure(Struct, kw_only=True):
    """Why a step computed nothing."""

    cause: Literal["time", "crash", "exception", "input"]
    reason: str
    details: str = ""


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
    snapshot: Snapshot


Reply = Outline | Output | Failure

#: A worker says these before its reply, so that each phase can have a time limit of its own.
STARTING = "starting"
IMPORTING = "importing"
WORKING = "working"


def out_of_memory(limit: int) -> str:
    return f"It needed more than the memory limit of {limit / 1e9:g} GB (see --memory-limit)."
