"""PDFs, which typst makes here, and text that was taken from one."""

import io

import pytest
import typst
from PIL import Image

from theorycheck.manuscripts import read_manuscript
from theorycheck.manuscripts.citations import cited
from theorycheck.manuscripts.pdf import pictures
from theorycheck.manuscripts.pdf.glyphs import readable
from theorycheck.manuscripts.pdf.layout import Row, lines_of, title_of
from theorycheck.manuscripts.pdf.runs import Font, Run

STYLE = """
#set page(width: 480pt, height: 300pt, margin: 40pt, numbering: "1", header: [A running head])
#set text(size: 10pt)
#set heading(numbering: "1.1")
#set par(justify: true)
#let result(head, body) = block(above: 1.4em, below: 1.4em)[*#head* #emph(body)]
#let proof(body, of: none) = block[_Proof#of._ #body #h(1fr) #box(square(size: 6pt, stroke: 0.4pt))]
"""
PAPER = """
#text(16pt)[*Sums of Squares*]
= Results
#result[Assumption 1.][The weights are positive.]
#block[*Definition 2* (Spread)*.* The spread is the largest weight.]

This sentence is no part of it. We shall soon see that all is well, and that is shown by \\
Lemma 9. Nothing else is needed. #lorem(30)
#result[Lemma 3 (Squares).][For every real number,
#math.equation(block: true, numbering: "(1)", $x^2 >= 0.$)]
This is plain, and is used below.
#result[Lemma 4.][First words. #lorem(330) Last words.]
#proof[By Assumption 1, and Lemma 3 in [41]. #lorem(20)]
Unlike Definition 2, that was short.
#result[Theorem 5.][All is well.]
= Appendix
#proof(of: [ of Theorem 5])[Combine (1) with Lemma~4. #lorem(20)]
"""
EXPECTED = [
    ("Assumption 1", "", []),
    ("Definition 2", "Spread", []),
    ("Lemma 3", "Squares", []),
    ("Lemma 4", "", ["Assumption 1"]),
    ("Theorem 5", "", ["Lemma 3", "Lemma 4"]),
]
LAYOUTS = {
    "one column": "",
    "two columns": "#set page(columns: 2)",
    "numbered lines": '#set par.line(numbering: "1")',
    "another font": '#set text(font: "New Computer Modern")',
}


def outline(manuscript):
    return [(each.label, each.name, each.uses) for each in manuscript.statements]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pdf(tmp_path, layout):
    content = typst.compile((STYLE + LAYOUTS[layout] + PAPER).encode())
    (tmp_path / "paper.pdf").write_bytes(content)
    manuscript = read_manuscript(tmp_path / "paper.pdf")
    assert (manuscript.title, outline(manuscript)) == ("Sums of Squares", EXPECTED)

    assumption, definition, _, broken, theorem = manuscript.statements
    assert (assumption.text, assumption.page) == ("The weights are positive.", 1)
    assert definition.text == "The spread is the largest weight."
    assert broken.text.startswith("First words.") and broken.text.endswith("Last words.")
    assert "running head" not in broken.text and not any(map(str.isdigit, broken.text))
    assert len(broken.regions) > 1 and theorem.page == broken.regions[-1].page > 1

    (short, width), (long, _) = pictures(content, [assumption.regions, broken.regions])
    short, long = (Image.open(io.BytesIO(png)).convert("L") for png in (short, long))
    assert 140 < width < 200 and long.height > 12 * short.height
    assert short.getextrema()[0] < 60, "it shows letters"
    rim = [short.crop((0, y, short.width, y + 1)) for y in (0, short.height - 1)]
    assert all(edge.getextrema()[0] > 200 for edge in rim), "and cuts through none"


MARKDOWN = """# Sums of Squares

## 1 Results

**Assumption 1.** *The weights are positive.*

**Definition 2** (Spread). The spread is $\\max_i w_i^*$.

This sentence is no part of it.

Lemma 3 shows the rest.

> **Lemma 3 (Squares).** *For every real number,*

$$
x^2 \\geq 0. \\tag{1}
$$

### Lemma 4

Weights add up.

*Proof.* By Assumption 1, and Lemma 3 in [41]. $\\square$

Unlike Definition 2, that was short.

**Theorem 5.** All is well.

## A Proof of Theorem 5

Combine (1) with Lemma 4.
"""
WRAPPED = """Sums of Squares
1 Results
Assumption 1 The weights are positive.
Definition 2 (Spread) The spread is the largest of all of the weights that we have, and it is
finite.
This sentence is no part of it. We shall soon see that all is well, and that this is shown by
Lemma 9. Nothing else is needed for it, as the rest of this rather long line will have shown.
Lemma 3 (Squares) For every real number,
x2 ≥ 0.      (1)
\fLemma 4 Weights add up.
Proof By Assump-
tion 1, and Lemma 3 in [41]. ■
Theorem 5 All is well.
A.1 Proof of Theorem 5
Combine (1) with Lemma 4.
"""
NUMBERED = "\n".join(f"{n:03} {row}" for n, row in enumerate(WRAPPED.split("\n")))


@pytest.mark.parametrize("text", [MARKDOWN, WRAPPED, NUMBERED])
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_text(tmp_path, text, encoding, line_end):
    (tmp_path / "paper.txt").write_text(text, encoding, newline=line_end)
    manuscript = read_manuscript(tmp_path / "paper.txt")
    assert (manuscript.title, outline(manuscript)) == ("Sums of Squares", EXPECTED)
    assert manuscript.statements[1].text.endswith(("$\\max_i w_i^*$.", "it is finite."))
    assert manuscript.statements[3].page == (None if text is MARKDOWN else 2)


@pytest.mark.parametrize(
    ("sentence", "numbers"),
    [
        ("By Lemmas 1, 2 and 4", "124"),
        ("By Lemmas 2\u20134", "234"),
        ("By Lem. 2(ii) and LEMMA 3.1", "23"),
        ("By Lemma 2 in the appendix, and Lemma 3 of Section 2", "23"),
        ("Apply Lemma 2 to 4 points", "2"),
        ("By Lemma 2, 3 terms vanish", "2"),
        ("As in [7], Lemma 2 gives", "2"),
        ("Apply Lemma 2 in [0, 1], and Lemma 3 in [-1, 1]", "23"),
        ("By Lemma 12 and Theorem 1", ""),
        ("By Lemma 2 in [41], Lemma 3 of (30), and [5, Lemma 4]", ""),
        ("By Lemma 2 of Smith et al. (2019) and (Jones, 2020, Lemma 3)", ""),
        ("By Lemma 1 from Smith and Jones [3], and Lemmas 2 and 3 in (Li, 2021)", ""),
    ],
)
def test_citations(sentence, numbers):
    known = [f"Lemma {n}" for n in range(1, 5)]
    assert set(cited(sentence, known)) == {f"Lemma {n}" for n in numbers}


def test_a_triangle_opens_a_statement_wherever_it_stands(tmp_path):
    opens, closes = readable("I", "MSAM10"), readable("J", "MSAM10")
    (tmp_path / "paper.txt").write_text(
        f"What we find is the\n{opens} Lemma 1. So.\n{opens} Lemma 2. x = y.\n"
        f"Proof. By Lemma 1. {closes}\nLater comes Lemma 3.\n{opens} Lemma 3. So.",
        "utf-8",
    )
    assert outline(read_manuscript(tmp_path / "paper.txt")) == [
        ("Lemma 1", "", []),
        ("Lemma 2", "", ["Lemma 1"]),
        ("Lemma 3", "", []),
    ]


def row(*pieces):
    """From pairs of a text and the name of its font."""
    runs = [
        Run(text, Font(name, False, "TI" in name, False), 10, 100, 50 * n, 98, 50 * n + 48, 108)
        for n, (text, name) in enumerate(pieces)
    ]
    return Row(1, runs, 100, 10)


def test_small_capitals_do_not_end_an_italic_statement():
    (line,) = lines_of([[row(("Next Step Back ", "CMCSC10"), ("is fast", "CMTI10"))]])
    assert line.is_italic


def test_a_title_has_its_accents_and_no_footnote_mark():
    title = row(("Na\u00a8\u0131ve H\u00a8older and R\u00b4enyi\u2217", "CMR17"))
    assert title_of([title]) == "Naïve Hölder and Rényi"
