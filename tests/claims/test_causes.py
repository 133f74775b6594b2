"""Declaring main results, causes and symbols."""

import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.errors import InputError

SOURCE = r"""
import theorycheck as tc

paper = tc.Paper("P", macros={{"step": r"\eta"}}, {options})

@paper.claim("Lemma 1", symbols={{"x": r"$\step_t$"}})
@tc.forall(x=tc.Real(0, 2))
def square(x):
    return tc.le(x**2, x)

@paper.claim("Lemma 2", expect="suspicious")
def slow():
    return tc.le(0, 1)

@paper.claim("Lemma 1", reading="repaired")
def mended():
    return tc.le(0, 1)

{cause}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(cause="", options=""):
        (tmp_path / "notes.py").write_text(SOURCE.format(cause=cause, options=options), "utf-8")
        return load_paper(tmp_path / "notes.py")

    return loaded


def test_a_cause_rests_on_the_failures_of_its_claims_and_on_what_is_given(load):
    paper = load(
        r'paper.cause("T $\\step$", weight="repair", claims=[square, "slow"], given=mended)'
    )
    (cause,) = paper.declared_causes
    assert cause.claims == ["square", "slow"]
    assert cause.rests_on == {"square": "refuted", "slow": "suspicious", "mended": "survived"}
    assert r"\eta" in cause.title
    assert r"\eta" in paper.claims[0].symbols["x"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ('weight="grave", claims=square', "weight must be one of breaks, repair, minor"),
        ('weight="minor", claims=[]', "needs a title and a claim"),
        ('weight="minor", claims=[3]', "claims lists claims and studies"),
        ('weight="minor", claims="sqare"', 'called "sqare"; the nearest is "square"'),
        ('weight="minor", claims=square, repair="halve it"', "give both"),
    ],
)
def test_a_bad_cause_is_refused_with_its_place(load, arguments, complaint):
    with pytest.raises(InputError, match=f"notes.py:19.*{complaint}"):
        load(f'paper.cause("T", {arguments})')


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ('main_results=["Lema 1"]', 'main_results names "Lema 1".*nearest is "Lemma 1"'),
        ('symbols=["x"]', "symbols maps names to LaTeX"),
        ('symbols={"x": "a^{"}', "the symbol for x would not render"),
        ("transcribed_by=3", "transcribed_by must be text"),
    ],
)
def test_bad_options_of_a_paper_are_refused(load, options, complaint):
    with pytest.raises(InputError, match=complaint):
        load(options=options)


def test_the_names_of_sides_have_their_macros_written_out():
    paper = tc.Paper("P", macros={"step": r"\eta"})
    claim = paper.claim("Lemma 1", sides=["the rank", r"$\step$"])(lambda: tc.le(0, 1))
    assert claim.side_names[0] == "the rank"
    assert r"\eta" in claim.side_names[1]


@pytest.mark.parametrize("sides", ["ab", ("a",), ("a", 1), ("a", " "), ("a", "b", "c")])
def test_sides_are_two_names(sides):
    with pytest.raises(InputError, match="sides names the left and the right"):
        tc.Paper("P").claim("Lemma 1", sides=sides)(lambda: tc.le(0, 1))
