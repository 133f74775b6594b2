"""Which result uses which, as a layered graph that reads from left to right."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from theorycheck.report.figures.drawing import Drawing, Sheet, shortened, text_width
from theorycheck.report.palette import TONES

Edge = tuple[str, str]
#: A result's label and a column: its box, or further right a place that its arrows pass through.
Stop = tuple[str, int]

BOX_HEIGHT, FONT, COLUMN_GAP = 13, 8, 26
_ABBREVIATIONS = {
    "Algorithm": "Alg.",
    "Appendix": "App.",
    "Assumption": "Assn.",
    "Corollary": "Cor.",
    "Definition": "Def.",
    "Equation": "Eq.",
    "Proposition": "Prop.",
    "Theorem": "Thm.",
}


@dataclass(frozen=True)
class Vertex:
    standing: str
    tone: str


def dependency_graph(vertices: Mapping[str, Vertex], edges: Sequence[Edge]) -> Drawing:
    """An edge runs from a result to one that uses it. Results without edges are left out."""
    forward, backward = _without_cycles(edges)
    column = _columns(forward)
    links = _links(forward, column)
    stops: list[list[Stop]] = [[] for _ in range(max(column.values()) + 1)]
    order = list(vertices)
    for stop in sorted({stop for link in links for stop in link}, key=lambda s: order.index(s[0])):
        stops[stop[1]].append(stop)
    y = _heights(stops, links, column)

    names = {label: _name(label, vertices[label].tone) for label in column}
    widths = [
        max(text_width(names[label], FONT) + 8 for label in column if column[label] == index)
        for index in range(len(stops))
    ]
    lefts = [1 + sum(widths[:index]) + COLUMN_GAP * index for index in range(len(stops))]

    sheet = Sheet()
    for start, end in links:
        is_refuted = vertices[start[0]].tone in ("refuted", "step")
        colour = "#c98a63" if is_refuted else "#9a9a9a"
        is_box = column[end[0]] == end[1]
        source = (lefts[start[1]] + widths[start[1]], y[start])
        sheet.link(source, (lefts[end[1]], y[end]), colour, head=is_box)
        if not is_box:
            sheet.line([(lefts[end[1]] + dx, y[end]) for dx in (0, widths[end[1]])], colour, 0.6)
    for used, user in backward:
        ends = [(lefts[column[v]] + 4, y[v, column[v]] + BOX_HEIGHT / 2) for v in (used, user)]
        sheet.line(ends, "#9a9a9a", 0.6, dash="2 2")
    for label, index in column.items():
        _box(
            sheet, lefts[index], y[label, index], widths[index], names[label], vertices[label].tone
        )

    width = max(lefts[-1] + widths[-1] + 1, 240)
    height = _key(sheet, [vertices[label] for label in column], max(y.values()) + 26, width)
    data = [(user, vertices[user].standing, used, vertices[used].standing) for used, user in edges]
    return sheet.finish(width, height, [("result", "standing", "uses", "its standing"), *data])


def _without_cycles(edges: Sequence[Edge]) -> tuple[list[Edge], list[Edge]]:
    """The edges to draw as arrows, and those that would close a cycle.

    An edge that a longer path implies is in neither list.
    """
    beyond: dict[str, set[str]] = defaultdict(set)
    forward, backward = [], []
    for used, user in edges:
        if used in beyond[user]:
            backward.append((used, user))
            continue
        forward.append((used, user))
        gained = {user} | beyond[user]
        for earlier in [used, *(label for label, later in beyond.items() if used in later)]:
            beyond[earlier] |= gained
    needed = [(a, c) for a, c in forward if not any(c in beyond[b] for b in list(beyond[a]))]
    return needed, backward


def _columns(edges: Sequence[Edge]) -> dict[str, int]:
    """Each result stands right of all that it uses, and a source just left of its first user."""
    column = {label: 0 for edge in edges for label in edge}
    while late := [(used, user) for used, user in edges if column[user] <= column[used]]:
        for used, user in late:
            column[user] = max(column[user], column[used] + 1)
    for source in column.keys() - {user for _, user in edges}:
        column[source] = min(column[user] for used, user in edges if used == source) - 1
    return column


def _links(edges: Sequence[Edge], column: Mapping[str, int]) -> list[tuple[Stop, Stop]]:
    """Edges cut into lengths of one column. Those from one result share a track."""
    links = set()
    for used, user in edges:
        track = [(used, index) for index in range(column[used], column[user])]
        links |= set(zip(track, [*track[1:], (user, column[user])], strict=True))
    return sorted(links)


def _heights(
    stops: list[list[Stop]], links: list[tuple[Stop, Stop]], column: Mapping[str, int]
) -> dict[Stop, float]:
    """Move each stop towards its neighbours, column by column and back again."""
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    room = {stop: BOX_HEIGHT + 5 if column[stop[0]] == stop[1] else 4 for stop in neighbours}
    y = {stop: 18.0 * row for layer in stops for row, stop in enumerate(layer)}
    for layer in (stops + stops[::-1]) * 15:
        wished = {stop: fmean(y[other] for other in neighbours[stop]) for stop in layer}
        y |= _spread(sorted(layer, key=wished.__getitem__), wished, room)
    top = min(y.values()) - BOX_HEIGHT / 2 - 1
    return {stop: height - top for stop, height in y.items()}


def _spread(
    layer: list[Stop], wished: Mapping[Stop, float], room: Mapping[Stop, int]
) -> dict[Stop, float]:
    """The heights nearest to those wished that keep the order and leave room: adjacent pooling."""
    offset: dict[Stop, float] = {}
    taken = 0.0
    pools: list[list[Stop]] = []

    def level(pool: list[Stop]) -> float:
        return fmean(wished[stop] - offset[stop] for stop in pool)

    for stop in layer:
        offset[stop] = taken + room[stop] / 2
        taken += room[stop]
        pools.append([stop])
        while len(pools) > 1 and level(pools[-2]) > level(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return {stop: level(pool) + offset[stop] for pool in pools for stop in pool}


def _name(label: str, tone: str) -> str:
    words = [_ABBREVIATIONS.get(word, word) for word in label.split()]
    return f"{TONES[tone].mark} {shortened(' '.join(words), 20)}".strip()


def _box(sheet: Sheet, x: float, y: float, width: float, words: str, tone: str) -> None:
    look = TONES[tone]
    shape = {"x": x, "y": y - BOX_HEIGHT / 2, "width": width, "height": BOX_HEIGHT, "rx": 2}
    sheet.add("rect", **shape, fill=look.fill, stroke=look.edge, stroke_width=0.7)
    sheet.text((x + width / 2, y + 2.7), words, FONT, text_anchor="middle", fill=look.ink)


def _key(sheet: Sheet, vertices: list[Vertex], y: float, width: float) -> float:
    """Say what each tone stands for. Returns the height of the whole drawing."""
    x = 1.0
    for tone, look in TONES.items():
        meanings = sorted({vertex.standing for vertex in vertices if vertex.tone == tone})
        for meaning in meanings:
            needed = 24 + text_width(meaning, FONT) * 0.9
            if x + needed > width:
                x, y = 1.0, y + BOX_HEIGHT + 3
            _box(sheet, x, y, 14, look.mark, tone)
            sheet.text((x + 18, y + 2.7), meaning, FONT)
            x += needed
    return y + BOX_HEIGHT / 2 + 2
