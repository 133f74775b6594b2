"""Whatever the search proposes can be turned into an exact member of the domain."""

import numpy as np
import pytest
from hypothesis import find, given, settings

import theorycheck as tc
from theorycheck.arithmetic import exact_mode, to_float
from theorycheck.claims import witnesses
from theorycheck.claims.space import Point, Space
from theorycheck.search.patterns import Recipe
from theorycheck.search.shrinking import ROUNDINGS

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)

DOMAINS = {
    "closed": (tc.Real(-2, 0.3, shape="n"), lambda x: (x >= -2).all() and (x <= 0.3).all()),
    "open": (tc.Real(0, 1, open=True), lambda x: 0 < x < 1),
    "log": (tc.Real(1e-9, 1 / 3, log=True, open="high"), lambda x: 1e-9 <= x < 1 / 3),
    "irrational": (tc.Real(np.sqrt(2), np.pi), lambda x: np.sqrt(2) <= x <= np.pi),
    "index": (tc.Index("n", shape=2), lambda x: set(x) <= {0, 1, 2}),
    "simplex": (tc.Simplex(2, "n"), lambda x: np.allclose(x.sum(-1), 1) and (x >= 0).all()),
    "ball": (tc.Ball(2, "n"), lambda x: (np.linalg.norm(x, axis=-1) <= 1 + 1e-12).all()),
    "symmetric": (tc.Symmetric("n"), lambda x: (x == x.T).all() and abs(x).max() <= 1),
    "psd": (tc.PSD(2, "n"), lambda x: np.linalg.eigvalsh(x).min() > -1e-12 and x.shape[0] == 2),
}


@pytest.mark.parametrize("name", DOMAINS)
def test_every_rounding_gives_a_member(name):
    domain, is_member = DOMAINS[name]
    space = Space({"n": tc.Size(3, 3), "x": domain})
    layout, noise = space.smallest(), np.random.default_rng(0)
    for seed in range(12):
        floats = Point(layout, Recipe(seed, noise).cube(layout)).floats()
        for rounding in [*ROUNDINGS[seed % 4 :: 4], witnesses.faithfully]:
            with exact_mode():
                instance = witnesses.snapped(space, floats, rounding)
            stored = witnesses.write(space, instance)
            assert witnesses.write(space, witnesses.read(space, stored)) == stored
            assert is_member(to_float(instance["x"]))
        assert np.allclose(to_float(instance["x"]), floats["x"], rtol=0, atol=1e-7)


@pytest.mark.parametrize("name", DOMAINS)
def test_every_domain_is_a_strategy(name):
    domain, is_member = DOMAINS[name]

    @seeded
    @given(domain.strategy(n=3))
    def members(x):
        assert is_member(x)

    members()


def test_a_strategy_for_whole_instances_shrinks():
    instances = tc.strategy(n=tc.Size(2, 6), p=tc.Simplex("n"))
    found = find(instances, lambda instance: instance["n"] > 2, settings=seeded)
    assert found["n"] == 3 and found["p"].shape == (3,)


def test_structured_points_reach_what_uniform_ones_do_not():
    layout, noise = Space({"p": tc.Simplex(10)}).smallest(), np.random.default_rng(0)
    laws = [Point(layout, Recipe(seed, noise).cube(layout)).floats()["p"] for seed in range(300)]
    assert any(p.max() == 1 for p in laws)
    assert any(np.ptp(p) == 0 for p in laws)
    assert any(0 < p.min() < 1e-5 for p in laws)


@pytest.mark.parametrize(
    ("domain", "value", "complaint"),
    [
        (tc.Real(0, 1, open="low"), 0, r"0 is not in \(0, 1\]"),
        (tc.Real(0, 1), "1000000000000000000001/1000000000000000000000", "is not in"),
        (tc.Real(0, 1), "one", "finite numbers"),
        (tc.Real(0, 1), float("nan"), "finite numbers"),
        (tc.Simplex(2), [0.6, 0.5], "sums to 11/10"),
        (tc.Simplex(2), [2, -1], "negative"),
        (tc.Simplex(2), [1, 0, 0], r"shape \(3,\), not \(2,\)"),
        (tc.Ball(2), [1, "1/1000000000"], "above 1"),
        (tc.Symmetric(2), [[0, 1], [0, 0]], "not symmetric"),
        (tc.PSD(2), [[0, 1], [1, 1]], "not semidefinite"),
        (tc.Index(3), 3, "not an index below 3"),
    ],
)
def test_an_outsider_is_refused(domain, value, complaint):
    with pytest.raises(tc.InputError, match=complaint):
        witnesses.read(Space({"x": domain}), {"x": value})
