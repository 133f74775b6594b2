import csv
import io
import math
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from theorycheck.report.figures import write_figure
from theorycheck.report.figures.axes import Axis
from theorycheck.report.figures.game import game_diagram
from theorycheck.report.figures.graph import Vertex, dependency_graph
from theorycheck.report.figures.plots import sides_plot, study_plot
from theorycheck.report.palette import BLUE, SHADE, TONES

ORDINARY = [[], [0], [5], [0, 1e-9, 1], [-3, 2], [-2, -1], [0.31, 0.52]]
EXTREME = [[5e-324, 1.7e308], [-1.7e308, 1.7e308], [1, 1 + 1e-15], [5e-324], [1.7e308]]


def elements(drawing, tag, **attributes):
    found = ElementTree.fromstring(drawing.svg).iterfind(f"{{*}}{tag}")
    return [element for element in found if attributes.items() <= element.attrib.items()]


def points(path):
    return np.array(re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d")), dtype=float)


def rows(drawing):
    return list(csv.reader(io.StringIO(drawing.csv)))[1:]


def test_a_reader_of_the_axes_recovers_the_data(study):
    finding = study("Theorem 1")
    drawing = study_plot(finding)
    ticks = {
        tick.text: float(tick.get("y")) - 3
        for tick in elements(drawing, "text", **{"text-anchor": "end"})
    }
    per_decade = ticks["10³"] - ticks["10²"]
    heights = points(elements(drawing, "path", stroke=BLUE)[0])[:, 1]
    read_off = 100 * 10 ** ((heights - ticks["10²"]) / per_decade)
    assert read_off == pytest.approx(finding.series[0].mean, rel=0.01)


def test_a_study_shows_slopes_controls_bands_and_the_trivial_region(study):
    drawing = study_plot(study("Theorem 1"))
    assert "momle: slope 0.49 (0.45 to 0.54)" in drawing.svg
    assert "greedy (control)" in drawing.svg
    assert len(elements(drawing, "path", **{"fill-opacity": "0.18"})) == 2
    shade = points(elements(drawing, "path", fill=SHADE)[0])
    assert shade[-1, 1] < shade[:-2, 1].min()  # the shade lies above the trivial curve


def test_a_linear_plot_shows_a_reported_figure_as_no_bound(study):
    finding = study("Theorem 1")
    finding.linear, finding.series = True, finding.series[1:]
    finding.bounds[0].role = "reported"
    drawing = study_plot(finding)
    assert f"reported: {finding.bounds[0].name}" in drawing.svg
    heights = points(elements(drawing, "path", stroke=BLUE)[0])[:, 1]
    assert np.corrcoef(heights, finding.series[0].mean)[0, 1] == pytest.approx(-1, abs=1e-3)


def test_a_figure_is_saved_with_its_data(study, tmp_path):
    finding = study("Theorem 1")
    file = write_figure(finding, tmp_path / "new" / "regret")
    assert ElementTree.parse(file).getroot().tag.endswith("svg")
    saved = csv.DictReader(file.with_suffix(".csv").read_text().splitlines())
    assert [float(r["mean"]) for r in saved if r["name"] == "momle"] == finding.series[0].mean


@pytest.mark.parametrize("linear", [False, True])
@pytest.mark.parametrize("values", ORDINARY + EXTREME)
def test_an_axis_has_a_place_for_any_values(values, linear):
    axis = Axis(values, linear=linear)
    places = [axis.place(value) for value in values]
    assert places == sorted(places)
    assert all(0 < place < 1 for place in places)
    assert all(math.isfinite(place) for place, _ in axis.ticks())
    assert len({label for _, label in axis.ticks()}) == len(axis.ticks()) <= 9


def test_only_a_violation_falls_in_the_shade():
    drawing = sides_plot([(1.0, 2.0), (0.0, 3.0), (5.0, 4.0)], ("small", "large"), shaded=True)
    (x0, y0), (x1, y1), _ = points(elements(drawing, "path", fill=SHADE)[0])
    dots = points(elements(drawing, "path", stroke=BLUE)[0])
    assert [bool(y < y0 + (x - x0) * (y1 - y0) / (x1 - x0)) for x, y in dots] == [
        False,
        False,
        True,
    ]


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
