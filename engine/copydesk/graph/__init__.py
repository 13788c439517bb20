"""Workflows as graphs, spelt and behaving as in LangGraph."""

from copydesk.graph.builder import StateGraph
from copydesk.graph.checkpoints import MemorySaver
from copydesk.graph.filesaver import FileSaver
from copydesk.graph.plan import END, START
from copydesk.graph.runner import CompiledStateGraph, GraphRecursionError
from copydesk.graph.state import InvalidUpdateError

__all__ = [
    "END",
    "START",
    "CompiledStateGraph",
    "FileSaver",
    "GraphRecursionError",
    "InvalidUpdateError",
    "MemorySaver",
    "StateGraph",
]
