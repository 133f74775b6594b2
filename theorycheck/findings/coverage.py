"""How much of an imported paper has been checked, and what the main results still rest on."""

from theorycheck.findings.standing import Audit, PaperResult, is_partial
from theorycheck.findings.words import count, labels_in_words
from theorycheck.results import Results

#: More unchecked premises than this are only counted.
_MOST_NAMED = 12


def _is_checked(result: PaperResult) -> bool:
    """A repair is another statement, and a check that broke down says nothing."""
    claims = [claim for claim in result.telling if claim.verdict != "error"]
    studies = [s for s in result.studies if s.reading_kind != "repaired" and not s.error]
    return bool(claims or studies)


def coverage(results: Results, audit: Audit, main: list[str]) -> str:
    """Empty unless the list of results comes from the paper itself."""
    if not (results.stubs or results.printed):
        return ""
    numbered = [audit.owner(label) for label in results.statements]
    checked = sum(map(_is_checked, numbered))
    said = f"Of the paper's {count(len(numbered), 'numbered result')}, {checked or 'none'} "
    said += f"{'have' if checked > 1 else 'has'} a check" + " in this run" * is_partial(results)
    said += "." + " The rest are not yet checked." * (0 < checked < len(numbered))

    premises = audit.premises(main)
    if not premises:
        return said
    subject = f"{main[0]} rests" if len(main) == 1 else "the main results rest"
    said += f" Going by what the proofs cite, {subject} on {count(len(premises), 'other result')}"
    lacking = [label for label in premises if not _is_checked(audit.owner(label))]
    if not lacking:
        return f"{said}, {'all of which have' if len(premises) > 1 else 'which has'} a check."
    named = labels_in_words(lacking[:_MOST_NAMED], others=len(lacking[_MOST_NAMED:]))
    return f"{said}. Of these, {named} {'have' if len(lacking) > 1 else 'has'} no check."
