from itertools import permutations, product

import numpy as np
import pytest

from theorycheck.errors import InputError
from theorycheck.games import eluder
from theorycheck.games.eluder import eluder_count, worst_error_sum


@pytest.mark.parametrize("n", [1, 3, 6])
def test_indicators(n):
    assert eluder_count(np.eye(n)) == n
    assert worst_error_sum(np.eye(n), 1, 12) == 2 * n


def test_constants_and_thresholds():
    assert eluder_count(np.ones((3, 4))) == 1
    assert worst_error_sum(np.ones((3, 4)), 1, 12) == 2
    assert eluder_count(np.eye(3), threshold=1) == eluder_count(np.zeros((2, 2))) == 0


def test_long_sequences_need_no_deep_recursion():
    assert eluder_count(np.eye(400)) == 400
    assert worst_error_sum(np.ones((1, 1)), 1500, 2000) == 1501


@pytest.mark.parametrize("seed", range(15))
def test_counts_agree_with_trying_every_sequence(seed):
    table = np.random.default_rng(seed).integers(0, 3, (4, 4)) ** 2

    def independent(xs, level):
        return all(
            any(f[x] > level >= f[list(xs[:t])].sum() for f in table) for t, x in enumerate(xs)
        )

    sequences = [xs for n in range(5) for xs in permutations(range(4), n)]
    longest = max(len(xs) for xs in sequences for level in range(4) if independent(xs, level))
    assert eluder_count(table) == longest

    def total(xs):
        gains = ([f[x] for f in table if f[list(xs[:t])].sum() <= 2] for t, x in enumerate(xs))
        return sum(max(gain, default=0) for gain in gains)

    assert worst_error_sum(table, 2, 3) == max(map(total, product(range(4), repeat=3)))


def test_bad_and_huge_tables_are_refused(monkeypatch):
    with pytest.raises(InputError, match="nonnegative"):
        eluder_count([[-1]])
    monkeypatch.setattr(eluder, "MAX_VISITS", 100)
    with pytest.raises(InputError, match="limit of 100"):
        worst_error_sum(np.eye(8), 1, 16)
