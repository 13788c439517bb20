"""Check, approve and publish a blog that lives in Git.

The public API is these names and `copydesk.graph`. They load on first use, so hooks start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from copydesk.approval.stage import Stage, stage_of
    from copydesk.errors import CopydeskError
    from copydesk.workspace import Workspace

__all__ = ["CopydeskError", "Stage", "Workspace", "stage_of"]

_MODULES = {
    "CopydeskError": "errors",
    "Stage": "approval.stage",
    "Workspace": "workspace",
    "stage_of": "approval.stage",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'copydesk' has no attribute {name!r}")
    return getattr(import_module(f"copydesk.{_MODULES[name]}"), name)
