"""All that Copydesk asks of a generator, with the usual answers. Paths start at the generator's folder."""

import posixpath
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Protocol, get_args

from copydesk.generators.site_config import SiteConfig, SiteFolder
from copydesk.util.slugify import slugify

Format = Literal["yaml", "toml", "json", "headers", "none"]  # headers: `Title: ...` lines with no fence

ROOT_INDEX = r"index\.\w+$"
SCRIPTS = ("js", "mjs", "cjs", "ts", "mts")


class FrontMatter(Protocol):
    """What a generator may use of a `posts.frontmatter.Document`."""

    @property
    def format(self) -> Format: ...
    @property
    def fields(self) -> dict[str, Any]: ...
    def get(self, key: str) -> Any: ...
    def line(self, key: str) -> int: ...
    def written_key(self, key: str) -> tuple[str, ...]: ...


class Generator:
    # Detection
    markers: tuple[str, ...] = ()  # its settings files, in the order in which it looks for them
    marker_folder = ""  # at the repository's root, this marks a site even without a settings file
    posts = "posts"  # the usual posts folder
    posts_name = ""  # set if the posts folder can have no other name
    uses_python_markdown = False

    # Reading a post
    opening = r"---[^\S\n]*$"  # how a file must start for its front matter to be seen
    formats: tuple[Format, ...] = get_args(Format)  # of front matter
    skips: str | None = None  # matches the paths, below the posts folder, of files that are not posts
    other_markup: tuple[str, ...] = ()  # the extensions, besides Markdown's, that it builds a page from
    other_markup_has_front_matter = True
    static: tuple[str, ...] = ("static",)  # served from the site's root
    searched: tuple[str, ...] = ()  # where else a path from the site's root may lead
    list_separator = "[,;]"  # between tags or categories that are written as one string
    allows_spaced_paths = False  # in a Markdown link

    # Hiding. List only what the generator itself hides: the gate cannot count on a theme.
    hides: tuple[tuple[str, str], ...] = ()  # field and value; the gate recommends the first
    ignores_key_case = False
    hides_in_sections = True  # False if `hides` works only in its folder of blog posts
    holds_future = False  # a build leaves out a post whose date is ahead

    # Addresses
    permalink = "/posts/{slug}/"
    path_field: str | None = None  # the field that gives a page's whole path
    translation_permalink: str | None = None  # for a post that is not in the site's language
    reads_slug = True  # the front matter's `slug` counts
    drops_date = False  # a date at the start of a file's name is left out
    language_in_name = False  # `a.fr.md` is served as `/fr/a/`
    lowercases_paths = False
    romanises = False  # it spells a title of another script in ASCII, by tables of its own
    uses_site_zone = False  # a date is moved to the site's time zone first
    can_be_asked = False  # it has `ask_address`

    # New posts and covers
    format: Format = "yaml"
    new_name = "{name}.md"
    needs_dated_name = False
    date_field = "date"
    cover_field = "cover"
    images = "images"  # where covers go, below a static folder
    bundle_prefix: str | None = None  # set if a cover can lie in a post's bundle: what precedes its name
    covers_beside_posts = False  # a new cover goes beside its post if other posts name theirs relatively

    def recognises(self, folder: SiteFolder, marker: str) -> bool:
        """Whether a marker is its own, since other programs use the same file names."""
        return True

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        return SiteConfig()

    def desk_ignore_files(self, desk: str, root: str) -> dict[str, bytes]:
        """The files that `init` writes to keep the desk out of the built site."""
        return {}

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        """Whether it sees the front matter that Copydesk read, or takes it for part of the body."""
        return front.format in self.formats and bool(re.match(self.opening, text, re.MULTILINE))

    def date_is_utc(self, front_matter: str) -> bool:
        """Whether it reads a date that has no offset as UTC, whatever the site's time zone."""
        return False

    def hidden_by(self, path: str, text: str, front: FrontMatter) -> str | None:
        """What hides the post, in words for a message.

        The gate lets a hidden post through unapproved, so only a spelling that the generator is sure to
        understand counts: Jekyll publishes `published: "false"`, and Hugo `draft: yes`.
        """
        is_ambiguous = len({key.lower() for key in front.fields}) < len(front.fields)  # `draft` and `Draft`
        if is_ambiguous or not self.reads_front_matter(text, front):
            return None
        for key, value in self.hides:
            is_known = self.ignores_key_case or ".".join(front.written_key(key)) == key
            if is_known and _is_plainly_set(text, front, key, value):
                return f"`{key}: {value}`"
        return None

    def name_in_url(self, name: str) -> str:
        return name

    def folder_in_url(self, folder: str) -> str:
        return folder

    def title_in_url(self, title: str) -> str:
        return slugify(title)

    def category_in_url(self, category: str) -> str:
        return slugify(category)

    def slug_in_url(self, folder: str, filename: str, given: str | None, is_bundle: bool) -> str:
        """The permalink's {slug}. `folder` is already converted, and `given` is the front matter's `slug`."""
        return posixpath.join(folder, self.name_in_url(given or filename))

    def default_categories(self, folder: str, static: tuple[str, ...]) -> list[str]:
        """For a post that names none. These paths start at the repository's root."""
        return []

    def explicit_path(self, given: str, posts: str, fill: Callable[[str], str]) -> str:
        """The page's path when `path_field` is set. `fill` fills in a permalink for this post."""
        return given if posixpath.splitext(given)[1] else f"{given}/"

    def ask_address(self, checkout: Path, root: str, site_url: str | None, path: str) -> str | None:
        """A post's path on the site, from the installed generator. None if it is missing or fails."""
        return None

    def new_date(self, now: datetime) -> str:
        return f"{now:%Y-%m-%d}"

    def new_fields(self, latest: FrontMatter | None) -> dict[str, str]:
        """Further fields that a new post needs, given the site's latest post."""
        return {}

    def cover_prefix(self, site_url: str | None) -> str:
        """What precedes the path of a cover in a static folder."""
        return "/"

    def includes(self, text: str) -> Iterable[str]:
        """The paths, as written, of the files whose text this one takes in."""
        return ()

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        """Where such a path may start, besides the file's own folder. From the repository's root."""
        return [site.root]

    def include_spellings(self, name: str) -> list[str]:
        """The file names that a written path may stand for."""
        return [name]

    def served_folders(self, site: SiteFolder, path: str) -> dict[str, str]:
        """Further folders that the post at `path` can show files from, each with its path on the site."""
        return {}

    def cover_folders(self, site: SiteFolder) -> dict[str, str] | None:
        """As `served_folders`, if a cover is served from no others. None if any static folder will do."""
        return None


def _is_plainly_set(text: str, front: FrontMatter, key: str, value: str) -> bool:
    given = front.get(key)
    if value not in ("true", "false"):
        return str(given).lower() == value
    if front.format != "yaml":
        return given is (value == "true")
    written = text.split("\n")[front.line(key) - 1]
    bare = rf"[\w \t]+:[ \t]+({value}|{value.title()}|{value.upper()})([ \t]+#.*|[ \t]*)"
    return str(given).lower() == value and re.fullmatch(bare, written) is not None
