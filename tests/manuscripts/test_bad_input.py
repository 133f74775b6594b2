"""Each refusal names its cause, and no file outside the paper's folder is read."""

import gzip
import io
import tarfile
import zipfile

import pypdf
import pytest
import typst

from theorycheck.errors import InputError
from theorycheck.manuscripts import files, read_manuscript
from theorycheck.manuscripts.latex import project

LEMMA = r"\begin{lemma} So. \end{lemma}"


def paper(body=LEMMA):
    return rf"\documentclass{{llncs}}\begin{{document}}{body}\end{{document}}"


def tar(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return stream.getvalue()


@pytest.fixture
def read(tmp_path):
    folder = tmp_path / "paper"
    folder.mkdir()
    (tmp_path / "outside.tex").write_text(LEMMA, "utf-8")

    def read(content, name="main.tex"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_manuscript(folder / name)

    return read


@pytest.mark.parametrize("pack", [tar, zipped])
def test_an_archive_without_a_suffix(read, pack):
    members = {"./v2/main.tex": paper(r"\input{a}"), "v2/a.tex": LEMMA, "v2/._main.tex": paper()}
    assert [each.place for each in read(pack(members), "2401.00001").statements] == ["v2/a.tex:1"]


def test_a_single_file_as_arxiv_packs_it(read):
    assert len(read(gzip.compress(paper().encode()), "2401.00001").statements) == 1


def test_arxivs_note_names_the_main_file(read):
    members = {"a.tex": paper(""), "b.tex": paper(), "00README.XXX": "b.tex toplevelfile"}
    assert read(tar(members), "source.tar.gz").statements[0].place == "b.tex:1"


DOUBLINGS = "".join(rf"\def\m{'i' * n}{{\m{'i' * (n + 1)}\m{'i' * (n + 1)}}}" for n in range(30))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\input{gone}", r"main.tex:1: \\input names gone, which is missing"),
        (r"\input{main}", "cycle: main.tex -> main.tex"),
        (r"\input{../outside}", "outside the paper's folder"),
        (r"\input{../outside.tex}", r"\./outside\.tex lies outside"),
        (r"\import{../}{outside}", "outside the paper's folder"),
        (r"\usepackage{../outside}", "outside the paper's folder"),
        ("Only words.", "no numbered result"),
        (r"\def\a{\a}\a", r"the macro \\a never ends"),
        (r"\def\a#1{\a{#1#1}}\a x", r"the macro \\a never ends"),
        (r"\def\a{\section{\a}}\a", r"the macro \\a never ends"),
        (DOUBLINGS + r"\m", "limit of 1,000,000 tokens"),
        (LEMMA * 2001, "limit of 2,000 numbered results"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_latex(read, body, cause):
    with pytest.raises(InputError, match=cause):
        read(paper(body))


def test_an_absolute_path_or_a_link_leads_nowhere(read, tmp_path):
    with pytest.raises(InputError, match="outside the paper's folder"):
        read(paper(rf"\input{{{(tmp_path / 'outside').as_posix()}}}"))
    (tmp_path / "paper" / "link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(InputError, match="link that leads outside"):
        read(paper(r"\input{link}"))


def test_several_main_files(read, tmp_path):
    read(paper(), "a.tex"), read(paper(), "b.tex")
    with pytest.raises(InputError, match=r"several main files: a\.tex, b\.tex"):
        read_manuscript(tmp_path / "paper")


@pytest.mark.parametrize("pack", [tar, zipped])
@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"main.tex": paper(), "../evil.tex": ""}, "leads outside the paper's folder"),
        ({"main.tex": paper(), "/evil.tex": ""}, "leads outside the paper's folder"),
        ({"main.tex": paper(r"\input{../outside}")}, "outside the paper's folder"),
        ({"a.tex": LEMMA}, "no main file"),
        ({"main.tex": paper(), "big": " " * 2_000_000}, "larger than the limit of 1 MB"),
        ({f"{n}.tex": "" for n in range(11)}, "limit of 10 files"),
    ],
)
def test_bad_archives(read, monkeypatch, pack, members, cause):
    monkeypatch.setattr(project, "MOST_BYTES", 1_000_000)
    monkeypatch.setattr(project, "MOST_FILES", 10)
    with pytest.raises(InputError, match=cause):
        read(pack(members), "source")


def test_unpacking_stops_at_the_limit(tmp_path):
    (tmp_path / "bomb.gz").write_bytes(gzip.compress(bytes(3_000_000)))
    with pytest.raises(InputError, match="once unpacked, is larger than the limit of 1 MB"):
        files.read_bytes(tmp_path / "bomb.gz", 1_000_000)


def test_bad_pdfs_and_other_files(read):
    good = typst.compile(b"*Lemma 1.* _It holds._")
    assert read(good, "good.pdf").statements[0].text == "It holds."
    png = typst.compile(b"*Lemma 1.* _It holds._", format="png", ppi=20)
    writer, locked = pypdf.PdfWriter(clone_from=io.BytesIO(good)), io.BytesIO()
    writer.encrypt("secret")
    writer.write(locked)
    for content, cause in [
        (locked.getvalue(), "is encrypted"),
        (typst.compile(b"#rect(fill: black)"), "probably scanned"),
        (typst.compile(b"Stamped here. #image(bytes(%a))" % (tuple(png),)), "probably scanned"),
        (good[:200], "damaged PDF"),
        (tar({"main.tex": paper()})[:-30], "damaged archive"),
        (png, "is not a PDF, LaTeX"),
        (b"", "no numbered result"),
    ]:
        with pytest.raises(InputError, match=cause):
            read(content, "paper")
