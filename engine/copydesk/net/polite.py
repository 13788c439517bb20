"""Reading many addresses without burdening a host: few requests at once, and none before it says."""

import hashlib
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from email.utils import parsedate_to_datetime

from copydesk.net.client import NoResponse, Response, Session
from copydesk.util import clock

AT_ONCE = 4  # requests to one host
PATIENCE = 10.0  # seconds; after a longer wait is asked for, the address is left for a later run

_WAIT_HEADERS = ("retry-after", "x-ratelimit-reset-after", "ratelimit-reset", "x-ratelimit-reset")
_DAY = 24 * 3600
_YEAR = 365 * _DAY

# For each host, the Unix time until which it has put off each address. An address may hold a token, so
# hosts and addresses are hashed.
Waits = dict[str, dict[str, float]]


class PoliteSession:
    def __init__(self, session: Session, waits: Waits | None = None) -> None:
        self._session = session
        self.waits: Waits = waits or {}
        self._turns: dict[str, threading.Semaphore] = {}
        self._paused: dict[str, float] = {}

    def get(
        self, url: str, seconds: float, max_bytes: int, headers: Mapping[str, str] | None = None
    ) -> Response | NoResponse:
        """As `Session.get`. An address that is put off gives a `NoResponse` of the kind `RetryLater`."""
        host, address = _digest("".join(url.lower().split("/")[2:3])), _digest(url)
        with self._turns.setdefault(host, threading.Semaphore(AT_ONCE)):
            for _ in range(2):
                if left := self._put_off(host, address):
                    return _retry_later(left)
                time.sleep(max(self._paused.get(host, 0) - time.monotonic(), 0))
                answer = self._session.get(url, seconds, max_bytes, headers)
                if isinstance(answer, NoResponse) or answer.status not in (429, 503):
                    break
                if (wait := seconds_to_wait(answer)) is None:
                    break
                if wait > PATIENCE:
                    self.waits.setdefault(host, {})[address] = clock.now().timestamp() + min(wait, _DAY)
                    return _retry_later(wait)
                self._paused[host] = max(self._paused.get(host, 0), time.monotonic() + wait)
        return answer

    def _put_off(self, host: str, address: str) -> float:
        """The seconds left. A limit on one address may be its own; on two, it is taken for the host's."""
        now, waits = clock.now().timestamp(), dict(self.waits.get(host, {}))
        running = sorted(until for until in waits.values() if until > now)
        return max(waits.get(address, now), running[-2] if running[1:] else now, now) - now


def seconds_to_wait(response: Response) -> float | None:
    """Until a rate limit ends. Servers give seconds, a Unix time, or a date in one of two spellings."""
    given = [*(response.headers.get(name) for name in _WAIT_HEADERS), response.json().get("retry_after")]
    for value in map(str, given):
        for read in (_seconds, _until(datetime.fromisoformat), _until(parsedate_to_datetime)):
            with suppress(ValueError, TypeError, OverflowError):
                if abs(seconds := read(value)) < _YEAR:
                    return max(seconds, 0)
    return None


def _seconds(value: str) -> float:
    number = float(value)
    return number - clock.now().timestamp() if number > _YEAR else number


def _until(parse: Callable[[str], datetime]) -> Callable[[str], float]:
    return lambda value: (parse(value) - clock.now()).total_seconds()


def _retry_later(seconds: float) -> NoResponse:
    return NoResponse(False, "RetryLater", f"the server asks to be left alone for {-(-seconds // 60):g} min")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
