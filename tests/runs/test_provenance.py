from theorycheck.runs import provenance


def test_an_edit_to_the_library_changes_its_versions_but_a_cache_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "LIBRARY", tmp_path)
    (tmp_path / "__pycache__").mkdir()
    (tmp_path / "search.py").write_text("STEPS = 1")
    before = provenance.versions()
    assert {"python", "theorycheck", "numpy", "scipy"} <= before.keys()

    (tmp_path / "__pycache__/search.pyc").write_text("compiled")
    assert provenance.versions() == before
    (tmp_path / "search.py").write_text("STEPS = 2")
    assert provenance.versions() != before
