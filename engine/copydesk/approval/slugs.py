"""From what a person types, a slug or a path, to a slug."""

import os
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from copydesk.approval.entry import entry_slug, entry_slugs
from copydesk.approval.manifest import entry_history
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.ledger.store import LedgerView
from copydesk.posts.brief import find_briefs
from copydesk.posts.paths import find_posts, locate, slug_of
from copydesk.posts.share_texts import share_slug
from copydesk.repo.snapshot import Snapshot
from copydesk.repo.worktree import Worktree


def resolve_slugs(
    worktree: Worktree, settings: Settings, names: Iterable[str], ledger: Callable[[], LedgerView]
) -> list[str]:
    names = list(dict.fromkeys(names))
    if all(locate(worktree, settings, name) for name in names):
        return names
    briefs = find_briefs(worktree, settings)
    known = {*find_posts(worktree, settings), *briefs}
    if not known.issuperset(names):
        # A post that is gone can still be withdrawn, reconciled or looked up.
        known |= {record.slug for record in ledger().records.values()}
        unknown = [name for name in set(names) - known if ".." not in name.split("/")]
        known |= {name for name in unknown if entry_history(worktree.repo, settings, name)}
    by_path = {path: slug for slug, path in briefs.items()}
    return list(dict.fromkeys(_resolve(worktree.repo.root, settings, name, known, by_path) for name in names))


def slugs_among(files: Snapshot, settings: Settings, names: Iterable[str]) -> list[str]:
    """For a commit that is not checked out."""
    names = list(dict.fromkeys(names))
    if all(locate(files, settings, name) for name in names):
        return names
    known = {*find_posts(files, settings), *entry_slugs(files, settings)}
    return list(dict.fromkeys(_resolve(files.repo.root, settings, name, known, {}) for name in names))


def _resolve(root: Path, settings: Settings, name: str, known: set[str], briefs: dict[str, str]) -> str:
    if name in known:
        return name
    places = [Path(os.path.normpath(start / name)) for start in (Path.cwd(), root)]
    places = [place.parent.resolve() / place.name for place in places]
    inside = [place.relative_to(root).as_posix() for place in places if place.is_relative_to(root)]
    if not inside:
        raise BadInput(f"`{name}` leaves the repository", fix="Name a post by its slug: copydesk status")
    for path in inside:
        post = slug_of(settings, path) or slug_of(settings, f"{path}/index.md")
        slug = briefs.get(path) or share_slug(settings, path) or entry_slug(settings, path) or post
        if slug and slug in known:
            return slug
    # The date that a generator puts before a name, and the folders above it, need not be typed.
    endings = [slug for slug in known if _without_date_and_folder(slug) == _without_date_and_folder(name)]
    if len(endings) == 1 and "/" not in name:
        return endings[0]
    raise BadInput(f"there is no post or brief `{name}`", fix=_suggestion(name, endings, known))


def _without_date_and_folder(slug: str) -> str:
    name = unicodedata.normalize("NFC", slug.rpartition("/")[2])
    return name[11:] if name[:10].replace("-", "").isdigit() and name[10:11] == "-" else name


def _suggestion(name: str, endings: list[str], known: set[str]) -> str:
    from difflib import get_close_matches

    if close := sorted(endings) or get_close_matches(name.lower().replace(" ", "-"), known):
        return f"Did you mean {' or '.join(f'`{slug}`' for slug in close)}?"
    return "List them: copydesk status"
