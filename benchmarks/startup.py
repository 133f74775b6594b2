"""How long the command takes to answer: `--help`, and a file with one claim."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, seconds, theorycheck

ONE_CLAIM = """
import theorycheck as tc

paper = tc.Paper("Pinsker")


@paper.claim("Lemma 1", expect="{expect}")
@tc.forall(n=tc.Size(2, 5), p=tc.Simplex("n"), q=tc.Simplex("n"))
def pinsker(p, q):
    return tc.ge(tc.kl(p, q), {constant} * tc.tv(p, q) ** 2)
"""


def run() -> Iterator[Figure]:
    bare = seconds(lambda: _python("pass"))
    yield Figure("--help", seconds(lambda: theorycheck("--help")), bare, "python -c pass")
    imports = seconds(lambda: _python("import numpy, scipy.optimize, hypothesis"))
    for expect, constant in [("survived", 2), ("refuted", 3)]:
        ours = _one_claim(ONE_CLAIM.format(expect=expect, constant=constant))
        name = f"one claim, {expect}, standard effort, no report"
        yield Figure(name, ours, imports, "importing NumPy, SciPy and Hypothesis")


def _one_claim(source: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "pinsker.py")
        file.write_text(source)
        options = ["--no-report", "--fresh", "--out", folder]
        return seconds(lambda: theorycheck("check", file, *options))


def _python(code: str) -> None:
    subprocess.run([sys.executable, "-c", code], check=True)
