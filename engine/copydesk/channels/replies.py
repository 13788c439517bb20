"""What a server's answer proves about a request. Whatever proves nothing is unknown."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from copydesk.channels.protocol import Reply
from copydesk.errors import Held
from copydesk.net.client import NoResponse, Response
from copydesk.net.polite import seconds_to_wait
from copydesk.util.redact import redacted

# Not 408, 409 or 499, which may follow a request that took effect.
REFUSALS = {400, 401, 402, 403, 404, 405, 410, 411, 413, 415, 422, 426, 429}


def json_error(response: Response) -> str | None:
    """The words of an error that is a JSON object with `error`, as most networks send it."""
    body = response.json()
    if not isinstance(body.get("error"), str):
        return None
    return ": ".join(str(body[key]) for key in ("error", "message", "error_description") if body.get(key))


@dataclass(frozen=True)
class ReplyReader:
    """Reads one network's answers. `error_in` gives None for an error that is not in that network's shape."""

    title: str
    secrets: tuple[str, ...] = field(default=(), repr=False)
    fixes: Mapping[int, str] = field(default_factory=dict)  # by status
    error_in: Callable[[Response], str | None] = json_error

    def failure(self, answer: Response | NoResponse) -> Reply | None:
        """None for a 2xx, which the caller reads."""
        if isinstance(answer, NoResponse):
            cause = redacted(answer.cause, *self.secrets)
            if answer.sent:
                return Reply("unknown", detail=f"the request went out and no answer came: {cause}")
            detail = f"{self.title} could not be reached: {cause}"
            return Reply("refused", detail=detail, fix="Check the network and any proxy settings.")
        if 200 <= answer.status < 300:
            return None
        said, fix = self.error_in(answer), self.fixes.get(answer.status)
        if said is None:
            # A gateway may have passed the request on before it answered.
            detail = f"{self.title}, or a server on the way, answered {answer.status}"
            return Reply("unknown", detail=detail, fix=fix)
        detail = f"{self.title} answered {answer.status}: {redacted(said, *self.secrets)}".removesuffix(": ")
        if answer.status not in REFUSALS:
            return Reply("unknown", detail=detail)
        if answer.status != 429:
            return Reply("refused", detail=detail, fix=fix)
        wait = seconds_to_wait(answer)
        when = "later" if wait is None else f"in {wait // 60 + 1:.0f} min"
        fix = fix or f"{self.title}'s limit on requests is reached. Try again {when}."
        return Reply("refused", detail=detail, fix=fix, retry_after=wait)

    def require(self, answer: Response | NoResponse, otherwise: str) -> Response:
        """For a request that publishes nothing: its 2xx, or else Held, beginning with `otherwise`."""
        if failure := self.failure(answer):
            raise Held(f"{otherwise}: {failure.detail}", fix=failure.fix)
        assert isinstance(answer, Response)
        return answer
