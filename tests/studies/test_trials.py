import numpy as np
import pytest
from scipy import stats

from theorycheck.errors import Diverged, InputError
from theorycheck.studies.trials import Interval, attempt, divergences, finished, series_of

FIRST, SECOND = [0.61, 0.72, 0.55, 0.9], [0.5, 0.52, 0.47]


def test_intervals_agree_with_scipy():
    one, two = Interval.of(FIRST), Interval.between(FIRST, SECOND)
    assert (one.low, one.high) == pytest.approx(stats.ttest_1samp(FIRST, 0).confidence_interval())
    welch = stats.ttest_ind(FIRST, SECOND, equal_var=False)
    assert (two.low, two.high) == pytest.approx(welch.confidence_interval())


def test_identical_runs_give_a_point_and_one_run_gives_no_interval():
    assert Interval.between([1, 1], [0, 0]) == Interval(1, 1, 1)
    with pytest.raises(InputError, match="at least 2 runs"):
        Interval.of([1])


def test_a_band_stays_within_the_range_of_its_quantity():
    series = series_of("rate", [0, 5], np.array([[0, 0.9], [0.1, 1]]), 1, "subject")
    assert series.mean == pytest.approx([0.05, 0.95])
    assert (series.low[0], series.high[1]) == (0, 1)


def test_a_diverged_run_keeps_no_number_and_is_named():
    def blowing_up():
        yield 0.5
        raise Diverged("NaN in the critic")

    runs = [attempt([0.1, 0.2]), attempt(blowing_up()), attempt([np.nan, 0.3])]
    assert finished(runs).tolist() == [[0.1, 0.2]]
    said = divergences({"dqn": runs})
    assert "Run 2 of 3 of dqn diverged: NaN in the critic, on the way to checkpoint 2." in said
    assert "Run 3 of 3 of dqn diverged" in said
    assert divergences({"dqn": runs[:1]}) == ""
