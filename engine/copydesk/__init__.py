"""Check, approve and publish a blog that lives in Git.

The public API is these three names and `copydesk.graph`. They load on first use, so hooks start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from copydesk.approval.stage import Stage, stage_of
    from copydesk.workspace import Workspace

__all__ = ["Stage", "Workspace", "stage_of"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'copydesk' has no attribute {name!r}")
    return getattr(
        import_module("copydesk.workspace" if name == "Workspace" else "copydesk.approval.stage"), name
    )
