"""A paragraph that stands alone, for one finding or for one cause."""

from collections.abc import Iterator, Mapping

from theorycheck.findings import margins, sentences
from theorycheck.findings.causes import Cause, checks_by_name
from theorycheck.findings.code import only_expression
from theorycheck.findings.instances import in_symbols, scalars, varying, written
from theorycheck.findings.numbers import approximate
from theorycheck.findings.standing import PASSED, Audit, Check, Standing, natural_order, verdict_of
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
    split_paragraphs,
)
from theorycheck.formulas import problem_with
from theorycheck.results import ClaimResult, DeclaredCause, Results, StudyResult

#: Of more dependants than this, only the main results are named.
MAX_NAMED = 3
#: A derived cause gives the counterexamples of this many results that fall with it.
MAX_FOLLOWERS = 2
#: A longer formula is no subject for a sentence.
MAX_SUBJECT = 80

_ARITHMETIC = {"exact": "in exact arithmetic", "interval": "in interval arithmetic"}


class Writer:
    """Every number that it writes of a claim belongs to the one witness that it shows."""

    def __init__(self, results: Results, audit: Audit, main: list[str]) -> None:
        self._results, self._audit, self._main = results, audit, main
        self._checks = checks_by_name(results)

    def symbols(self, claim: ClaimResult) -> Mapping[str, str]:
        return self._results.symbols | claim.symbols

    def finding(self, check: Check) -> Text:
        return self._in_full(check, [], self._audit.dependants([check]))

    def heading(self, cause: Cause) -> Text:
        """A cause in one sentence."""
        lead = cause.checks[0]
        if cause.declared is not None:
            return marked(sentence(cause.title))
        if isinstance(lead, StudyResult):
            return joined(sentences.inconsistency(lead))
        return joined(sentences.headline(lead))

    def cause(self, cause: Cause) -> Text:
        lead, *others = cause.checks
        if cause.declared is None:
            return self._in_full(lead, others, cause.dependants)
        also = self._also_refuted(others, [lead], is_brief=True)
        # To say that a result depends on the fault adds nothing once it is said to be false.
        refuted = {self._audit.label_of(lead.label)} if verdict_of(lead) == "refuted" else set()
        refuted.update(*also.values())
        dependants = [label for label in cause.dependants if label not in refuted]
        return joined(
            [_bold(piece, lead) for piece in self.heading(cause)],
            marked(sentence(cause.declared.text)),
            self._in_brief(lead),
            _lists(also),
            self._dependants(dependants, on=self._fault(cause, dependants)),
            self._declared_repair(cause.declared),
        )

    def minor_point(self, cause: Cause) -> Text:
        lead = cause.checks[0]
        if cause.declared is not None or isinstance(lead, StudyResult):
            return self.heading(cause)
        return joined(self._in_brief(lead, with_witness=True), "It survived with another constant.")

    def _in_full(self, lead: Check, others: list[Check], dependants: list[str]) -> Text:
        if isinstance(lead, StudyResult):
            return _study(lead)
        followers = self._followers(lead, others)
        is_refuted = lead.verdict == "refuted"
        return joined(
            Piece(sentences.headline(lead), "strong", lead.name),
            self._if_reworded(lead),
            _labelled("Claim", _statement(lead)) or _labelled("Claim, in code", _code(lead)),
            *(self._counterexample(lead) if is_refuted else self._doubt(lead)),
            sentences.ONLY_A_STEP * (is_refuted and lead.scope == "step"),
            _remarks(lead),
            *self._other_readings(lead),
            self._dependants(dependants),
            *(self._in_brief(claim, with_witness=True) for claim in followers),
            _lists(self._also_refuted(others, [lead, *followers], is_brief=False)),
            *self._repairs(lead, "Repair" + f" of {lead.label}" * bool(followers)),
        )

    def _if_reworded(self, claim: ClaimResult) -> str:
        """A paragraph may be pasted alone, without the caveat at the head of the review."""
        label = self._audit.label_of(claim.label)
        has_changed = any(each.has_changed for each in self._results.printed if each.label == label)
        return "The paper has since changed this statement, and may have mended it." * has_changed

    def _followers(self, lead: Check, others: list[Check]) -> list[ClaimResult]:
        """A refutation of each of a few other statements, those of main results first."""
        first: dict[str, ClaimResult] = {}
        for claim in _refuted_statements(others):
            if claim.label != lead.label:
                first.setdefault(self._audit.label_of(claim.label), claim)
        labels = sorted(first, key=lambda label: label not in self._main)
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
        return glued(verdict, self._how(check, with_witness=with_witness), ".")

    def _how(self, claim: ClaimResult, *, with_witness: bool) -> Text:
        """What follows a colon: the failure, and the witness if it is very short."""
        if claim.verdict != "refuted" or not (failure := margins.failure(claim, _subject(claim))):
            return []
        at = written(claim.witness or {}, self.symbols(claim), room=60) if with_witness else None
        return glued(": ", glued("at ", at, ", ") if at else "on the counterexample ", failure)

    def _counterexample(self, claim: ClaimResult) -> Iterator[Words]:
        instance = self._instance(claim)
        if failure := margins.failure(claim):
            grade = _ARITHMETIC.get(claim.evidence or "", "")
            lead = "Then" if instance else "Here"
            place = sentences.where(claim.sides) if claim.sides and not claim.trials else ""
            lead += f", {grade}," * bool(grade)
            yield joined(instance, lead, glued(failure, f" ({place})" * bool(place), "."))
        named = claim.sides.quantities if claim.sides and not claim.trials else {}
        if quantities := written(named, self.symbols(claim), room=80):
            yield glued("Along the way, ", quantities, ".")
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

    def _also_refuted(
        self, others: list[Check], shown: list[Check], *, is_brief: bool
    ) -> dict[str, list[str]]:
        """Results under their lead-ins.

        In brief, a named reading counts only where it decides how a main result stands.
        """
        named = {self._audit.label_of(c.label) for c in shown if verdict_of(c) == "refuted"}
        leads = {"Also refuted as printed": True, "Refuted under a named reading": False}
        lists = {}
        for lead, is_printed in leads.items():
            owners = {
                self._audit.label_of(claim.label)
                for claim in _refuted_statements(others)
                if (claim.reading_kind == "printed") == is_printed
            }
            if is_brief and not is_printed:
                main = map(self._audit.owner, self._main)
                owners &= {result.label for result in main if result.standing is Standing.READING}
            if labels := [label for label in self._audit.results if label in owners - named]:
                lists[lead if named or not is_printed else "Refuted as printed"] = labels
            named |= owners
        return lists

    def _fault(self, cause: Cause, dependants: list[str]) -> str:
        """What its dependants use. That is not "this" where the claim shown is not refuted."""
        if verdict_of(cause.checks[0]) == "refuted":
            return "this"
        used = [c for c in cause.checks if set(self._audit.dependants([c])) & set(dependants)]
        labels = sorted({self._audit.label_of(check.label) for check in used}, key=natural_order)
        what = "what is refuted in" if _refuted_statements(used) else "refuted steps of"
        is_few = len(labels) <= MAX_NAMED
        return f"{what} {labels_in_words(labels) if is_few else f'{len(labels)} results'}"

    def _dependants(self, labels: list[str], on: str = "this") -> str:
        if not labels:
            return ""
        main = [label for label in self._main if label in labels]
        named = labels if len(labels) <= MAX_NAMED else main or labels[:MAX_NAMED]
        who = labels_in_words(named, len(labels) - len(named))
        return f"{who} {'depends' if len(labels) == 1 else 'depend'} on {on}."

    def _other_readings(self, claim: ClaimResult) -> list[str]:
        """How it fared closer to the letter, and under the author's pleas."""
        if claim.reading_kind == "repaired":
            return []
        result = self._audit.owner(claim.label)
        others = result.closer_readings(claim) + result.relatives(claim, "plea")
        return [sentences.other_reading(other, claim) for other in others]

    def _repairs(self, claim: ClaimResult, lead: str) -> Iterator[Text]:
        if claim.reading_kind == "repaired":
            return
        for repair in self._audit.owner(claim.label).relatives(claim, "repaired"):
            detail = in_symbols(sentence(repair.reading.partition(":")[2]), self.symbols(repair))
            change = _statement(repair, known=claim.tex) or detail or _code(repair)
            subject = "That version" if change else "A repaired version"
            if repair.scope == "step" and claim.scope == "statement":
                subject += " of a proof step"
            yield joined(_labelled(lead, change), f"{subject} {sentences.outcome(repair)}.")

    def _declared_repair(self, declared: DeclaredCause) -> Text:
        """Its words last only while the claims that state it survive."""
        checks = [self._checks.get(name) for name in declared.repairs]
        found = [c for c in checks if c and verdict_of(c) in PASSED]
        if not found or len(found) < len(checks):
            return []
        untested = [isinstance(check, ClaimResult) and check.is_untested for check in found]
        kind = "Untested repair" if all(untested) else "Surviving repair"
        is_partly = any(untested) and not all(untested)
        lead = Piece(kind + ", partly untested" * is_partly, check=found[0].name)
        return glued(lead, ": ", marked(sentence(declared.repair)))


def _refuted_statements(checks: list[Check]) -> list[ClaimResult]:
    claims = [check for check in checks if isinstance(check, ClaimResult)]
    return [claim for claim in claims if (claim.verdict, claim.scope) == ("refuted", "statement")]


def _lists(lists: dict[str, list[str]]) -> str:
    return " ".join(f"{lead}: {labels_in_words(labels)}." for lead, labels in lists.items())


def _subject(claim: ClaimResult) -> Words:
    """What the two sides belong to, for a sentence that comes without the claim's statement."""
    tex = (claim.tex or "").strip()
    if tex and len(tex) <= MAX_SUBJECT and not problem_with(tex):
        return Piece(tex, "math")
    expression = only_expression(claim.source)
    return Piece(expression, "code") if expression and not tex else "it"


def _bold(piece: Piece, about: Check) -> Piece:
    return Piece(piece.text, "strong", about.name) if piece.style == "plain" else piece


def _labelled(lead: str, words: Words) -> Text:
    """Marks a claim's own words, which would otherwise read as the review's."""
    return glued(f"{lead}: ", words) if words else []


def _statement(claim: ClaimResult, known: str | None = None) -> Text:
    """In words and in symbols, unless the formula is the `known` one."""
    words = opening(claim.description)
    if not claim.tex or claim.tex.isspace() or claim.tex == known:
        return words
    if Piece(claim.tex, "math") in words:
        return words
    return joined(words, glued("In symbols, " * bool(words), Piece(claim.tex, "math"), "."))


def _remarks(check: Check) -> Text:
    """The later paragraphs of a docstring, which often say how far the verdict goes."""
    later = split_paragraphs(check.description)[1:]
    return _labelled("Remarks", marked(sentence(" ".join(later))))


def _code(claim: ClaimResult) -> Text:
    expression = only_expression(claim.source)
    return glued(Piece(expression, "code"), ".") if expression else []


def _study(study: StudyResult) -> Text:
    slopes = [
        f"{approximate(s.slope, 2)} for “{s.name}”" for s in study.series if s.slope is not None
    ]
    return joined(
        Piece(sentences.inconsistency(study), "strong", study.name),
        _labelled("Study", opening(study.description)),
        sentence(study.reason),
        f"The log-log slope of {study.y_label} in {study.x_label} is {listing(slopes)}."
        * bool(slopes),
        "A simulation at finite sizes is evidence, not a refutation.",
        _remarks(study),
    )
