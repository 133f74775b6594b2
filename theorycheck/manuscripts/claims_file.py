"""The Python that `theorycheck import` writes. The paper's words occur only in string literals."""

import textwrap
from collections.abc import Iterable, Mapping

from theorycheck.manuscripts.formula import formula_of
from theorycheck.manuscripts.model import Manuscript, Statement

_WIDTH = 100

_OPENING = '''\
"""Claims about one paper. Run them with `theorycheck check`.

A stub is a result as it was read from the paper, and checks nothing. Correct its `tex` and `uses`
where they are wrong. To check it, keep the stub, and write a claim with the same label below it:

    @paper.claim("Lemma 1")
    @tc.forall(n=tc.Size(1, 5), x=tc.Real(-1, 1, shape="n"))
    def lemma_1(x):
        return tc.le(np.sum(x) ** 2, len(x) * np.sum(x**2))
"""

import numpy as np  # noqa: F401

import theorycheck as tc

'''


_TO_FILL_IN = """\
    main_results=[],  # What the paper stands or falls by. If empty, all of its theorems.
    transcribed_by="",  # Who writes the claims, such as "the referee" or "a language model".
)
"""


def literal(text: str) -> str:
    """Raw, where that reads back the same."""
    if text.isprintable() and '"' not in text and not text.endswith("\\"):
        return "r" * ("\\" in text) + f'"{text}"'
    return repr(text)


def _paragraphs(text: str) -> str:
    """A long text over several lines, as in a docstring."""
    if len(text) < _WIDTH - 20 or '"""' in text or not text.replace("\n", "").isprintable():
        return literal(text)
    wrapper = textwrap.TextWrapper(
        _WIDTH - 4, break_long_words=False, break_on_hyphens=False, replace_whitespace=False
    )
    body = "\n\n".join(map(wrapper.fill, text.split("\n\n")))
    return f'r"""\n{textwrap.indent(body, " " * 4)}\n    """'


def _bracketed(items: Iterable[str], brackets: str) -> str:
    items = list(items)
    if len(one_line := ", ".join(items)) < _WIDTH - 25:
        return brackets[0] + one_line + brackets[1]
    return brackets[0] + "".join(f"\n        {item}," for item in items) + f"\n    {brackets[1]}"


def _list(labels: Iterable[str]) -> str:
    return _bracketed(map(literal, labels), "[]")


def _dict(pairs: Mapping[str, str]) -> str:
    return _bracketed((f"{literal(key)}: {literal(value)}" for key, value in pairs.items()), "{}")


def _call(function: str, first: str, **options: str) -> str:
    given = [f"{key}={value}" for key, value in options.items() if value not in ('""', "", "{}")]
    return f"{function}(\n" + "".join(f"    {each},\n" for each in [literal(first), *given]) + ")\n"


def _stub(paper: str, statement: Statement, has_latex: bool) -> str:
    tex = formula_of(statement.text) if has_latex else None
    return "\n" + _call(
        f"{paper}.stub",
        statement.label,
        name=literal(statement.name),
        page=str(statement.page or ""),
        statement=_paragraphs(statement.text),
        tex=_paragraphs(tex) if tex else "None",
        uses=_list(statement.uses),
    )


def whole_file(manuscript: Manuscript, source: str) -> str:
    paper = _call(
        "paper = tc.Paper",
        manuscript.title,
        source=literal(source),
        statements=_list(each.label for each in manuscript.statements),
        macros=_dict(manuscript.macros),
    )
    stubs = (_stub("paper", each, manuscript.has_latex) for each in manuscript.statements)
    return _OPENING + paper.removesuffix(")\n") + _TO_FILL_IN + "".join(stubs)


def addition(
    paper: str,
    manuscript: Manuscript,
    source: str,
    renumbered: Mapping[str, str],
    new: list[Statement],
) -> str:
    """For the end of a file about an earlier version. `paper` is the name of its variable."""
    comment = "\n\n# A new version of the paper. The labels above this line are the earlier ones.\n"
    call = _call(
        f"{paper}.revised",
        source,
        statements=_list(each.label for each in manuscript.statements),
        renumbered=_dict(renumbered),
        macros=_dict(manuscript.macros),
    )
    return comment + call + "".join(_stub(paper, each, manuscript.has_latex) for each in new)
