"""A generator's own settings files, read as text: nothing in the repository is run."""

import json
import posixpath
import re
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from msgspec import Struct, field

from copydesk.errors import BadInput
from copydesk.util import yamlfile
from copydesk.util.text import decode


class FileTree(Protocol):
    """What a generator may use of a `repo.snapshot.Snapshot`."""

    def has(self, path: str) -> bool: ...
    def read(self, path: str) -> bytes: ...
    def under(self, folder: str) -> list[str]: ...
    def listed(self, folder: str) -> list[str]: ...


class SiteFolder(NamedTuple):
    """A generator's own folder. A file that is missing or unreadable counts as empty."""

    snapshot: FileTree
    root: str

    def path(self, name: str) -> str:
        return posixpath.normpath(f"{self.root}/{name}")

    def has_folder(self, name: str) -> bool:
        return bool(self.snapshot.under(self.path(name)))

    def text(self, name: str) -> str:
        try:
            return decode(self.snapshot.read(self.path(name)), name)
        except BadInput:
            return ""

    def data(self, name: str) -> Any:
        import tomllib

        text = self.text(name)
        try:
            if name.endswith((".toml", ".json")):
                return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)
            return yamlfile.load(text, name)[0]
        except (BadInput, ValueError, RecursionError):
            # Generators accept more than this parser (repeated keys, above all), so read the simple lines.
            return dict(re.findall(r"""^(\w+) *[:=] *["']?([^\s"'#]+)""", text, re.MULTILINE))

    def first(self, *stems: str) -> Any:
        names = (f"{stem}.{extension}" for stem in stems for extension in ("toml", "yaml", "yml", "json"))
        return next((data for name in names if (data := self.data(name))), {})


class SiteConfig(Struct):
    """What the settings say; a value is empty if they do not. Paths start at the generator's folder."""

    url: str = ""
    timezone: str = ""
    language: str = ""
    content: str = "."  # the posts folder lies somewhere below this one
    posts: str = ""
    static: tuple[str, ...] = ()
    # Takes the posts folder's path below `content`. Gives the permalink, or nothing if it is unknown.
    permalink: Callable[[str], str] = lambda section: ""
    notes: list[str] = field(default_factory=list)  # for the site's owner


class BuildOptions(Struct, frozen=True, omit_defaults=True):
    """The settings that decide whether, when and where a post is built. They are read anew at each commit."""

    shows_drafts: str = ""  # why the fields that hide a post do not, in words for a message
    holds_future: bool = False  # a build leaves out a post that is not due
    date_fields: tuple[str, ...] = ()  # the first that is set gives the date; `:filename` is the file's name
    due_fields: tuple[str, ...] = ()  # the same, for a time of publishing that is not the date
    languages: tuple[str, ...] = ()  # in lower case
    blog_folders: tuple[str, ...] = ()  # where only some folders hold blog posts; from the repository's root
    blog_homes: tuple[str, ...] = ()  # for each of those, the folder that its other files are served from
    unwritten_drafts: tuple[str, ...] = ()  # where drafts have pages: the kinds for which that is turned off
    asset_folders: bool = False  # a post's files are served below its address, which so ends in a slash
    timezone: str = ""
    category_names: dict[str, str] = {}  # as spelt in an address; "" stands for no category
    lowercases_categories: bool = False


class LinkRules(NamedTuple):
    """What can be known of a site's addresses with no build. Paths start at the repository's root."""

    pages: tuple[str, ...] = ()  # the folders in which a file is a page at its own path
    static: tuple[str, ...] = ()  # a theme's, which are served beside the site's own
    lists: tuple[str, ...] = ()  # the fields, such as `tags`, whose values each get a page at /FIELD/VALUE/
    is_complete: bool = False  # nothing else is served
    has_other_pages: bool = False  # it takes pages from elsewhere, as from a module
    as_written: bool = False  # nothing turns a link to a `.md` into an address, or adds the site's folder
    drops_html: bool = False  # HTML in a post does not reach its page
    usual_ids: bool = True  # no setting changes the ids of headings


def lookup(data: Any, *keys: str) -> Any:
    """The value at a path of keys in any letter case, or None."""
    for key in keys:
        pairs = data.items() if isinstance(data, dict) else ()
        data = next((value for name, value in pairs if name.lower() == key.lower()), None)
    return data


def string(data: Any, *keys: str) -> str:
    value = lookup(data, *keys)
    return value.strip() if isinstance(value, str) else ""


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def is_on(data: Any, *keys: str) -> bool:
    return bool(yamlfile.boolean(lookup(data, *keys)))


def may_be_on(data: Any, *keys: str) -> bool:
    """True unless it is unset or plainly off, for a setting that publishes more."""
    value = lookup(data, *keys)
    return value is not None and str(value).lower() != "false"


def js_string(source: str, key: str) -> str:
    """A string that JavaScript gives to a key."""
    code = re.sub(r"^\s*//.*", "", source, flags=re.MULTILINE)
    found = re.search(rf"""\b{key}["']?\s*:\s*["'`]([^"'`$\n]+)["'`]""", code)
    return found[1] if found else ""


def join_url(address: str, folder: str) -> str:
    return f"{address.rstrip('/')}/{folder.strip('/')}" if address else ""
