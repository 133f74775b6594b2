"""Claims about classes from end to end: the search, the witness, the mutants and the report."""

import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import msgspec
import numpy as np
import pytest

import theorycheck as tc
from benchmarks.methods import METHODS, claim_about, worst_case
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim
from theorycheck.errors import InputError
from theorycheck.report import write_report
from theorycheck.results import Results

ROOT = Path(__file__).parents[2]
EXAMPLES = load_paper(ROOT / "examples/optimisation.py").claims
#: pytest collects these by itself, so only their witnesses are left to check.
OTHERS = load_paper(ROOT / "tests/papers/about_classes.py").claims
CLAIMS = {claim.name: claim for claim in EXAMPLES + OTHERS}


@cache
def checked(name):
    return tc.check(CLAIMS[name], effort="quick")


@pytest.mark.parametrize(
    "name", [claim.name for claim in EXAMPLES] + [c.name for c in OTHERS if c.expect == "refuted"]
)
def test_each_claim_gets_its_verdict_and_each_witness_stands(name):
    assert checked(name).verdict == CLAIMS[name].expect, checked(name).reason
    assert verify_claim(CLAIMS[name], checked(name)) is None


@pytest.mark.filterwarnings("ignore:invalid escape sequence")  # In PEPit's docstrings.
@pytest.mark.parametrize("method", METHODS)
def test_the_worst_case_is_that_of_pepit(method):
    pytest.importorskip("PEPit")
    worst = worst_case(method)
    under, over = (claim_about(method, f"{share * worst:.8f}") for share in (0.98, 1.001))
    refuted, survived = tc.check(under, effort="quick"), tc.check(over, effort="quick")
    assert (refuted.verdict, survived.verdict) == ("refuted", "survived")
    assert verify_claim(under, refuted) is None
    assert 0.98 * refuted.best_constant == pytest.approx(1, rel=1e-3)
    assert 1.001 * survived.power[0].ratio == pytest.approx(1, rel=1e-3)


def test_a_claim_with_a_matrix_is_searched_locally():
    """Without a semidefinite program, quick effort can miss this."""

    @tc.Paper("Notes").claim("Lemma")
    @tc.forall(d=tc.Size(1, 3), x=tc.Ball("d"), f=tc.Convex("d", smooth=1), P=tc.PSD("d"))
    def a_preconditioner_may_overshoot(f, x, P):
        return tc.le(f(x - P @ f.grad(x)), f(x))

    assert tc.check(a_preconditioner_may_overshoot).verdict == "refuted"


def test_the_table_holds_the_iterates():
    witness = checked("stationarity_of_the_last_iterate").witness
    points, gradients = (np.vectorize(Fraction)(witness["f"][x]) for x in ("points", "gradients"))
    assert witness["f"]["points"][0] == witness["x"] and len(points) == witness["T"] + 1
    assert (points[1:] == points[:-1] - gradients[:-1] / Fraction(witness["L"])).all()


def test_verify_refuses_a_table_that_was_changed():
    name = "linear_rate_of_another_step"
    result = msgspec.json.decode(msgspec.json.encode(checked(name)), type=type(checked(name)))
    result.witness["f"]["values"][1] = "100"
    assert "f is outside its class: rows 0 and 1 break" in verify_claim(CLAIMS[name], result)


def test_the_script_checks_the_table(tmp_path):
    script = checked("linear_rate_of_another_step").script
    for text, status in ((script, 0), (script.replace("f_values = [", "f_values = [9 + "), 1)):
        (tmp_path / "script.py").write_text(text, "utf-8")
        ended = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True)
        assert ended.returncode == status


def test_a_tight_rate_is_met_at_its_largest_size():
    [power] = checked("convex_rate").power
    assert min(power.ratio, power.at_largest) > 0.9999


def test_a_hypothesis_is_dropped_in_the_search_for_worst_cases():
    name = "a_hypothesis_that_is_barely_needed"
    needed, needless = (each for each in checked(name).mutants if each.kind == "hypothesis")
    assert (needed.caught, needless.caught) == (True, False)
    assert len(needed.witness["f"]["points"]) == 3


@pytest.mark.parametrize("name", ["a_bound_with_two_terms", "subgradient_method", "convex_rate"])
def test_each_part_of_a_tight_bound_is_needed(name):
    assert len(checked(name).mutants) >= 2
    assert all(mutant.caught for mutant in checked(name).mutants)


def test_a_supplied_table_is_explained_and_sampled():
    table = {"points": [[0], [2]], "gradients": [[0], [2]], "values": [0, 2]}

    @tc.Paper("Notes").claim("Lemma", examples=[{"f": table}])
    @tc.forall(f=tc.Convex(1, smooth=3, strong=1))
    def flat(f):
        return tc.eq(f([1]), f.minimum)

    result = tc.check(flat)
    member = result.members["f"]
    assert (result.found_by, result.sides.lhs) == ("supplied", "1/2")
    assert member.heights == pytest.approx(np.square(member.axes[0]) / 2, abs=1e-3)
    condition = "+ (1/2) ‖xᵢ - xⱼ‖² + (1/4) ‖gᵢ - gⱼ - (1) (xᵢ - xⱼ)‖², exactly"
    assert condition in member.why.replace("\N{MINUS SIGN}", "-")


def test_the_report_explains_and_draws_each_table(tmp_path):
    triangle = {"K": {"points": [[0, 0], [2, 0], [1, 2]]}, "x": [3, 2]}

    @tc.Paper("Notes").claim("Lemma", examples=[triangle])
    @tc.forall(K=tc.ConvexSet(2), x=tc.Real(0, 3, shape=2))
    def stays(K, x):
        return tc.eq(K.project(x), x)

    drawn = {
        "descent_without_the_half-f": "The graph of f",
        "not_aligned_in_the_plane-f": "Level sets of f",
        "projection_as_onto_a_subspace-k": "The set K",
    }
    claims = [tc.check(stays), checked("in_many_dimensions")]
    assert claims[0].members["K"].projections == [([3, 2], [1.4, 1.2])]
    claims += [checked(name.partition("-")[0]) for name in drawn]
    results = Results(paper="p", argument="p.py", title="P", claims=claims, studies=[])
    page = write_report(results, tmp_path).read_text("utf-8")
    assert page.count("Why this is a function of the class") == 3
    assert page.count("Why this is a set of the class") == 2
    assert all(caption in page for caption in drawn.values())
    assert {file.stem for file in tmp_path.glob("figures/*.svg")} == {*drawn, "stays-k"}


def test_an_empty_class_is_named_with_its_file_and_line(tmp_path):
    source = "import theorycheck as tc\n\nf = tc.Convex('d', smooth=1, strong=2)\n"
    (tmp_path / "empty.py").write_text(source, "utf-8")
    with pytest.raises(InputError, match=r"empty.py:3: .*is empty: strong is above smooth"):
        load_paper(tmp_path / "empty.py")


def about_convex(function, **limits):
    variables = {"d": tc.Size(1, 3), "x": tc.Ball("d"), "f": tc.Convex("d", **limits)}
    claim = tc.Paper("Test").claim("Test")(tc.forall(**variables)(function))
    return tc.check(claim, effort="quick")


def test_each_direction_of_an_equivalence_is_searched():
    def is_least(f, x):
        return tc.iff(tc.eq(f.grad(x), 0), tc.eq(f(x), f.minimum))

    assert "the second side of the equivalence holds" in about_convex(is_least).reason
    assert about_convex(is_least, smooth=1).verdict == "survived"


def test_a_members_curvature_is_found_and_its_table_repeats_no_row():
    def curvature(f, x):
        return tc.le(tc.hessian(f)(x), 1)

    result = about_convex(curvature, smooth=2)
    assert result.verdict == "refuted"
    rows = list(map(str, zip(*result.witness["f"].values(), strict=True)))
    assert len(set(rows)) == len(rows)
    assert about_convex(curvature, smooth=1).verdict == "survived"
