"""Places a picture's cards and arrows with Graphviz. It is given ids and sizes, and never users' text."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pygraphviz

from doxa.formats.views.words import Arrow

WIDTH, HEIGHT = 240, 92  # of a card, in pixels
_GAP = 16  # between the cards of a bundle, and around them
_BUNDLED = 4  # leaves from which those with the same link share a frame and one arrow
_COLUMNS = 3
_PAGE = 1_400  # a wider group is turned upright, if that makes it narrower
_DPI = 72

Point = tuple[float, float]


@dataclass(frozen=True)
class Curve:
    arrow: Arrow
    path: str  # as SVG writes it
    label: Point


@dataclass(frozen=True)
class Group:
    """Items that are linked with each other, and with no others."""

    width: float
    height: float
    corners: dict[str, Point]
    frames: list[tuple[Point, Point]]  # the corner and the size of each bundle
    curves: list[Curve]


def groups(ids: Sequence[str], arrows: Sequence[Arrow]) -> list[Group]:
    """In the order of their first ids. An item with no link is in none."""
    joined = {id: {id} for id in ids}
    for arrow in arrows:
        both = joined[arrow.origin] | joined[arrow.target]
        joined |= dict.fromkeys(both, both)
    found = []
    for members in dict.fromkeys(frozenset(joined[id]) for id in ids if len(joined[id]) > 1):
        own = _bundled(
            [id for id in ids if id in members], [each for each in arrows if each.origin in members]
        )
        group = _placed(*own, upright=False)
        found.append(
            group
            if group.width <= _PAGE
            else min(group, _placed(*own, upright=True), key=lambda each: each.width)
        )
    return found


def _bundled(ids: Sequence[str], arrows: Sequence[Arrow]) -> tuple[dict[str, list[str]], list[Arrow]]:
    """The cards of each box, under the id of its first, and the arrows between boxes."""
    degrees = Counter(id for each in arrows for id in (each.origin, each.target))
    alike: defaultdict[Arrow, list[str]] = defaultdict(list)
    for arrow in arrows:
        if degrees[arrow.origin] == 1:
            alike[replace(arrow, origin="")].append(arrow.origin)
        elif degrees[arrow.target] == 1:
            alike[replace(arrow, target="")].append(arrow.target)
    bundles = {leaves[0]: leaves for leaves in alike.values() if len(leaves) >= _BUNDLED}
    inside = {id for leaves in bundles.values() for id in leaves[1:]}
    boxes = {id: bundles.get(id, [id]) for id in ids if id not in inside}
    return boxes, [each for each in arrows if inside.isdisjoint((each.origin, each.target))]


def _size(cards: int) -> Point:
    if cards == 1:
        return WIDTH, HEIGHT
    return _COLUMNS * (WIDTH + _GAP) + _GAP, math.ceil(cards / _COLUMNS) * (HEIGHT + _GAP) + _GAP


def _placed(boxes: Mapping[str, list[str]], arrows: Sequence[Arrow], *, upright: bool) -> Group:
    gap = 50 if upright else 94  # between ranks, where the labels go
    graph = pygraphviz.AGraph(
        directed=True,
        rankdir="BT" if upright else "RL",
        ranksep=gap / _DPI,
        nodesep=0.3,
        nslimit=5,
        mclimit=0.5,
    )
    for id, cards in boxes.items():
        width, height = _size(len(cards))
        graph.add_node(id, label="", shape="box", fixedsize=True, width=width / _DPI, height=height / _DPI)
    graph.add_edges_from([(each.origin, each.target) for each in arrows], dir="none")
    graph.layout("dot")
    *_, right, top = map(float, graph.graph_attr["bb"].split(","))
    group = Group(right, top, {}, [], [])

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return x, round(top - y, 1)

    for id, cards in boxes.items():
        (x, y), (width, height) = point(graph.get_node(id).attr["pos"]), _size(len(cards))
        x, y = x - width / 2, y - height / 2
        if len(cards) > 1:
            group.frames.append(((x, y), (width, height)))
            x, y = x + _GAP, y + _GAP
        for place, card in enumerate(cards):
            row, column = divmod(place, _COLUMNS)
            group.corners[card] = x + column * (WIDTH + _GAP), y + row * (HEIGHT + _GAP)
    for arrow in arrows:
        points = list(map(point, graph.get_edge(arrow.origin, arrow.target).attr["pos"].split()))
        start, *rest = (f"{x},{y}" for x, y in points)
        group.curves.append(
            Curve(arrow, f"M{start} C{' '.join(rest)}", _label(points, int(upright), gap / 2))
        )
    return group


def _label(points: Sequence[Point], axis: int, distance: float) -> Point:
    """On the curve, just after its start: further on, it could seem to join the cards that it passes."""
    on_curve = (
        _bezier(points[at : at + 4], step / 20) for at in range(0, len(points) - 1, 3) for step in range(21)
    )
    beyond = (each for each in on_curve if abs(each[axis] - points[0][axis]) >= distance - 3)
    return next(beyond, points[len(points) // 2])


def _bezier(controls: Sequence[Point], t: float) -> Point:
    weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
    x, y = (
        sum(weight * each[axis] for weight, each in zip(weights, controls, strict=True)) for axis in (0, 1)
    )
    return x, y
