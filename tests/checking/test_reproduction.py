"""Stored witnesses are re-checked by `verify`, and by scripts that share no code with us."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import theorycheck as tc
from theorycheck.claims.loading import load_paper
from theorycheck.decide.verify import verify_claim
from theorycheck.runs.files import find_results, read_results

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def refuted():
    claims = load_paper(ROOT / "tests/papers/everyday.py").claims
    return {claim.name: (claim, tc.check(claim, effort="quick")) for claim in claims}


def test_every_witness_verifies(refuted):
    assert {name: verify_claim(*pair) for name, pair in refuted.items()} == dict.fromkeys(refuted)


@pytest.mark.parametrize(
    ("name", "change", "complaint"),
    [
        ("pinsker", {"q": ["1/2", "1/2"], "p": ["1/2", "1/2"], "n": 2}, "the claim holds"),
        ("pinsker", {"q": ["1", "1"], "p": ["1", "0"], "n": 2}, "outside its domain"),
        ("pinsker", {"n": 99}, "n = 99 is not from 2 to 5"),
        ("pinsker", {"p": "__import__('os')"}, "shape"),
        ("on_the_sphere", {"x": ["3/5", "3/5", "0"]}, "hypotheses"),
        ("root_is_additive", {"d": 1, "A": [["1/9"]], "B": [["1/9"]]}, "but the results say"),
        ("maximum_without_a_union_bound", {"n": 1}, "replayed|the results say"),
    ],
)
def test_an_altered_witness_does_not(refuted, name, change, complaint):
    claim, result = refuted[name]
    assert re.search(
        complaint, verify_claim(claim, replace(result, witness=result.witness | change))
    )


def test_too_few_recorded_failures_do_not_verify(refuted):
    claim, result = refuted["maximum_without_a_union_bound"]
    trials = replace(result.trials, failures=result.trials.failures[:3])
    assert "too few" in verify_claim(claim, replace(result, trials=trials))


def run(script, folder):
    (folder / "script.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-I", "-S", folder / "script.py"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def altered(script):
    """The script with each numerator of its witness changed, or None if the witness is empty."""
    head, rest = script.split("# The witness.\n")
    witness, tail = rest.split("\n\n", 1) if not rest.startswith("\n") else ("", rest)
    lines = [
        line if line.startswith("assert") else re.sub(r"(?<![\w.])(?<!\d, )\d+", r"7\g<0>", line)
        for line in witness.splitlines()
    ]
    return "\n".join([head, *lines, tail]) if lines else None


def assert_reproduces(results, folder):
    for result in results:
        if result.script is None:
            assert result.no_script, result.name
            continue
        finished = run(result.script, folder)
        assert finished.returncode == 0, (result.name, finished.stderr)
        assert "left side" in finished.stdout and "right side" in finished.stdout
        if script := altered(result.script):
            assert "AssertionError" in run(script, folder).stderr, result.name


def test_scripts_run_and_fail_when_the_witness_is_altered(refuted, tmp_path):
    results = [result for _, result in refuted.values()]
    assert sum(result.script is not None for result in results) >= 0.8 * len(results)
    assert_reproduces(results, tmp_path)


@pytest.mark.parametrize("paper", ["policy-regret", "low-rank"])
def test_so_do_those_of_the_reference_results(paper, tmp_path):
    [file] = find_results(ROOT / "reports/reference" / paper)
    results = [result for result in read_results(file).claims if result.verdict == "refuted"]
    assert any(result.script for result in results)
    assert_reproduces(results, tmp_path)
