"""Hypothesis draws on the constants of loaded modules. The search must not feel that."""

import subprocess
import sys

DRAW = """
import theorycheck as tc
from theorycheck.search import sampling
from theorycheck.search.probe import Probe

paper = tc.Paper("Notes")

@paper.claim("Lemma 1")
@tc.forall(x=tc.Real(0, 1))
def bounded(x):
    drawn.append(float(x))
    return tc.le(x, 1)

def points():
    global drawn
    drawn = []
    [claim] = paper.claims
    list(sampling.ask_hypothesis(Probe(claim, (0,), claim.space), 200, 1e9))
    return drawn

before = points()
import constants
assert len(before) >= 200
assert points() == before, "the draws changed"
"""


def test_byte_constants_of_any_length_leave_the_draws_alone(tmp_path):
    constants = [bytes([length % 256]) * length for length in range(1, 300)]
    (tmp_path / "constants.py").write_text(f"CONSTANTS = {constants}")
    (tmp_path / "draw.py").write_text(DRAW)
    # In a process of its own, because Hypothesis never forgets a constant.
    subprocess.run([sys.executable, "draw.py"], cwd=tmp_path, check=True)
