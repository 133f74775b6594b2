"""Enumerated draws against closed forms, and sampled ones against enumerated ones."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.claims.draws import Sampler, TooManyOutcomes, outcomes

P = [Fraction(1, 2), Fraction(0), Fraction(1, 3), Fraction(1, 6)]
TRIALS = {
    "multinomial": lambda draw: tuple(draw.multinomial(3, P)),
    "categorical": lambda draw: tuple(draw.categorical(P, 2)),
    "rows": lambda draw: tuple(draw.categorical([P, P[::-1]])),
    "adaptive": lambda draw: draw.binomial(1 + 2 * draw.bernoulli(P[2]), P[3]),
}


def law(trial):
    masses = Counter()
    with exact_mode():
        for weight, outcome in outcomes(trial, 1000):
            masses[outcome] += weight.as_fraction()
    return masses


def test_multinomial_masses():
    masses = law(TRIALS["multinomial"])
    assert len(masses) == 10 and sum(masses.values()) == 1
    for counts, mass in masses.items():
        assert float(mass) == pytest.approx(stats.multinomial.pmf(counts, 3, np.array(P, float)))


@pytest.mark.parametrize("name", TRIALS)
def test_samples_follow_the_enumerated_law(name):
    masses, sampler = law(TRIALS[name]), Sampler(0)
    seen = Counter(TRIALS[name](sampler) for _ in range(1500))
    assert seen.keys() <= masses.keys()
    expected = [1500 * float(mass) for mass in masses.values()]
    assert stats.chisquare([seen[outcome] for outcome in masses], expected).pvalue > 1e-3


def test_an_exact_run_sees_the_same_draws():
    def trial(draw):
        return [*draw.uniform(2), draw.normal(), draw.simulate(halve, exact(3))]

    def halve(x, rng):
        return to_float(x) * rng.random() / 2

    floats = trial(Sampler(7, 1))
    with exact_mode():
        assert list(to_float(exact(trial(Sampler(7, 1))))) == floats


@pytest.mark.parametrize(
    "trial", [lambda draw: draw.uniform(), lambda draw: draw.bernoulli(0.5, 99)]
)
def test_too_many_outcomes(trial):
    with pytest.raises(TooManyOutcomes):
        list(outcomes(trial, 1000))


def test_probabilities_must_be_probabilities():
    with pytest.raises(ValueError, match="sum to 1"):
        Sampler(0).categorical([0.5, 0.6])
    with pytest.raises(ValueError, match="sum to 1"):
        Sampler(0).bernoulli(1.5)


def test_many_rows_are_drawn_as_each_would_be_by_itself():
    laws = np.random.default_rng(0).dirichlet(np.ones(3), size=(4, 5))
    one_by_one = Sampler(7)
    rows = [[one_by_one.multinomial(9, law) for law in block] for block in laws]
    assert (Sampler(7).multinomial(9, laws) == rows).all()


@pytest.mark.parametrize("n", [0, 1, 40, 10**6])
def test_binomials_drawn_at_once_follow_the_stream_of_stored_trials(n):
    chances = [0.3, 0, 1, 0.5, 1e-9, 0.9]
    at_once, one_by_one = Sampler(n), Sampler(n)
    assert at_once.binomial(n, chances).tolist() == [one_by_one.binomial(n, p) for p in chances]
    assert at_once.uniform() == one_by_one.uniform()
