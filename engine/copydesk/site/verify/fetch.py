"""Fetching what a reader would get, within a time and a size."""

from urllib.parse import urlsplit

from copydesk.net.client import NoResponse, Session
from copydesk.util import limits
from copydesk.util.text import one_line

REQUEST_SECONDS = 20.0

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Copydesk)", "Accept": "text/html, image/*, */*"}


class NotLive(Exception):
    """Why a page is not live, in a user's words."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status

    @property
    def is_refusal(self) -> bool:
        """The server has nothing for a reader there: it did not just fail, or ask for patience."""
        return self.status is not None and self.status < 500 and self.status not in (408, 429)


class Fetcher:
    def __init__(self, only_host: str | None = None) -> None:
        """`only_host` is a URL whose host no redirect may leave."""
        host = urlsplit(only_host).netloc.encode("idna").decode().lower() if only_host else None
        self.session = Session(_HEADERS, redirects=8, keep_alive=True, only_host=host)

    def get(self, url: str, what: str, seconds: float, max_bytes: int) -> tuple[str, bytes]:
        """The address after redirects and the body, or NotLive. `what` names the thing in a message."""
        answer = self.session.get(url, seconds, max_bytes)
        if isinstance(answer, NoResponse):
            problem = {
                "TimeoutError": "does not answer in time",
                "TooLarge": f"is larger than {max_bytes // limits.MB} MB",
                "TooManyRedirects": "redirects without end",
            }.get(answer.kind, f"cannot be reached ({answer.cause[:200]})")
        elif answer.status == 200:
            return answer.url or url, answer.body
        else:
            problem = f"answers {answer.status}"
        raise NotLive(
            one_line(f"{what} at {url} {problem}"), None if isinstance(answer, NoResponse) else answer.status
        )
