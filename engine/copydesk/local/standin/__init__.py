"""A strict stand-in for LinkedIn's API, and a page that shows its feed."""

from copydesk.local.standin.behaviour import AUTHOR, TOKEN, Behaviour
from copydesk.local.standin.feed import feed_app
from copydesk.local.standin.server import StandIn

__all__ = ["AUTHOR", "TOKEN", "Behaviour", "StandIn", "feed_app"]
