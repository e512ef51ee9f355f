"""Places a picture's cards and arrows with Graphviz. It is given ids and sizes, and never users' text."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygraphviz

from doxa.formats.views.words import Arrow

WIDTH, HEIGHT = 240, 92  # of a card, in pixels
_PAGE = 1_400  # a wider group is turned upright, if that makes it narrower
_DPI = 72

Point = tuple[float, float]


@dataclass(frozen=True)
class Curve:
    arrow: Arrow
    path: str  # as SVG writes it
    middle: Point


@dataclass(frozen=True)
class Group:
    """Items that are linked with each other, and with no others."""

    width: float
    height: float
    corners: dict[str, Point]
    curves: list[Curve]


def groups(ids: Sequence[str], arrows: Sequence[Arrow]) -> list[Group]:
    """In the order of their first ids. An item with no link is in none."""
    joined = {id: {id} for id in ids}
    for arrow in arrows:
        both = joined[arrow.origin] | joined[arrow.target]
        joined |= dict.fromkeys(both, both)
    found = []
    for members in dict.fromkeys(frozenset(joined[id]) for id in ids if len(joined[id]) > 1):
        own = [id for id in ids if id in members], [each for each in arrows if each.origin in members]
        group = _placed(*own, "RL")
        found.append(
            group if group.width <= _PAGE else min(group, _placed(*own, "BT"), key=lambda each: each.width)
        )
    return found


def _placed(ids: Sequence[str], arrows: Sequence[Arrow], direction: str) -> Group:
    gap = 1.3 if direction == "RL" else 0.7
    graph = pygraphviz.AGraph(
        directed=True, rankdir=direction, ranksep=gap, nodesep=0.25, nslimit=5, mclimit=0.5
    )
    graph.add_nodes_from(ids, label="", shape="box", fixedsize=True, width=WIDTH / _DPI, height=HEIGHT / _DPI)
    graph.add_edges_from([(each.origin, each.target) for each in arrows], dir="none")
    graph.layout("dot")
    *_, width, height = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return x, round(height - y, 1)

    centres = {id: point(graph.get_node(id).attr["pos"]) for id in ids}
    curves = []
    for arrow in arrows:
        points = list(map(point, graph.get_edge(arrow.origin, arrow.target).attr["pos"].split()))
        start, *rest = (f"{x},{y}" for x, y in points)
        (x1, y1), (x2, y2) = points[(len(points) - 1) // 2], points[len(points) // 2]
        curves.append(Curve(arrow, f"M{start} C{' '.join(rest)}", ((x1 + x2) / 2, (y1 + y2) / 2)))
    return Group(
        width, height, {id: (x - WIDTH / 2, y - HEIGHT / 2) for id, (x, y) in centres.items()}, curves
    )
