"""The stages that draw points: every point, structured points, uniform ones, and Hypothesis's."""

import math
import tempfile
from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from theorycheck.checking.probe import Observation, Probe
from theorycheck.claims.domains import Index
from theorycheck.claims.patterns import Recipe, log_uniform
from theorycheck.claims.space import Layout, Point, Space
from theorycheck.claims.variables import measure


def every_point(space: Space, limit: int) -> list[Point] | None:
    """All instances of a space of sizes and indices, or None if there are more than `limit`."""
    if any(domain.is_continuous for domain in space.arrays.values()):
        return None

    def points() -> Iterator[Point]:
        for sizes in space.every_choice():
            if layout := space.layout(sizes):
                axes = []
                for slot in layout.slots:
                    count = (
                        measure(slot.domain.count, sizes) if isinstance(slot.domain, Index) else 1
                    )
                    axes += [(np.arange(min(count, limit + 1)) + 0.5) / count] * math.prod(
                        slot.shape
                    )
                yield from (Point(layout, np.array(cube)) for cube in product(*axes))

    found = list(islice(points(), limit + 1))
    return found if len(found) <= limit else None


def draw_layout(probe: Probe, reach: float = 1.0) -> Layout:
    """Sizes spread over their magnitudes, with extra weight on both ends.

    `reach` is the share of each range's magnitudes to use.
    """
    choices = probe.choices
    ends = choices.random()

    def pick(name: str, low: int, high: int) -> int:
        kind = ends if ends < 0.2 else choices.random()
        span = (high - low + 1) ** reach
        if kind < 0.12:
            return low + int(span) - 1
        if kind < 0.3:
            return low + choices.randrange(2)
        if kind < 0.45:
            return low + int(choices.random() * span)
        return low + int(log_uniform(choices, 1, span + 1)) - 1

    for _ in range(100):
        if layout := probe.space.choose(pick):
            return layout
        ends = 1.0
    return probe.claim.space.smallest()


def structured(probe: Probe, layout: Layout, count: int) -> list[tuple[Point, Observation]]:
    count = min(count, 1 + int(20 / (probe.surcharge(layout) + 1e-9))) if layout.dimension else 1
    recipes = (Recipe(probe.choices.getrandbits(48), probe.noise) for _ in range(count))
    cubes = np.array([recipe.cube(layout) for recipe in recipes])
    observations = probe.observe_all(layout, cubes)
    return [(Point(layout, cube), seen) for cube, seen in zip(cubes, observations, strict=True)]


def sample(probe: Probe, budget: float) -> None:
    """Corners of the smallest sizes first, then structured and uniform points of growing sizes."""
    start = probe.spent
    batch = int(min(max(budget / 150, 1), 8))
    smallest = probe.space.choose(lambda name, low, high: low) or draw_layout(probe, 0)
    probe.observe_all(smallest, np.outer([0.5, 1, 0], np.ones(smallest.dimension)))
    while (progress := (probe.spent - start) / budget) < 1:
        probe.trial_seed = probe.fresh_seed()
        layout = draw_layout(probe, min(1.0, 4 * progress))
        if probe.choices.random() < 0.75 or not layout.dimension or probe.surcharge(layout) > 5:
            structured(probe, layout, batch)
        else:
            probe.observe_all(layout, probe.noise.random((2 * batch, layout.dimension)))


def ask_hypothesis(probe: Probe, examples: int, budget: float) -> None:
    """A second opinion from a generator whose blind spots are not ours."""
    import hypothesis
    from hypothesis import configuration

    from theorycheck.claims.strategies import points

    drawn: list[Point] = []

    @hypothesis.seed(probe.fresh_seed())
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(points(probe.space))
    def collect(point: Point) -> None:
        drawn.append(point)

    # Hypothesis would otherwise leave a folder in the user's working directory.
    with tempfile.TemporaryDirectory() as scratch:
        configuration.set_hypothesis_home_dir(scratch)
        try:
            collect()
        finally:
            configuration.set_hypothesis_home_dir(None)
    stop = probe.spent + budget
    for point in drawn:
        if probe.spent < stop:
            probe.observe(point)
