"""From LaTeX to plain words, with $formulas$, and $$displays$$ as paragraphs of their own."""

import re
import unicodedata

from theorycheck.manuscripts.latex.source import PARAGRAPH, Source, Tokens, joined

_FONT = re.compile(
    r"\\(text(bf|it|rm|sc|sf|tt|sl|up|md|normal)?|emph|underline|[mh]box|bf|it|rm|sc|sf|tt|sl"
    r"|bfseries|scshape|slshape|[a-z]{2}family|MakeUppercase)"
)
_LETTERS = {"~": " ", "\\\\": " ", "\\ldots": "...", "\\dots": "...", "{": "", "}": ""}
_LETTERS |= {f"\\{space}": " " for space in (" ", ",", ";", ":", "!", "quad", "qquad", "enspace")}
_LETTERS |= {f"\\{sign}": sign for sign in "%&#_{}"}
_LIGATURES = {"---": "\u2014", "--": "\u2013", "``": "\u201c", "''": "\u201d", "`": "\u2018"}


def _formula(tokens: Tokens) -> str:
    tex = " ".join(joined(tokens).split())
    # The reader takes one font for a piece of text, so the inner one stands.
    tex = re.sub(r"\\(text(?:[a-z]{2})?|mbox)\{(\\text[a-z]{2}\{[^{}$]*\})(\{\})?\}", r"\2", tex)
    # A reference to an equation that is tagged with a formula.
    tex = re.sub(r"\(\$([^$]*)\$\)", r"(\1)", tex) if "\\text" not in tex else tex
    # The reader has no columns for the relations of an eqnarray.
    tex = re.sub(r"& ?(\\[a-z]+|[=<>]|:=) ?&", r"&\1 ", tex)
    return re.sub(r"(?<!\\)\\$", "", tex).strip()


def words_of(latex: str) -> str:
    """A command that is not known stays as it is, so that nothing is dropped unseen."""
    source, pieces = Source("", latex), [""]
    while token := source.take():
        if token == "$" and (following := source.take()) == "$":
            pieces += [f"{PARAGRAPH}$${_formula(source.until('$', '$'))}$${PARAGRAPH}", ""]
        elif token == "$":
            source.put_back([following] * bool(following))
            pieces += [f"${_formula(source.until('$'))}$", ""]
        elif token == "\\ensuremath":
            pieces += [f"${_formula(source.argument())}$", ""]
        elif token in ("\\begin", "\\end"):
            source.argument()
        elif _FONT.fullmatch(token):
            source.pending += filter(None, [source.take_visible()])
        else:
            pieces[-1] += _LETTERS.get(token, token + " " * (token[0] == "\\"))
    for ligature, letter in _LIGATURES.items():
        pieces[::2] = [words.replace(ligature, letter) for words in pieces[::2]]
    text = "".join(piece for piece in pieces if piece != "$$")
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", text))
    return unicodedata.normalize("NFC", PARAGRAPH.join(filter(None, paragraphs)))
