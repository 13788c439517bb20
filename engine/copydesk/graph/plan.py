"""A graph's nodes and edges, and what they say of a step: what a node writes, and who runs next."""

import inspect
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, NamedTuple

from copydesk.graph.checkpoints import Write
from copydesk.graph.state import Schema, Values

START = "__start__"
END = "__end__"

Config = Mapping[str, Any]


class Action:
    """A node's or a router's function. It gets the config only if it has a parameter of that name."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        try:
            self.takes_config = "config" in list(inspect.signature(function).parameters)[1:]
        except ValueError:  # Many built-ins have no signature.
            self.takes_config = False

    def __call__(self, state: Values, config: Config, node: str, step: int) -> Any:
        if not self.takes_config:
            return self.function(state)
        configurable = dict(config.get("configurable") or {})
        metadata = {**(config.get("metadata") or {}), "langgraph_node": node, "langgraph_step": step}
        return self.function(state, config={**config, "configurable": configurable, "metadata": metadata})


class Branch(NamedTuple):
    router: Action
    paths: dict[Hashable, str] | None  # None: the router names the node itself


class Join(NamedTuple):
    sources: frozenset[str]
    target: str


class Plan(NamedTuple):
    schema: Schema
    nodes: dict[str, Action]
    edges: dict[str, list[str]]
    branches: dict[str, list[Branch]]
    joins: dict[str, Join]
    pause_before: frozenset[str]
    pause_after: frozenset[str]

    def write(self, node: str, returned: Any, values: Values, config: Config, step: int) -> Write:
        """A router sees its own node's update, even keys that the state lacks, and no sibling's."""
        update = self.schema.update_from(node, returned)
        targets = list(self.edges.get(node, ()))
        for branch in self.branches.get(node, ()):
            state = {**(returned or {}), **self.schema.merge(values, [update])}
            answer = branch.router(state, config, node, step)
            for choice in answer if isinstance(answer, list | tuple) else [answer]:
                targets.append(self._target(node, branch, choice))
        return Write(node, update, targets)

    def _target(self, node: str, branch: Branch, choice: Any) -> str:
        if branch.paths:
            if choice not in branch.paths:
                raise KeyError(f"the router of {node!r} chose {choice!r}, not one of {list(branch.paths)}")
            return branch.paths[choice]
        if not isinstance(choice, str) or (choice != END and choice not in self.nodes):
            raise ValueError(f"the router of {node!r} chose {choice!r}, which is not a node")
        return choice

    def merge(self, values: Values, writes: Mapping[str, Write]) -> Values:
        """Updates are merged in the order of their nodes' names, whichever finished first."""
        return self.schema.merge(values, [writes[node].update for node in sorted(writes)])

    def waiting(self, arrived: dict[str, list[str]]) -> dict[str, list[str]]:
        """The joins that still lack a source. A full one empties when its target takes its turn."""
        return {name: seen for name, seen in arrived.items() if not self._full(name, seen)}

    def follow(
        self, writes: Collection[Write], arrived: dict[str, list[str]]
    ) -> tuple[list[str], dict[str, list[str]]]:
        """The nodes that run after these writes, and how far each join has come."""
        targets = {target for write in writes for target in write.targets}
        reached = {}
        for name, join in self.joins.items():
            if seen := join.sources.intersection([*arrived.get(name, ()), *(w.node for w in writes)]):
                reached[name] = sorted(seen)
                if seen == join.sources:
                    targets.add(join.target)
        return sorted(targets - {END}), reached

    def _full(self, name: str, seen: list[str]) -> bool:
        return name in self.joins and self.joins[name].sources.issubset(seen)
