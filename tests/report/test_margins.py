"""Nothing in the PDF is cut off, however large it is."""

import shutil
import subprocess

import numpy as np
import pytest

from theorycheck.report import write_report
from theorycheck.results import Sides


@pytest.mark.skipif(shutil.which("pdftoppm") is None, reason="no pdftoppm on PATH")
def test_no_ink_reaches_the_margins(claim, study, results, tmp_path):
    word, long_sum = "W" * 150, " + ".join(f"x_{{{n}}}^2" for n in range(70))
    fractions = [[f"{10**7 + 40 * i + j}/99999989" for j in range(40)] for i in range(30)]
    paper = results(
        claim(
            "Lemma " + word,
            "refuted",
            name=word,
            reading=word,
            tex=rf"\left( {long_sum} \right) \le {long_sum}",
            description=rf"{word} $\sqrt{{{long_sum}}}$ `{word}`",
            source=f"x = '{word}' " * 3,
            witness={"M": fractions, word: "1", "v": ["7" * 900] * 3, "W" * 40: ["1", "2"]},
            sides=Sides(relation="<=", lhs="9" * 19 + "/" + "7" * 19, rhs="1/" + "3" * 500),
            uses=["Proposition on something"],
        ),
        claim("Proposition on something", "refuted", domains={"x": word}),
        claim("B", domains={word: "words " * 90}, scatter=[(1, 2)] * 2, uses=["Lemma " + word]),
        studies=[study("B", facts={word: word, "tall": "words " * 500}, y_label=word)],
        title=word,
    )
    write_report(paper, tmp_path)
    for name in "report", "appendix":
        command = ["pdftoppm", "-gray", "-r", "30", f"{name}.pdf", f"page-{name}"]
        subprocess.run(command, cwd=tmp_path, check=True)
    pages = sorted(tmp_path.glob("page*.pgm"))
    assert len(pages) > 3
    for page in pages:
        _, size, _, pixels = page.read_bytes().split(b"\n", 3)
        width, height = map(int, size.split())
        ink = np.frombuffer(pixels, np.uint8).reshape(height, width) < 230
        side, end = int(width * 18 / 210), int(height * 8 / 297)
        assert ink.sum() == ink[end:-end, side:-side].sum() > 0, page.name
