"""One set of colours for the pages and the figures.

The hues are Okabe and Ito's, which readers with any common colour blindness can tell apart. In
grey, verdicts still differ by their marks and words, and curves by their markers and dashes.
"""

from typing import Any

from msgspec import Struct

INK = "#1c1c1c"
MUTED = "#5f6368"
RULE = "#c9c9c9"
GRID = "#e8e8e8"
SHADE = "#ececec"
BLUE = "#0072b2"
VERMILION = "#d55e00"

CURVES = (BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
MARKERS = "os^Dvp>"


def curve_style(index: int) -> dict[str, Any]:
    return {"color": CURVES[index % len(CURVES)], "marker": MARKERS[index % len(MARKERS)]}


class Tone(Struct, frozen=True):
    mark: str
    fill: str
    ink: str
    edge: str


_CROSS = "\N{MULTIPLICATION SIGN}"

TONES = {
    "refuted": Tone(_CROSS, "#a83c00", "#ffffff", "#a83c00"),
    "reading": Tone(_CROSS, "#e8955a", "#2e1100", "#a83c00"),
    "step": Tone(_CROSS, "#fbdcc6", "#702800", "#a83c00"),
    "suspicious": Tone("?", "#f3bd4a", "#2e2000", "#a87400"),
    "error": Tone("!", "#5a2a47", "#ffffff", "#5a2a47"),
    "vacuous": Tone("○", "#f1dae7", "#5a2a47", "#b0638d"),
    "depends": Tone("→", "#ffffff", "#702800", "#a83c00"),
    "inconclusive": Tone("…", "#e4e4e4", "#333333", "#9a9a9a"),
    "survived": Tone("●", "#e3f0f9", "#004a75", "#8dbfdd"),
    "none": Tone("", "#ffffff", MUTED, RULE),
}
