"""Laying out a route from the graph that runs: in rows, so that only a loop's edge points upwards."""

import textwrap
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

from copydesk.approval.stage import Stage
from copydesk.flows.routes import route
from copydesk.graph import END, START
from copydesk.graph.drawing import Drawing, Edge

ROW, HEIGHT, GAP, LETTER, MARGIN = 58, 28, 12, 7.2, 12

# Each stage's route and node. Any other stage is itself the name of a node in the publish route.
_PLACES = {
    Stage.BRIEFED: ("draft", "draft"),
    Stage.DRAFTED: ("draft", "rules"),
    Stage.REJECTED: ("draft", "reject"),
    Stage.CHECKED: ("draft", "approve"),
    Stage.APPROVED: ("publish", "gate"),
}


@dataclass(eq=False)
class Box:
    """A node, an edge's label, or a bend where an edge passes through a row."""

    kind: Literal["node", "end", "label", "bend"]
    name: str
    row: int
    lines: list[str]
    x: float = 0
    neighbours: list["Box"] = field(default_factory=list)

    @property
    def width(self) -> float:
        longest = max(map(len, self.lines), default=0)
        return round(longest * LETTER + 18 if self.kind in ("node", "end") else longest * LETTER * 0.85)

    @property
    def y(self) -> float:
        return MARGIN + HEIGHT / 2 + self.row * ROW


class Line(NamedTuple):
    edge: Edge
    path: str


class Diagram(NamedTuple):
    name: str
    boxes: list[Box]
    lines: list[Line]
    width: int
    height: int
    here: str | None = None


def diagrams_for(stage: Stage) -> list[Diagram]:
    """The route that the post is on, with its place, and then the other."""
    name, node = _PLACES.get(stage, ("publish", stage.value))
    other = "publish" if name == "draft" else "draft"
    return [_diagram(name)._replace(here=node), _diagram(other)]


@cache
def _diagram(name: str) -> Diagram:
    return lay_out(name, route(name).get_graph())


def lay_out(name: str, drawing: Drawing) -> Diagram:
    rows = _rows(drawing)
    boxes: dict[object, Box] = {
        node: Box("end" if node in (START, END) else "node", node, rows[node], [node.strip("_")])
        for node in drawing.nodes
    }
    chains = {edge: _chain(edge, boxes) for edge in drawing.edges}
    for chain in chains.values():
        for one, other in pairwise(chain):
            if other not in one.neighbours:
                one.neighbours.append(other)
                other.neighbours.append(one)
    placed = list(boxes.values())
    _spread(placed)
    width = round(max(box.x + box.width / 2 for box in placed) + MARGIN)
    height = round(max(box.y for box in placed) + HEIGHT / 2 + MARGIN)
    return Diagram(name, placed, [Line(edge, _path(chain)) for edge, chain in chains.items()], width, height)


def _rows(drawing: Drawing) -> dict[str, int]:
    """Each node lies below the longest way to it that has no loop. A label takes a row of its own."""
    rows: dict[str, int] = {}

    def descend(node: str, row: int, above: frozenset[str]) -> None:
        if node not in above and row > rows.get(node, -1):
            rows[node] = row
            for edge in drawing.edges:
                if edge.source == node:
                    descend(edge.target, row + (2 if edge.data else 1), above | {node})

    descend(START, 0, frozenset())
    return rows


def _chain(edge: Edge, boxes: dict[object, Box]) -> list[Box]:
    """Edges of one kind that are bound for one node share their bends."""
    source, target = boxes[edge.source], boxes[edge.target]
    step = 1 if target.row > source.row else -1
    chain = [source]
    for row in range(source.row + step, target.row, step):
        if edge.data and row == source.row + step:
            chain.append(boxes.setdefault(edge, Box("label", "", row, textwrap.wrap(edge.data, 12))))
        else:
            chain.append(boxes.setdefault((edge.target, edge.conditional, row), Box("bend", "", row, [])))
    return [*chain, target]


def _spread(boxes: list[Box]) -> None:
    """Sweep down and up, moving each box towards its neighbours in the row just placed."""
    rows: dict[int, list[Box]] = defaultdict(list)
    for box in sorted(boxes, key=lambda box: box.row):
        rows[box.row].append(box)
    for sides in [(-1,), (1,)] * 3 + [(-1,)] + [(-1, 1)] * 6:
        for number in sorted(rows, reverse=sides == (1,)):
            wanted = {
                box: fmean([near.x for near in box.neighbours if near.row - number in sides] or [box.x])
                for box in rows[number]
            }
            rows[number].sort(key=wanted.__getitem__)
            _pack(rows[number], wanted)
    left = min(box.x - box.width / 2 for box in boxes)
    for box in boxes:
        box.x = round(box.x - left + MARGIN)


def _pack(row: list[Box], wanted: dict[Box, float]) -> None:
    """Halfway between pushing overlaps to the right and pushing them to the left."""
    right, left = [wanted[box] for box in row], [wanted[box] for box in row]
    apart = [(one.width + other.width) / 2 + GAP for one, other in pairwise(row)]
    for at, room in enumerate(apart):
        right[at + 1] = max(right[at + 1], right[at] + room)
    for at, room in reversed(list(enumerate(apart))):
        left[at] = min(left[at], left[at + 1] - room)
    for box, *both in zip(row, left, right, strict=True):
        box.x = fmean(both)


def _path(chain: list[Box]) -> str:
    down = 1 if chain[-1].row > chain[0].row else -1
    parts = []
    for one, other in pairwise(chain):
        x1, y1 = _port(one, other, down), one.y + down * HEIGHT / 2
        x2, y2 = _port(other, one, down), other.y - down * HEIGHT / 2
        middle = (y1 + y2) / 2
        start = "L" if one.kind == "bend" else "M"
        parts.append(
            f"{start}{x1:.0f} {y1:.0f}C{x1:.0f} {middle:.0f} {x2:.0f} {middle:.0f} {x2:.0f} {y2:.0f}"
        )
    return "".join(parts)


def _port(box: Box, towards: Box, down: int) -> float:
    """Edges fan out along a node's side, and one that goes back keeps clear of one that comes down."""
    if box.kind in ("bend", "label"):
        return box.x
    lean, reach = (towards.x - box.x) / 5, box.width / 2 - 9
    if down < 0:
        lean += 14 if lean >= 0 else -14
    return box.x + max(-reach, min(reach, lean))
