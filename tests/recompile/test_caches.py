"""A cache must not carry numbers from one kind of run into another."""

import pytest

from theorycheck.arithmetic import exact, exact_mode
from theorycheck.arithmetic.eventual import lift
from theorycheck.arithmetic.mode import Run, Trace, float_mode
from theorycheck.arithmetic.recompile.modules import recompiled_module

KINDS = {
    "floats": float_mode,
    "ordinary": exact_mode,
    "precise": lambda: exact_mode(precision=1024),
    "ties": lambda: exact_mode(Run(allow_ties=True)),
    "traced": lambda: exact_mode(Run(trace=Trace())),
    "blurred": lambda: exact_mode(Run(blurred=True)),
    "reread": lambda: exact_mode(Run(read_logarithm=abs)),
    "lifted": lambda: exact_mode(Run(lift=lift)),
}


@pytest.fixture(params=["cache", "lru_cache", "lru_cache(8)", "cached_property"])
def computations(request, tmp_path):
    """A cached function in recompiled code, which returns how often it has been computed."""
    lines = ["from functools import *", "calls = []", "class Owner:", f"  @{request.param}"]
    lines += ["  def count(self):", "    calls.append(1)", "    return len(calls)"]
    owner = recompiled("\n".join(lines), tmp_path).Owner()
    return lambda: owner.count if request.param == "cached_property" else owner.count()


def recompiled(source, folder):
    file = folder / "helper.py"
    file.write_text(source)
    return recompiled_module({"__name__": "helper", "__file__": str(file)})


def test_each_kind_of_run_computes_once_for_itself(computations):
    for count, kind in enumerate(KINDS.values(), 1):
        with kind():
            assert computations() == computations() == count


@pytest.mark.parametrize("name", KINDS)
def test_only_plain_kinds_share_with_a_later_run(computations, name):
    for _ in range(2):
        with KINDS[name]():
            count = computations()
    assert count == (1 if name in ("floats", "ordinary", "precise") else 2)


LOGARITHMS = """
import functools, math

@functools.cache
def log(x):
    return math.log(x)

@functools.cache
def is_large(x):
    return math.log(x) > 1
"""


def test_a_reread_logarithm_is_neither_hidden_nor_kept(tmp_path):
    log = recompiled(LOGARITHMS, tmp_path).log
    for _ in range(2):
        with exact_mode():
            assert log(2) < 1
        with exact_mode(Run(read_logarithm=lambda x: exact(5))):
            assert log(2) == 5


def test_a_run_learns_that_a_cached_answer_rests_on_a_ball(tmp_path):
    is_large = recompiled(LOGARITHMS, tmp_path).is_large
    for _ in range(2):
        with exact_mode() as run:
            assert is_large(3) and run.decided_by_ball


def test_a_ball_is_a_valid_argument(tmp_path):
    with exact_mode():
        assert recompiled(LOGARITHMS, tmp_path).is_large(exact(10).sqrt())
