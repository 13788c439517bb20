"""Describing a graph, and checking the description."""

import inspect
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, Self, get_args, get_origin

from copydesk.graph.checkpoints import Saver
from copydesk.graph.plan import END, START, Action, Branch, Join, Plan
from copydesk.graph.runner import CompiledStateGraph
from copydesk.graph.state import Schema, State

Function = Callable[..., Any]
PathMap = Mapping[Any, str] | Sequence[str] | None
Pauses = Literal["*"] | Sequence[str] | None


class StateGraph(Generic[State]):
    """Nodes that read one shared state and return updates to it, and the edges between them."""

    def __init__(self, state_schema: type[State]) -> None:
        self._schema = Schema(state_schema)
        self._nodes: dict[str, Action] = {}
        self._edges: dict[str, list[str]] = {}
        self._branches: dict[str, list[Branch]] = {}
        self._joins: dict[str, Join] = {}

    def add_node(self, node: str | Function, action: Function | None = None) -> Self:
        """Add a node by name and function, or by a function alone, whose name it takes."""
        if not isinstance(node, str):
            return self.add_node(getattr(node, "__name__", type(node).__name__), node)
        if node in (START, END):
            raise ValueError(f"the node name {node!r} is reserved")
        if node in self._nodes:
            raise ValueError(f"there is already a node {node!r}")
        self._nodes[node] = _action(action, f"the node {node!r}")
        return self

    def add_edge(self, start_key: str | Sequence[str], end_key: str) -> Self:
        """Run `end_key` after `start_key`; or, given a list, once all of its nodes have run."""
        if isinstance(start_key, str):
            self._edges.setdefault(start_key, []).append(end_key)
        elif not start_key:
            raise ValueError(f"the join before {end_key!r} waits for no node")
        else:
            self._joins[repr((sorted(start_key), end_key))] = Join(frozenset(start_key), end_key)
        return self

    def add_conditional_edges(self, source: str, path: Function, path_map: PathMap = None) -> Self:
        """After `source`, run the node or nodes that the router `path` chooses."""
        router = _action(path, f"the router of {source!r}")
        self._branches.setdefault(source, []).append(Branch(router, _paths(path, path_map)))
        return self

    def set_entry_point(self, key: str) -> Self:
        return self.add_edge(START, key)

    def set_conditional_entry_point(self, path: Function, path_map: PathMap = None) -> Self:
        return self.add_conditional_edges(START, path, path_map)

    def set_finish_point(self, key: str) -> Self:
        return self.add_edge(key, END)

    def compile(
        self,
        checkpointer: Saver | None = None,
        *,
        interrupt_before: Pauses = None,
        interrupt_after: Pauses = None,
    ) -> CompiledStateGraph[State]:
        """Check the graph and make it runnable. Later changes to the builder do not reach the result."""
        self._check_edges()
        plan = Plan(
            self._schema,
            dict(self._nodes),
            {source: list(targets) for source, targets in self._edges.items()},
            {source: list(branches) for source, branches in self._branches.items()},
            dict(self._joins),
            self._pauses("interrupt_before", interrupt_before),
            self._pauses("interrupt_after", interrupt_after),
        )
        return CompiledStateGraph(plan, checkpointer or None)

    def _check_edges(self) -> None:
        for source, targets in self._exits():
            if source != START and source not in self._nodes:
                raise ValueError(f"an edge starts at {source!r}, which is not a node")
            for target in targets:
                if target != END and target not in self._nodes:
                    raise ValueError(f"an edge from {source!r} ends at {target!r}, which is not a node")
        if START not in self._edges and START not in self._branches:
            first = next(iter(self._nodes), "a node")
            raise ValueError(f"the graph has no entrypoint; add an edge from START, for one to {first!r}")

    def _exits(self) -> Iterable[tuple[str, Iterable[str]]]:
        yield from self._edges.items()
        for source, branches in self._branches.items():
            yield from ((source, (branch.paths or {}).values()) for branch in branches)
        for join in self._joins.values():
            yield from ((source, [join.target]) for source in sorted(join.sources))

    def _pauses(self, setting: str, names: Pauses) -> frozenset[str]:
        if names == "*":
            return frozenset(self._nodes)
        if isinstance(names, str):
            raise ValueError(f'{setting} takes "*" or a list, such as [{names!r}]')
        for name in names or ():
            if name not in self._nodes:
                raise ValueError(f"{setting} names {name!r}, which is not a node")
        return frozenset(names or ())


def _action(function: Function | None, owner: str) -> Action:
    if not callable(function) or inspect.iscoroutinefunction(function):
        raise TypeError(f"{owner} must be a plain function, and {function!r} is not one")
    return Action(function)


def _paths(router: Function, path_map: PathMap) -> dict[Hashable, str] | None:
    if isinstance(path_map, Mapping):
        return dict(path_map) or None
    return {name: name for name in path_map or _literal_answers(router)} or None


def _literal_answers(router: Function) -> tuple[str, ...]:
    try:
        hint = inspect.signature(router, eval_str=True).return_annotation
    except Exception:  # An annotation may name what exists only for the type checker.
        return ()
    return get_args(hint) if get_origin(hint) is Literal else ()
