"""A graph as nodes and edges to draw, and as Mermaid."""

import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from copydesk.graph.plan import END, START, Plan

KEYWORD = re.compile(
    r"end|graph|flowchart|subgraph|direction|style|linkStyle|class|classDef|click|call|href|default"
    r"|interpolate|accTitle|accDescr|_self|_blank|_parent|_top"
)


class Node(NamedTuple):
    id: str
    name: str
    data: Any
    metadata: dict[str, str] | None


class Edge(NamedTuple):
    source: str
    target: str
    data: str | None = None
    conditional: bool = False


class Drawing(NamedTuple):
    nodes: dict[str, Node]
    edges: list[Edge]

    def draw_mermaid(self) -> str:
        """Fixed edges are solid and conditional ones dashed; a pause is noted in its node."""
        ids = _mermaid_ids(self.nodes)
        lines = [f"{ids[name]}{_shape(node)}" for name, node in self.nodes.items()]
        for edge in self.edges:
            arrow = "-.->" if edge.conditional else "-->"
            label = f'|"{_escape(edge.data)}"|' if edge.data else ""
            lines.append(f"{ids[edge.source]} {arrow}{label} {ids[edge.target]}")
        return "graph TD\n" + "".join(f"    {line}\n" for line in lines)


def draw(plan: Plan) -> Drawing:
    edges = list(dict.fromkeys(_edges(plan)))
    sources = {edge.source for edge in edges}
    edges += [Edge(name, END) for name in plan.nodes if name not in sources]
    nodes = {START: Node(START, START, None, None)}
    for name, action in plan.nodes.items():
        sides = {"before": plan.pause_before, "after": plan.pause_after}
        pauses = ",".join(side for side, names in sides.items() if name in names)
        nodes[name] = Node(name, name, action.function, {"__interrupt": pauses} if pauses else None)
    nodes[END] = Node(END, END, None, None)
    return Drawing(nodes, sorted(edges, key=lambda edge: (edge.source, edge.target)))


def _edges(plan: Plan) -> Iterator[Edge]:
    for source, targets in plan.edges.items():
        yield from (Edge(source, target) for target in targets)
    for join in plan.joins.values():
        yield from (Edge(source, join.target) for source in join.sources)
    for source, branches in plan.branches.items():
        for branch in branches:
            for label, target in (branch.paths or {name: name for name in [*plan.nodes, END]}).items():
                yield Edge(source, target, None if label == target else str(label), conditional=True)


def _mermaid_ids(names: Collection[str]) -> dict[str, str]:
    ids: dict[str, str] = {}
    for name in names:
        id = re.sub(r"[^A-Za-z0-9_]|^(?=\d)|^$", "_", name)
        while KEYWORD.fullmatch(id) or id in ids.values() or (id != name and id in names):
            id += "_"
        ids[name] = id
    return ids


def _shape(node: Node) -> str:
    if node.name in (START, END):
        return f'(["{node.name.strip("_").upper()}"])'
    pauses = (node.metadata or {}).get("__interrupt", "").replace(",", " and ")
    note = f"<br/>pause {pauses}" if pauses else ""
    return f'["{_escape(node.name) or " "}{note}"]'


def _escape(label: str) -> str:
    # Mermaid takes "direction TB" for a statement even between quotes.
    return re.sub(r"[^\w -]|(?<=direction) ", lambda match: f"#{ord(match[0])};", label)
