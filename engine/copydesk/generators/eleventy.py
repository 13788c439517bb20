import posixpath
import re
from collections.abc import Iterable
from typing import ClassVar

from copydesk.generators.addresses import ascii_slug, rename_fields
from copydesk.generators.base import GRAY_MATTER, SCRIPTS, Generator
from copydesk.generators.hiding import Format, FrontMatter
from copydesk.generators.include_syntax import tag_arguments
from copydesk.generators.site_config import BuildOptions, SiteConfig, SiteFolder, js_string


class Eleventy(Generator):
    markers = (".eleventy.js", *(f"eleventy.config.{extension}" for extension in SCRIPTS))
    skips = r"index\.\w+$"  # the page that lists the posts
    other_markup = (
        *(".html", ".liquid", ".njk", ".webc", ".ejs", ".hbs", ".mustache", ".haml", ".pug", ".adoc"),
        *(f".11ty.{extension}" for extension in SCRIPTS),
    )
    fences: ClassVar[dict[Format, str]] = GRAY_MATTER
    static = ("public", "src", ".")
    searched = ("content",)
    hides = (("permalink", "false"), ("eleventyExcludeFromCollections", "true"))
    hides_page = hides[:1]
    hides_in = (".md", ".html", ".liquid", ".njk")
    serves_bundles = ".*"
    path_field = "permalink"
    runs_liquid = True
    reads_slug = False
    romanises = True
    cover_field = "image"

    def read_config(self, folder: SiteFolder, marker: str) -> SiteConfig:
        content = js_string(folder.text(marker), "input") or "."
        about = [f"{above}/_data/{name}" for above in (".", content) for name in ("metadata", "site")]
        urls = (js_string(folder.text(f"{stem}.{end}"), "url") for stem in about for end in ("js", "json"))

        def permalink(section: str) -> str:
            stem = f"{content}/{section}/{posixpath.basename(section)}"
            endings = ("json", "11tydata.json", "11tydata.js")
            shared = "".join(folder.text(f"{stem}.{ending}") for ending in endings)
            if "permalink" not in shared:
                return f"/{section}/{{slug}}/"
            fields = {"page.fileSlug": "{undated_name}", "title|slug": "{title}", "title|slugify": "{title}"}
            return rename_fields(js_string(shared, "permalink").replace(" ", ""), r"\{\{(.*?)\}\}", fields)

        notes = ["Add `_desk/` to .eleventyignore before you push, or Eleventy will publish the files in it."]
        # Where there is no such file, `init` writes one.
        has_ignores = folder.snapshot.has(".eleventyignore") and "_desk" not in folder.text(".eleventyignore")
        # Eleventy serves only what it is told to copy: a folder mapped to the root, or one kept in place.
        moved = re.findall(r"""["']([\w./-]+)["']\s*:\s*["']\.?/["']""", folder.text(marker))
        return SiteConfig(
            url=next(filter(None, urls), ""),
            content=content,
            static=tuple(dict.fromkeys(map(posixpath.normpath, (*moved, content, ".", "public")))),
            permalink=permalink,
            notes=notes if has_ignores and folder.path(content) == "." else [],
        )

    def build_options(self, site: SiteFolder) -> BuildOptions:
        source = "".join(map(site.text, self.markers))
        content = site.snapshot.under(site.path(js_string(source, "input") or "."))
        shared = re.compile(
            r"(\.11tydata\.\w+|eleventyComputed\.\w+|([^/]+)/\2\.json|_(includes|layouts)/.*)$"
        )
        for path in (*map(site.path, self.markers), *filter(shared.search, content)):
            if _computes_hiding(path + site.text(posixpath.relpath(path, site.root))):
                return BuildOptions(
                    shows_drafts=f"`eleventyComputed` in {path} may overrule its front matter"
                )
        return BuildOptions()

    def cannot_hide(self, path: str, text: str, front: FrontMatter, options: BuildOptions) -> str | None:
        if _computes_hiding(str({"eleventyComputed": front.get("eleventyComputed")})):
            return "its `eleventyComputed` may overrule the rest of its front matter"
        return super().cannot_hide(path, text, front, options)

    def desk_ignore_files(self, desk: str, root: str) -> dict[str, bytes]:
        # Unlike the others, Eleventy builds the Markdown in a folder whose name starts with an underscore.
        return {".eleventyignore": f"{desk}/\n".encode()} if root == "." else {}

    def title_in_url(self, title: str) -> str:
        letters = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "&": " and "})
        return ascii_slug(title.lower().translate(letters))

    def slug_in_url(self, folder: str, filename: str, given: str | None, is_bundle: bool) -> str:
        is_index = posixpath.basename(folder) == filename and not is_bundle  # `a/a.md` is served as `a/`
        return folder if is_index else posixpath.join(folder, filename)

    def includes(self, text: str) -> Iterable[str]:
        return tag_arguments(text, "include", "render", "renderFile", "import", "from", "extends")

    def include_folders(self, site: SiteFolder, path: str) -> list[str]:
        source = "".join(map(site.text, self.markers))
        content, includes = js_string(source, "input") or ".", js_string(source, "includes") or "_includes"
        return [site.path(f"{content}/{includes}"), site.path(content), site.root]

    def include_spellings(self, name: str) -> list[str]:
        return [name] if posixpath.splitext(name)[1] else [name, f"{name}.liquid"]

    def served_folders(self, site: SiteFolder, path: str) -> dict[str, str]:
        return self.cover_folders(site) or {}

    def cover_folders(self, site: SiteFolder) -> dict[str, str] | None:
        source = re.sub(r"^\s*//.*", "", "".join(map(site.text, self.markers)), flags=re.MULTILINE)
        content, folders = posixpath.normpath(js_string(source, "input") or "."), {}
        if re.search(r"(?i)templateFormats[^\]]*\bpng\b", source):
            return None
        for call in re.findall(r"addPassthroughCopy\(\s*(\{[^()]*\}|[\"'`][^\"'`]*.)", source):
            pairs = re.findall(r"""["'`]?([\w./-]+)["'`]?\s*:\s*["'`]([\w./-]*)["'`]""", call)
            for given, target in pairs if call[0] == "{" else [(call[1:-1], None)]:
                name, star, glob = given.partition("*")
                # Neither a single file nor a pattern for other kinds of file takes in a new cover.
                if "png" not in glob and "." in (glob if star else posixpath.basename(name).lstrip(".")):
                    continue
                folder = posixpath.normpath(name)
                if star and folder in (".", content):
                    return None
                at = folder.removeprefix(f"{content}/") if target is None else target
                folders[site.path(folder)] = posixpath.normpath(f"/{at.lstrip('/')}").rstrip("/") + "/"
        return folders


def _computes_hiding(source: str) -> bool:
    return bool(re.search("permalink|eleventyExclude", source.partition("eleventyComputed")[2]))
