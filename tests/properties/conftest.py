import shutil

import pytest

from theorycheck.claims.loading import load_paper


@pytest.fixture
def altered(tmp_path):
    """A bundled paper's claim, from a copy of the paper with one piece of code replaced."""

    def claim_of_the_copy(paper, name, file, true, false):
        copy = shutil.copytree(load_paper(paper).path, tmp_path / "variant")
        source = (copy / f"{file}.py").read_text(encoding="utf-8")
        assert source.count(true) == 1, f"{file}.py no longer holds {true!r} once"
        (copy / f"{file}.py").write_text(source.replace(true, false), encoding="utf-8")
        (claim,) = (each for each in load_paper(copy).claims if each.name == name)
        return claim

    return claim_of_the_copy
