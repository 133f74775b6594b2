import numpy as np

from theorycheck.report.view.tables import MAX_WIDTH, inline, tabulate


def numbered(*shape):
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(str)


def test_every_entry_stands_at_its_own_indices():
    array = numbered(2, 3, 2, 4)
    (table,) = tabulate({"x": array.tolist()}).tables
    assert len(table.rows) == 12
    for row in table.rows:
        assert row[3:] == array[tuple(map(int, row[:3]))].tolist()


def test_a_wide_array_is_cut_into_tables_that_fit_and_lose_nothing():
    matrix = [[f"{row}{column}/1000003" for column in range(30)] for row in (1, 2)]
    tables = tabulate({"x": matrix}).tables
    assert len(tables) > 1
    assert all(len("   ".join(row)) <= MAX_WIDTH for table in tables for row in table.rows)
    assert [cell for table in tables for cell in table.rows[1][1:]] == matrix[1]


def test_a_large_array_says_what_is_left_out():
    tables = tabulate({"x": numbered(100, 100).tolist()}).tables
    shown = sum(len(row) - 1 for table in tables for row in table.rows)
    assert tables[-1].note.startswith(f"{shown} of 10,000 entries")


def test_a_large_sparse_array_is_given_in_full():
    array = np.full((50, 50), "0", dtype="U3")
    array[7, 41] = "1/2"
    (table,) = tabulate({"x": array.tolist()}).tables
    assert table.rows == [["7", "41", "1/2"]]
    assert table.note == "every other entry is 0"


def test_repeated_rows_are_given_once():
    array = np.broadcast_to(numbered(2, 3)[None, :, None], (4, 2, 5, 3))
    (table,) = tabulate({"x": array.tolist()}).tables
    assert table.head[0] == "j"
    assert table.rows == [["0", "1", "2", "3"], ["1", "4", "5", "6"]]
    assert table.note == "the same for every i, k"


def test_parts_ragged_lists_and_empty_arrays():
    witness = {"n": 2, "model": {"p": "1/3", "rows": [["1"], ["2", "3"]]}, "none": []}
    numbers, *arrays = tabulate(witness).tables
    assert (numbers.head, numbers.rows) == (["n", "model.p"], [["2", "1/3"]])
    assert [table.caption for table in arrays] == ["model.rows[0]", "model.rows[1]", "none"]


def test_rounding_is_declared():
    assert not tabulate({"x": "1/3"}).remarks
    assert "rounded" in tabulate({"x": "1/" + "3" * 50}).remarks[0]


def test_only_a_small_witness_goes_into_a_sentence():
    assert inline({"n": 2, "M": [["1", "1/2"], ["0", "3"]]}) == "n = 2, M = [[1, 1/2], [0, 3]]"
    assert inline({"M": numbered(20, 20).tolist()}) is None
