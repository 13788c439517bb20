"""What a kind of channel must do. Claiming, recording and holding are the publisher's, for every kind."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

from msgspec import Struct

from copydesk.errors import BadInput
from copydesk.ledger.record import Part

if TYPE_CHECKING:
    from copydesk.net.loopback import App

URL_FIELD = "{url}"


class CoverImage(NamedTuple):
    data: bytes
    alt: str
    url: str | None = None  # where the site serves it, if that is known


class CoverLimits(NamedTuple):
    """What `cover.fit_cover` keeps an image within."""

    title: str  # the network's name
    max_bytes: int
    formats: tuple[str, ...] = ("JPEG", "PNG")  # as Pillow names them; a copy is one of these two
    pixels: int = 4096 * 4096  # a cover with this many, or more, is copied
    frames: int = 1
    longest_side: int = 4096  # of a copy


@dataclass(frozen=True)
class Content:
    """The approved post, as a channel may use it."""

    title: str
    url: str  # of the page
    text: str = ""  # the share text as written, with `{url}` still in it
    pasted: bool = False  # a person posts it, so whatever matters must stand in the texts
    verbatim: bool = False  # `{url}` means nothing in this text
    article: str = ""  # for a kind that takes an article: Markdown, with absolute links
    article_html: str = ""  # the same, as HTML
    description: str = ""
    tags: tuple[str, ...] = ()
    language: str = "en"
    cover: CoverImage | None = None


class Account(NamedTuple):
    id: str  # never changes, whatever the account is called later
    names: tuple[str, ...]  # each spelling that `account` in the settings may use, the usual one first


@dataclass(frozen=True)
class Reply:
    """What is known after a send. `refused` must prove that nothing was posted; all else is `unknown`."""

    verdict: Literal["confirmed", "refused", "unknown"]
    id: str | None = None  # when unknown: an earlier post that the network named, for a person to confirm
    detail: str = ""
    fix: str | None = None
    url: str | None = None  # where readers see it. A draft has none
    data: dict[str, str] = field(default_factory=dict)  # whatever else the next part needs
    retry_after: float | None = None  # seconds, for a refusal that may soon be over


@dataclass(frozen=True)
class Delivery:
    """One part of a share, with its attempt already on record."""

    part: Part
    earlier: tuple[Reply, ...]  # the confirmation of each part before it
    nonce: str  # of this attempt
    since: datetime  # when this part was first attempted
    seconds: float  # the time that is left for all of its requests


@dataclass(frozen=True)
class Call:
    """A request without its secret, so that `--dry-run` may print it."""

    method: str
    path: str  # with its query, percent-encoded as it is sent
    headers: dict[str, str]
    body: dict[str, Any] | None  # sent as JSON


class Rehearsal(NamedTuple):
    """A stand-in for a network, and how to sign in to it."""

    app: "App"
    account: str
    secret: str


class Prompts(NamedTuple):
    """How a sign-in reaches the person."""

    ask_secret: Callable[[str], str]
    visit: Callable[[str], None]  # shows an address, and opens it in a browser


class ChannelOptions(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """A kind's own settings, which stand beside `account`. None may choose where a secret goes."""


class Channel:
    """One account on one network. A kind needs only `title` and `send`.

    `connect`, `prepare`, `send`, `look_up` and `sign_in` may use the network. The others are also called by
    `check` and `status`, with no server or secret.
    """

    title: ClassVar[str]  # the network's name, for messages
    takes: ClassVar[Literal["text", "article"]] = "text"
    Options: ClassVar[type[ChannelOptions]] = ChannelOptions
    default_server: ClassVar[str | None] = None
    secret_name: ClassVar[str | None] = "token"  # None if the server's address is all that it needs
    account_prompt: ClassVar[str | None] = None  # what `login` asks for, if `connect` needs the account
    server_is_secret: ClassVar[bool] = False  # as a webhook's address is
    can_send: ClassVar[bool] = True  # False: a person always pastes it
    uploads_cover: ClassVar[bool] = False  # whether `prepare` needs a cover that `fit_cover` can convert
    settles_itself: ClassVar[bool] = False  # whether `publish` calls `look_up` and `can_repeat`, unasked
    links_to_cover: ClassVar[bool] = False  # it needs `CoverImage.url`, which an article kind always gets
    link_hint: ClassVar[str] = "that post's link"  # what `reconcile --posted` takes
    name = "NAME"  # in the settings; it is put into each `copydesk login NAME` that a fix holds
    limit: int | None = None  # of each part, by `length`

    def __init__(self, account: str, options: Any, server: str = "", secret: str = "") -> None:
        self.account, self.options, self.server, self.secret = account, options, server, secret

    @classmethod
    def default_options(cls, name: str) -> dict[str, Any]:
        """Those that follow from the channel's name in the settings."""
        return {}

    def texts(self, content: Content) -> list[str]:
        """What readers will see, a text for each post of a thread."""
        if self.takes == "article":
            return [content.title]
        return [with_link(content.text, content.url)]

    def length(self, text: str) -> int:
        """As the network counts it."""
        return len(text)

    def problems(self, content: Content) -> list[str]:
        """Why the network would refuse this or show it wrongly, length apart. Each is a sentence."""
        return []

    def connect(self) -> Account:
        """Learn whose secret this is, or raise Held. A run does it once, before any other request."""
        return Account(self.account, (self.account,))

    def server_limit(self) -> int | None:
        """After `connect`: the limit on a text, where each server has its own."""
        return None

    def prepare(self, content: Content) -> list[Part]:
        """Everything that `send` needs, as JSON with no secret. It may upload, but publishes nothing."""
        return [Part(text) for text in self.texts(content)]

    def send(self, delivery: Delivery) -> Reply:
        """Send it once, and never retry unless that was refused. An exception is an unknown outcome."""
        raise NotImplementedError

    def look_up(self, delivery: Delivery) -> Reply | None:
        """The confirmation of a part whose outcome is unknown, if it is found. None proves nothing."""
        return None

    def can_look_up(self) -> bool:
        """Whether `reconcile` should try `look_up` before it asks a person."""
        return self.settles_itself

    def can_repeat(self, delivery: Delivery) -> bool:
        """Whether sending the same part again cannot show it twice, even if the first try did arrive."""
        return False

    @classmethod
    def suggested_server(cls, account: str) -> str | None:
        """What `login` offers, for a person to confirm."""
        return cls.default_server

    def sign_in(self, prompts: Prompts) -> str:
        """The secret to store for `self.server`."""
        return prompts.ask_secret(self.secret_name) if self.secret_name else ""

    @classmethod
    def rehearsal(cls, folder: Path) -> Rehearsal | None:
        """A stand-in that keeps its posts in this folder. Without one, a rehearsal only records the texts."""
        return None

    def offline_id(self) -> str:
        """The account's id in the ledger for a text that a person pastes."""
        return self.account

    def paste_link(self, content: Content) -> str | None:
        """An address that opens the network's editor with the text filled in."""
        return None

    def where_to_look(self, first: Reply | None) -> str:
        """For a person who must settle a share. `first` is the confirmation of its first part."""
        return (first and first.url) or f"the posts of {self.account} on {self.title}"

    def read_link(self, link: str) -> Reply:
        """The confirmation that a person's link to a post stands for."""
        if not re.fullmatch(r"https?://[^\s\x00-\x1f]+", link := link.strip().strip("<>")):
            raise BadInput(f"that is not the link of a post on {self.title}", fix="Copy its whole address.")
        return Reply("confirmed", url=link)

    @classmethod
    def link_to(cls, post_id: str) -> str | None:
        """For a network whose addresses follow from its ids, so that `Reply.url` need not be recorded."""
        return None

    def is_other_post(self, post_id: str, known: str) -> bool:
        return post_id != known

    def planned_calls(self, content: Content, earlier: tuple[Reply, ...]) -> list[Call]:
        """The requests that are still to be sent, for `--dry-run`."""
        return []


def with_link(text: str, url: str) -> str:
    """The page's address in place of `{url}`, or else on a line at the end."""
    return text.replace(URL_FIELD, url) if URL_FIELD in text or url in text else f"{text}\n\n{url}"


def split_thread(text: str) -> list[str]:
    """A line of `---` parts a thread."""
    return [part.strip() for part in re.split(r"(?m)^[ \t]*-{3,}[ \t]*$", text) if part.strip()]
