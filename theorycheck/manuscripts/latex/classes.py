"""What well-known classes and packages declare, if their files are absent or intricate."""

import re


def _theorems(names: str, shared: str = "", within: str = "") -> str:
    """Environments whose heading is their name with a capital."""
    sibling, parent = (f"[{counter}]" if counter else "" for counter in (shared, within))
    return "".join(
        rf"\newtheorem{{{name}}}{sibling}{{{name.title()}}}{parent}" for name in names.split()
    )


def _sharing(names: str, within: str = "") -> str:
    return _theorems("theorem", within=within) + _theorems(names, shared="theorem")


def _springer(options: list[str]) -> str:
    names = "lemma proposition corollary definition remark example conjecture property problem"
    names += " exercise note question case solution"
    within = "section" * ("envcountsect" in options)
    if "envcountsame" in options:
        text = _sharing(names, within)
    else:
        text = _theorems(f"theorem {names}", within=within)
    if "envcountreset" in options:
        text += "".join(rf"\@addtoreset{{{n}}}{{section}}" for n in ["theorem", *names.split()])
    return text


_JMLR = _sharing("lemma proposition remark corollary definition conjecture axiom")
_JMLR += _theorems("example")
_JMLR_REFERENCES = "".join(
    rf"\let\{name}ref\cref"
    for name in ("theorem", "lemma", "corollary", "definition", "remark", "equation", "section")
)
_BOOK = r"\def\@topdivision{chapter}\numberwithin{section}{chapter}\numberwithin{equation}{chapter}"
_IEEE = (
    r"\def\thesection{\Roman{section}}\def\thesubsection{\thesection-\Alph{subsection}}"
    r"\def\@theoremsection{\@ifpackageloaded{amsthm}{\thesection}{\arabic{section}}}"
    r"\def\appendices{\appendix\gdef\@theoremsection{\thesection}}"
)
#: What these do that matters is in standard.tex. Papers often come with copies of them.
_STANDARD = re.compile(
    r"ams(art|thm|math)|thm-?\w+|cleveref|hyperref|natbib|ntheorem|theoremref|apxproof|aliascnt"
    r"|etoolbox|x?ifthen|xparse|comment|mathtools|chngcntr|appendix|enumitem|x?color|environ"
    r"|fancyhdr|algorithm\w*|lineno|url|cite|caption|eso-pic|todonotes"
)
#: An acronym is shown by its key.
_ACRONYMS = (
    r"\def\ac#1{#1}\let\acs\ac\let\acl\ac\let\acf\ac\def\acp#1{#1s}\let\acsp\acp\let\aclp\acp"
)
_NOTATION = {
    "physics.sty": r"\DeclarePairedDelimiter\abs||\DeclarePairedDelimiter\norm\|\|"
    r"\DeclareMathOperator\tr{tr}\DeclareMathOperator\Tr{Tr}\DeclareMathOperator\rank{rank}",
    "braket.sty": r"\DeclarePairedDelimiter\set\{\}\let\Set\set"
    r"\DeclarePairedDelimiter\bra\langle|\DeclarePairedDelimiter\ket|\rangle"
    r"\DeclarePairedDelimiter\braket\langle\rangle",
    "breqn.sty": r"\def\hiderel#1{#1}"
    r"\NewDocumentCommand\condition{som}{,\quad\IfBooleanTF{#1}{#3}{\text{#3}}}",
    "colonequals.sty": r"\def\colonequals{\coloneqq}",
    "acronym.sty": _ACRONYMS,
    "acro.sty": _ACRONYMS,
}


def in_place_of(file: str, options: list[str]) -> str | None:
    """LaTeX to read instead of this class or package, even if the paper comes with it."""
    if re.fullmatch(r"(llncs|svjour\d?|svmult|svproc)\.cls", file):
        return "" if "nospthms" in options else _springer(options)
    if file in ("jmlr.cls", "jmlrutils.sty"):
        return _JMLR + _JMLR_REFERENCES
    if re.fullmatch(r"(lipics|oasics).*\.cls", file):
        names = "lemma corollary proposition exercise definition conjecture observation example"
        return _sharing(f"{names} note remark claim", "section" * ("numberwithinsect" in options))
    if file == "acmart.cls":
        names = "conjecture proposition lemma corollary example definition"
        return "" if "acmthm=false" in options else _sharing(names, "section")
    if re.fullmatch(r"siam(art|online|ltex).*\.cls", file):
        declarers = (
            r"\def\newsiamthm#1#2{\newtheorem{#1}[theorem]{#2}}\let\newsiamremark\newsiamthm"
        )
        return _sharing("lemma corollary proposition definition", "section") + declarers
    if file == "IEEEtran.cls":
        return _IEEE
    if re.fullmatch(r"(book|report|memoir|scrbook|scrreprt)\.cls", file):
        return _BOOK
    return "" if _STANDARD.fullmatch(file.rpartition(".")[0]) else None


def for_want_of(file: str) -> str:
    """LaTeX to read if the paper does not come with this class or package."""
    if re.fullmatch(r"(colt|alt|l4dc|clear|midl)\d*\.cls", file):
        return r"\LoadClass{jmlr}"
    if re.fullmatch(r"(jmlr2e|jmlr2e.*|dmlr2e)\.sty", file):
        return _JMLR
    return _NOTATION.get(file, "")
