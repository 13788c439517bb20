"""The content folders that the gate does not guard, and `init --section`, which guards one."""

import os
import posixpath
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from copydesk import config
from copydesk.config import Section, Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput
from copydesk.generators.site_config import SiteConfig, SiteFolder
from copydesk.posts.frontmatter_edit import edited, quoted
from copydesk.posts.paths import find_posts, is_inside, markup_extension, section_of, slug_of
from copydesk.repo.commits import Message, commit_files, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree
from copydesk.setup.adoption import Adoption, adopt
from copydesk.setup.detect import FOREIGN, POSTS_NAMES, usable_permalink
from copydesk.util.slugify import slugify
from copydesk.util.text import argument, count, decode

# No page comes from these: templates, data, a list's own text, and a project's notes.
_NO_PAGE = re.compile(
    r"(^|/)(_(includes|layouts|drafts|data|sass)|layouts|components|archetypes|scaffolds)/"
    r"|(^|/)(_index|readme|license|changelog)\.[^/]*$|\.txt$",
    re.IGNORECASE,
)


class UnguardedFolder(NamedTuple):
    folder: str
    pages: int

    @property
    def message(self) -> str:
        return (
            f"{self.folder}/ is not guarded: the gate lets its {count(self.pages, 'page')} change unapproved"
        )

    @property
    def fix(self) -> str:
        return f"copydesk init --section {argument(self.folder)}"


class AddedSection(NamedTuple):
    name: str
    settings: Settings
    adoption: Adoption | None  # None for the builtin site, which has shown none of it


def unguarded_folders(snapshot: Snapshot, settings: Settings) -> list[UnguardedFolder]:
    """Those with the most pages first."""
    if settings.site.kind == "builtin":
        return []
    content, twin = _content_folder(snapshot, settings), f"/{posixpath.basename(settings.posts)}/"
    # Another language's pages lie beside the content folder, or in a folder that is named like the posts'.
    languages = posixpath.dirname(content)
    pages: Counter[str] = Counter()
    for path in snapshot.under(settings.site.root):
        below = posixpath.relpath(path, settings.site.root) if markup_extension(settings, path) else None
        if (
            below is None
            or FOREIGN.search(below)
            or _NO_PAGE.search(below)
            or path.startswith(settings.on_desk(""))
        ):
            continue
        if section_of(settings, path) is not None and not _is_skipped_folder(settings, path):
            continue
        if content == "." or path.startswith(f"{content}/"):
            pages[_folder_to_guard(content, path)] += 1
        elif languages not in ("", settings.site.root) and path.startswith(f"{languages}/"):
            own = posixpath.join(languages, *posixpath.relpath(path, languages).split("/")[:-1][:1])
            pages[_folder_to_guard(own, path)] += 1
        elif twin in f"/{path}":
            pages[f"/{path}".partition(twin)[0][1:] + twin.rstrip("/")] += 1
    # A section at the site's top would take in every text of the project.
    return [UnguardedFolder(*found) for found in pages.most_common() if found[0] != settings.site.root]


def _is_skipped_folder(settings: Settings, path: str) -> bool:
    """In a guarded folder, but no post, as Pelican's `pages/` are; and yet one if its folder were guarded."""
    own = replace(settings, posts=posixpath.dirname(path), sections={})
    return not slug_of(settings, path) and not re.search("/[._]", f"/{path}") and bool(slug_of(own, path))


def _folder_to_guard(content: str, path: str) -> str:
    """The first folder with a blog's name, or else the topmost. A bundle counts as a file."""
    folders = re.sub(r"/index\.[^/]+$", "", posixpath.relpath(path, content)).split("/")[:-1]
    depth = next((at for at, name in enumerate(folders, 1) if name.lower() in POSTS_NAMES), 1)
    return posixpath.normpath(posixpath.join(content, *folders[:depth]))


def add_section(repo: Repo, given: Path) -> AddedSection | None:
    """Name a folder in the settings, unless it is there, and adopt what the site shows of it.

    None if its posts are guarded already as part of another folder.
    """
    require_ready(repo)
    worktree = Worktree(repo)
    folder, data = _named_folder(worktree, given), (repo.root / config.FILE).read_bytes()
    settings = parse_settings(data)
    name = next((name for name, section in settings.sections.items() if section.posts == folder), None)
    if name is None:
        if folder == settings.posts or any(
            slug_of(settings, path) for path in _direct(worktree, settings, folder)
        ):
            return None
        name = _free_name(worktree, settings, folder)
        data = _with_section(data, settings, name, Section(folder, _permalink(worktree, settings, folder)))
        settings = parse_settings(data)
    adoption = adopt(repo, settings, section=name) if settings.site.kind == "external" else None
    files = {config.FILE: data, **(adoption.entries if adoption else {})}
    commit_files(repo, files, Message(f"Guard {folder}", "init"))
    return AddedSection(name, settings, adoption)


def _direct(snapshot: Snapshot, settings: Settings, folder: str) -> list[str]:
    """The files that a section of this folder would get: not those of a guarded folder inside it."""
    with_it = replace(settings, sections={**settings.sections, "/": Section(folder)})
    return [path for path in snapshot.under(folder) if section_of(with_it, path) == "/"]


def _named_folder(worktree: Worktree, given: Path) -> str:
    """From the current folder or, as in a command that was suggested, from the repository's root."""
    root = worktree.repo.root
    for start in (Path.cwd(), root):
        folder = Path(os.path.relpath((start / given).resolve(), root.resolve())).as_posix()
        if is_inside(folder) and (root / folder).is_dir():
            return folder
    raise BadInput(
        f"{given} is no folder inside this repository", fix="`copydesk doctor` lists those to guard."
    )


def _free_name(snapshot: Snapshot, settings: Settings, folder: str) -> str:
    """One that starts no slug yet."""
    taken = {*settings.sections, posixpath.basename(settings.posts)}
    taken |= {slug.partition("/")[0] for slug in find_posts(snapshot, settings) if "/" in slug}
    parts = folder.split("/")
    names = [slugify(" ".join(parts[start:]).replace("_", " ")) for start in reversed(range(len(parts)))]
    numbered = (f"{names[0]}-{number}" for number in range(2, len(taken) + 3))
    return next(name for name in (*names, *numbered) if name not in taken)


def _site_config(snapshot: Snapshot, settings: Settings) -> SiteConfig:
    generator, site = settings.generator, SiteFolder(snapshot, settings.site.root)
    markers = [marker for marker in generator.markers if snapshot.has(site.path(marker))] or generator.markers
    return (
        generator.read_config(site, markers[0])
        if markers
        else SiteConfig(content=posixpath.dirname(settings.posts))
    )


def _content_folder(snapshot: Snapshot, settings: Settings) -> str:
    folder = settings.in_site(_site_config(snapshot, settings).content)
    return folder if is_inside(folder) else settings.site.root


def _permalink(snapshot: Snapshot, settings: Settings, folder: str) -> str | None:
    if settings.site.kind == "builtin":
        return None
    # Another language's folder lies beside the content folder, and is served below that language's code.
    below = posixpath.relpath(folder, _content_folder(snapshot, settings))
    language, _, section = below[3:].partition("/") if below.startswith("../") else ("", "", below)
    pattern = _site_config(snapshot, settings).permalink(section or ".") or f"/{section}/{{slug}}/"
    return (
        usable_permalink(f"{language}/{pattern.replace('{language}', '') if language else pattern}") or None
    )


def _with_section(data: bytes, settings: Settings, name: str, section: Section) -> bytes:
    """The settings file with every other byte as it was, but for its version."""
    source = decode(data, config.FILE).removesuffix("\n") + "\n"
    fields = {
        key: value for key, value in (("permalink", section.permalink), ("posts", section.posts)) if value
    }
    wanted = replace(settings, version=config.VERSION, sections={**settings.sections, name: section})
    try:
        for key, value in fields.items():
            source = edited("yaml", source, ("sections", name, key), value)
        source = edited("yaml", source, ("version",), str(config.VERSION))
        source = re.sub(rf'(version"?: *)"({config.VERSION})"', r"\1\2", source, count=1)
        result = source.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode()
        if parse_settings(result) == wanted:
            return result
    except ValueError:
        pass
    fix = f"Add `{name}: {quoted(fields)}` under `sections` yourself, then run this command again."
    raise BadInput("the section cannot be added without disturbing the rest", file=config.FILE, fix=fix)
