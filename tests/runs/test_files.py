import json

import pytest

from theorycheck.errors import InputError
from theorycheck.results import FORMAT, ClaimResult, Power, Results
from theorycheck.runs.files import find_results, read_results, write_results


def results(verdict="survived"):
    claim = ClaimResult(
        name="a",
        label='Lemma "1"\n≤',
        verdict=verdict,
        scatter=[(n / 7, n / 3) for n in range(200)],
        power=[Power(ratio=0.5, summary="s")],
        witness={"game": {"rows": [["1/2", "1/2"]]}},
    )
    return Results(paper="notes", title="Notes", claims=[claim], studies=[])


def test_results_read_back_as_written(tmp_path):
    write_results(tmp_path / "results.json", results())
    assert read_results(tmp_path / "results.json") == results()
    assert json.loads((tmp_path / "results.json").read_bytes())["format"] == FORMAT


def test_a_changed_verdict_changes_one_line_of_a_short_file(tmp_path):
    write_results(tmp_path / "a", results())
    write_results(tmp_path / "b", results("vacuous"))
    a, b = ((tmp_path / name).read_bytes().splitlines() for name in "ab")
    assert len(a) < 100
    assert [y.strip() for x, y in zip(a, b, strict=True) if x != y] == [b'"verdict": "vacuous",']


def test_results_are_found_from_the_file_its_folder_or_the_parent(tmp_path):
    files = [tmp_path / name / "results.json" for name in "ab"]
    for file in files:
        write_results(file, results())
    assert find_results(files[0]) == find_results(files[0].parent) == files[:1]
    assert find_results(tmp_path) == files


def test_a_folder_without_results_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"no results\.json"):
        find_results(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        find_results(tmp_path / "missing")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (b'{"format": 1, "paper": "a', "damaged"),
        (b"[]", "damaged"),
        (b"\xff\xfe", "damaged"),
        (b'{"format": 1, "x": ' + b"[" * 100_000, "damaged"),
        (b'{"format": 0}', "damaged"),
        (b'{"format": 1, "claims": [{"verdict": "proved"}]}', r"claims\[0\]\.verdict"),
        (b'{"format": 99, "claims": "in a new way"}', "format 99, newer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_or_newer_file_gets_a_message(tmp_path, content, message):
    (tmp_path / "results.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_results(tmp_path / "results.json")
