"""A strict stand-in for LinkedIn's API, and a page that shows its feed."""

from copydesk.channels.linkedin.standin.behaviour import AUTHOR, TOKEN, Behaviour
from copydesk.channels.linkedin.standin.feed import feed_app
from copydesk.channels.linkedin.standin.server import StandIn

__all__ = ["AUTHOR", "TOKEN", "Behaviour", "StandIn", "feed_app"]
