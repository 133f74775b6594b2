"""Equilibria for exact payoffs, against gains that are worked out here in plain fractions."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from flint import fmpq

from theorycheck.equilibria import CONCEPTS, rational
from theorycheck.equilibria.checked import checked_equilibrium

HUGE = 10**16
to_flint = np.frompyfunc(lambda x: fmpq(x.numerator, x.denominator), 1, 1)
to_fractions = np.frompyfunc(lambda x: Fraction(str(x)), 1, 1)


def near_ties(kind, rng, actions):
    def drawn(most):
        return rng.integers(most, size=(len(actions), *actions)).astype(object)

    return {
        "plain": lambda: drawn(1000),
        "degenerate": lambda: drawn(2),
        "shifted": lambda: HUGE + drawn(9),
        "two scales": lambda: HUGE * drawn(2) + drawn(9),
        "tiny": lambda: drawn(3) + drawn(9) * Fraction(1, 10**30),
    }[kind]()


def solved(payoffs, concept):
    return to_fractions(checked_equilibrium(to_flint(payoffs), concept))


def largest_gain(payoffs, joint, concept):
    gains = []
    for i, payoff in enumerate(payoffs):
        by_advice = np.zeros((joint.shape[i],) * 2, dtype=object)
        for told, new in product(np.ndindex(joint.shape), range(joint.shape[i])):
            played = (*told[:i], new, *told[i + 1 :])
            by_advice[told[i], new] += joint[told] * (payoff[played] - payoff[told])
        gains.append((by_advice if concept == "ce" else by_advice.sum(axis=0)).max())
    return max(gains)


@pytest.mark.parametrize("concept", CONCEPTS)
@pytest.mark.parametrize("kind", ["plain", "degenerate", "shifted", "two scales", "tiny"])
def test_nobody_gains_by_the_exact_payoffs(kind, concept):
    rng = np.random.default_rng(0)
    for actions in [(3,), (3, 1), (2, 2), (4, 3), (2, 1, 3), (2, 2, 2)] * 4:
        payoffs = near_ties(kind, rng, actions)
        joint = solved(payoffs, concept)
        assert joint.min() >= 0
        assert joint.sum() == 1
        may_be_irrational = concept == "ne" and len(actions) > 2
        assert largest_gain(payoffs, joint, concept) <= may_be_irrational * Fraction(1, 10**20)
        if concept == "ne":
            assert joint.ndim == 1 or np.linalg.matrix_rank(flat(joint)) == 1
        else:
            best = rational.correlated(payoffs * Fraction(1), concept) if joint.ndim > 1 else joint
            assert (payoffs * joint).sum() == (payoffs * best).sum()


def flat(joint):
    return joint.reshape(len(joint), -1).astype(float)


def test_a_large_game_is_solved_exactly_too():
    payoffs = near_ties("plain", np.random.default_rng(1), (12, 12))
    payoffs[1] = -payoffs[0] + near_ties("degenerate", np.random.default_rng(2), (12, 12))[0]
    for concept in CONCEPTS:
        assert largest_gain(payoffs, solved(payoffs, concept), concept) <= 0


def test_a_ruinous_action_does_not_hide_a_mixed_equilibrium_of_three():
    """Each player wants to match the next, but the last wants to differ from the first."""
    payoffs = np.zeros((3, 3, 2, 2), dtype=object)
    for a, b, c in np.ndindex(2, 2, 2):
        payoffs[:, a, b, c] = (a == b) * (1 + a), (b == c) * (1 + b), (c != a) * 1
    payoffs[0, 2] = -(10**40)
    halves, thirds = np.array([1, 1, 0]) * Fraction(1, 2), np.array([2, 1]) * Fraction(1, 3)
    assert (solved(payoffs, "ne") == np.multiply.outer(halves, np.outer(thirds, thirds))).all()
