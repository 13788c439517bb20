"""What an answer proves about a share or a comment. Whatever proves nothing is unknown."""

import re
from typing import Any
from urllib.parse import unquote

from copydesk.channels.linkedin import urns
from copydesk.channels.linkedin.token import SIGN_IN
from copydesk.channels.protocol import Reply
from copydesk.net.client import NoResponse, Response
from copydesk.util.redact import redacted

_REFUSALS = {400, 401, 403, 404, 405, 411, 413, 415, 422, 426, 429}
_FIXES = {
    401: SIGN_IN,
    403: "Check that `linkedin.author` is the account that signed in, and that the app has the product "
    '"Share on LinkedIn". Then run `copydesk login`, with --page for a company Page.',
    426: "LinkedIn has retired this version of its API. Set `linkedin.version` in copydesk.yaml "
    "to a recent month, as YYYYMM, then commit and push.",
    429: "LinkedIn's limit on requests is reached. Its daily quotas start again at 00:00 UTC.",
}
_COMMENT_FORBIDDEN = "LinkedIn does not let this token comment. Add the comment by hand, under the share."
_NOT_PROPAGATED = re.compile("unable to obtain activity|domain authorization endpoint", re.IGNORECASE)
_COMMENT_ID = re.compile(rf"urn:li:comment:\((?:{urns.POST}|activity:[0-9]+),[0-9]+\)|[0-9]{{1,30}}")


def judge(answer: Response | NoResponse, token: str, *, comment: bool) -> Reply:
    detail = describe(answer, token)
    if isinstance(answer, NoResponse):
        return Reply("unknown" if answer.sent else "refused", None, detail, fix_for(answer))
    if 200 <= answer.status < 300:
        return Reply("confirmed", _created(answer, comment), detail)
    if answer.status not in _REFUSALS or not _is_linkedins(answer):
        return Reply("unknown", None, detail)
    said = answer.body.decode(errors="replace")
    if answer.status == 422 and "duplicate" in said.lower():
        named = None if comment else re.search(rf"duplicate of ({urns.POST})", said)
        return Reply("unknown", named[1] if named else None, detail)
    if comment and answer.status == 404 and _NOT_PROPAGATED.search(said):
        return Reply(
            "refused", None, detail, "A new share takes up to a minute to accept comments.", retry_after=1
        )
    if comment and answer.status == 400 and (thread := re.search(rf"actual threadUrn: ({urns.POST})", said)):
        return Reply("refused", None, detail, data={"thread": thread[1]})
    if comment and answer.status == 403:
        return Reply("refused", None, detail, _COMMENT_FORBIDDEN)
    return Reply("refused", None, detail, fix_for(answer))


def describe(answer: Response | NoResponse, *secrets: str) -> str:
    if isinstance(answer, NoResponse):
        what = "the request went out and no answer came" if answer.sent else "LinkedIn could not be reached"
        return f"{what}: {redacted(answer.cause, *secrets)}"
    body = answer.json()
    said = body.get("message") or body.get("error_description") or body.get("code") or body.get("error")
    detail = f"LinkedIn answered {answer.status}"
    if answer.status >= 300 and not said and not _is_linkedins(answer):
        detail = f"LinkedIn, or a server on the way, answered {answer.status}"
    if answer.status >= 300 and said:
        detail += f": {redacted(str(said), *secrets)}"
    # LinkedIn's support asks for this.
    if request := answer.headers.get("x-li-uuid"):
        detail += f" (request {redacted(request, *secrets)})"
    return detail


def fix_for(answer: Response | NoResponse) -> str | None:
    if isinstance(answer, NoResponse):
        return None if answer.sent else "Check the network and any proxy settings."
    return _FIXES.get(answer.status)


def comment_id(comment: dict[str, Any]) -> str | None:
    """A comment's URN, or its bare number where LinkedIn gives no more."""
    given = (str(comment.get(key)) for key in ("commentUrn", "$URN", "id"))
    return next(filter(_COMMENT_ID.fullmatch, given), None)


def _created(answer: Response, comment: bool) -> str | None:
    named = unquote(answer.headers.get("x-restli-id", ""))
    if comment:
        return comment_id(answer.json()) or comment_id({"id": named})
    return named if re.fullmatch(urns.POST, named) else None


def _is_linkedins(answer: Response) -> bool:
    body = answer.json()
    return body.get("status") == answer.status or "serviceErrorCode" in body
