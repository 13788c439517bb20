"""All that Copydesk asks of a generator, with the usual answers. Paths start at the generator's folder."""

import posixpath
import re
from collections.abc import Callable, Iterable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any, ClassVar

from copydesk.generators import hiding
from copydesk.generators.hiding import Fields, FrontMatter
from copydesk.generators.hiding import Format as Format
from copydesk.generators.site_config import BuildOptions, LinkRules, SiteConfig, SiteFolder
from copydesk.util import yamlfile
from copydesk.util.slugify import slugify

DOTTED = r"(.*/)?\."  # a file or folder whose name starts with a dot
SECTION_PAGE = r"(.*/)?_index\.[^/]*$"
README = r"(.*/)?readme\.\w+$"
DASHES = r"---[ \t]*\n?"
# The fences of gray-matter, the library that many JavaScript generators read front matter with.
GRAY_MATTER: dict[Format, str] = {"yaml": rf"---( ?yaml)?[ \t]*\n{DASHES}", "json": rf"---json\n{DASHES}"}
SCRIPTS = ("js", "mjs", "cjs", "ts", "mts")


class Generator:
    # Detection
    markers: tuple[str, ...] = ()  # its settings files, in the order in which it looks for them
    marker_folder = ""  # at the repository's root, this marks a site even without a settings file
    posts = "posts"  # the usual posts folder
    posts_name = ""  # set if the posts folder can have no other name
    uses_python_markdown = False

    # Reading a post
    usual_options = BuildOptions()
    # For each format of front matter that it reads, what may stand above the body besides the fields.
    fences: ClassVar[dict[Format, str]] = {"yaml": rf"{DASHES}({DASHES}|\.\.\.[ \t]*\n?)"}
    skips = DOTTED  # matches the paths, below the posts folder, of files that are not posts
    bundles_texts = False  # a second text in a bundle is a part of that page, and has none of its own
    builds_section_pages = False  # `_index.md` is the page of its folder, and lists the posts there
    other_markup: tuple[str, ...] = ()  # the extensions, besides Markdown's, that it builds a page from
    other_markup_has_front_matter = True
    static: tuple[str, ...] = ("static",)  # served from the site's root
    searched: tuple[str, ...] = ()  # where else a path from the site's root may lead
    list_separator = "[,;]"  # between tags or categories that are written as one string
    allows_spaced_paths = False  # in a Markdown link
    runs_liquid = False  # in a post's body, its code included

    # Hiding. List only what the generator itself hides: the gate cannot count on a theme.
    hides: Fields = ()  # together, these keep a post out of every page, list and feed
    hides_page: Fields = ()  # each of these takes its page away, and may leave its text elsewhere
    hides_in: tuple[str, ...] = (".md",)  # the extensions for which it does; it may serve other files whole
    ignores_key_case = False
    hides_in_sections = True  # False if `hides` works only in its folder of blog posts
    serves_bundles: str | None = None  # matches the path of a hidden post whose bundle's files it may serve
    builds_future_with: ClassVar[dict[str, str]] = {}  # variables that make it build a post before its date

    # Addresses
    permalink = "/posts/{slug}/"
    path_field: str | None = None  # the field that gives a page's whole path
    translation_permalink: str | None = None  # for a post that is not in the site's language
    copied: tuple[str, ...] = ()  # of `other_markup`: served as it is, at its path below the static folder
    reads_slug = True  # the front matter's `slug` counts
    drops_date = False  # a date at the start of a file's name is left out
    language_in_name = False  # `a.fr.md` is served as `/fr/a/`
    lowercases_paths = False
    romanises = False  # it spells a title of another script in ASCII, by tables of its own
    can_be_asked = False  # it has `ask_address`

    # Links
    pages = ""  # the folder of its other pages; left out: the static one
    page_tag = ""  # matches its own way to link to a page, whose name is the group `page`
    id_settings = "(?!)"  # matches a setting that changes the ids of headings
    repeated_id = "{}-{}"  # of a heading that is not the first with its id, and the count of those
    reads_heading_attributes = False  # `## A {#b}` has the id `b`, and no other
    footnote_ids: tuple[str, ...] = ("fn{number}", "fnref{number}", "fn:{name}", "fnref:{name}")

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

    def build_options(self, site: SiteFolder) -> BuildOptions:
        return self.usual_options

    def notes_on_drafts(self, site: SiteFolder) -> list[str]:
        cause = self.build_options(site).shows_drafts
        return [f"{cause}. So no post counts as hidden: keep drafts on a branch."] if cause else []

    def is_section_page(self, path: str, below: str, options: BuildOptions) -> bool:
        """Whether a file that `skips` lets by is its folder's own page. `below` is from the posts folder."""
        return False

    def desk_ignore_files(self, desk: str, root: str) -> dict[str, bytes]:
        """The files that `init` writes to keep the desk out of the built site."""
        return {}

    def reads_front_matter(self, text: str, front: FrontMatter) -> bool:
        """Whether it sees the front matter that Copydesk read, or takes it for part of the body."""
        fences = self.fences.get(front.format)
        return fences is not None and bool(re.fullmatch(fences, hiding.fences_of(text, front)))

    def date_is_utc(self, front_matter: str) -> bool:
        """Whether it reads a date that has no offset as UTC, whatever the site's time zone."""
        return False

    def hidden_by(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        """What hides the post, in words for a message. The gate lets it through unapproved, so be sure."""
        is_hidden = self.is_draft(text, front) and not self.cannot_hide(path, text, front, options)
        return hiding.spelt(self.hides) if is_hidden else None

    def is_draft(self, text: str, front: FrontMatter) -> bool:
        """Whether its writer plainly meant to hide it, whatever comes of that."""
        return bool(self.hides) and all(self.is_set(text, front, *field) for field in self.hides)

    def cannot_hide(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        """Why adding `hides` to this file would not be sure to hide it, in words for a message."""
        name = type(self).__name__
        if options.shows_drafts:
            return options.shows_drafts
        if not path.endswith(self.hides_in):
            return f"{name} may serve a {posixpath.splitext(path)[1]} file whatever it says"
        if front.format != "none" and not self.reads_front_matter(text, front):
            return f"{name} may not see its front matter, which must start on line 1 and have plain fences"
        if hiding.is_uncertain(text, front):
            return f"{name} may misread a repeated key, a `<<` or a line like a fence in its front matter"
        for key, value in self.hides:
            means_to = yamlfile.boolean(front.get(key)) is (value == "true")
            if means_to and not self.is_set(text, front, key, value):
                return f"{name} is sure to understand only {hiding.spelt(((key, value),), front.format)}"
        return None

    def is_set(self, text: str, front: FrontMatter, key: str, value: str) -> bool:
        is_known = self.ignores_key_case or front.written_key(key) == (key,)
        return is_known and hiding.is_plainly_set(text, front, key, value)

    def categories_in(self, front: FrontMatter, options: BuildOptions) -> list[Any] | None:
        """Those that count in an address. None for all that the post lists."""
        return None

    def date_in_url(self, date: datetime, zone: tzinfo, options: BuildOptions) -> datetime:
        """`date` is in `zone` itself if it was written with no offset."""
        return date

    def folder_and_name(self, slug: str, is_bundle: bool) -> tuple[str, str]:
        """What the permalink's {folder} and {name} are made from."""
        return posixpath.split(slug)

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

    def copied_path(self, path: str, static: str, options: BuildOptions) -> str:
        """Where a post of the kinds in `copied` is served."""
        return posixpath.relpath(path, static)

    def ask_address(self, checkout: Path, root: str, site_url: str | None, path: str) -> str | None:
        """A post's path on the site, from the installed generator. None if it is missing or fails."""
        return None

    def term_in_url(self, term: str) -> str:
        """How the address of a tag's page spells it."""
        return self.name_in_url(term)

    def heading_id(self, said: str) -> str | None:
        """From a heading's words. None if that is left to a plug-in, or not known."""
        return None

    def link_rules(self, site: SiteFolder) -> LinkRules:
        marker = next(filter(site.text, self.markers), "")
        folders = [self.pages] if self.pages else self.read_config(site, marker).static[:1]
        return LinkRules(
            tuple(map(site.path, folders)), usual_ids=not re.search(self.id_settings, site.text(marker))
        )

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
