"""Offline data sets: recording, saving, loading and refusing."""

import json

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games.windows import window_game
from theorycheck.instances.low_rank import decodable_game
from theorycheck.learners.ovi import load_dataset, record, save_dataset, uniform_play


def game_of(seed):
    return window_game(decodable_game(np.random.default_rng(seed), horizon=3).pomg, 2)


@pytest.fixture
def saved(tmp_path):
    game, path = game_of(0), tmp_path / "data.json"
    dataset = record(game, uniform_play(game), 10**12, np.random.default_rng(0))
    save_dataset(dataset, game, path)
    return game, dataset, path


def test_a_data_set_comes_back_as_it_was_saved(saved):
    game, dataset, path = saved
    loaded = load_dataset(path, game)
    assert (loaded.episodes, loaded.omega) == (10**12, 4)
    assert all(map(np.array_equal, loaded.counts, dataset.counts))
    assert json.loads(path.read_text())["format"] == 1


def test_a_data_set_can_be_written_by_hand(tmp_path):
    first = {"step": 0, "window": [1], "action": 3, "next": 0}
    second = {"step": 1, "window": [1, 3, 0], "action": 2, "next": 1, "count": 2}
    content = {"format": 1, "horizon": 3, "actions": [2, 2], "omega": 4}
    path = tmp_path / "data.json"
    path.write_text(json.dumps({**content, "transitions": [first, first, second]}), "utf-8-sig")
    dataset = load_dataset(path, game_of(0))
    assert dataset.episodes == dataset.counts[0][1, 3, 0] == 2


def test_thinning_keeps_a_part_of_the_data(saved):
    _, dataset, _ = saved
    part = dataset.thinned(10**6, np.random.default_rng(0))
    assert part.counts[0] / 10**6 == pytest.approx(dataset.counts[0] / 10**12, abs=2e-3)


ONE = {"step": 0, "window": [0], "action": 0, "next": 0}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2, "unknown": 1}, "has format 2"),
        ({"transitions": []}, "empty"),
        ({"horizon": 4}, "horizon 4, but the game has 3"),
        ({"actions": [3, 2]}, "actions"),
        ({"omega": 1}, "omega"),
        ({"transitions": [ONE]}, "same number of transitions"),
        ({"transitions": [ONE | {"action": 4}]}, "transition 0 has a step, window or index"),
        ({"transitions": [ONE | {"step": 2}]}, "transition 0 has a step, window or index"),
        ({"transitions": [ONE | {"count": -1}]}, r"transitions\[0\].count"),
    ],
)
def test_a_bad_data_set_is_refused(change, message, saved):
    game, _, path = saved
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message) as refusal:
        load_dataset(path, game)
    assert str(path) in str(refusal.value)


@pytest.mark.parametrize("content", [b"", b"{", b"[]", b"\xff\xfe"])
def test_other_files_are_refused(content, saved):
    game, _, path = saved
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"empty|not a data set"):
        load_dataset(path, game)


def test_data_from_another_game_of_the_same_sizes_are_refused(saved):
    with pytest.raises(InputError, match="another game"):
        load_dataset(saved[2], game_of(1))


def test_a_behaviour_policy_must_take_every_action():
    game = game_of(0)
    greedy = [np.eye(4)[np.zeros(len(rule), dtype=int)] for rule in uniform_play(game)]
    with pytest.raises(InputError, match="omega is infinite"):
        record(game, greedy, 10, np.random.default_rng(0))
