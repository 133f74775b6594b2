"""`theorycheck learn`."""

import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from theorycheck.cli import main


@pytest.fixture
def learn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(main, ["learn", *line.split()])


def result_of(outcome):
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout)


@pytest.mark.parametrize("algorithm", ["mle", "sdr", "llvr", "llvr-gaussian", "psr", "offline"])
def test_every_algorithm_reaches_tigers_known_value(algorithm, learn):
    outcome = learn(f"tiger --algorithm {algorithm} --json")
    result = result_of(outcome)
    assert result["values"] == pytest.approx([2.72])
    assert (result["episodes"][-1], result["gap"][-1]) == (10**8, 0)
    assert len(result["gap"]) == len(result["episodes"])
    assert "episode 1,000 of 100,000,000" in outcome.stderr
    figure = Path(result["figure"])
    assert ElementTree.parse(figure).getroot().tag.endswith("svg")
    assert json.loads(figure.with_suffix(".json").read_text()) == result


def test_it_says_which_assumptions_fail_and_what_must_be_shared(learn):
    text = " ".join(learn("dectiger --algorithm sdr --concept ce --horizon 2").stdout.split())
    assert "Rewards in [0, 1]" in text
    assert "The policy needs shared observations" in text
    assert "needs no shared observations" in learn("tiger --algorithm sdr").stdout


def test_the_certificate_bounds_the_gap_and_a_seed_repeats(learn):
    result = result_of(learn("block --algorithm mle --seed 3 --json"))
    assert 0 < result["gap"][-1] < result["uniform_gap"] / 100
    assert all(map(float.__le__, result["gap"], result["certificate"]))
    assert result_of(learn("block --algorithm mle --seed 3 --json")) == result


def test_the_printed_algorithm_replans_after_every_episode(learn):
    options = "--as-printed --oracle --replan every-episode --parameters experiment --episodes 50"
    result = result_of(learn(f"block --algorithm mle {options} --json"))
    assert result["settings"]["roll_outs_per_episode"] == 1
    assert result["gap"][-1] < result["uniform_gap"]
    assert "certificate" not in result


def test_momle_gives_a_regret_curve(learn):
    result = result_of(learn("block --algorithm momle --episodes 1e5 --json"))
    assert 0 < result["policy_regret"][-1] < 10**5 / 50


def test_momle_has_to_search_for_the_code_of_a_lock(learn):
    result = result_of(learn("lock --algorithm momle --episodes 1e5 --json"))
    assert 0 < result["policy_regret"][-1] < 10**5 / 50
    assert not result["remark"]


@pytest.mark.parametrize(
    ("game", "why"), [("tiger", "nothing to learn"), ("chicken", "cannot learn")]
)
def test_momle_says_when_its_curve_shows_no_learning(game, why, learn):
    assert why in result_of(learn(f"{game} --algorithm momle --episodes 100 --json"))["remark"]


def test_a_saved_data_set_serves_its_own_game_only(learn):
    learn("block --algorithm offline --episodes 5000 --save-data data.json")
    assert (
        result_of(learn("block --algorithm offline --data data.json --json"))["episodes"][-1]
        == 5000
    )
    refused = learn("tiger --algorithm offline --data data.json")
    assert refused.exit_code == 2
    assert "data.json: the data set has actions" in refused.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tiger --algorithm dqn", "'mle', 'sdr'"),
        ("tiger --algorithm sdr --rank 0", "cannot have rank 0"),
        ("tiger --algorithm sdr --rank 1", "have rank 2"),
        ("tiger --algorithm llvr --rank 99", "cannot have rank 99"),
        ("tiger --algorithm llvr --window 1", "least window is 3"),
        ("tiger --algorithm llvr --window 4", "from 1 to the game's 3"),
        ("tiger --algorithm psr --window 2", "whole histories"),
        ("tiger --algorithm mle --episodes 0", "whole number"),
        ("tiger --algorithm mle --episodes nan", "whole number"),
        ("tiger --algorithm mle --replan every-episode", "limited to 1,000,000"),
        ("tiger --algorithm momle --oracle", "--oracle is for"),
        ("tiger --algorithm mle --data data.json", "--data is for offline"),
        ("tiger --algorithm offline --data missing.json", "cannot read"),
        ("tiger --algorithm offline --data empty.json", "empty"),
        ("dectiger --algorithm mle --horizon 50", "Use a shorter horizon"),
        ("missing.pomdp --algorithm mle", "missing.pomdp"),
    ],
)
def test_bad_input_gets_a_message_and_exit_2(line, message, learn):
    Path("empty.json").touch()
    outcome = learn(line)
    assert outcome.exit_code == 2
    assert message in outcome.stderr


def test_another_question_gets_a_folder_of_its_own(learn):
    def folder(options=""):
        outcome = learn(f"chicken --algorithm sdr --episodes 10 {options}")
        assert outcome.exit_code == 0, outcome.output
        return Path(outcome.stdout.splitlines()[-1]).parent

    first = folder()
    assert first == Path("reports/learn/chicken-sdr")
    stored = (first / "curve.json").read_bytes()
    changes = ["--seed 1", "--episodes 20", "--concept ce", "--oracle", "--horizon 2"]
    others = list(map(folder, changes))
    assert len({first, *others}) == 6
    assert (first / "curve.json").read_bytes() == stored
    assert folder("--seed 0 --horizon 1") == first
    shutil.rmtree(first)
    assert folder("--seed 1") == others[0]


def test_files_of_one_name_are_told_apart_by_their_content(learn):
    def figure(line):
        return result_of(learn(f"{line} --json"))["figure"]

    games, data_sets = [], []
    for payoff in (1, 2, 1):
        Path("game.nfg").write_text(f'NFG 1 R "" {{ "A" }} {{ 2 }} 0 {payoff}')
        games.append(figure("game.nfg --algorithm sdr --episodes 10"))
        learn(f"block --algorithm offline --episodes 9 --seed {payoff} --save-data data.json")
        data_sets.append(figure("block --algorithm offline --data data.json"))
    for first, second, third in (games, data_sets):
        assert first == third != second


def test_a_result_that_does_not_record_its_question_is_kept(learn):
    earlier = Path("reports/learn/chicken-sdr/curve.json")
    earlier.parent.mkdir(parents=True)
    earlier.write_text('{"format": 1}')
    outcome = learn("chicken --algorithm sdr --episodes 10 --json")
    assert str(Path(result_of(outcome)["figure"]).parent) in outcome.stderr
    assert earlier.read_text() == '{"format": 1}'


def test_a_data_set_may_write_whole_numbers_with_a_point(learn):
    learn("block --algorithm offline --episodes 50 --save-data data.json")
    data = Path("data.json")
    data.write_text(json.dumps(json.loads(data.read_text(), parse_int=float)))
    outcome = learn("block --algorithm offline --data data.json --json")
    assert result_of(outcome)["episodes"][-1] == 50
