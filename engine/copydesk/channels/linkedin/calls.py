"""The requests that LinkedIn is sent, as data. None holds the token, so any may be printed."""

from typing import Any
from urllib.parse import quote, urlencode

from copydesk.channels.linkedin import text_format
from copydesk.channels.protocol import Call

ALT_LIMIT = 4086
PAGE_SIZE = 100


def is_page(author: str) -> bool:
    return author.startswith("urn:li:organization:")


def upload_call(author: str, version: str) -> Call:
    body = {"initializeUploadRequest": {"owner": author}}
    return Call("POST", "/rest/images?action=initializeUpload", _headers("ACTION", version), body)


def image_status_call(version: str, image_urn: str) -> Call:
    return Call("GET", f"/rest/images/{quote(image_urn, safe='')}", _headers("GET", version), None)


def share_call(author: str, version: str, text: str, image_urn: str | None, alt: str) -> Call:
    body: dict[str, Any] = {
        "author": author,
        "commentary": text_format.escape(text),
        "visibility": "PUBLIC",
        "distribution": {
            "feedDistribution": "MAIN_FEED",
            "targetEntities": [],
            "thirdPartyDistributionChannels": [],
        },
        "lifecycleState": "PUBLISHED",
        "isReshareDisabledByAuthor": False,
    }
    if image_urn:
        described = {"altText": alt[:ALT_LIMIT]} if alt else {}
        body["content"] = {"media": {"id": image_urn, **described}}
    return Call("POST", "/rest/posts", _headers("CREATE", version), body)


def comment_call(author: str, version: str, share_urn: str, text: str) -> Call:
    """A comment is plain text. A personal token may make one only on the unversioned API."""
    body = {"actor": author, "object": share_urn, "message": {"text": text}}
    if is_page(author):
        return Call("POST", f"/rest{_comments(share_urn)}", _headers("CREATE", version), body)
    return Call("POST", f"/v2{_comments(share_urn)}", _headers("CREATE", None), body)


def list_shares_call(author: str, version: str, start: int) -> Call:
    # The author's view includes shares that are still being processed.
    query = {"q": "author", "author": author, "sortBy": "CREATED", "viewContext": "AUTHOR"}
    path = f"/rest/posts?{urlencode(query)}&start={start}&count={PAGE_SIZE}"
    return Call("GET", path, _headers("FINDER", version), None)


def list_comments_call(version: str, share_urn: str, start: int) -> Call:
    path = f"/rest{_comments(share_urn)}?start={start}&count={PAGE_SIZE}"
    return Call("GET", path, _headers("GET_ALL", version), None)


def _comments(share_urn: str) -> str:
    return f"/socialActions/{quote(share_urn, safe='')}/comments"


def _headers(method: str, version: str | None) -> dict[str, str]:
    return {
        "Content-Type": "application/json",
        "X-RestLi-Protocol-Version": "2.0.0",
        "X-RestLi-Method": method,
        **({"LinkedIn-Version": version} if version else {}),
    }
