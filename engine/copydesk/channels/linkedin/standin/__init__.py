"""A strict stand-in for LinkedIn's API."""

from copydesk.channels.linkedin.standin.behaviour import AUTHOR, TOKEN, Behaviour
from copydesk.channels.linkedin.standin.server import StandIn

__all__ = ["AUTHOR", "TOKEN", "Behaviour", "StandIn"]
