"""What the floats say about one relation at one instance."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from theorycheck.arithmetic import Array, to_float
from theorycheck.arithmetic.mode import Undefined
from theorycheck.claims.draws import NeedsDraw, Sampler, TooManyOutcomes, outcomes
from theorycheck.claims.floats import INNER_PRECISION, TIE, real_floats
from theorycheck.claims.relations import Chance, Rejected, Sides
from theorycheck.claims.trials import mean_relations, trial_relations
from theorycheck.search.quadrature import over_one_draw

#: The absolute error to expect where numbers of order 1 cancel.
NOISE = 1e-14
#: The search enumerates a trial with at most this many outcomes, and samples any other.
_FEW_OUTCOMES = 64

#: The weight of each run of a trial, and the relations that it stated.
Runs = list[tuple[float, list[Sides]]]


@dataclass(slots=True)
class Odds:
    """How a trial fared: its failure probability, or for a mean, the excess of the left side."""

    observed: float
    allowed: float
    #: 0 where the outcomes were enumerated.
    trials: int
    #: Standard errors by which `observed` exceeds `allowed`.
    z: float = 0.0


@dataclass(slots=True)
class Measure:
    """A relation's closest entry. `small` is the side that is claimed to be the smaller."""

    relation: Sides
    small: float
    large: float
    #: Above 0 where the relation fails.
    gap: float
    scale: float
    #: Above 0 where the bound beats its trivial one; None where it names none.
    headroom: float | None = None
    about: Literal["probability", "expectation"] | None = None
    odds: Odds | None = None
    #: For a trial: which of the relations that the claim returned this one came from.
    returned_as: int = 0
    #: Whether the claim made an inner search, which may have stopped short.
    is_rough: bool = False

    @property
    def is_hidden(self) -> bool:
        return self.relation.is_hidden

    @property
    def is_plain(self) -> bool:
        """An explicit relation between two numbers, which floats give up to rounding."""
        return self.odds is None and not self.is_hidden

    @property
    def is_sampled(self) -> bool:
        return self.odds is not None and self.odds.trials > 0

    @property
    def is_tie(self) -> bool:
        return abs(self.gap) <= TIE * self.scale + NOISE

    @property
    def is_glaring(self) -> bool:
        """Whether a violation is too large to be put down to rounding without a reason."""
        return self.gap > (INNER_PRECISION if self.is_rough else 1e-7) * max(self.scale, 1)

    @property
    def beats_trivial(self) -> bool:
        return self.headroom is not None and self.headroom > TIE

    @property
    def fails(self) -> bool:
        return self.gap > 0 or (self.gap == 0 and self.relation.is_strict)

    @property
    def ratio(self) -> float:
        """The constant that a hidden-constant claim needs here."""
        if self.small <= 0:
            return 0.0
        return self.small / self.large if self.large > 0 else math.inf

    def margin(self, noise: float = NOISE) -> float:
        """The violation relative to the sides' size, from -1 to 1. Noise counts against it."""
        return (self.gap - noise) / (self.scale + noise + 1e-300)

    def score(self) -> float:
        """What the search maximises."""
        if self.is_hidden:
            return math.log(max(self.small, 1e-300) / (max(self.large, 0) + 1e-11) + 1e-300)
        if self.odds is None:
            return self.margin()
        if self.about == "probability" and self.odds.observed == 0:
            # Until a trial fails, the sides within the trial show the way.
            inner = (self.small - self.large) / (abs(self.small) + abs(self.large) + NOISE)
            return -4 + (inner if math.isfinite(inner) else -1)
        return max(self.odds.z, -3 + self.odds.z / 1e6) if self.is_sampled else self.margin()


def _scalar_measure(relation: Sides, small: float, large: float) -> Measure:
    gap, scale = small - large, abs(small) + abs(large) + relation.magnitude
    if not scale < math.inf:
        if math.isnan(small) or math.isnan(large):
            raise Undefined("a side is NaN")
        holds = small == large or (small < large and relation.comparison != "==")
        gap, scale = (-1.0 if holds else 1.0), 1.0
    elif relation.comparison == "==":
        gap = abs(gap)
    if relation.is_hidden:
        is_hopeless = large <= 1e-15 * small and small > 0 and large < math.inf
        gap = min(small, 1.0) if is_hopeless else -1.0
    return Measure(relation, small, large, gap, scale)


def _closest_entry(relation: Sides, small: Array, large: Array) -> int:
    """The entry nearest to failing. One that is always tied must not hide the others."""
    if relation.is_hidden:
        return int(np.argmax(np.nan_to_num(small / (np.maximum(large, 0) + 1e-11), nan=-1)))
    gap, scale = small - large, abs(small) + abs(large) + relation.magnitude
    if relation.comparison == "==":
        gap = abs(gap)
    margins = gap / (scale + 1e-6 * np.max(scale, initial=1e-300, where=scale < np.inf))
    if not np.isfinite(margins).all():
        margins = np.where(np.isfinite(margins), margins, np.where(gap > 0, 1, -1))
    best = int(margins.argmax())
    if relation.is_strict or relation.comparison == "==" or abs(margins[best]) > TIE:
        return best
    untied = np.where(abs(margins) <= TIE, -2, margins)
    return int(untied.argmax()) if untied.max() > -2 else best


def measure(relation: Sides) -> Measure:
    small, large = relation.ordered()
    if isinstance(small, float | int) and isinstance(large, float | int):
        found = _scalar_measure(relation, float(small), float(large))
        if found.gap == 0 and small != large:
            # Long integers that floats cannot tell apart.
            found.gap = 1.0 if small > large or relation.comparison == "==" else -1.0
    else:
        small, large = (
            side.ravel() for side in np.broadcast_arrays(real_floats(small), real_floats(large))
        )
        if np.isnan(small).any() or np.isnan(large).any():
            raise Undefined("a side is NaN")
        if small.size == 0:
            return Measure(relation, 0.0, 1.0, -1.0, 1.0)
        entry = _closest_entry(relation, small, large) if small.size > 1 else 0
        found = _scalar_measure(relation, float(small[entry]), float(large[entry]))
    if relation.trivial is not None:
        bound, trivial = real_floats(relation.rhs), real_floats(relation.trivial)
        lead = bound - trivial if relation.is_reversed else trivial - bound
        shares = lead / (abs(bound) + abs(trivial) + 1e-300)
        found.headroom = float(np.where(np.isnan(shares), np.sign(lead), shares).max())
    return found


def worst(measures: Iterable[Measure]) -> Measure:
    return max(measures, key=lambda each: (trial_fails(each), each.score()))


def trial_fails(found: Measure) -> bool:
    if found.relation.is_strict:
        return found.gap >= 0
    return found.gap > TIE * found.scale


def surprise(observed: float, allowed: float, trials: int) -> float:
    """Standard errors by which a frequency exceeds a probability, by the likelihood ratio."""
    allowed = min(max(allowed, 1e-300), 1 - 1e-16)
    pairs = ((observed, allowed), (1 - observed, 1 - allowed))
    divergence = sum(p * math.log(p / q) for p, q in pairs if p > 0)
    return math.copysign(math.sqrt(2 * trials * max(divergence, 0)), observed - allowed)


def _probability(chance: Chance, runs: Runs, trials: int) -> Measure:
    """The sides are those of the trial at the quantile that the claim speaks of."""
    allowed = 1 - float(to_float(chance.at_least))
    ranked = [(worst(map(measure, sides)), weight) for weight, sides in runs if sides]
    if math.isnan(allowed):
        raise Undefined("the probability is NaN")
    if not ranked:
        raise Rejected
    ranked.sort(key=lambda pair: pair[0].score(), reverse=True)
    masses = np.cumsum([weight for _, weight in ranked])
    position = min(int(np.searchsorted(masses, allowed + 1e-12)), len(ranked) - 1)
    found = replace(ranked[position][0], about="probability")
    headrooms = [each.headroom for each, _ in ranked if each.headroom is not None]
    found.headroom = min(max(headrooms, default=1.0), 1 - allowed)
    failure = min(sum(weight for each, weight in ranked if trial_fails(each)), 1.0)
    found.odds = Odds(failure, allowed, trials, surprise(failure, allowed, trials))
    # Near 0 and near 1 alike, a probability is measured against the room that is left.
    found.gap = (failure - allowed) or -NOISE
    found.scale = max(min(failure + allowed, 2 - failure - allowed), abs(found.gap))
    return found


def _hangs_on_rare_events(sides: Array) -> Array:
    """Where a sample's mean says little: it never varied, or one trial makes up its spread.

    (trials, 2, ...) -> (...).
    """
    gaps = sides[:, 0] - sides[:, 1]
    squares = (gaps - gaps.mean(axis=0)) ** 2
    is_heavy = squares.max(axis=0) > min(5 / math.sqrt(len(sides)), 0.5) * squares.sum(axis=0)
    return np.asarray(is_heavy | (sides == sides[0]).all(axis=(0, 1)))


def _drawn_sides(drawn: list[Sides]) -> Array:
    """(trials, 2, ...): the side that is claimed to be smaller, and the other, in each trial."""
    if drawn[0].matrix is None:
        return np.array([np.broadcast_arrays(*map(real_floats, s.ordered())) for s in drawn])
    # A direction looks worse than it is on the trials that chose it, so the others measure it.
    matrices, half = np.array([sides.matrix for sides in drawn]), len(drawn) // 2
    direction = np.linalg.eigh(matrices[:half].mean(axis=0)).eigenvectors[..., 0]
    forms = np.einsum("...i,t...ij,...j->t...", direction, matrices[half:], direction)
    return np.stack([np.zeros_like(forms), forms], axis=1)


def _expectations(runs: Runs, trials: int) -> list[Measure]:
    found = [replace(measure(mean), about="expectation") for mean in mean_relations(runs)]
    for part, each in enumerate(found if trials else []):
        drawn = _drawn_sides([sides[part] for _, sides in runs])
        gaps = drawn[:, 0] - drawn[:, 1]
        excess = gaps.mean(axis=0)
        excess = abs(excess) if each.relation.comparison == "==" else excess
        excess = np.where(_hangs_on_rare_events(drawn), np.minimum(excess, 0), excess)
        # A rare large value is invisible in the sample's spread, so allow for one.
        error = gaps.std(axis=0) / math.sqrt(len(gaps)) + each.scale / trials + NOISE
        each.odds = Odds(each.gap, 0.0, trials, float(np.nan_to_num(excess / error).max()))
    return found


def _unsampled(chance: Chance, may_merge: bool) -> Runs:
    try:
        return list(outcomes(partial(trial_relations, chance.trial), _FEW_OUTCOMES))
    except NeedsDraw as needed:
        if chance.at_least is not None:
            raise
        return over_one_draw(chance.trial, needed.kind, may_merge)


def run_trials(chance: Chance, trials: int, seed: int, may_merge: bool = True) -> tuple[Runs, int]:
    """Every outcome, or a quadrature's nodes, and 0. Or else so many samples and their number.

    With `may_merge`, the means themselves may come back as one sure outcome.
    """
    try:
        return _unsampled(chance, may_merge), 0
    except TooManyOutcomes:
        sampler = Sampler(seed)
        return [(1 / trials, trial_relations(chance.trial, sampler)) for _ in range(trials)], trials


def measure_runs(chance: Chance, runs: Runs, sampled: int) -> list[Measure]:
    if chance.at_least is None:
        return _expectations(runs, sampled)
    return [_probability(chance, runs, sampled)]
