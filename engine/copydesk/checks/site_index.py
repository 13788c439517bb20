"""Every page of the site by its address, with no build. What a file says is cached by its blob id."""

import posixpath
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from msgspec import Struct
from msgspec.structs import replace

from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError
from copydesk.generators.site_config import SiteFolder, as_list
from copydesk.ledger.store import known_ledger
from copydesk.posts.anchors import Anchors, anchors_of
from copydesk.posts.build_options import build_options
from copydesk.posts.paths import find_posts, is_desk_file, is_markdown, locate, markup_extension, slug_of
from copydesk.posts.post import document_of, parse_post, read_post
from copydesk.posts.urls import url_path
from copydesk.posts.visibility import shown_with_bundle
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build.layout import tag_folder
from copydesk.util.text import decode

_ALIAS_FIELDS = ("aliases", "alias", "redirect_from")
_REDIRECT_FILES = ("_redirects", "netlify.toml", "vercel.json", "firebase.json", ".htaccess")
_REDIRECTED = re.compile(
    r"""(?:^(?:Redirect +\w+ +)?|\b(?:from|source)["']?\s*[:=][\s\[]*["']|["'](?=/[^\s"']*["']\s*:))"""
    r"""(/[^\s"']*+)(?!.* 404)""",
    re.MULTILINE,
)


class SitePage(Struct, frozen=True, omit_defaults=True):
    path: str
    title: str = ""
    address: str | None = None  # as `url_path` gives it; None if that is not known
    hidden: bool = False
    aliases: tuple[str, ...] = ()
    terms: dict[str, tuple[str, ...]] = {}  # by field: its tags, its categories and their like


def address_key(address: str) -> str:
    """Hosts serve a folder with or without its slash, and with or without `index.html`."""
    return f"/{address.lstrip('/')}".removesuffix("/index.html").rstrip("/")


class SiteIndex:
    """Each part is worked out when it is first asked for, and holds for this snapshot."""

    def __init__(self, snapshot: Snapshot, settings: Settings) -> None:
        self.snapshot, self.settings = snapshot, settings
        self.site = SiteFolder(snapshot, settings.site.root)
        self.rules = settings.generator.link_rules(self.site)
        self.base = unquote(urlsplit(settings.site.url or "/").path)
        self._options = build_options(snapshot, settings)
        self._kind = f"site page {settings.post_folders, settings.sections, settings.site, settings.timezone}"
        self._kind += f"{self._options, self.rules}"

    @cached_property
    def posts(self) -> list[SitePage]:
        return [self.page(paths[0]) for paths in find_posts(self.snapshot, self.settings).values()]

    @cached_property
    def pages(self) -> list[SitePage]:
        """The posts, and then the pages outside their folders."""
        posts, settings = {post.path for post in self.posts}, self.settings
        paths = (path for folder in self.rules.pages for path in self.snapshot.under(folder))
        others = (path for path in paths if path not in posts and markup_extension(settings, path))
        return self.posts + [self.page(path) for path in others if not is_desk_file(settings, path)]

    @cached_property
    def tags(self) -> list[str]:
        return sorted({tag for post in self.posts for tag in post.terms.get("tags", ())})

    @cached_property
    def addresses(self) -> dict[str, SitePage | None]:
        """By `address_key`. A list of posts that no file stands for has None."""
        found: dict[str, SitePage | None] = dict.fromkeys(["", *map(address_key, self._lists())])
        # Where two claim an address, a page wins over an alias, and either over a draft.
        for hidden in (True, False):
            pages = [page for page in self.pages if page.hidden is hidden]
            found |= {address_key(alias): page for page in pages for alias in page.aliases}
            found |= {address_key(page.address): page for page in reversed(pages) if page.address}
        return found

    def post_at(self, key: str) -> SitePage | None:
        """Most addresses end in the post's slug, and so need no look at the other posts."""
        named = map(self.page, locate(self.snapshot, self.settings, key.rpartition("/")[2]))
        return next((one for one in named if address_key(one.address or "") == key and not one.hidden), None)

    def page(self, path: str) -> SitePage:
        kind = self._kind + self._permalink(self._place(path)[1])
        try:
            page = self.snapshot.remember(kind, path, SitePage, lambda data: self._read(path, data))
        except BadInput:
            return SitePage(path)
        is_post = page.hidden and slug_of(self.settings, path)
        is_shown = is_post and shown_with_bundle(self.snapshot, self.settings, path)
        return replace(page, hidden=False) if is_shown else page

    def anchors(self, path: str) -> Anchors | None:
        """None for a page that cannot be read as Markdown."""
        settings = self.settings

        def read(data: bytes) -> Anchors:
            return anchors_of(settings, path, decode(data, path), self.rules)

        with suppress(BadInput):
            kind = (
                f"anchors {settings.site.kind, settings.site.generator, settings.site.markdown, self.rules}"
            )
            return self.snapshot.remember(kind, path, Anchors, read) if is_markdown(path) else None
        return None

    def serves_file(self, key: str) -> bool:
        """Whether a static file, or a page that is a program, lies at this address."""
        folders = (*self.settings.static_folders, *self.rules.static)
        stems = [posixpath.normpath(f"{folder}{key}") for folder in folders]
        return any(
            self.snapshot.has(stem) or self.snapshot.is_link(stem) or self.snapshot.has(f"{stem}{ending}")
            for stem in stems
            for ending in (".html", "/index.html")
        ) or any(
            self.snapshot.has(f"{folder}{key}{name}.{ending}")
            for folder in self.rules.pages
            for name in ("", "/index")
            for ending in ("astro", "js", "jsx", "ts", "tsx")
        )

    def redirects(self, key: str) -> bool:
        """Whether the host's settings, or the builtin site after a rename, lead on from this address."""
        folders = (".", self.site.root, *self.settings.static_folders)
        files = [f"{folder}/{name}" for folder in folders for name in _REDIRECT_FILES]
        files += map(self.site.path, self.settings.generator.markers)
        sources = _REDIRECTED.findall("\n".join(map(SiteFolder(self.snapshot, ".").text, files)))
        with suppress(CopydeskError):
            is_builtin = self.settings.site.kind == "builtin"
            records = known_ledger(self.snapshot.repo, self.settings).records if is_builtin else {}
            sources += (old for one in records.values() if one.page for old in one.page.former)
        starts = (re.split(r"([*:(\[])", source) for source in sources)
        return any(
            f"{key}/".startswith(start) if wild else address_key(start) == key for start, *wild in starts
        )

    def _lists(self) -> Iterator[str]:
        generator, is_builtin = self.settings.generator, self.settings.site.kind == "builtin"
        for field in self.rules.lists:
            yield field
            shown = (page for page in self.pages if not page.hidden)
            for term in {term for page in shown for term in page.terms.get(field, ())}:
                yield tag_folder(term) if is_builtin else f"{field}/{generator.term_in_url(term)}"
        for folder in self.rules.pages if generator.builds_section_pages else ():
            below = (page.path.removeprefix(f"{folder}/") for page in self.pages if not page.hidden)
            yield from {
                generator.folder_in_url(path.partition("/")[0]).lower() for path in below if "/" in path
            }

    def _read(self, path: str, data: bytes) -> SitePage:
        settings, address = self.settings, None
        if path in locate(self.snapshot, settings, slug_of(settings, path) or ""):
            post = read_post(self.snapshot, settings, path)
            if post.pageless_by:  # perhaps because of the files around it, which the cache does not follow
                post = parse_post(settings, path, data, self._options, only_head=True)
        else:
            index = re.sub(r"/_index\.", "/index.", path)
            settings = self._as_posts(index)
            post = parse_post(settings, index, data, self._options)
        with suppress(BadInput):
            address = re.sub("^/index/$", "/", url_path(settings, post))
        fields = {"tags": post.tags, "categories": post.categories}
        alias_fields = _ALIAS_FIELDS if settings.site.kind == "external" else ()
        wanted = {*self.rules.lists, *alias_fields} - fields.keys()
        if any(name.encode() in data.lower() for name in wanted):
            document = document_of(settings, path, decode(data, path))
            given = {name: document.get(name) or document.get(f"taxonomies.{name}") for name in wanted}
            fields |= {name: tuple(map(str, as_list(value))) for name, value in given.items()}
        aliases = [alias for name in _ALIAS_FIELDS for alias in fields.pop(name, ())]
        # Generators differ on where a relative alias starts.
        aliases += [urljoin(address_key(address or ""), alias) for alias in aliases if alias[:1] != "/"]
        terms = {field: words for field, words in fields.items() if words}
        return SitePage(path, post.title, address, post.hidden, tuple(aliases), terms)

    def _as_posts(self, path: str) -> Settings:
        """Settings under which a page is a post, so that its address is worked out as a post's is."""
        settings, permalink = self.settings, "/{slug}/"
        folder, section = self._place(path)
        if own := self._permalink(section):
            folder, permalink = f"{folder}/{section}", own
        return replace(settings, posts=folder, sections={}, site=replace(settings.site, permalink=permalink))

    def _place(self, path: str) -> tuple[str, str]:
        """The folder of pages that holds a file, and its section there, if it has one."""
        folder = next((one for one in self.rules.pages if path.startswith(f"{one}/")), ".")
        section, _, below = path.removeprefix(f"{folder}/").partition("/")
        return folder, section if below and not below.startswith(("index.", "_index.")) else ""

    @cached_property
    def _permalink(self) -> Callable[[str], str]:
        """For a section, the pattern that the generator's own settings give it."""
        generator = self.settings.generator
        if not generator.builds_section_pages:
            return lambda section: ""
        config = generator.read_config(self.site, next(filter(self.site.text, generator.markers), ""))
        return cache(lambda section: section and config.permalink(section))


def site_index(snapshot: Snapshot, settings: Settings) -> SiteIndex:
    """One index for as long as the same snapshot is asked about, as by an editor or by pass after pass."""
    known, key = _indexes_of(snapshot), repr(settings)
    if key not in known:
        known[key] = SiteIndex(snapshot, settings)
    return known[key]


@lru_cache(maxsize=2)
def _indexes_of(snapshot: Snapshot) -> dict[str, SiteIndex]:
    return {}
