"""A slip into floats in the library's own code must not decide a verdict."""

import importlib
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import theorycheck as tc
import theorycheck.games
from theorycheck.arithmetic import exact, exact_mode, to_float
from theorycheck.arithmetic.mode import Uncertifiable
from theorycheck.arithmetic.recompile.calls import resolve
from theorycheck.claims.draws import Sampler
from theorycheck.claims.loading import load_paper
from theorycheck.equilibria import solve
from theorycheck.games.formats import load_pomg

NAME = "theorycheck.games.percentages"
WAYS = [
    "lib.by_math(k, 100)",
    "lib.by_int(k, 100)",
    "lib.by_numpy(k, 100)",
    "lib.by_theorycheck(k, 100)",
    "lib.by_comparison(k, 100)",
    "lib.by_default(k, 100)",
    "lib.by_cache(k, 100)",
    "lib.by_closure(k)",
    "lib.by_partial(k)",
    "lib.rounder(100)(k)",
    "max(map(lib.by_math, [k], [100]))",
    "k + lib.SEVEN - 7",
    "k + lib.Share.SEVEN - 7",
    "lib.Share(k).stored",
    "lib.Share(k).method()",
    "lib.Share(k).computed",
    "lib.Share(k).remembered",
    "lib.Share.static(k)",
    "lib.Share.of(k)",
    "len(lib.Share(k))",
    "lib.Share(k)()",
    "lib.Subshare(k).method()",
    "built",
]
CLAIMS = """
import theorycheck as tc
import {name} as lib

paper = tc.Paper("P")
variables = tc.forall(k=tc.Size(1, 30), built=lib.shares())

@paper.claim("True")
@variables
def is_k(k, built):
    return tc.eq({way}, k)

@paper.claim("False")
@variables
def is_small(k, built):
    return tc.le({way}, 20)
"""


@pytest.fixture
def lib(monkeypatch):
    """The careless helpers as a module of the library that no exact run has met yet."""
    folders = [*theorycheck.games.__path__, str(Path(__file__).parent)]
    monkeypatch.setattr(theorycheck.games, "__path__", folders)
    yield importlib.import_module(NAME)
    del sys.modules[NAME], theorycheck.games.percentages


@pytest.mark.parametrize("way", WAYS)
def test_a_slip_refutes_no_true_claim_and_hides_no_false_one(lib, way, tmp_path):
    file = tmp_path / "claims.py"
    file.write_text(CLAIMS.format(name=NAME, way=way))
    build = lib.shares().build
    assert any(eval(way, {"lib": lib, "k": k, "built": build(k)}) != k for k in range(1, 31))
    true, false = tc.check(load_paper(file), effort="quick")
    assert true.verdict not in ("refuted", "error")
    if "SEVEN" not in way and "default" not in way:  # Those are wrong in floats at every k.
        assert false.verdict == "refuted" and false.witness["k"] > 20


def test_nor_does_it_in_a_claim_without_a_file(lib):
    by_math, share = lib.by_math, lib.Share(7)

    def is_k(k, built):
        return [tc.eq(by_math(k, 100), k), tc.eq(built, k), tc.ge(k + 7, share.method())]

    claim = tc.Paper("P").claim("L")(tc.forall(k=tc.Size(0, 30), built=lib.shares())(is_k))
    assert tc.check(claim, effort="quick").verdict not in ("refuted", "error")


def test_functions_and_methods_that_were_taken_in_floats_are_exact_too(lib):
    taken = [lib.Share(7).method, lib.Share(7)]
    taken += [lib.by_closure, lib.by_partial, lib.Share.static]
    with exact_mode():
        assert [resolve(each)() for each in taken[:2]] == [7, 7]
        assert [resolve(each)(7) for each in taken[2:]] == [7, 7, 7]
        assert resolve(lib.by_cache)(7, 100) == resolve(lib.by_default)(7, 100) == 7


def test_floats_stay_floats_after_an_exact_run_and_inside_a_simulation(lib):
    with exact_mode():
        share = resolve(lib.Share)(7)
        assert type(share) is lib.Share and share.remembered == 7
        assert Sampler(0).simulate(resolve(lib.simulated), share) == (8, 8, True)
        assert Sampler(0).simulate(share.simulated) == 8
        for function in (resolve(lib.rounder)(100), resolve(lib.by_partial)):
            assert function(7) == 7 and Sampler(0).simulate(lib.applied, function) == 8
    assert share.method() == share.remembered == lib.Share.SEVEN == 8


def test_code_may_step_out_to_floats_but_brings_none_back(lib):
    with exact_mode():
        assert resolve(lib.proposal)(7, 100) == 7
        with pytest.raises(Uncertifiable, match=r"the float 0\.07"):
            resolve(lib.leak)(7, 100)


@pytest.mark.parametrize("name", ["tiger", "dectiger"])
def test_an_exact_run_reads_game_files(name):
    with exact_mode():
        game = resolve(load_pomg)(name, 2, exact=True)
    assert game.exact
    assert np.allclose(to_float(game.transitions), load_pomg(name, 2).transitions)


def test_integer_payoffs_are_solved_exactly():
    row = np.array([[2, 0], [0, 1]])
    with exact_mode():
        joint = resolve(solve)(np.array([[row, -row]]))
        assert (joint[0] == exact([[1, 2], [2, 4]]) / 9).all()


def test_a_module_may_be_met_before_its_package():
    program = """
import theorycheck.equilibria as package
from theorycheck.arithmetic.recompile import calls, modules

copy = calls.resolve(package.solve)
assert modules.recompiled_module(vars(package)).solve is copy
"""
    subprocess.run([sys.executable, "-c", program], check=True)
