"""Scripts run on plain Python, compute from the witness, and fail when it is changed."""

import math
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.runs.files import find_results, read_results

ROOT = Path(__file__).parents[2]
AWKWARD = "Lemma \"1\"\nraise SystemExit(3)\r''' coding: utf-16 \\\0 é"


@cache
def claims():
    return {claim.name: claim for claim in load_paper(ROOT / "tests/papers/with_scripts.py").claims}


def refuted(claim):
    result = tc.check(claim, effort="quick")
    assert result.verdict == "refuted", result.reason
    return result


@cache
def checked(name):
    return refuted(claims()[name])


@pytest.fixture
def run(tmp_path):
    def run(script, *options):
        (tmp_path / "script.py").write_text(script, encoding="utf-8")
        command = [sys.executable, "-I", "-S", *options, tmp_path / "script.py"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


def altered(script):
    """The script with a 7 put before each numerator of its witness, or of its family."""
    witness = re.search(r"(# The witness\.|def member\(k\):)\n.*?\n\n", script, re.DOTALL)[0]
    lines = [
        line if line.startswith("assert") else re.sub(r"(?<![\w.])(?<!\d, )\d+", r"7\g<0>", line)
        for line in witness.split("\n")
    ]
    return script.replace(witness, "\n".join(lines).replace("= k\n", "= 7 * k\n"))


def assert_checks(script, run):
    finished = run(script)
    assert finished.returncode == 0, finished.stderr
    assert "left side" in finished.stdout and "right side" in finished.stdout
    assert run(altered(script)).returncode == 1


def sides_of(script):
    """The script's `sides` with its assertions left out, so that it takes other witnesses."""
    names = {"__name__": "script"}
    exec(compile(script, "<script>", "exec", optimize=1), names)

    def exactly(x):
        return list(map(exactly, x)) if isinstance(x, list) else names["F"](x)

    return lambda *witness: list(map(float, names["sides"](*map(exactly, witness))))


@pytest.mark.parametrize(
    ("claim", "witness", "sides"),
    [
        ("sizes_alone", [4], [2 * math.log(5), math.log(8)]),
        ("sum_up_to_n", [3], [1.5, math.log(3)]),
        ("low_rank", [[[1, 2], [2, 4]]], [1, 1]),
        ("rounding", [2.75], [7, 3]),
        ("fair_signs", [[0.25, 0.25]], [1, 0.9]),
        ("over_infinity", [0], [math.e, 2]),
        ("taken_names", [2, 0.5, 0.25, 2], [math.log(2) + 1, 0.25]),
        ("root", [9, 0.5], [1.5, math.log(27)]),
        ("exponential", [6, 0.5], [3, math.exp(0.5)]),
    ],
)
def test_the_sides_are_computed_from_the_witness(claim, witness, sides, run):
    result = checked(claim)
    assert_checks(result.script, run)
    names = re.search(r"def sides\((.*)\)", result.script)[1].split(", ")
    assert len(names) == len(witness)
    assert sides_of(result.script)(*witness) == pytest.approx(sides)


@pytest.mark.parametrize(
    ("claim", "why"),
    [("constants", "neither side"), ("branch", "neither side"), ("no_variables", "no variables")],
)
def test_no_script_merely_repeats_two_numbers(claim, why):
    result = checked(claim)
    assert result.script is None and why in result.no_script


def test_a_constant_side_is_marked():
    script = checked("sum_up_to_n").script
    assert "# lhs is taken from the run" in script and "# rhs is" not in script


def test_the_witness_and_the_sides_come_before_the_plumbing():
    script = checked("sizes_alone").script
    assert (
        script.index("# The witness.") < script.index("rhs = log") < script.index("class Interval")
    )


def test_a_script_does_not_pass_with_its_assertions_switched_off(run):
    assert "without -O" in run(checked("sizes_alone").script, "-O").stderr


def test_a_label_stays_text(run):
    @tc.Paper("Labels").claim(AWKWARD, reading=AWKWARD)
    @tc.forall(x=tc.Real(0, 2))
    def square(x):
        return tc.le(x * x, x)

    script = refuted(square).script
    assert '# Lemma "1" raise' in script
    assert_checks(script, run)


def test_a_limit_is_shown_at_growing_k(run):
    script = checked("root").script
    output = run(script).stdout
    rows = [(int(k), float(ratio)) for k, ratio in re.findall(r"k = (\d+).*ratio (\S+)", output)]
    assert len(rows) >= 3 and rows == sorted(rows) and "do not prove" in output
    assert [ratio for _, ratio in rows] == pytest.approx(
        [math.sqrt(k) / 2 / math.log(3 * k) for k, _ in rows]
    )
    standing_still = script.replace("member(F(k))", "member(F(10**6))")
    assert "does not grow" in run(standing_still.replace("reported_ratio(F(k))", "ratio")).stderr
    assert "another ratio" in run(script.replace("x = F(1, 2)", "x = F(1, 3)")).stderr


def test_a_tie_along_a_family_is_marked_as_taken_from_sympy(run):
    script = checked("tie").script
    assert "cannot show a tie" in script
    assert run(script).returncode == 0


def test_everyday_claims_get_scripts(run):
    results = list(map(refuted, load_paper(ROOT / "tests/papers/everyday.py").claims))
    assert sum(result.script is not None for result in results) >= 0.8 * len(results)
    for result in results:
        assert bool(result.script) != bool(result.no_script), result.name
        if result.script:
            assert_checks(result.script, run)


@pytest.mark.parametrize("name", ["policy-regret", "low-rank"])
def test_the_scripts_of_the_reference_results_run(name, run):
    [file] = find_results(ROOT / "reports/reference" / name)
    results = [result for result in read_results(file).claims if result.verdict == "refuted"]
    assert any(result.script for result in results)
    for result in results:
        assert bool(result.script) != bool(result.no_script), result.name
        if result.script:
            assert run(result.script).returncode == 0, result.name
            if result.witness:
                assert run(altered(result.script)).returncode == 1, result.name
