"""Every route by its name."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from copydesk.graph import CompiledStateGraph

ROUTES = {"ideas": "ideas", "research": "research", "draft": "draft.route", "publish": "publish.route"}


def route(name: str) -> "CompiledStateGraph[Any]":
    compiled: CompiledStateGraph[Any] = getattr(
        import_module(f"copydesk.flows.{ROUTES[name]}"), f"{name}_route"
    )()
    return compiled
