import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theorycheck.arithmetic import exact
from theorycheck.errors import InputError
from theorycheck.games import POMG
from theorycheck.games.formats import BUNDLED, READERS, load_pomg, with_unit_rewards, write_json
from theorycheck.games.formats.json_game import read_json
from theorycheck.games.formats.nfg import read_nfg
from theorycheck.games.formats.source import Source
from theorycheck.instances.random_games import random_game

PARTS = ("initial", "emissions", "transitions", "rewards")
HEAD = 'NFG 1 R "a \\"game\\"" { "A" "B" }\n'
seeded = settings(derandomize=True, database=None, deadline=None)


def nfg(text):
    return read_nfg(Source("x.nfg", text))


@pytest.mark.parametrize(
    "body",
    [
        "{ 3 2 }\n1 2 0 0 .5 -1e1 1 2 1/3 +4 0 0",
        '{ { "a" "b" "c" } { "" "" } }\n"spans\n{ lines }"\n1,2, 0,0, 1/2,-10, 1,2, 2/6,4, 0,0',
        '{ 3 2 } ""\n{ { "x" 1, 2 } {"" 0.5 -10}{ "}" 1/3,4 } }\n1 0 2 1 3 0',
    ],
)
def test_the_first_player_varies_fastest(body):
    game = nfg(HEAD + body)
    assert game.title == 'a "game"'
    assert np.vectorize(str)(game.payoffs).tolist() == [
        [["1", "1"], ["0", "1/3"], ["1/2", "0"]],
        [["2", "2"], ["0", "4"], ["-10", "0"]],
    ]


def test_three_players():
    game = nfg(f'NFG 1 D "" {{ "" "" "" }} {{ 2 1 3 }} {" ".join(map(str, range(18)))}')
    assert game.payoffs.shape == (3, 2, 1, 3)
    assert game.payoffs[2, 1, 0, 2] == 3 * (1 + 2 * 2) + 2
    assert game.to_pomg(2).full_rewards[2, 1, 0, 0, 0, 0, 1, 0, 2] == 17


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected 'NFG', found nothing"),
        ('EFG 2 R ""', "line 1: expected 'NFG', found 'EFG'"),
        ('NFG 1 R "open', "line 1: expected text in double quotes"),
        (HEAD + "{ 2 2 }\n1 2 3 4\n5 6 7\n", "line 4: expected 8 payoffs, found 7"),
        (HEAD + "{ 1 1 }\n1 2 3", "line 3: expected 2 payoffs, found 3"),
        (HEAD + "{ 1 1 }\n1\n1/0", "line 4: expected a payoff, found '1/0'"),
        (HEAD + "{ 2 }", "line 2: expected the strategies of 2 players"),
        (HEAD + "{ 2 0 }", "line 2: expected the number of strategies"),
        (HEAD + "{ 90000 90000 }", "line 2: the payoffs would need .* the limit"),
        (HEAD + '{ 1 1 }\n{ { "" 1 } }\n1', "line 3: expected 2 payoffs in this outcome"),
        (HEAD + '{ 1 1 }\n{ { "" 1 2 } }\n2', "line 4: expected an outcome number from 0 to 1"),
    ],
)
def test_faults_of_a_normal_form(text, message):
    with pytest.raises(InputError, match=f"^x.nfg, {message}"):
        nfg(text)


@st.composite
def exact_games(draw):
    size = st.integers(1, 3)
    n, H, S = draw(size), draw(size), draw(size)
    O, A = (tuple(draw(st.integers(1, 2)) for _ in range(n)) for _ in range(2))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))

    def laws(given, outcomes):
        weights = rng.integers(0, 7, (*given, np.prod(outcomes)))
        weights[..., 0] += weights.sum(axis=-1) == 0
        return (exact(weights) / weights.sum(axis=-1, keepdims=True)).reshape(*given, *outcomes)

    paid = [length if draw(st.booleans()) else 1 for length in (n, H, S, *O, *A)]
    rewards = exact(rng.integers(-50, 50, paid)) / draw(st.integers(1, 10**30))
    return POMG(laws((), (S,)), laws((H, S), O), laws((H, S, *A), (S,)), rewards)


@settings(seeded, max_examples=60)
@given(exact_games())
def test_an_exact_game_survives_the_round_trip(tmp_path_factory, game):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    write_json(game, path, 'with "quotes"')
    for part in PARTS:
        assert np.array_equal(getattr(load_pomg(path, exact=True), part), getattr(game, part))


def test_a_float_game_survives_the_round_trip(tmp_path):
    game = random_game(np.random.default_rng(0), 3, (2, 3), (3, 2), 2)
    write_json(game, tmp_path / "game.json")
    for part in PARTS:
        loaded = getattr(load_pomg(tmp_path / "game.json"), part)
        assert np.allclose(loaded, getattr(game, part), rtol=1e-15, atol=0)


def test_only_a_game_whose_steps_are_alike_can_be_prolonged():
    assert load_pomg("block", 7).horizon == 7
    assert load_pomg("lock", 2).horizon == 2
    with pytest.raises(InputError, match="4 different steps, too few for 5"):
        load_pomg("lock", 5)


def test_rewards_are_rescaled_only_if_they_must_be():
    assert set(with_unit_rewards(load_pomg("tiger")).rewards.flat) == {0, 0.9, 1}
    block = load_pomg("block")
    assert with_unit_rewards(block) is block


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pomg-1", "pomg-2", 'line 2: format: expected an object with "format": "pomg-1"'),
        ('"horizon": 3,', "", "line 1: the file: expected the key 'horizon'"),
        ('"horizon": 3', '"horizon": 3000', "line 4: horizon: .* limit of 1,000"),
        ('"initial"', '"start"', "line 5: start: expected description or one of"),
        ("[0.5, 0.5],", "[0.5, 0.5]", "line 6: expected valid JSON"),
        ("[0.5, 0.5]", "[0.5, 0.25, 0.25]", r"line 6: emissions: expected .* found \(1, 2, 4, 2\)"),
        ("[0.7, 0.3]", "[0.7, 0.4]", r"line 12: transitions\[0\]\[1\]\[1\]\[1\]: .* sum to 1.1"),
        ("[0.7, 0.3]", "[1.3, -0.3]", "line 12: .* expected a probability"),
        ("[0.7, 0.3]", "[1]", "line 12: .* expected a list of 2"),
        ("[0.75, 0]]]]", "[NaN, 0]]]]", r"line 21: rewards\[1\].* expected a number, found 'NaN'"),
        ("[0.75, 0]]]]", "[true, 0]]]]", "line 21: .* expected a number, found 'true'"),
    ],
)
def test_faults_of_a_json_game(old, new, message):
    with pytest.raises(InputError, match=f"^x.json, {message}"):
        read_json(Source("x.json", BUNDLED["block"].read_text().replace(old, new)))


def reads_or_names_a_line(suffix, text):
    try:
        content = READERS[suffix](Source("fuzzed", text))
    except InputError as error:
        place, _ = str(error).split(": ", 1)
        assert 1 <= int(place.removeprefix("fuzzed, line ")) <= text.count("\n") + 1
    else:
        assert content.to_pomg(1, exact=True).horizon == 1


WORDS = st.sampled_from(
    [
        *[
            "T:",
            "O:",
            "R:",
            ":",
            "*",
            "{",
            "}",
            "[",
            "]",
            '"',
            ",",
            "#",
            "-",
            "0",
            "1",
            "2",
            "7",
            "0.5",
            "1/0",
            "1e999",
            "-1",
            ".e",
            "²",
            "left",
            "listen",
            "null",
            "[]",
        ],
        *[
            "start:",
            "states:",
            "actions:",
            "observations:",
            "agents:",
            "uniform",
            "identity",
            "reset",
        ],
        *["start exclude:", "9" * 5000, "\n", ""],
    ]
)


@pytest.mark.parametrize("name", BUNDLED)
@settings(seeded, max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 3), WORDS), min_size=1, max_size=3))
def test_an_edited_file_gives_a_game_or_a_located_error(name, edits):
    lines = BUNDLED[name].read_text().splitlines()
    text = " \n ".join(line for line in lines if not line.startswith(("#", '  "description')))
    words = [word for word in text.split(" ") if word]
    for position, removed, word in edits:
        at = position * 7 % len(words)
        words[at : at + removed] = [word]
    reads_or_names_a_line(BUNDLED[name].suffix, " ".join(words))


@pytest.mark.parametrize("suffix", READERS)
@settings(seeded, max_examples=100)
@given(st.text() | st.lists(WORDS).map(" ".join) | st.builds(json.dumps, st.lists(st.integers())))
def test_any_text_gives_a_game_or_a_located_error(suffix, text):
    reads_or_names_a_line(suffix, text)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_file_cut_anywhere_gives_a_game_or_a_located_error(name):
    text = BUNDLED[name].read_text()
    for end in range(0, len(text), 3):
        reads_or_names_a_line(BUNDLED[name].suffix, text[:end])
