"""The results that a sentence cites: "Lemmas 2 and 4", but not "Lemma 6 in [41]"."""

import re
from collections.abc import Iterator, Sequence

from theorycheck.manuscripts.model import ASIDES, KINDS, MINOR_KINDS

#: Around a label that is known to be the paper's own, as one from \ref is.
OWN, OWN_END = "\ue000", "\ue001"

_SPELLINGS = {
    **{kind.lower(): kind for kind in KINDS + MINOR_KINDS + ASIDES},
    **dict.fromkeys(["thm", "th", "theo"], "Theorem"),
    **dict.fromkeys(["lem", "lemmata"], "Lemma"),
    "prop": "Proposition",
    **dict.fromkeys(["cor", "coro", "corollaries"], "Corollary"),
    **dict.fromkeys(["def", "defn"], "Definition"),
    **dict.fromkeys(["ass", "asm", "assump", "assum"], "Assumption"),
}

#: 3, 3.2, B.1, A2, II.3, 4a, 2' or a lone capital.
NUMBER = (
    r"(?:(?:(?:[A-Z]{1,2}|[IVX]+)[.-]?)?\d+(?:\.\d+)*(?:[a-z]\b)?|[A-Z]\b|[IVX]+\b)['\u2032]?(?!\d)"
)
_KIND = rf"\b(?i:(?:{'|'.join(sorted(_SPELLINGS, key=len, reverse=True))})s?)(?![A-Za-z])\.?"
_PART = r"(?: ?\((?:[ivx]+|[a-z]|\d)\))?"
_RANGE = r"[-\u2013\u2014]+|\bto\b|\bthrough\b"
_JOINT = rf" ?(?:,? ?(?:and|or|&)|,|{_RANGE}) ?"
_ITEM = rf"{NUMBER}{_PART}"
#: In "Lemma 2 and (3)", the second is an equation.
_LIST = rf"{_ITEM}(?:{_JOINT}{_ITEM})*|\({NUMBER}\)(?:{_JOINT}\({NUMBER}\))*"
_CITATION = re.compile(
    rf"{OWN}(?P<own>[^{OWN_END}]*){OWN_END}"
    rf"|(?P<kind>{_KIND}) ?(?P<numbers>{_LIST})"
)

_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHORS = r"[A-Z][\w'\u00a8\u00b4-]+(?: et al\.?| (?:and|&) [A-Z][\w'\u00a8\u00b4-]+)?"
#: No work is numbered 0 or -1, so "in [0, 1]" names an interval.
_WORK = (
    rf"\[(?![-\u2212]|0\b)[^\]]{{1,80}}\]|\(\d+\)"
    rf"|\(?(?:[a-z]{{2,3}} )?{_AUTHORS},? ?[(\[]?{_YEAR}|{_AUTHORS} \["
)
_ELSEWHERE_AFTER = re.compile(
    rf",? \(?(?:in|of|from) (?:the \w+ (?:of|by) )?(?:{_WORK}|[A-Z]\w+ et al|their\b)"
    rf"| therein| \[[\w+, ]+\]| \({_AUTHORS},? {_YEAR}"
)
#: Inside the brackets of a citation.
_ELSEWHERE_BEFORE = re.compile(
    rf"(?:\[[\w?:+-][^\[\]]{{0,60}}[,;]|{_YEAR},|(?:{_YEAR}\)|\w\]) ?[(\[]|\]['\u2019]s|\btheir) ?$"
)
#: "See [7], Lemma 2." is another's, but "As in [7], Lemma 2 gives" is not.
_AFTER_A_WORK = re.compile(rf"(?:\[[\w:+, -]+\]|{_YEAR}\)), $")
_EQUATION = re.compile(
    rf"(?:(?<=[\s\u2013,-])|^)\(({NUMBER})\)|\b(?i:eq(?:uation|n)?s?\.?) ?\(?({NUMBER})"
)
_SPAN = re.compile(rf"{OWN}([^{OWN_END}]*){OWN_END} ?(?:{_RANGE}) ?{OWN}([^{OWN_END}]*){OWN_END}")

_MARKS = rf"[^\w{OWN}]*"
_NOUN = rf"(?:{_KIND} ?)?"
_PROOF_OF = re.compile(
    r"(?i:proofs?(?: (?:sketch|outline|overview|idea|details))?)"
    rf"(?:{_MARKS}(?:of|OF)\b| Of\b| (?:for|FOR)\b|[.:]? ?[(\[])|(?i:proving\b)"
)
#: What may stand between "Proof of" and a label: "the upper bound in", "part (ii) of".
_LEAD = re.compile(rf"{_MARKS}(?i:(?:[\w()-]+ ){{0,5}}?(?:of|in|for) |the |main )?{_NOUN}{_MARKS}")
_ANNOUNCEMENT = re.compile(
    r"(?i)\b(?:we (?:now |will |shall |are (?:now )?ready to )?prove"
    r"|this (?:\w*section|appendix)[^.]{0,60}? (?:proves?|proving|proofs? of)) "
)
#: The last sentence before a proof.
_INTRODUCTION = re.compile(
    r"(?i)\b(?:now|ready|finally|position)\b[^.]{0,30}? (?:prove|proof of) "
    r"(?:(?:the|our) [\w ]{1,30}, (?:namely )?)?(?=(?:[^.]|\.\w)*\.?$)"
)
_AND = re.compile(rf"{_PART}{_JOINT}(?:of )?{_NOUN}")


def kind_of(word: str) -> str:
    """ "Lemma" for "LEMMAS" or "Lem.", and "" for a word that names no kind of statement."""
    word = word.lower().rstrip(".")
    return _SPELLINGS.get(word) or _SPELLINGS.get(word.removesuffix("s"), "")


def _flat(text: str) -> str:
    return " ".join(text.replace("~", " ").replace("*", "").split())


def _between(first: str, last: str, known: Sequence[str]) -> list[str]:
    if first not in known or last not in known:
        return []
    inside = known[known.index(first) : known.index(last)]
    return [label for label in inside if label.split()[0] == first.split()[0]]


def _share_numbers(known: Sequence[str]) -> bool:
    numbers = [label.split()[-1] for label in known if label.startswith(KINDS[:4])]
    return any(label.startswith("Theorem") for label in known) and len(set(numbers)) == len(numbers)


def _labels(citation: re.Match[str], known: Sequence[str]) -> Iterator[str]:
    if citation["own"] is not None:
        yield citation["own"]
        return
    kind, last = kind_of(citation["kind"]), ""
    numbers = re.sub(rf"(?<=\w){_PART}", "", citation["numbers"])
    if not re.search(r"(?i)(s|ta)\.?$", citation["kind"]):
        # In "by Lemma 2, 3 terms vanish" and "apply Lemma 2 to 4 points", the list is no list.
        numbers = re.sub(r"(,[^&a-z]*| to .*)$", "", numbers)
    for dash, number in re.findall(rf"({_RANGE})? ?\(?({NUMBER})", numbers):
        # "Lemma 2.1" may be part 1 of Lemma 2, and "Lemma 2b" its part b.
        spellings = [number, f"({number})", re.sub(r"\.\d+$|[a-z]$", "", number)]
        label = next((f"{kind} {n}" for n in spellings if f"{kind} {n}" in known), "")
        if not label and kind == "Theorem":
            # cleveref calls everything a theorem that shares the theorems' counter.
            alike = [each for each in known if each.endswith(f" {number}")]
            label = alike[0] if len(alike) == 1 and _share_numbers(known) else ""
        if dash:
            yield from _between(last, label, known)
        yield label
        last = label


def _is_anothers(citation: re.Match[str]) -> bool:
    text, start, end = citation.string, citation.start(), citation.end()
    before = text[max(0, start - 80) : start]
    return citation["own"] is None and bool(
        _ELSEWHERE_AFTER.match(text, end)
        or _ELSEWHERE_BEFORE.search(before)
        or (_AFTER_A_WORK.search(before) and text[end : end + 1] in ".,;)")
    )


def cited(text: str, known: Sequence[str]) -> list[str]:
    """Those of the `known` labels, in the paper's order, that the text cites as the paper's own."""
    text = _flat(text)
    citations = (each for each in _CITATION.finditer(text) if not _is_anothers(each))
    labels = [label for each in citations for label in _labels(each, known)]
    labels += [label for a, b in _SPAN.findall(text) for label in _between(a, b, known)]
    return [label for label in labels if label in known]


def cited_equations(text: str) -> list[str]:
    without_works = _CITATION.sub(" ", re.sub(r"\d (?:in|of) \(\d+\)", "", _flat(text)))
    return [bare or named for bare, named in _EQUATION.findall(without_works)]


def proved(opening: str, known: Sequence[str]) -> list[str]:
    """What a heading or a proof's first words name: "Proof of Theorems 1 and 2, given Lemma 3"."""
    text = _flat(opening)[:200]
    words = _PROOF_OF.search(text)
    if not words:
        return []
    labels: list[str] = []
    position, gap = words.end(), _LEAD
    for citation in _CITATION.finditer(text, position):
        if not gap.fullmatch(text[position : citation.start()]):
            break
        labels += _labels(citation, known)
        position, gap = citation.end(), _AND
    return [label for label in labels if label in known]


def proved_in_section(title: str, known: Sequence[str]) -> list[str]:
    """An appendix may have a section for each proof, with only the label as its title."""
    words = re.sub(rf"^(?i:appendix )?{NUMBER}[.:]? | ?\(.*\)$", "", _flat(title))
    is_label = re.fullmatch(rf"{_NOUN}(?:{_CITATION.pattern})", words)
    if labels := proved(f"Proof of {words}" if is_label else title, known):
        return labels
    # As in "Proof of the variance bound (Lemma 3)".
    aside = re.search(r"(?i)\bproof of [^()]*\((.*)\)\.?$", _flat(title))
    return proved(f"Proof of {aside[1]}", known) if aside else []


def announced(prose: str, known: Sequence[str]) -> list[str]:
    """What a section's first words say that it proves: "We now prove Theorem 1"."""
    text = _flat(prose[:400])
    words = _ANNOUNCEMENT.search(text)
    return proved(f"Proof of {text[words.end() :]}", known) if words else []


def introduced(prose: str, known: Sequence[str]) -> list[str]:
    """What the words just before a proof say that it proves: "Now we can prove Theorem 1"."""
    text = _flat(prose[-300:])
    words = _INTRODUCTION.search(text)
    return proved(f"Proof of {text[words.end() :]}", known) if words else []


def proved_by_proof(text: str, known: Sequence[str]) -> list[str]:
    """Only the first words count: "Proof. As in the proof of Lemma 2" does not prove Lemma 2."""
    flat = _flat(text[:400])
    words = _PROOF_OF.search(flat)
    before = flat[: words.start()] if words else ""
    before = re.sub(r"\\[a-zA-Z]+", "", before)  # The layout of a paper's own environment.
    is_opening = re.fullmatch(r"(?i)(\W|proof|sketch|of|the|end|full|formal|complete)*", before)
    return proved(flat, known) if is_opening else []
