"""The PDF uses typst's own fonts, and never an empty box."""

import pytest
from pypdf import PdfReader

from theorycheck.report import write_report
from theorycheck.report.fonts import embedded_fonts, legible


def pdf_text(folder):
    pages = PdfReader(folder / "appendix.pdf").pages
    return "".join("".join(page.extract_text() for page in pages).split())


def test_no_font_comes_from_a_file():
    assert {font.path for font in embedded_fonts().fonts()} == {None}


@pytest.mark.parametrize("text", ["εΩж é", "∀∃⊗≲⟨⟩\U0001d53c", "x\u0302", "\u0302", "\u20d7"])
def test_what_the_fonts_have_is_kept(text):
    assert legible(text) == text


def test_what_the_fonts_lack_is_shown_as_code_points(claim, results, tmp_path):
    lemma = claim("引 1", "refuted", tex=r"x_{甲} \le \text{乙}", source="# 丙", description="😀")
    write_report(results(lemma, claim("Theorem 1", uses=["引 1"]), title="中 ε"), tmp_path)

    text = pdf_text(tmp_path)
    for character in "中引甲乙丙😀":
        assert f"[U+{ord(character):04X}]" in text
        assert character not in text
    assert "[U+4E2D]ε" in text
    assert "Unicodecodepoints" in text
    assert "中 ε" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_ordinary_report_has_no_such_note(written):
    assert "Unicodecodepoints" not in pdf_text(written)
