"""The settings in `copydesk.yaml`, and their defaults."""

import posixpath
import re
from datetime import UTC, timedelta, tzinfo
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from copydesk import generators
from copydesk.generators.base import Generator

FILE = "copydesk.yaml"
VERSION = 2
LOCAL = "local"  # names the rehearsal's remote, and its audience
UNNAMED_AUTHOR = "linkedin"  # the audience of someone who pastes, and has no app to learn their URN from
LINKEDIN = "linkedin"  # the channel that has a section of its own, and its kind
CHANNEL_NAME = "[a-z][a-z0-9_-]{0,39}"
LEDGER_BRANCH = "copydesk-ledger"

Dialect = Literal["commonmark", "python-markdown"]
Weight = Literal["off", "warning", "error"]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]


class Site(Struct, frozen=True):
    kind: Literal["builtin", "external"] = "builtin"
    url: str | None = None  # always ends in a slash
    output: str | None = None
    branch: str | None = None
    permalink: str = "/posts/{slug}/"
    markdown: Dialect = "commonmark"
    verify_timeout: Seconds = 900
    title: str = "Blog"
    description: str = ""
    author: str = ""
    language: str = "en"
    page_size: Annotated[int, Meta(ge=1)] = 20
    generator: generators.GeneratorName | None = None
    root: str = "."  # the generator's own folder
    static: tuple[str, ...] = ()  # folders served from the site's root; left out: the generator's usual ones
    cover_field: str = "cover"


class Section(Struct, frozen=True):
    """A further folder of posts."""

    posts: str = ""
    permalink: str | None = None  # left out: `/NAME/{slug}/`


class Linter(Struct, frozen=True):
    command: tuple[str, ...] = ()  # none: Vale


class CheckSettings(Struct, frozen=True):
    budget: Annotated[int, Meta(ge=0, le=100)] = 2
    links: bool = False
    browser: bool = False
    build: tuple[str, ...] = ()
    claims: bool = False
    claims_model: str = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
    claims_search_model: str = "sentence-transformers/all-MiniLM-L6-v2"
    claims_threshold: Annotated[float, Meta(gt=0, le=1)] = 0.05
    rules: dict[str, Weight] = {}
    linters: tuple[Linter, ...] = ()
    words: str | None = None  # a file of accepted words


class Role(Struct, frozen=True):
    model: str | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    command: tuple[str, ...] = ()
    timeout: Seconds = 300
    max_tokens: Annotated[int, Meta(ge=1)] | None = None
    options: dict[str, Any] = {}  # added to each request as they are


class Roles(Struct, frozen=True):
    writer: Role | None = None
    checker: Role | None = None
    researcher: Role | None = None
    reviewer: Role | None = None


class LinkedIn(Struct, frozen=True):
    mode: Literal["local", "api", "paste", "off"] = "local"
    author: str | None = None
    version: str = "202611"

    @property
    def audience(self) -> str | None:
        """Who sees a share made under these settings."""
        return {"local": LOCAL, "off": None}.get(self.mode, self.author or UNNAMED_AUTHOR)


class ChannelSettings(Struct, frozen=True):
    kind: str = ""  # left out: the channel's name
    account: str = ""
    mode: Literal["local", "api", "paste", "off"] = "api"
    delay: timedelta = timedelta(0)
    options: dict[str, Any] = {}  # the kind's own, which only it can judge

    @property
    def audience(self) -> str:
        """The account that an approval under these settings names."""
        return LOCAL if self.mode == "local" else self.account


class ForgeSettings(Struct, frozen=True):
    kind: Literal["github", "gitlab", "gitea"] | None = None
    repo: str = ""
    reviewers: dict[str, Annotated[int, Meta(ge=1)] | None] = {}  # each name's numeric id, which alone counts


class Research(Struct, frozen=True):
    searxng: str | None = None
    allow_private: bool = False
    steps: Annotated[int, Meta(ge=1, le=100)] = 8


class Settings(Struct, frozen=True):
    version: int = 1
    posts: str = "content/posts"
    sections: dict[str, Section] = {}
    desk: str = "content"
    remote: str = LOCAL
    branch: str = "main"
    timezone: str = "UTC"
    approvers: str | None = None
    lock_approvers: bool = False
    site: Site = Site()
    check: CheckSettings = CheckSettings()
    roles: Roles = Roles()
    linkedin: LinkedIn = LinkedIn()
    channels: dict[str, ChannelSettings] = {}
    forge: ForgeSettings | None = None
    feeds: tuple[str, ...] = ()
    research: Research = Research()

    @property
    def zone(self) -> tzinfo:
        if self.timezone == "UTC":
            return UTC
        from zoneinfo import ZoneInfo

        return ZoneInfo(self.timezone)

    @property
    def generator(self) -> Generator:
        """What builds the site."""
        return generators.load("builtin" if self.site.kind == "builtin" else self.site.generator or "unknown")

    @property
    def post_folders(self) -> dict[str, str]:
        """Every guarded folder, by its section's name. The posts folder's own name is empty."""
        if not self.sections:
            return {"": self.posts}
        return {"": self.posts} | {name: section.posts for name, section in self.sections.items()}

    def permalink_of(self, section: str) -> str:
        if not section:
            return self.site.permalink
        return self.sections[section].permalink or f"/{section}/{{slug}}/"

    @property
    def static_folders(self) -> tuple[str, ...]:
        """The folders of the repository that are served from the site's root."""
        return self.site.static or tuple(map(self.in_site, self.generator.static))

    @property
    def all_channels(self) -> dict[str, ChannelSettings]:
        """With LinkedIn first. On the local target each of the others is a rehearsal."""
        own = self.linkedin
        first = ChannelSettings(
            LINKEDIN, own.author or UNNAMED_AUTHOR, own.mode, options={"version": own.version}
        )
        return {LINKEDIN: first} | {
            name: replace(channel, mode="local")
            if self.remote == LOCAL and channel.mode != "off"
            else channel
            for name, channel in self.channels.items()
        }

    @property
    def active_channels(self) -> dict[str, ChannelSettings]:
        return {name: channel for name, channel in self.all_channels.items() if channel.mode != "off"}

    def in_site(self, path: str) -> str:
        return posixpath.normpath(f"{self.site.root}/{path}")

    @property
    def words_path(self) -> str:
        return self.check.words or self.on_desk("words.txt")

    def on_desk(self, name: str) -> str:
        """The path, from the repository's root, of a file or folder of the desk."""
        return name if self.desk == "." else f"{self.desk}/{name}"

    def share_path(self, slug: str, channel: str = LINKEDIN, number: int = 1) -> str:
        if (channel, number) == (LINKEDIN, 1):
            return self.on_desk(f"{LINKEDIN}/{slug}.txt")
        return self.on_desk(f"shares/{channel}/{slug}{f'.again-{number}' if number > 1 else ''}.txt")

    def entry_path(self, slug: str) -> str:
        return self.on_desk(f"manifest/{slug}.yaml")

    def brief_path(self, slug: str) -> str:
        return self.on_desk(f"briefs/{slug}.md")

    def report_path(self, slug: str) -> str:
        return self.on_desk(f"reports/{slug}.md")

    def sources_folder(self, slug: str) -> str:
        return self.on_desk(f"sources/{slug}")


def is_channel_name(name: str) -> bool:
    return name not in ("forge", "deploy", "page") and re.fullmatch(CHANNEL_NAME, name) is not None


def channel_variable(name: str, what: Literal["TOKEN", "URL"]) -> str:
    return f"COPYDESK_{name.upper().replace('-', '_')}_{what}"


def is_secret_variable(variable: str) -> bool:
    """One that leads to a channel, a forge or the host. No model, linter or build may have it."""
    name = variable.upper()
    return name.startswith("LINKEDIN_") or (
        name.startswith("COPYDESK_") and name.endswith(("_TOKEN", "_URL"))
    )
