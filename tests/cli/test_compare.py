from click.testing import CliRunner

from theorycheck.cli import main
from theorycheck.results import ClaimResult, Results, Series, StudyResult
from theorycheck.runs.files import write_results


def claim(name, label, verdict="survived"):
    return ClaimResult(name=name, label=label, verdict=verdict)


def study(outcome="consistent", **slopes):
    empty = {"x": [], "mean": [], "low": [], "high": []}
    series = [
        Series(name=name, slope=slope, slope_low=slope - 0.1, slope_high=slope + 0.1, **empty)
        for name, slope in slopes.items()
    ]
    words = {"reason": "", "x_label": "", "y_label": ""}
    return StudyResult(name="regret", label="Theorem 1", outcome=outcome, series=series, **words)


def save(folder, paper="notes", claims=(), studies=(), **settings):
    results = Results(paper=paper, title="", claims=list(claims), studies=list(studies), **settings)
    write_results(folder / paper / "results.json", results)


def compare(tmp_path):
    result = CliRunner().invoke(main, ["compare", str(tmp_path / "a"), str(tmp_path / "b")])
    return result.exit_code, [" ".join(line.split()) for line in result.output.splitlines()]


def test_changed_verdicts_are_listed_across_renumbering_and_renaming(tmp_path):
    same = claim("same", "Lemma 1")
    before = [claim("fixed", "Lemma 2", "refuted"), claim("old", "Lemma 5"), claim("cut", "Eq. 1")]
    after = [claim("fixed", "Lemma 3"), claim("renamed", "Lemma 5"), claim("added", "Eq. 2")]
    save(tmp_path / "a", "v1", [same, *before, claim("skipped", "Eq. 3")], source_hash="1")
    save(tmp_path / "b", "v2", [same, *after], source_hash="2", seed=4, not_run=["skipped"])
    assert compare(tmp_path) == (
        0,
        [
            "v1 -> v2",
            "seed: 0 -> 4",
            "the source of the claims differs",
            "Result Claim or study Before After",
            "Lemma 3 fixed refuted survived was Lemma 2, fixed",
            "Eq. 1 cut survived absent",
            "Eq. 3 skipped survived not run",
            "Eq. 2 added absent survived",
        ],
    )


def test_changed_slopes_come_with_their_intervals(tmp_path):
    save(tmp_path / "a", studies=[study(far=0.5, near=0.5, same=1.0)])
    save(tmp_path / "b", studies=[study("inconsistent", far=0.9, near=0.55, same=1.0)])
    assert compare(tmp_path)[1][2:] == [
        "Theorem 1 regret consistent inconsistent",
        "Theorem 1 regret: slope of far 0.500 [0.400, 0.600] 0.900 [0.800, 1.000] "
        "the intervals are apart",
        "Theorem 1 regret: slope of near 0.500 [0.400, 0.600] 0.550 [0.450, 0.650] "
        "the intervals overlap",
    ]


def test_folders_of_papers_are_paired_by_name(tmp_path):
    for side, papers in [("a", ["one", "two"]), ("b", ["two"])]:
        for paper in papers:
            save(tmp_path / side, paper, [claim(paper, "Lemma 1")])
    lines = compare(tmp_path)[1]
    assert lines[0].startswith("one: only in")
    assert lines[2:] == ["two", "No verdict or slope changed."]


def test_a_damaged_file_is_bad_input(tmp_path):
    save(tmp_path / "a")
    (tmp_path / "b").write_text("{")
    status, lines = compare(tmp_path)
    assert status == 2
    assert "is damaged" in lines[0]
