"""Sentences about the run as a whole: the counts, the main results, and what limits them."""

from collections import Counter
from collections.abc import Iterator

from theorycheck.findings.causes import Cause, checks_by_name
from theorycheck.findings.standing import PASSED, Audit, PaperResult, Standing, verdict_of
from theorycheck.findings.words import count, labels_in_words, listing, sentence
from theorycheck.results import Results

#: What is said of one result, and of several.
_PHRASES = {
    Standing.REFUTED: ("is refuted as printed", "are refuted as printed"),
    Standing.READING: ("is refuted under a named reading", "are refuted under a named reading"),
    Standing.STEP: ("has a refuted proof step", "have a refuted proof step"),
    Standing.SUSPICIOUS: ("is suspicious", "are suspicious"),
    Standing.INCONSISTENT: ("is inconsistent with a study", "are inconsistent with a study"),
    Standing.ERROR: ("has a check that ended in an error", "have a check that ended in an error"),
    Standing.VACUOUS: ("is vacuous", "are vacuous"),
    Standing.DEPENDS: ("merely depends on something refuted", "merely depend on something refuted"),
    Standing.INCONCLUSIVE: ("is inconclusive", "are inconclusive"),
    Standing.UNTESTED: ("survived but is untested", "survived but are untested"),
    Standing.SURVIVED: ("survived", "survived"),
    Standing.INDIRECT: ("was checked only indirectly", "were checked only indirectly"),
    Standing.NOTE: ("has only a note", "have only a note"),
    Standing.STUB: ("is not yet checked", "are not yet checked"),
    Standing.UNCHECKED: ("has no check", "have no check"),
    Standing.NOT_RUN: ("has no check in this run", "have no check in this run"),
}
#: More refuted premises than this are not named.
_MAX_PREMISES = 3


def counts(audit: Audit) -> str:
    """Each result is counted once, under the worst that is known of it."""
    tally = Counter(result.standing for result in audit.worst_first())
    if not tally:
        return "This run has no results."
    parts = [f"{n} {_PHRASES[standing][n > 1]}" for standing, n in tally.items()]
    return f"Of {count(tally.total(), 'result')}, {listing(parts)}."


def main_results(results: Results, audit: Audit) -> list[str]:
    """Those that the paper's file names, or else its theorems."""
    if results.main_results:
        return list(dict.fromkeys(map(audit.label_of, results.main_results)))
    return [label for label in audit.results if label.lower().startswith(("theorem", "thm"))]


def standings(main: list[str], audit: Audit, causes: list[Cause]) -> Iterator[str]:
    """In their own order. Results of which the same can be said share a sentence."""
    minor = {check.name for cause in causes if cause.weight == "minor" for check in cause.checks}
    alike: dict[tuple[str, ...], list[str]] = {}
    for result in map(audit.owner, main):
        is_minor = all(check.name in minor for check in result.adverse)
        phrases = tuple(_said(result, audit, is_minor, many=many) for many in (False, True))
        alike.setdefault(phrases, []).append(result.label)
    for phrases, labels in alike.items():
        yield f"{labels_in_words(labels)} {phrases[len(labels) > 1]}."


def _said(result: PaperResult, audit: Audit, is_minor: bool, *, many: bool) -> str:
    said = _PHRASES[result.standing][many]
    its, be, proof = ("their", "are", "proofs use") if many else ("its", "is", "proof uses")
    if result.standing is Standing.REFUTED:
        return said
    stated = [claim for claim in result.telling if claim.scope == "statement"]
    has_survived = bool(stated) and all(claim.verdict == "survived" for claim in stated)
    survival = "survived" + " an untested search" * any(claim.is_untested for claim in stated)
    if result.standing is Standing.READING:
        said = f"{be} refuted only under the reading “{result.refutations[0].reading.strip()}”"
    elif result.standing is Standing.STEP:
        if is_minor:
            said = f"{'have' if many else 'has'} a minor slip in a proof step"
        if has_survived:
            said += f", though {its} statement{'s' * many} {survival}"
        elif any(claim.verdict == "suspicious" for claim in stated):
            said += f", and {its} statement{'s' * many} {be} in doubt"
    elif result.standing is Standing.DEPENDS and result.notes and not result.checks:
        said = f"{'were' if many else 'was'} not checked"
    elif result.standing is Standing.SUSPICIOUS:
        said = f"{be} in doubt but not refuted"
    elif result.standing is Standing.INCONSISTENT:
        said += " but not refuted"
    elif result.standing is Standing.DEPENDS:
        is_stub = result.stubs and not result.checks
        said = survival if has_survived else f"{be} not {'yet checked' if is_stub else 'refuted'}"
    if not result.rests_on:
        return said
    premises = [label for label, other in audit.results.items() if result.label in other.dependants]
    is_few = len(premises) <= _MAX_PREMISES
    used = f"what is refuted in {labels_in_words(premises)}" if is_few else "refuted results"
    return f"{said}{', but' if result.standing is Standing.DEPENDS else ';'} {its} {proof} {used}"


def undecided(audit: Audit) -> str:
    """Silence about these would pass for approval."""
    labels = [
        result.label
        for result in audit.results.values()
        if any(claim.verdict in ("error", "inconclusive") for claim in result.telling)
        or any(study.error for study in result.studies)
    ]
    return f"A check of {labels_in_words(labels)} reached no verdict." if labels else ""


def transcription(results: Results) -> str:
    if not results.transcribed_by.strip():
        return "Who transcribed the claims from the paper is not recorded."
    return sentence(f"The claims were transcribed from the paper by {results.transcribed_by}")


def caveats(results: Results) -> Iterator[str]:
    if results.not_run or results.selection:
        limited = f" It was limited to “{results.selection}”." if results.selection else ""
        missing = count(len(results.not_run), "claim or study has", "claims and studies have")
        lacking = f" {missing} no result yet." if results.not_run else ""
        yield f"This is a partial run, and the counts cover only what was run.{limited}{lacking}"
    if changed := [each.label for each in results.printed if each.has_changed]:
        yield (
            f"The paper has changed {labels_in_words(changed)} since it was imported, so a verdict "
            "there may be about the earlier wording."
        )
    if results.game:
        yield f"Only claims about games were run, and only on the game “{results.game}”."
    if results.search_only:
        yield (
            "This run used the search alone, without the supplied examples and families, so a "
            "claim with a known counterexample may have survived it."
        )
    if results.carried_over:
        kept = count(len(results.carried_over), "check comes", "checks come")
        yield (
            f"{kept} from an earlier run, as the entries say. That search was not repeated, so it "
            "saw any data that the claims read as they were then."
        )


def lapses(results: Results) -> Iterator[str]:
    """For whoever declared the causes: the verdicts that keep some of their words from showing."""
    checks = checks_by_name(results)
    for cause in results.causes:
        for name, needed in cause.rests_on.items():
            if name in checks and (found := verdict_of(checks[name])) != needed:
                reason = f"{name} came out “{found}”, not “{needed}”"
                yield f"The cause “{cause.title}” is not shown: {reason}."
        for name in cause.repairs:
            if name in checks and (found := verdict_of(checks[name])) not in PASSED:
                yield f"The repair for “{cause.title}” is not shown: {name} came out “{found}”."
