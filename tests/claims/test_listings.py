"""The source that is stored with a claim, so that it can be audited from the report alone."""

import pytest

from theorycheck.claims.loading import load_paper

SHARED = """
import numpy as np

SCALE = 3
UNUSED = 4
TABLE = {}
TABLE["a"] = SCALE
DATA = "/home/ada/data.csv"

def width(x):
    return np.sqrt(SCALE * x) if x < 1 else width(x / 2)

def depth(x):
    return len(DATA) * TABLE["a"]

def starred(x):
    return x
"""

CLAIMS = """
import theorycheck as tc
from theorycheck.games.model_errors import model_errors

import shared
from shared import *
from shared import width as radius

paper = tc.Paper("Notes")
TEX = "x"
DOMAINS = {"x": tc.Real(0, 1)}
x = "not the claim's variable"

@paper.claim("A", tex=TEX)
@tc.forall(**DOMAINS)
def plain(x):
    '''Said in prose.'''
    return tc.le(radius(x), shared.depth(x) + starred(x))

@paper.claim("B")
def in_a_game():
    return model_errors(None, None, None)

def make(power, bound):
    @paper.claim("C")
    def made():
        return tc.le(2**power, bound(1))

make(5, lambda y: radius(y))
"""


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("listings")
    (folder / "shared.py").write_text(SHARED)
    (folder / "notes.py").write_text(CLAIMS)
    return load_paper(folder / "notes.py")


def listed(paper, index):
    helpers = paper.helpers()
    found = [helpers.listings[number] for number in helpers.of(paper.claims[index].function)]
    return {each.name: each for each in found}


def test_a_claim_has_all_that_it_names_at_any_remove_and_no_more(paper):
    found = listed(paper, 0)
    assert set(list(found)[:4]) == {"width", "depth", "starred", "DOMAINS"}
    assert set(list(found)[4:]) == {"SCALE", "TABLE", "DATA"}
    assert (found["SCALE"].place, found["SCALE"].text) == ("shared.py:4", "SCALE = 3")
    assert found["TABLE"].text == 'TABLE = {}\nTABLE["a"] = SCALE'
    assert "Said in prose" not in paper.claims[0].source


def test_a_value_that_holds_a_path_is_not_stored(paper):
    assert "ada" not in listed(paper, 0)["DATA"].text


def test_the_librarys_mathematics_is_listed_too(paper):
    found = listed(paper, 1)
    assert found["model_errors"].place.startswith("theorycheck/games/model_errors.py:")
    assert "def over_next" in found["Errors"].text
    assert len({each.place.partition(":")[0] for each in found.values()}) == 1


def test_what_a_factory_handed_over_is_shown(paper):
    assert paper.claims[2].source.startswith("power = 5\n")
    assert "lambda y: radius(y)" in paper.claims[2].source
    assert "width" in listed(paper, 2)
