"""How the stand-in reads a body. It shares no code with the client, whose mistakes it must catch."""

import re
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from copydesk.channels.linkedin.standin.answers import Refusal, bad_input

_RESERVED = re.escape("\\|{}@[]()<>#*_~")
_ELEMENT = re.compile(
    rf"(?P<text>[^{_RESERVED}]+)|\\(?P<escaped>[{_RESERVED}])"
    r"|#(?P<tag>[^\W_]+)|\{hashtag\|\\?[#＃]\|(?P<template>[^\W_]+)\}"
    r"|@\[(?P<mention>[^\]]+)\]\(urn:li:(?:person|organization):[\w-]+\)"
)


class _Strict(Struct, forbid_unknown_fields=True, rename="camel"):
    pass


class Distribution(_Strict):
    feed_distribution: Literal["MAIN_FEED", "NONE"]
    target_entities: tuple[object, ...] = ()
    third_party_distribution_channels: tuple[str, ...] = ()


class Media(_Strict):
    id: str
    alt_text: Annotated[str, Meta(max_length=4086)] = ""
    title: str = ""


class ShareContent(_Strict):
    media: Media


class NewShare(_Strict):
    author: str
    commentary: str
    visibility: Literal["PUBLIC", "CONNECTIONS", "LOGGED_IN", "CONTAINER"]
    distribution: Distribution
    lifecycle_state: Literal["PUBLISHED"]
    is_reshare_disabled_by_author: bool = False
    content: ShareContent | msgspec.UnsetType = msgspec.UNSET


class CommentText(_Strict):
    text: Annotated[str, Meta(min_length=1)]


class NewComment(_Strict):
    actor: str
    message: CommentText
    object: str | None = None


class Owner(_Strict):
    owner: str


class Upload(_Strict):
    initialize_upload_request: Owner


Body = TypeVar("Body", bound=_Strict)


def read(body: bytes, kind: type[Body]) -> Body:
    try:
        return msgspec.json.decode(body, type=kind)
    except msgspec.ValidationError as error:
        raise Refusal(422, f"ERROR :: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise Refusal(400, "Error parsing request body to json", "ILLEGAL_ARGUMENT") from None


def refuse_long(text: str, limit: int, name: str) -> None:
    units = len(text.encode("utf-16-le")) // 2
    if units > limit:
        message = f"{name} text length ({units} characters) exceeded the maximum allowed ({limit} characters)"
        raise bad_input(400, message, "FIELD_ARRAY_SIZE_TOO_HIGH")


def render(commentary: str) -> tuple[str, str]:
    """The text that is shown and the text that is read back. Both end at a stray reserved character."""
    shown = kept = ""
    at = 0
    while element := _ELEMENT.match(commentary, at):
        at = element.end()
        tag = element["tag"] or element["template"]
        shown += f"#{tag}" if tag else element["text"] or element["escaped"] or element["mention"]
        kept += f"{{hashtag|\\#|{tag}}}" if tag else element[0]
    return shown, kept
