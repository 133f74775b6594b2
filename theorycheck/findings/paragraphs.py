"""A paragraph that stands alone, for one finding or for one cause."""

from collections.abc import Iterator, Mapping

from theorycheck.findings import margins, sentences
from theorycheck.findings.causes import Cause, checks_by_name
from theorycheck.findings.instances import in_symbols, scalars, varying, written
from theorycheck.findings.numbers import approximate
from theorycheck.findings.standing import PASSED, Audit, Check, Standing, standing_by, verdict_of
from theorycheck.findings.words import (
    Piece,
    Text,
    Words,
    glued,
    joined,
    labels_in_words,
    listing,
    marked,
    opening,
    sentence,
)
from theorycheck.formulas import problem_with
from theorycheck.results import ClaimResult, DeclaredCause, Results, StudyResult

#: Of more dependants than this, only the main results are named.
MAX_NAMED = 3
#: A derived cause gives the counterexamples of this many results that fall with it.
MAX_FOLLOWERS = 2

_ARITHMETIC = {"exact": "in exact arithmetic", "interval": "in interval arithmetic"}
_ALSO = {
    Standing.REFUTED: "Also refuted as printed",
    Standing.READING: "Refuted under a named reading",
    "suspicious": "Suspicious",
    "vacuous": "Vacuous",
}


class Writer:
    """Every number that it writes of a claim belongs to the one witness that it shows."""

    def __init__(self, results: Results, audit: Audit, main: list[str]) -> None:
        self._results, self._audit, self._main = results, audit, main
        self._checks = checks_by_name(results)

    def symbols(self, claim: ClaimResult) -> Mapping[str, str]:
        return self._results.symbols | claim.symbols

    def finding(self, check: Check) -> Text:
        return self._in_full(check, [], self._audit.dependants([check]))

    def cause(self, cause: Cause) -> Text:
        lead, *others = cause.checks
        if cause.declared is None:
            return self._in_full(lead, others, cause.dependants)
        return joined(
            [_bold(piece, lead) for piece in marked(sentence(cause.title))],
            marked(sentence(cause.declared.text)),
            self._in_brief(lead),
            self._fallen(others, [lead], cause.dependants),
            self._declared_repair(cause.declared),
        )

    def minor_point(self, cause: Cause) -> Text:
        """A clause, without a full stop."""
        lead = cause.checks[0]
        if cause.declared is not None or isinstance(lead, StudyResult):
            return marked(cause.title.strip().removesuffix("."))
        at = written(lead.witness or {}, self.symbols(lead), room=60)
        return glued(
            Piece(f"{sentences.subject(lead)} needs another constant", check=lead.name),
            " (",
            joined((at and glued("at ", at, ",")) or "", margins.failure(lead)),
            ")",
        )

    def _in_full(self, lead: Check, others: list[Check], dependants: list[str]) -> Text:
        if isinstance(lead, StudyResult):
            return _study(lead)
        followers = self._followers(lead, others)
        is_refuted = lead.verdict == "refuted"
        return joined(
            Piece(sentences.headline(lead), "strong", lead.name),
            _labelled("Claim", _statement(lead)),
            *(self._counterexample(lead) if is_refuted else self._doubt(lead)),
            sentences.ONLY_A_STEP * (is_refuted and lead.scope == "step"),
            self._fallen(others, [lead, *followers], dependants),
            *(self._in_brief(claim, with_witness=True) for claim in followers),
            *(self._mending(lead) if lead.reading_kind != "repaired" else []),
        )

    def _followers(self, lead: Check, others: list[Check]) -> list[ClaimResult]:
        """A refutation of each of a few other statements, those of main results first."""
        first: dict[str, ClaimResult] = {}
        for check in others:
            if isinstance(check, ClaimResult) and _grounds(check) in (
                Standing.REFUTED,
                Standing.READING,
            ):
                first.setdefault(check.label, check)
        first.pop(lead.label, None)
        labels = sorted(first, key=lambda label: self._audit.label_of(label) not in self._main)
        return [first[label] for label in labels[:MAX_FOLLOWERS]]

    def _in_brief(self, check: Check, *, with_witness: bool = False) -> Text:
        """The verdict and its margin, in one sentence."""
        if isinstance(check, StudyResult):
            return [Piece(sentences.inconsistency(check), check=check.name)]
        verdict = Piece(sentences.headline(check).removesuffix("."), check=check.name)
        if check.limit is not None and check.verdict == "refuted":
            return glued(verdict, ", and no constant would do.")
        if check.limit is not None:
            return glued(verdict, ": the counterexample is argued partly in prose.")
        failure = margins.failure(check) if check.verdict == "refuted" else ""
        at = with_witness and written(check.witness or {}, self.symbols(check), room=60)
        where = glued("at ", at, ", ") if at else ""
        return glued(verdict, glued(": ", where, failure) if failure else "", ".")

    def _counterexample(self, claim: ClaimResult) -> Iterator[Words]:
        instance = self._instance(claim)
        if failure := margins.failure(claim):
            grade = _ARITHMETIC.get(claim.evidence or "", "")
            lead = "Then" if instance else "Here"
            yield joined(instance, f"{lead}{f', {grade},' * bool(grade)} {failure}.")
        if claim.trials is not None:
            yield f"An exact binomial test gives a p-value of {sentences.p_value(claim.trials)}."
        yield self._family(claim)
        yield margins.elsewhere(claim)
        # The remark that names an option is advice to whoever wrote the claim.
        yield joined(*(marked(each) for each in claim.remarks if "depends_on=" not in each))

    def _instance(self, claim: ClaimResult) -> Text:
        if not claim.witness:
            return []
        symbols = self.symbols(claim)
        if whole := written(claim.witness, symbols):
            return glued("Take ", whole, ".")
        numbers = written(scalars(claim.witness), symbols)
        return glued(
            "Take the instance in the report",
            glued(", with ", numbers) if numbers else "",
            glued(": ", in_symbols(claim.pattern, symbols)) if claim.pattern else "",
            ".",
        )

    def _family(self, claim: ClaimResult) -> Text:
        if (limit := claim.limit) is None:
            return []
        changing = written(varying(limit.instance), self.symbols(claim))
        is_set = not problem_with(limit.ratio_tex)
        proviso = ", if the step that is argued in prose holds" * (claim.verdict != "refuted")
        return glued(
            f"This is member k = {limit.k} of a family",
            glued(" with ", changing) if changing else "",
            ", along which the ratio of the two sides is ",
            Piece(limit.ratio_tex, "math") if is_set else Piece(limit.ratio, "code"),
            f". That is unbounded, so no constant would do{proviso}.",
        )

    def _doubt(self, claim: ClaimResult) -> Iterator[Words]:
        if claim.limit is not None:
            yield joined(self._instance(claim), self._family(claim))
        else:
            yield marked(sentences.reason(claim))
        if claim.name in self._results.carried_over:
            yield "This comes from an earlier run, and was not checked again."

    def _fallen(self, others: list[Check], shown: list[Check], dependants: list[str]) -> str:
        """What else is in trouble for this cause, and whose proofs use it."""
        named = [self._audit.label_of(check.label) for check in shown]
        said = []
        for grounds, lead in _ALSO.items():
            owners = {self._audit.label_of(c.label) for c in others if _grounds(c) == grounds}
            if labels := [x for x in self._audit.results if x in owners and x not in named]:
                said.append(f"{lead}: {labels_in_words(labels)}.")
                named += labels
        if dependants:
            main = [label for label in self._main if label in dependants]
            chosen = dependants if len(dependants) <= MAX_NAMED else main or dependants[:MAX_NAMED]
            who = labels_in_words(chosen, len(dependants) - len(chosen))
            said.append(f"{who} {'rests' if len(dependants) == 1 else 'rest'} on this.")
        return " ".join(said)

    def _mending(self, claim: ClaimResult) -> Iterator[Words]:
        """How the author's pleas fared, and what each repair changes."""
        result = self._audit.owner(claim.label)
        for other in result.closer_readings(claim) + result.relatives(claim, "plea"):
            yield sentences.other_reading(other, claim)
        for repair in result.relatives(claim, "repaired"):
            change = _statement(repair) or sentence(repair.reading.partition(":")[2])
            subject = "This" if change else "A repaired version"
            yield joined(_labelled("Repair", change), f"{subject} {sentences.outcome(repair)}.")

    def _declared_repair(self, declared: DeclaredCause) -> Text:
        """Its words last only while the claims that state it survive."""
        checks = [self._checks.get(name) for name in declared.repairs]
        found = [c for c in checks if c and verdict_of(c) in PASSED]
        if not found or len(found) < len(checks):
            return []
        is_untested = any(isinstance(check, ClaimResult) and check.is_untested for check in found)
        lead = Piece("Surviving repair" + ", partly untested" * is_untested, check=found[0].name)
        return glued(lead, ": ", marked(sentence(declared.repair)))


def _grounds(check: Check) -> Standing | str:
    """What a check says against its statement. One on a step says nothing."""
    if isinstance(check, StudyResult) or check.scope == "step":
        return ""
    return standing_by(check) if check.verdict == "refuted" else check.verdict


def _bold(piece: Piece, about: Check) -> Piece:
    return Piece(piece.text, "strong", about.name) if piece.style == "plain" else piece


def _labelled(lead: str, words: Words) -> Text:
    """Marks a claim's own words, which would otherwise read as the review's."""
    return glued(f"{lead}: ", words) if words else []


def _statement(claim: ClaimResult) -> Text:
    words = opening(claim.description)
    if not claim.tex or claim.tex.isspace():
        return words
    return joined(words, glued("In symbols, " * bool(words), Piece(claim.tex, "math"), "."))


def _study(study: StudyResult) -> Text:
    slopes = [
        f"{approximate(s.slope, 2)} for {s.name}" for s in study.series if s.slope is not None
    ]
    return joined(
        Piece(sentences.inconsistency(study), "strong", study.name),
        _labelled("Study", opening(study.description)),
        sentence(study.reason),
        f"The log-log slope of {study.y_label} in {study.x_label} is {listing(slopes)}."
        * bool(slopes),
        "A simulation at finite sizes is evidence, not a refutation.",
    )
