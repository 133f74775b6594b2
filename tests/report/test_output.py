"""The files of a report."""

import csv
import getpass
import io
import re
import shlex
import socket
from html.parser import HTMLParser
from xml.etree import ElementTree

import msgspec
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt
from pypdf import PdfReader

from theorycheck.cli import main
from theorycheck.report import write_report
from theorycheck.report.typesetting import short_pdf
from theorycheck.report.view.build import build_report
from theorycheck.report.view.commands import replay_command
from theorycheck.results import Ladder, Listing, Note, Power, Sides
from theorycheck.runs.files import write_results

AWKWARD = [
    '<script>alert("x")</script><img src=x onerror=y>',
    '#panic("x") *bold* _it_ ] @ref <tag> // \\ "',
    "[link](page) ![picture](file) | cell | &amp; {{ 7 * 7 }}",
    "=SUM(A1:A9)",
    "-x'; echo $(date) ../../up",
]


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def read(file):
    return file.read_text(encoding="utf-8")


def pdf_text(file):
    return "".join(page.extract_text() for page in PdfReader(file).pages)


def squeezed(text):
    return re.sub(r"[\s\u200b\xad]", "", text)


def test_every_link_stays_in_the_page_and_has_one_target(written):
    page = Page(read(written / "report.html"))
    anchors = page.values("id")
    assert len(anchors) == len(set(anchors))
    assert set(page.values("href", "src", "xlink:href")) <= {f"#{anchor}" for anchor in anchors}
    assert page.tags.count("figure") == page.values("role").count("img") + 1  # and the graph
    assert all(page.values("aria-label"))
    assert not re.search(r"https?:|url\(|@import", read(written / "report.html"))


def test_html_and_pdf_say_the_same(written, sample):
    for text in Page(read(written / "report.html")).text, pdf_text(written / "appendix.pdf"):
        assert squeezed(text).count("isnotaproof") == 1
        for words in [
            "Of 12 results, 3 are refuted as printed",
            "A proof step of Theorem 2 (iii) is refuted as printed.",
            "return tc.le(x**2, x)",
            "world_term",
            "return np.sqrt(x)",
            "60 of 99 fresh trials",
            "0.49 (0.45 to 0.54)",
            "scripts/check_lemma_1.py",
            "There is no stand-alone script: too long.",
            "theorycheck check notes.py -k lemma_8 --effort standard --seed 0",
            sample.source_hash,
        ]:
            assert squeezed(words) in squeezed(text)


def test_the_short_pdf_has_the_review_and_the_main_figures_but_no_entries(written):
    text = squeezed(pdf_text(written / "report.pdf"))
    parts = ["Lemma 1 is refuted", "Of 12 results", "What depends on what", "is consistent with"]
    places = [text.index(squeezed(words)) for words in parts]
    assert places == sorted(places)
    assert "@tc.forall" not in text and "Tokeepthisreportshort" not in text


def test_each_first_page_says_who_made_the_transcription(written):
    pages = [PdfReader(written / name).pages[0] for name in ("report.pdf", "appendix.pdf")]
    header = Page(read(written / "report.html").partition("<main>")[0]).text
    for text in header, *(page.extract_text() for page in pages):
        assert squeezed("transcribed from the paper by a language model") in squeezed(text)


def test_the_short_pdf_has_at_most_12_pages_however_large_the_paper(claim, study, results):
    statements = [f"Lemma {n}" for n in range(700)]
    studies = [study("Lemma 1", name=f"study_{n}") for n in range(16)]
    report = build_report(
        results(claim("Lemma 9", "refuted"), studies=studies, statements=statements)
    )
    pdf = PdfReader(io.BytesIO(short_pdf(report)))
    assert 5 < len(pdf.pages) <= 12
    text = squeezed("".join(page.extract_text() for page in pdf.pages))
    for words in "To keep this report short", "No check 698", "is consistent with Lemma 1":
        assert squeezed(words) in text


def test_the_appendix_has_contents_bookmarks_and_page_numbers(written):
    pdf = PdfReader(written / "appendix.pdf")
    (results,) = [item for item in pdf.outline if isinstance(item, list)]
    assert [mark.title for mark in results][:2] == ["Lemma 1", "Lemma 2"]
    for mark in results:
        number = pdf.get_destination_page_number(mark) + 1
        text = pdf.pages[number - 1].extract_text()
        assert mark.title in text
        assert text.endswith(str(number))
        assert re.search(rf"{mark.title}[ .]+{number}\b", pdf_text(written / "appendix.pdf"))


def test_each_figure_has_its_data_and_each_script_its_file(written, sample):
    figures = {file.stem for file in written.glob("figures/*.svg")}
    assert {"dependencies", "regret_in_t", "lemma_8-sides", "lemma_1-game"} <= figures
    assert figures == {file.stem for file in written.glob("figures/*.csv")}
    assert read(written / "scripts/check_lemma_1.py") == sample.claims[0].script


def test_the_files_tell_nothing_of_where_they_were_made(written, sample, tmp_path):
    write_report(sample, tmp_path)
    for file in filter(lambda path: path.is_file(), written.rglob("*")):
        assert file.read_bytes() == (tmp_path / file.relative_to(written)).read_bytes()
    metadata = PdfReader(written / "report.pdf").metadata
    assert set(metadata) <= {"/Title", "/Creator", "/CreationDate", "/ModDate"}
    assert not {getpass.getuser(), socket.gethostname()} & set(metadata.values())
    assert metadata.creation_date is None or metadata.creation_date.year == 1970


def test_a_new_report_removes_its_own_stale_files_and_no_others(sample, results, tmp_path):
    write_report(sample, tmp_path)
    (tmp_path / "figures/mine.svg").write_text("<svg/>")
    write_report(results(), tmp_path)
    assert [file.name for file in tmp_path.glob("*/*")] == ["mine.svg"]


@pytest.mark.parametrize("text", AWKWARD)
def test_text_stays_text(text, claim, study, results, tmp_path):
    finding = study(text, "inconsistent", name=text + "s", x_label=text, facts={text: text})
    finding.series[0].name = finding.bounds[0].name = text
    everywhere = dict.fromkeys(
        ["name", "reading", "reason", "description", "source", "place"], text
    )
    paper = results(
        claim(
            text,
            "refuted",
            **everywhere,
            tex=text,
            witness={text: [text] * 99 + ["1"], "x": text},
            sides=Sides(relation="<", lhs=text, rhs="1", quantities={text: text}),
            ladders=[Ladder(variable=text, rungs=[1], ratios=[1], growing=False)],
            traceback=text,
            script=text,
        ),
        claim("B", uses=[text], domains={text: text}, power=[Power(ratio=1, summary=text)]),
        studies=[finding],
        notes=[Note(label=text, text=text)],
        title=text,
        conventions=text,
        argument=text,
        selection=text,
        transcribed_by=text,
        listings=[Listing(name=text, place=text, text=text)],
        helpers={text: [0, 99]},
    )
    folder = write_report(paper, tmp_path / "deep" / "down").parent

    page = Page(read(folder / "report.html"))
    assert page.text.count(text) > 15
    assert page.tags.count("script") == 1
    assert "img" not in page.tags
    assert not [name for name, _ in page.attributes if name.startswith("on")]
    assert squeezed(text) in squeezed(pdf_text(folder / "appendix.pdf"))

    note = Page(MarkdownIt().enable("table").render(read(folder / "referee.md")))
    assert note.text.count(text) > 3
    assert not {"script", "img", "a", "em", "tag", "ul"} & set(note.tags)

    for figure in folder.glob("figures/*.svg"):
        tags = {element.tag.partition("}")[2] for element in ElementTree.parse(figure).iter()}
        assert tags <= {"svg", "rect", "path", "text", "g", "a", "title"}
    names = [row[0] for row in csv.reader(read(folder / "figures/dependencies.csv").splitlines())]
    (used,) = [
        row[2] for row in csv.reader(read(folder / "figures/dependencies.csv").splitlines()[1:])
    ]
    assert names == ["result", "B"]
    assert used == ("'" + text if text[0] in "=-" else text)

    words = shlex.split(replay_command(paper.claims[0], paper))
    assert (words[2].removeprefix("./"), words[4]) == (text, text)
    assert all(file.is_relative_to(folder) for file in tmp_path.rglob("*.*"))


def test_control_characters_are_made_visible(claim, results, tmp_path):
    paper = results(claim("A\x00\u202e", "refuted"), claim("B", uses=["A\x00\u202e"]), title="\x1b")
    assert "A\ufffd\ufffd" in read(write_report(paper, tmp_path))


def test_a_formula_that_cannot_be_set_is_shown_as_source(claim, results, tmp_path):
    page = Page(read(write_report(results(claim("A", tex=r"\KL(p) \le 1")), tmp_path)))
    assert r"Not typeset (unknown command \KL)" in page.text
    assert r"\KL(p) \le 1" in page.text


def test_the_command_writes_beside_each_results_file(results, claim, tmp_path):
    for name in "one", "two":
        write_results(tmp_path / name / "results.json", results(claim("A"), title=f"Paper {name}"))
    outcome = CliRunner().invoke(main, ["report", str(tmp_path)])
    assert outcome.exit_code == 0
    assert str(tmp_path / "one" / "report.html") in outcome.output
    assert "Paper two" in pdf_text(tmp_path / "two" / "report.pdf")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [(None, "no results.json"), (b'{"format": 1, "cla', "damaged"), (b'{"format": 99}', "newer")],
)
def test_the_command_refuses_bad_results(content, complaint, tmp_path):
    if content:
        (tmp_path / "results.json").write_bytes(content)
    outcome = CliRunner().invoke(main, ["report", str(tmp_path)])
    assert outcome.exit_code == 2
    assert complaint in outcome.output


def test_the_command_says_when_it_cannot_write(results, tmp_path):
    (tmp_path / "results.json").write_bytes(msgspec.json.encode(results()))
    (tmp_path / "report.pdf").mkdir()
    outcome = CliRunner().invoke(main, ["report", str(tmp_path)])
    assert outcome.exit_code == 2
    assert "cannot write" in outcome.output


def test_a_pattern_is_said_in_every_form(claim, results, tmp_path):
    words = "every entry of <b>x</b> is 1/7"
    refuted = claim("Lemma 1", "refuted", pattern=words, witness={"x": [*range(99)]})
    assert words in Page(read(write_report(results(refuted), tmp_path))).text
    assert squeezed(words) in squeezed(pdf_text(tmp_path / "appendix.pdf"))
    assert "every entry of &lt;b&gt;x" in read(tmp_path / "referee.md")
