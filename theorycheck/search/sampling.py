"""The stages that draw points: structured points, uniform ones, and Hypothesis's."""

import tempfile

import numpy as np

from theorycheck.claims.space import Layout, Point, Space
from theorycheck.claims.variables import MOST_DRAWN, cube_from_bytes
from theorycheck.search.candidates import Pauses
from theorycheck.search.grading import graded
from theorycheck.search.pairs import paired
from theorycheck.search.patterns import Recipe, log_uniform
from theorycheck.search.probe import Observation, Probe

#: Hypothesis mixes in byte constants from whatever modules are loaded, if they have the length
#: that is asked for. It keeps none as long as this, so one seed gives one answer in any process.
_FEWEST_BYTES = 128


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
    cubes = paired(probe.noise, layout, cubes, share=0.25)
    observations = probe.observe_all(layout, cubes)
    return [(Point(layout, cube), seen) for cube, seen in zip(cubes, observations, strict=True)]


def sample(probe: Probe, budget: float) -> Pauses:
    """The smallest sizes' corners, then structured, graded and uniform points of growing sizes."""
    start = probe.spent
    batch = int(min(max(budget / 60, 1), 8))
    smallest = probe.space.choose(lambda name, low, high: low) or draw_layout(probe, 0)
    probe.observe_all(smallest, np.outer([0.5, 1, 0], np.ones(smallest.dimension)))
    yield None
    while (progress := (probe.spent - start) / budget) < 1:
        probe.trial_seed = probe.fresh_seed()
        layout = draw_layout(probe, min(1.0, 4 * progress))
        kind = probe.choices.random()
        if kind < 0.7 or not layout.dimension or probe.surcharge(layout) > 5:
            structured(probe, layout, batch)
        elif kind < 0.85:
            probe.observe_all(layout, graded(probe.noise, layout, 2 * batch))
        else:
            probe.observe_all(layout, probe.noise.random((2 * batch, layout.dimension)))
        yield None


def _from_bytes(space: Space, data: bytes) -> Point:
    """Four bytes choose each size, and the rest the cube."""
    size_bytes = 4 * len(space.sizes)
    draws = iter(np.frombuffer(data[:size_bytes], ">u4").tolist())
    layout = space.choose(lambda name, low, high: low + next(draws) % (high - low + 1))
    layout = layout or space.smallest()
    return Point(layout, cube_from_bytes(data[size_bytes:], layout.dimension))


def ask_hypothesis(probe: Probe, examples: int, budget: float) -> Pauses:
    """A second opinion from a generator whose blind spots are not ours."""
    import hypothesis
    from hypothesis import configuration, strategies

    largest = probe.space.largest()
    numbers = min(largest.dimension, MOST_DRAWN) if largest else MOST_DRAWN
    length = max(4 * len(probe.space.sizes) + 2 * numbers, _FEWEST_BYTES)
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
    @hypothesis.given(strategies.binary(min_size=length, max_size=length))
    def collect(data: bytes) -> None:
        drawn.append(_from_bytes(probe.space, data))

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
            yield None
