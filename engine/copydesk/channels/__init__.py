"""The networks that a post is shared on.

These names are what another package needs to add a kind. They load on first use, so hooks start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from copydesk.channels.protocol import (
        Account,
        Channel,
        ChannelOptions,
        Content,
        CoverImage,
        Delivery,
        Reply,
    )
    from copydesk.errors import Held
    from copydesk.ledger.record import Part

__all__ = [
    "Account",
    "Channel",
    "ChannelOptions",
    "Content",
    "CoverImage",
    "Delivery",
    "Held",
    "Part",
    "Reply",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'copydesk.channels' has no attribute {name!r}")
    return getattr(import_module("copydesk.errors" if name == "Held" else f"{__name__}.protocol"), name)
