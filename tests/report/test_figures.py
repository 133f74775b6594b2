import csv
import io
import math
import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from theorycheck.report import study_figure
from theorycheck.report.figures import write_figure
from theorycheck.report.figures.game import game_diagram
from theorycheck.report.figures.graph import Vertex, dependency_graph
from theorycheck.report.figures.plots import sides_plot
from theorycheck.report.figures.scales import drawable, fit
from theorycheck.report.figures.studies import study_plot
from theorycheck.report.palette import BLUE, GRID, SHADE, TONES
from theorycheck.results import Bound
from theorycheck.runs.files import write_results

ORDINARY = [[], [0], [5], [0, 1e-9, 1], [-3, 2], [-2, -1], [0.31, 0.52], [-50, 0, 3, 1e4], [0, 7]]
EXTREME = [
    [5e-324, 1.7e308],
    [-1.7e308, 1.7e308],
    [1, 1 + 1e-15],
    [5e-324],
    [1.7e308],
    [0, 1e-130, 1e130],
]


def elements(drawing, tag, **attributes):
    found = ElementTree.fromstring(drawing.svg).iterfind(f".//{{*}}{tag}")
    return [element for element in found if attributes.items() <= element.attrib.items()]


def styled(drawing, style):
    return [path for path in elements(drawing, "path") if style in path.get("style", "")]


def points(path):
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d")), dtype=float)


def rows(drawing):
    return list(csv.reader(io.StringIO(drawing.csv)))[1:]


def test_a_reader_of_the_axes_recovers_the_data(study):
    finding = study("Theorem 1")
    drawing = study_plot(finding)
    labels = [text.text for text in elements(drawing, "text") if "anchor: end" in text.get("style")]
    grid = [line[0, 1] for line in map(points, styled(drawing, GRID)) if line[0, 1] == line[1, 1]]
    grid = [y for y in grid if 0 < y < drawing.height]
    ticks = dict(zip(labels, grid, strict=True))
    per_decade = ticks["10³"] - ticks["10²"]
    heights = points(styled(drawing, f"stroke: {BLUE}")[0])[:, 1]
    read_off = 100 * 10 ** ((heights - ticks["10²"]) / per_decade)
    assert read_off == pytest.approx(finding.series[0].mean, rel=0.01)


def test_a_study_shows_slopes_controls_bands_and_the_trivial_region(study):
    drawing = study_plot(study("Theorem 1"))
    assert "momle: slope 0.49 (0.45 to 0.54)" in drawing.svg
    assert "greedy (control)" in drawing.svg
    assert len(styled(drawing, "fill-opacity: 0.18")) == 2
    assert max(float(text.get("y", 0)) for text in elements(drawing, "text")) < drawing.height
    finding = study("Theorem 1")
    shade = study_figure(finding).axes[0].collections[-1].get_paths()[0]
    x, trivial = finding.bounds[1].x[2], finding.bounds[1].y[2]
    assert shade.contains_point((x, 2 * trivial)) and not shade.contains_point((x, trivial / 2))


def test_a_linear_plot_shows_a_reported_figure_as_no_bound(study):
    finding = study("Theorem 1")
    finding.linear, finding.series = True, finding.series[1:]
    finding.bounds[0].role = "reported"
    drawing = study_plot(finding)
    assert f"reported: {finding.bounds[0].name}" in drawing.svg
    heights = points(styled(drawing, f"stroke: {BLUE}")[0])[:, 1]
    assert np.corrcoef(heights, finding.series[0].mean)[0, 1] == pytest.approx(-1, abs=1e-3)


def test_a_curve_that_fails_below_its_bound_is_shown_against_the_scaled_bound(study):
    finding = study("Theorem 1", "inconsistent")
    finding.series = finding.series[1:]
    (series,), bound = finding.series, finding.bounds[0]
    series.role, series.constant = "subject", series.mean[-1] / bound.y[-1]
    assert "scaled" not in study_plot(finding).svg  # it crosses the bound, for all to see
    bound.y, series.constant = [100 * y for y in bound.y], series.constant / 100
    finding.bounds.insert(0, Bound(name="another", x=bound.x, y=[1e9 * x for x in bound.x]))
    curve, _, _, guide, _ = (line.get_ydata() for line in study_figure(finding).axes[0].lines)
    assert guide[0] == pytest.approx(curve[0]) and guide[-1] < curve[-1] / 10
    finding.outcome = "consistent"
    assert "scaled" not in study_plot(finding).svg


def test_a_study_is_a_figure_in_the_users_style(study, tmp_path):
    finding = study("Theorem 1", y_label="cost in $, or in $_")
    finding.series[1].name = "_$\\nothing$"
    with matplotlib.rc_context({"font.size": 17}):
        figure = study_figure(finding)
    (axes,) = figure.axes
    assert list(axes.lines[0].get_ydata()) == finding.series[0].mean
    assert (axes.get_yscale(), axes.xaxis.label.get_size()) == ("log", 17)
    assert axes.get_legend().get_texts()[1].get_text().startswith(finding.series[1].name)
    figure.savefig(tmp_path / "regret.pdf")
    assert (tmp_path / "regret.pdf").read_bytes().startswith(b"%PDF")

    own = Figure()
    left, right = own.subplots(1, 2)
    assert study_figure(finding, right) is own
    assert right.lines and not left.lines


def test_the_report_depends_on_neither_the_users_style_nor_the_plot_before(study):
    usual = study_plot(study("Theorem 1"))
    sides_plot([(-1.0, 2.0), (0.0, 3.0)], ("small", "large"), shaded=True)
    with matplotlib.rc_context({"font.size": 17, "text.usetex": True, "savefig.bbox": "tight"}):
        assert study_plot(study("Theorem 1")) == usual
        assert matplotlib.rcParams["font.size"] == 17


def test_a_report_without_a_plot_does_not_import_matplotlib(claim, results, tmp_path):
    program = (
        "import sys; from theorycheck.cli import main; main(sys.argv[1:], standalone_mode=False);"
        "print('matplotlib' in sys.modules)"
    )
    for scatter, is_imported in ([], "False"), ([(1, 2), (2, 3)], "True"):
        paper = results(claim("A", "refuted"), claim("B", uses=["A"], scatter=scatter))
        write_results(tmp_path / "results.json", paper)
        command = [sys.executable, "-c", program, "report", str(tmp_path)]
        assert subprocess.check_output(command, text=True).split()[-1] == is_imported


def test_a_figure_is_saved_with_its_data(study, tmp_path):
    finding = study("Theorem 1")
    file = write_figure(finding, tmp_path / "new" / "regret")
    assert ElementTree.parse(file).getroot().tag.endswith("svg")
    saved = csv.DictReader(file.with_suffix(".csv").read_text().splitlines())
    assert [float(r["mean"]) for r in saved if r["name"] == "momle"] == finding.series[0].mean


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("values", ORDINARY + EXTREME)
def test_an_axis_has_a_place_for_any_values(values, linear):
    axes = Figure().add_subplot()
    low, high = fit(axes, "y", values, "y", linear=linear)
    assert all(low < value < high for value in drawable(values) if not math.isnan(value))
    ticks = [tick for tick in axes.get_yticks() if low <= tick <= high]
    labels = axes.yaxis.get_major_formatter().format_ticks(ticks)
    assert 2 <= len(set(labels)) == len(labels) <= 9


def test_only_a_violation_falls_in_the_shade():
    drawing = sides_plot([(1.0, 2.0), (0.0, 3.0), (5.0, 4.0)], ("small", "large"), shaded=True)
    (x0, y0), (x1, y1), _ = points(styled(drawing, SHADE)[0])
    dots = points(styled(drawing, BLUE)[0])[::2]
    is_above = [bool(y < y0 + (x - x0) * (y1 - y0) / (x1 - x0)) for x, y in dots]
    assert is_above == [False, False, True]


def test_every_instance_has_its_dot():
    sides = [(float(small), float(large)) for small in range(1, 15) for large in range(15, 30)]
    (dots,) = styled(sides_plot(sides, ("small", "large"), shaded=True), BLUE)
    assert len(set(re.findall(r"M (\S+ \S+) L", dots.get("d")))) == len(sides)


@pytest.mark.parametrize(("density", "flow"), [(0.05, 0), (0.5, 1)])
def test_the_graph_puts_a_result_after_what_it_uses_and_boxes_apart(density, flow):
    rng = np.random.default_rng(0)
    labels = [f"L{n}" for n in range(25)]
    edges = [
        ("L0", "L1"),
        *(edge for edge in combinations(labels[1:], 2) if rng.random() < density),
    ]
    vertices = {label: Vertex(label, "no check", "none") for label in labels}
    vertices["L0"] = Vertex("L0", "bad", "refuted")
    drawing = dependency_graph(vertices, edges)
    at = {
        text.text.split()[-1]: (float(text.get("x")), float(text.get("y")))
        for text in elements(drawing, "text")
        if re.search(r"L\d", text.text or "")
    }
    assert at.keys() == {label for edge in edges for label in edge}
    assert all(at[used][flow] < at[user][flow] for used, user in edges)
    assert all(math.dist(a, b) > 15 for a, b in combinations(at.values(), 2))
    assert len(elements(drawing, "rect", fill=TONES["refuted"].fill)) == 2  # L0, and the key
    assert len(rows(drawing)) == len(edges)


def test_the_graph_allows_cycles():
    vertices = {label: Vertex(label, "survived", "survived") for label in "ABC"}
    drawing = dependency_graph(vertices, [("A", "B"), ("B", "C"), ("C", "A")])
    assert len(elements(drawing, "path", **{"stroke-dasharray": "2 2"})) == 1


def test_a_game_is_drawn_with_its_reachable_moves(sample):
    game = sample.claims[0].witness["game"] | {"initial": ["1", "0"]}
    assert rows(game_diagram(game)) == [
        ["0", "0", "action (·, 0)", "0"],
        ["0", "0", "action (·, 1)", "1"],
    ]


def test_a_relay_is_drawn_too():
    moves = [[["1", "0"], ["1/4", "3/4"]]]
    drawing = game_diagram({"initial": ["0", "1"], "moves": moves, "replies": moves * 2})
    assert "opponent plays 1: 3/4" in drawing.svg
    assert ["0", "1", "action 1: 3/4", "1"] in rows(drawing)


def test_what_is_not_a_small_game_is_not_drawn(sample):
    game = sample.claims[0].witness["game"]
    assert game_diagram(game | {"initial": ["1", "0", "0"]}) is None
    assert game_diagram(game | {"emissions": [["1"], ["1", "0"]]}) is None
    assert (
        game_diagram(game | {part: game[part] * 9 for part in ("emissions", "transitions")}) is None
    )
