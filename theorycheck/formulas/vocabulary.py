"""The LaTeX commands that the reader knows, apart from those that need code of their own."""

import unicodedata

from latex2mathml.symbols_parser import convert_symbol


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


def _each(names: str, meaning: str) -> dict[str, str]:
    return dict.fromkeys(_commands(names), meaning)


#: Where the table of latex2mathml has no character, or has one for text and not for mathematics.
_CHARACTERS = {
    "-": "\N{MINUS SIGN}",
    "*": "\N{ASTERISK OPERATOR}",
    r"\ast": "\N{ASTERISK OPERATOR}",
    r"\bullet": "\N{BULLET OPERATOR}",
    r"\cdot": "\N{DOT OPERATOR}",
    r"\dag": "\N{DAGGER}",
    r"\setminus": "\N{SET MINUS}",
    r"\sim": "\N{TILDE OPERATOR}",
}

#: Characters whose spacing in LaTeX is not the one that typst gives them.
CLASSES = {
    **dict.fromkeys(["|", "/", *_commands(r"| vert Vert backslash top bot")], "normal"),
    **_each("lvert lVert", "opening"),
    **_each("rvert rVert", "closing"),
    r"\colon": "punctuation",
    # No space where nothing stands before it, as in f(\cdot).
    r"\cdot": "vary",
}

LARGE_OPERATORS = "∑∏∐⋂⨁⨂⨀⋀⨄⨆\N{N-ARY UNION}\N{N-ARY LOGICAL OR}"
OPENING = "([{⟨⌊⌈⟦"
CLOSING = ")]}⟩⌋⌉⟧"
DELIMITERS = OPENING + CLOSING + "|‖/\\↑↓\N{DIVIDES}"

FUNCTIONS = _commands(
    "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh "
    "tan tanh"
)
#: These take their subscripts underneath.
FUNCTIONS_WITH_LIMITS = _commands("argmax argmin det gcd inf lim liminf limsup max min Pr sup")

#: Commands of one argument, to their names in `templates/formula.typ`.
WRAPPERS = {
    **_each("mathbb mathbbm mathds Bbb", "blackboard"),
    **_each("mathrm mathup", "upright"),
    **_each("mathit mathnormal", "italic"),
    **_each("boldsymbol bm pmb", "bold"),
    **_each("phantom", "phantom"),
    **_each("smash mathclap ensuremath", "plain"),
    r"\mathbf": "upright-bold",
    r"\mathcal": "calligraphic",
    r"\mathscr": "script",
    r"\mathfrak": "fraktur",
    r"\mathsf": "sans",
    r"\mathtt": "mono",
    **{command: command[1:] for command in _commands("overline underline boxed cancel")},
    **{command: command[1:] for command in _commands("overbrace underbrace")},
}

#: Commands that act on the rest of their group.
SWITCHES = {
    r"\rm": "upright",
    r"\it": "italic",
    r"\bf": "upright-bold",
    r"\sf": "sans",
    r"\cal": "calligraphic",
}

#: Commands of two arguments.
PAIRS = {
    **_each("frac", "frac"),
    **_each("dfrac cfrac", "dfrac"),
    **_each("tfrac", "tfrac"),
    **_each("nicefrac", "nicefrac"),
    **_each("binom dbinom tbinom", "binom"),
    **_each("overset stackrel", "overset"),
    **_each("underset", "underset"),
}

#: These stand between their two arguments, which fill the group.
INFIXES = {r"\over": "frac", r"\choose": "binom"}

ACCENTS = {
    **_each("hat widehat", "\u0302"),
    **_each("tilde widetilde", "\u0303"),
    **_each("check widecheck", "\u030c"),
    **_each("vec overrightarrow", "\u20d7"),
    r"\bar": "\u0304",
    r"\dot": "\u0307",
    r"\ddot": "\u0308",
    r"\breve": "\u0306",
    r"\acute": "\u0301",
    r"\grave": "\u0300",
    r"\mathring": "\u030a",
}

SPACING_CLASSES = {
    r"\mathrel": "relation",
    r"\mathbin": "binary",
    r"\mathord": "normal",
    r"\mathopen": "opening",
    r"\mathclose": "closing",
    r"\mathpunct": "punctuation",
}

TEXTS = {
    **_each("text textrm textnormal textup textsf texttt textsc mbox hbox", "roman"),
    **_each("textit emph", "italic"),
    **_each("textbf", "bold"),
}

#: Widths in ems.
SPACES = {
    r"\!": -1 / 6,
    r"\,": 1 / 6,
    r"\thinspace": 1 / 6,
    r"\:": 2 / 9,
    r"\>": 2 / 9,
    r"\;": 5 / 18,
    "\\ ": 1 / 3,
    "~": 1 / 3,
    r"\enspace": 1 / 2,
    r"\quad": 1.0,
    r"\qquad": 2.0,
}

#: \big and its kin, to the delimiter's height in ems and its spacing.
SIZES = {
    f"\\{size}{side}": (height, spacing)
    for size, height in {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}.items()
    for side, spacing in {"": "normal", "l": "opening", "r": "closing", "m": "relation"}.items()
}

ARROWS = {r"\xrightarrow": "→", r"\xleftarrow": "←", r"\xRightarrow": "⇒"}

#: Commands that change nothing a reader would miss.
IGNORED = _commands("displaystyle textstyle scriptstyle nonumber notag allowbreak hline strut")

#: Environment to its layout and its two delimiters.
ENVIRONMENTS = {
    **dict.fromkeys(["aligned", "align", "split"], ("aligned", "", "")),
    **dict.fromkeys(["gathered", "gather", "multline", "equation"], ("aligned", "", "")),
    **dict.fromkeys(["matrix", "smallmatrix", "array"], ("matrix", "", "")),
    **dict.fromkeys(["cases", "dcases"], ("cases", "{", "")),
    "pmatrix": ("matrix", "(", ")"),
    "bmatrix": ("matrix", "[", "]"),
    "Bmatrix": ("matrix", "{", "}"),
    "vmatrix": ("matrix", "|", "|"),
    "Vmatrix": ("matrix", "‖", "‖"),
}


def character(token: str) -> str | None:
    """The one character that a token such as "x" or "\\alpha" stands for, if there is one."""
    found = _CHARACTERS.get(token, token)
    if found.startswith("\\"):
        code = convert_symbol(token)
        if code is None:
            return None
        found = chr(int(code, 16))
    # Combining marks and control characters cannot stand alone.
    return None if unicodedata.category(found)[0] in "MC" else found
