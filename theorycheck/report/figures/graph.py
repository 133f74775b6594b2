"""Which result uses which, as a layered graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from theorycheck.report.figures.drawing import Drawing, Point, Sheet, printable, text_width
from theorycheck.report.palette import TONES

Edge = tuple[str, str]
#: A result's label and a layer: its box, or further on a place that its arrows pass through.
Stop = tuple[str, int]

BOX_HEIGHT, FONT = 13, 8
#: Between layers.
LEAST_GAP, MOST_GAP = 26, 55
PAGE_WIDTH, PAGE_HEIGHT = 480, 620


@dataclass(frozen=True)
class Vertex:
    #: Short enough for a box.
    name: str
    standing: str
    tone: str
    #: Where its box leads, what it says when pointed at, and the labels that it then lights up.
    anchor: str = ""
    title: str = ""
    falls: Sequence[str] = ()


def dependency_graph(vertices: Mapping[str, Vertex], edges: Sequence[Edge]) -> Drawing:
    """An edge runs from a result to one that uses it. Results without edges are left out.

    The graph reads to the right, or downwards if that fits a page better.
    """
    drawings = [_drawn(vertices, edges, down) for down in (False, True)]
    return min(drawings, key=lambda d: max(1, d.width / PAGE_WIDTH, d.height / PAGE_HEIGHT))


def _drawn(vertices: Mapping[str, Vertex], edges: Sequence[Edge], down: bool) -> Drawing:
    forward, backward = _without_cycles(edges)
    layer = _layers(forward)
    links = _links(forward, layer)
    words = {label: f"{TONES[v.tone].mark} {v.name}".strip() for label, v in vertices.items()}
    widths = {label: text_width(words[label], FONT) + 8 for label in layer}

    # Each layer has a depth along the flow, and each stop takes some room across it.
    stops: list[list[Stop]] = [[] for _ in range(max(layer.values()) + 1)]
    order = list(vertices)
    room: dict[Stop, float] = {}
    for label, index in sorted(
        {s for link in links for s in link}, key=lambda s: order.index(s[0])
    ):
        stops[index].append((label, index))
        size = widths[label] if down else BOX_HEIGHT
        room[label, index] = size + 6 if layer[label] == index else 5
    depths = [
        BOX_HEIGHT if down else max(widths[label] for label in layer if layer[label] == index)
        for index in range(len(stops))
    ]
    across = _places(stops, list(links), room)
    spare = (PAGE_HEIGHT / 2 if down else PAGE_WIDTH) - 2 - sum(depths)
    gap = min(max(spare / (len(depths) - 1), LEAST_GAP), MOST_GAP)

    def at(stop: Stop, share: float) -> Point:
        """A point of a stop: share 0 is where arrows arrive, and 1 where they leave."""
        index = stop[1]
        along = 1 + sum(depths[:index]) + gap * index + share * depths[index]
        return (across[stop], along) if down else (along, across[stop])

    number = {label: str(index) for index, label in enumerate(vertices)}

    def numbers(labels: Sequence[str]) -> str:
        return " ".join(number[label] for label in labels)

    sheet = Sheet()
    for (start, end), users in links.items():
        colour = (
            "#c98a63" if vertices[start[0]].tone in ("refuted", "reading", "step") else "#9a9a9a"
        )
        is_box = layer[end[0]] == end[1]
        with sheet.inside("g", data_from=number[start[0]], data_to=numbers(users)):
            sheet.link(at(start, 1), at(end, 0), colour, head=is_box, down=down)
            if not is_box:
                sheet.line([at(end, 0), at(end, 1)], colour, 0.6)
    for used, user in backward:
        with sheet.inside("g", data_from=number[used], data_to=number[user]):
            ends = [at((label, layer[label]), 0.5) for label in (used, user)]
            sheet.line(ends, "#9a9a9a", 0.6, dash="2 2")
    for label in sorted(layer, key=lambda label: (layer[label], across[label, layer[label]])):
        vertex, index = vertices[label], layer[label]
        width = widths[label] if down else depths[index]
        lights = {"data_box": number[label], "data_falls": numbers(vertex.falls)}
        with sheet.inside("a", href=f"#{vertex.anchor}", **lights):
            sheet.add("title").text = printable(vertex.title)
            _box(sheet, at((label, index), 0.5), width, words[label], vertex.tone)

    length = sum(depths) + gap * (len(depths) - 1) + 2
    breadth = max(across[stop] + room[stop] / 2 for stop in room)
    width, height = (breadth, length) if down else (length, breadth)
    width = max(width, 200)
    height = _key(sheet, [vertices[label] for label in layer], height + 18, width)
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


def _layers(edges: Sequence[Edge]) -> dict[str, int]:
    """Each result comes after all that it uses, and a source just before its first user."""
    layer = {label: 0 for edge in edges for label in edge}
    while late := [(used, user) for used, user in edges if layer[user] <= layer[used]]:
        for used, user in late:
            layer[user] = max(layer[user], layer[used] + 1)
    for source in layer.keys() - {user for _, user in edges}:
        layer[source] = min(layer[user] for used, user in edges if used == source) - 1
    return layer


def _links(edges: Sequence[Edge], layer: Mapping[str, int]) -> dict[tuple[Stop, Stop], list[str]]:
    """Edges cut into lengths of one layer, each with where it leads in the end.

    Those from one result share a track.
    """
    links = defaultdict(list)
    for used, user in edges:
        track = [(used, index) for index in range(layer[used], layer[user])]
        for link in zip(track, [*track[1:], (user, layer[user])], strict=True):
            links[link].append(user)
    return dict(sorted(links.items()))


def _places(
    stops: list[list[Stop]], links: list[tuple[Stop, Stop]], room: Mapping[Stop, float]
) -> dict[Stop, float]:
    """Move each stop towards its neighbours, layer by layer and back again."""
    neighbours = defaultdict(list)
    for start, end in links:
        neighbours[start].append(end)
        neighbours[end].append(start)
    place = {stop: 18.0 * row for layer in stops for row, stop in enumerate(layer)}
    for layer in (stops + stops[::-1]) * 15:
        # The slight pull towards 0 keeps parts that are not connected from drifting apart.
        wished = {stop: 0.95 * fmean(place[other] for other in neighbours[stop]) for stop in layer}
        place |= _spread(sorted(layer, key=wished.__getitem__), wished, room)
    least = min(place[stop] - room[stop] / 2 for stop in place)
    return {stop: value - least for stop, value in place.items()}


def _spread(
    layer: list[Stop], wished: Mapping[Stop, float], room: Mapping[Stop, float]
) -> dict[Stop, float]:
    """The places nearest to those wished that keep the order and leave room: adjacent pooling."""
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


def _box(sheet: Sheet, centre: Point, width: float, words: str, tone: str) -> None:
    look, (x, y) = TONES[tone], centre
    shape = {"x": x - width / 2, "y": y - BOX_HEIGHT / 2, "width": width, "height": BOX_HEIGHT}
    sheet.add("rect", **shape, rx=2, fill=look.fill, stroke=look.edge, stroke_width=0.7)
    sheet.text((x, y + 2.7), words, FONT, text_anchor="middle", fill=look.ink)


def _key(sheet: Sheet, vertices: list[Vertex], y: float, width: float) -> float:
    """Say what each tone stands for. Returns the height of the whole drawing."""
    x = 1.0
    for tone, look in TONES.items():
        meanings = sorted({vertex.standing for vertex in vertices if vertex.tone == tone})
        for meaning in meanings:
            needed = 24 + text_width(meaning, FONT) * 0.9
            if x + needed > width:
                x, y = 1.0, y + BOX_HEIGHT + 3
            _box(sheet, (x + 7, y), 14, look.mark, tone)
            sheet.text((x + 18, y + 2.7), meaning, FONT)
            x += needed
    return y + BOX_HEIGHT / 2 + 2
