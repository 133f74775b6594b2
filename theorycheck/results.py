"""What a run finds, as plain data: the content of `results.json`.

Exact numbers are text: "29/50", "inf", or for an irrational one an enclosure such as
"[2.7725887222397812377 +/- 4e-20]". Floats are always finite, and only ever describe a search.
"""

import re
from typing import Any, Literal

from msgspec import Struct, field

FORMAT = 1

Verdict = Literal["refuted", "error", "suspicious", "vacuous", "inconclusive", "survived"]
Evidence = Literal["exact", "interval", "limit", "statistical"]
Effort = Literal["quick", "standard", "thorough"]
Outcome = Literal["consistent", "inconsistent", "no power"]
Kind = Literal["identity", "inequality", "hidden constant", "probability", "expectation"]
MutantKind = Literal["term", "factor", "power", "hypothesis"]

#: A "qualified" reading goes on after "as printed", as in "as printed, with C = 1".
ReadingKind = Literal["printed", "qualified", "plea", "other", "repaired"]

#: A cause breaks a main result, or needs a real repair, or is a misprint or a constant.
Weight = Literal["breaks", "repair", "minor"]

#: A "step" is a line of a proof or a construction: its failure does not refute the result itself.
Scope = Literal["statement", "step"]

#: Variable to value: sizes as integers, numbers as text, arrays as nested lists, and the parts of
#: a built variable (a game, a policy) as a nested mapping.
Witness = dict[str, Any]

WORST_FIRST: tuple[Verdict, ...] = (
    "refuted",
    "suspicious",
    "error",
    "vacuous",
    "inconclusive",
    "survived",
)

#: The fact that a study states if its bound hides a constant.
LEVEL_SLOPE = "slope of the ratio that counts as level"
#: The one that it states if its slopes are not fitted to all of its points.
FITTED = "slopes fitted over"


def kind_of_reading(reading: str) -> ReadingKind:
    words = " ".join(reading.lower().split())
    if words.startswith("as printed"):
        return "printed" if words.rstrip(".") == "as printed" else "qualified"
    if words.startswith("repair"):
        return "repaired"
    return "plea" if re.match(r"(the )?(author's )?(best )?plea\b", words) else "other"


class Sides(Struct, kw_only=True):
    """The claim `lhs relation rhs` at one instance, from an exact run."""

    relation: Literal["<=", "<", ">=", ">", "==", "lesssim"]
    lhs: str
    rhs: str
    #: Which of the claim's relations this is, and which entry of its arrays.
    part: int = 0
    entry: list[int] = []
    #: The intermediate quantities that the claim named with `record`, written as in a witness.
    quantities: dict[str, Any] = {}
    #: How an `any_of`, `iff` or `exists` fails, as a clause. Its left side is by how much.
    in_words: str = ""


class Example(Struct, kw_only=True):
    """An instance together with the claim's two sides there."""

    witness: Witness
    sides: Sides


class Member(Struct, kw_only=True):
    """About one function or set of a witness, whose table is in the witness itself."""

    #: Why the table is that of a member of its class.
    why: str
    #: For a function in one or two dimensions: a grid, and its values there, last axis fastest.
    axes: list[list[float]] = []
    heights: list[float] = []
    #: For a set in one or two dimensions: each point that the claim projects, and its projection.
    projections: list[tuple[list[float], list[float]]] = []


class Counts(Struct, kw_only=True):
    """What became of the instances tried. The first three add up to their number."""

    valid: int = 0
    rejected: int = 0
    undefined: int = 0
    #: Valid instances that floats called violations, and that were put down to rounding.
    rounding: int = 0
    #: Float violations left over when the allowance of exact runs had all gone on rounding.
    unexamined: int = 0
    exact_runs: int = 0
    trials: int = 0
    #: The instances that were replayed from a tape, and not run by the claim's own function.
    replayed: int = 0


class Power(Struct, kw_only=True):
    """How close the two sides of one relation came."""

    part: int = 0
    #: The largest value of the smaller side over the larger side. Where they meet, trivial cases
    #: are left out.
    ratio: float | None
    summary: str
    #: The same at the largest sizes that were searched.
    at_largest: float | None = None
    #: The independent climbs, and how many of them ended at the best value.
    climbs: int = 0
    reached: int = 0


class Mutant(Struct, kw_only=True):
    """The claim as a slip would have left it, and whether the search would have noticed."""

    #: The source text of what was dropped, or of the power that was lowered.
    without: str
    caught: bool
    kind: MutantKind = "term"
    #: How to name it in a sentence, such as "the hypothesis lam >= 1".
    words: str = ""
    #: "file.py:line".
    place: str = ""
    #: The number of the mutant that drops the term or the factor which this one is part of.
    part_of: int | None = None
    #: For a hypothesis that is needed: an instance at which the claim fails without it.
    witness: Witness | None = None
    #: For one that was not caught: the sizes towards whose ends it came ever closer to failing.
    widen: list[str] = []
    #: For a part of a bound that was not caught: at how many instances it was measured.
    tried: int | None = None


class Ladder(Struct, kw_only=True):
    """The largest ratio of the two sides found on each rung, for a hidden constant."""

    #: What grows from rung to rung, such as "T" or "k along the family".
    variable: str
    #: The values at which the `depends_on` variables were held, in words.
    fixed: str = ""
    rungs: list[float]
    ratios: list[float]
    growing: bool
    #: Whether the ratio still rose over the top rungs, if too little to count as growth.
    rising: bool = False
    #: For a family that the search invented: what changes with k, in words and symbols.
    family: str = ""


class Limit(Struct, kw_only=True):
    """A family along which SymPy finds that the ratio of the two sides diverges."""

    ratio: str
    ratio_tex: str
    #: The family's instance, with numbers as expressions in k. If the search found it, they are
    #: quotients of polynomials, and `verify` reads the family from here.
    instance: Witness
    #: The member that is stored as the claim's witness.
    k: int


class Trials(Struct, kw_only=True):
    """A binomial test on fresh trials at the frozen witness. Trial i is seeded by (seed, i)."""

    seed: int
    count: int
    #: Which of the claim's relations was tested.
    part: int = 0
    #: The trials that failed, in floats and again in exact arithmetic.
    failures: list[int]
    allowed: str
    p_value: float
    #: The two sides in the first failed trial.
    first_failure: Sides


class ClaimResult(Struct, kw_only=True):
    """The verdict on one statement under one reading."""

    name: str
    label: str
    reading: str = "as printed"
    #: If it is not given, it is taken from `reading`.
    reading_kind: ReadingKind | Literal[""] = ""
    scope: Scope = "statement"
    #: The function's docstring: what the claim says and how it reads the paper, in plain words.
    description: str = ""
    tex: str | None = None
    uses: list[str] = []
    expect: Verdict = "survived"
    source: str = ""
    #: "file.py:line", relative to the paper.
    place: str = ""
    #: Variable to its domain, in words.
    domains: dict[str, str] = {}
    #: Variable to the paper's symbol for it, in LaTeX.
    symbols: dict[str, str] = {}
    #: What the left and the right side of its first relation are, in words.
    side_names: tuple[str, str] | None = None
    kind: Kind | None = None

    verdict: Verdict
    evidence: Evidence | None = None
    #: Why this verdict, in a sentence or two.
    reason: str = ""
    #: Sentences of the reason that qualify the verdict, such as a range that a family leaves.
    remarks: list[str] = []
    evaluations: int = 0
    counts: Counts = field(default_factory=Counts)
    #: Variable to the least and the greatest number that it held in a valid instance.
    ranges: dict[str, tuple[float, float]] = {}
    #: The smallest (larger side - smaller side) / (|lhs| + |rhs|) among valid instances.
    slack: float | None = None
    power: list[Power] = []
    #: For a survivor.
    mutants: list[Mutant] = []
    #: Whether the domain is finite and all of it was tried.
    exhaustive: bool = False
    #: Why an exact run on a claim that was not refuted could not finish, if one could not.
    no_exact_run: str | None = None
    #: Why the search ran point by point, where it did. Otherwise it replayed a tape.
    no_tape: str | None = None
    #: Sentences of the reason on the sizes and indices that were searched thinly, or not at all.
    gaps: list[str] = []
    #: (smaller side, larger side) for a sample of the valid instances, to plot.
    scatter: list[tuple[float, float]] = []

    found_by: Literal["search", "supplied"] | None = None
    #: The plainest witness; for `suspicious` and `error`, the instance concerned.
    witness: Witness | None = None
    #: What is regular about the witness's arrays, in words that are exactly true of them.
    pattern: str = ""
    #: By variable, the witness's functions and sets.
    members: dict[str, Member] = {}
    sides: Sides | None = None
    worst: Example | None = None
    #: The bound would have to be multiplied by at least this. None where no factor would do.
    best_constant: float | None = None
    ladders: list[Ladder] = []
    limit: Limit | None = None
    trials: Trials | None = None
    #: What SymPy proved for all instances at once, where the claim comes with a `proof`.
    proof: str | None = None
    #: A standard-library script that re-checks the witness, or else why there is none.
    script: str | None = None
    no_script: str | None = None
    traceback: str | None = None
    #: An error's whole message, if it may hold a path. It is shown, and never written to a file.
    unstored: str = ""

    def __post_init__(self) -> None:
        self.reading_kind = self.reading_kind or kind_of_reading(self.reading)

    @property
    def is_untested(self) -> bool:
        """Whether it survived a search that all of its mutants survived too."""
        is_open = self.verdict == "survived" and not self.proof
        return is_open and bool(self.mutants) and not any(each.caught for each in self.mutants)


class Series(Struct, kw_only=True):
    """One curve of a study: the raw quantity, its band, and its log-log slope in x."""

    name: str
    x: list[float]
    mean: list[float]
    low: list[float]
    high: list[float]
    slope: float | None = None
    slope_low: float | None = None
    slope_high: float | None = None
    #: A "subject" is held to the bound, a "control" must fail, a "baseline" is only for comparison.
    role: Literal["subject", "control", "baseline"] = "subject"
    #: The smallest constant times the bound that covers this curve.
    constant: float | None = None


class Bound(Struct, kw_only=True):
    """A curve that the paper claims or reports having measured, or the one that holds for free."""

    name: str
    x: list[float]
    y: list[float]
    role: Literal["upper", "lower", "trivial", "reported"] = "upper"


class Finding(Struct, kw_only=True):
    """What a study measured."""

    outcome: Outcome
    reason: str
    x_label: str
    y_label: str
    series: list[Series]
    bounds: list[Bound] = []
    #: Settings and computed quantities that a reader needs, such as beta or the number of runs.
    facts: dict[str, str] = {}
    #: Whether to plot on linear axes, and not on logarithmic ones.
    linear: bool = False

    @property
    def hides_a_constant(self) -> bool:
        """Whether its curves were judged by their growth alone."""
        return LEVEL_SLOPE in self.facts


class StudyResult(Finding, kw_only=True):
    """A study's finding, with what the paper's file says about the study."""

    name: str
    label: str
    reading: str = "as printed"
    reading_kind: ReadingKind | Literal[""] = ""
    description: str = ""
    tex: str | None = None
    expect: Outcome = "consistent"
    source: str = ""
    place: str = ""
    #: Set when the study could not finish; its outcome is then "no power".
    error: str | None = None
    #: As for a claim.
    unstored: str = ""

    def __post_init__(self) -> None:
        self.reading_kind = self.reading_kind or kind_of_reading(self.reading)


class Note(Struct, kw_only=True):
    """A statement that cannot be run: why not, and which reading the claims use."""

    label: str
    text: str
    tex: str | None = None
    uses: list[str] = []


class DeclaredCause(Struct, kw_only=True):
    """One fault behind several verdicts, in the words of the paper's file."""

    title: str
    text: str = ""
    weight: Weight
    #: The names of the claims and studies that it accounts for. The first is the one to show.
    claims: list[str]
    #: Name to verdict or outcome. The title and the text are shown only while all of these hold.
    rests_on: dict[str, str]
    #: What the repair changes. It is shown only while the `repairs`, by name, survive.
    repair: str = ""
    repairs: list[str] = []


class Listing(Struct, kw_only=True):
    """The source of a function, class or value that checks name."""

    name: str
    place: str
    text: str


class Stub(Struct, kw_only=True):
    """A numbered result, as it was imported. It is no check, and has no verdict."""

    label: str
    tex: str | None = None
    uses: list[str] = []


class Printed(Struct, kw_only=True):
    """A numbered result in the paper's own words."""

    label: str
    name: str = ""
    #: With $formulas$ and $$displays$$, unless it comes from a PDF.
    text: str = ""
    page: int | None = None
    #: "file.tex:line", where the paper has no pages.
    place: str = ""
    #: From a PDF: a PNG in base64, and its width on the page in points.
    picture: str = ""
    width: float = 0
    #: Whether the paper now words it otherwise than its stub does.
    has_changed: bool = False


class Origin(Struct, kw_only=True):
    """All that a result depends on. The fields mean what they mean in `Results`."""

    seed: int
    effort: Effort
    search_only: bool
    versions: dict[str, str]
    source_hash: str
    data_hash: str = ""
    game: str | None = None
    horizon: int | None = None
    options: dict[str, str] = {}


class Results(Struct, kw_only=True):
    """One paper's results."""

    format: int = FORMAT
    #: The bundled name, or the stem of the user's file or folder.
    paper: str
    #: How to name the paper on the command line, without folders: "low-rank", "notes.py".
    argument: str = ""
    #: The texts of `-k` and `--only`, if they left some claims without a result.
    selection: str | None = None
    title: str
    #: How the claims read the paper as a whole: notation, norms, what O~ may hide.
    conventions: str = ""
    #: The labels of the paper's numbered results in its own order, checked or not.
    statements: list[str] = []
    #: The labels of the results that the paper stands or falls by.
    main_results: list[str] = []
    causes: list[DeclaredCause] = []
    #: As a claim's `symbols`, for all claims.
    symbols: dict[str, str] = {}
    #: Who wrote the claims from the paper, such as "a language model".
    transcribed_by: str = ""
    seed: int = 0
    effort: Effort = "standard"
    search_only: bool = False
    versions: dict[str, str] = {}
    source_hash: str = ""
    #: Of the files that `--game` and `--set` name.
    data_hash: str = ""
    #: With `check --game`: a bundled game's name, or "game/NAME", the copy beside the results.
    game: str | None = None
    horizon: int | None = None
    #: The paper's own options, as given with `check --set`. An absolute path names a copy.
    options: dict[str, str] = {}
    #: The names of the claims and studies that have no result yet.
    not_run: list[str] = []
    #: The results that this run did not compute, by name, with the run that did.
    carried_over: dict[str, Origin] = {}
    claims: list[ClaimResult]
    studies: list[StudyResult]
    notes: list[Note] = []
    #: A check's name to the places in `listings` of all that its source names, the nearest first.
    helpers: dict[str, list[int]] = {}
    listings: list[Listing] = []
    stubs: list[Stub] = []
    printed: list[Printed] = []
