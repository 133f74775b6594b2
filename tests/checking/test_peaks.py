import numpy as np
import pytest

from theorycheck.search.peaks import Peaks, spread


def peaks(scores, ties=None):
    """Each point holds its own score."""
    scores = np.array(scores, dtype=float)
    ties = np.zeros(len(scores), bool) if ties is None else np.array(ties)
    return Peaks(None, 0, scores[:, None], scores, ties, True)


def values(points):
    return [point.cube[0] for point in points]


@pytest.mark.parametrize("most", [1, 4, 100])
def test_a_spread_takes_even_steps_through_all_visits(most):
    rng = np.random.default_rng(0)
    visits = [peaks(rng.random(count)) for count in (3, 1, 7, 2)]
    ranked = sorted((score for each in visits for score in each.scores), reverse=True)
    assert values(spread(visits, most)) == ranked[:: 13 // most + 1]
    assert spread([], most) == []


def test_a_tie_does_not_hide_the_best_other_end():
    assert values(peaks([-0.5, -1e-6, -0.2], [False, True, False]).best()) == [-1e-6, -0.2]
    assert values(peaks([-0.5, -0.2]).best()) == [-0.2]


def test_ratios_of_the_sides():
    ends = peaks([(1 - 3) / (1 + 3), -2, -0.5], [False, False, True])
    assert ends.ratios() == pytest.approx([1 / 3, 1, 1])
