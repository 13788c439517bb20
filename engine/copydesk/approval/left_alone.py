"""Posts of a kind that the first release did not guard. A live one needs no entry until it changes."""

import re

from copydesk.approval.subject import Subject
from copydesk.config import Settings
from copydesk.posts.paths import locate
from copydesk.posts.post import read_post
from copydesk.repo import remote as remotes
from copydesk.repo.git import Repo
from copydesk.repo.snapshot import Committed, Snapshot

# It passed over dot folders, `_index.*`, and the files in a dated folder of `_posts`.
_ALWAYS_GUARDED = re.compile(
    r"(?!.*/(\.|_index\.)|.*_posts/(.*/)?\d+-\d+-\d+-.*/).*\.(md|markdown|mdx)", re.IGNORECASE | re.DOTALL
)


def pushed_commit(repo: Repo, settings: Settings) -> str | None:
    """The publishing branch as it was last fetched. A fresh clone knows its remote as `origin`."""
    tip = repo.resolve(f"refs/remotes/{settings.remote}/{settings.branch}")
    if tip or settings.remote == "origin" or remotes.named(repo, settings.remote):
        return tip
    return repo.resolve(f"refs/remotes/origin/{settings.branch}")


def pushed_files(repo: Repo, settings: Settings) -> Committed:
    return Committed(repo, pushed_commit(repo, settings))


def last_pushed(repo: Repo, settings: Settings) -> Committed:
    """The files that an external site shows. The builtin site shows nothing just because it was pushed."""
    return pushed_files(repo, settings) if settings.site.kind == "external" else Committed(repo, None)


def was_live_unguarded(live: Snapshot, settings: Settings, subject: Subject) -> bool:
    was_guarded = subject.slug != "index" and _ALWAYS_GUARDED.fullmatch(subject.path)
    if was_guarded or subject.path not in locate(live, settings, subject.slug):
        return False
    return (
        not live.has(settings.entry_path(subject.slug)) and not read_post(live, settings, subject.path).hidden
    )


def is_left_alone(files: Snapshot, live: Snapshot, settings: Settings, subject: Subject) -> bool:
    return (
        was_live_unguarded(live, settings, subject)
        and not files.has(settings.entry_path(subject.slug))
        and all(files.blob(path) == live.blob(path) for path in subject.hashes)
    )
