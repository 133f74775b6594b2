"""The solvers' cache, seen from fresh processes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

# Permissions do not stop root, so the refusal is made here.
READ_ONLY = """
import os, sys
def refuse(event, arguments):
    creates = event == "os.mkdir" or event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if creates and not str(arguments[0]).startswith(os.environ["TMPDIR"]):
        raise PermissionError(13, "Permission denied")
sys.addaudithook(refuse)
"""
PLACES = """
import numba
users = numba.config.CACHE_DIR
from theorycheck.equilibria import homotopy, kernels
assert numba.config.CACHE_DIR == users
from quantecon.optimize import minmax
for function in (kernels.accept, homotopy._solve, minmax):
    print(function.stats.cache_path)
"""


def cache_folders(preamble="", **variables):
    unset = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"], "")
    environment = os.environ | unset | {name: str(value) for name, value in variables.items()}
    command = [sys.executable, "-B", "-c", preamble + PLACES]
    output = subprocess.check_output(command, env=environment, text=True)
    return {Path(line) for line in output.splitlines()}


def test_another_quantecon_shares_no_compiled_code(tmp_path):
    metadata = tmp_path / "quantecon-99.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Metadata-Version: 2.1\nName: quantecon\nVersion: 99\n")
    before = cache_folders(NUMBA_CACHE_DIR=tmp_path)
    after = cache_folders(
        f"import sys; sys.path[:0] = [{str(tmp_path)!r}]", NUMBA_CACHE_DIR=tmp_path
    )
    assert before.isdisjoint(after)
    assert all(folder.is_relative_to(tmp_path) for folder in before | after)


@pytest.mark.skipif(os.name != "posix", reason="sets the home and the temporary folder")
@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_install_imports_the_solvers(has_home, tmp_path):
    writable = tmp_path / "writable"
    writable.mkdir()
    home = (writable if has_home else tmp_path) / "home"
    folders = cache_folders(READ_ONLY, TMPDIR=writable, HOME=home)
    assert all(folder.is_relative_to(home if has_home else writable) for folder in folders)
    # A temporary cache goes with its process.
    assert {folder.exists() for folder in folders} == {has_home}
