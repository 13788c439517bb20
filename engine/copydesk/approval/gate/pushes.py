"""What the hooks are told about a push, and which of its refs concern Copydesk."""

import re
from typing import NamedTuple

from copydesk import config
from copydesk.approval.gate.judge import usable_settings
from copydesk.config import Settings
from copydesk.errors import BadInput, CopydeskError, Held
from copydesk.ledger.home import Home, home_in, remote_at
from copydesk.ledger.store import last_known
from copydesk.repo import remote as remotes
from copydesk.repo.git import Repo, is_zero
from copydesk.repo.location import location_of
from copydesk.repo.remote import Remote
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import Committed, snapshot_at

PUBLISH_FOLLOWS = "COPYDESK_PUBLISH_FOLLOWS"  # set for the hook of `publish --push`


class Update(NamedTuple):
    branch: str
    old: str | None
    new: str | None


def updates_in(lines: str, *, sending: bool) -> list[Update]:
    """The branches in a hook's input. Pre-push starts a line with the local ref, which can hold spaces."""
    updates = []
    for line in filter(None, lines.split("\n")):
        if sending:
            new, ref, old = line.rsplit(" ", 3)[1:]
        else:
            old, new, ref = line.split(" ")
        if ref.startswith("refs/heads/"):
            updates.append(Update(ref[11:], None if is_zero(old) else old, None if is_zero(new) else new))
    return updates


def protect_ledger(repo: Repo, updates: list[Update]) -> None:
    for branch, old, new in updates:
        if branch == config.LEDGER_BRANCH and old and not (new and repo.is_ancestor(old, new)):
            raise Held(
                f"this push would delete or rewind `{branch}`, and a post could then be shared twice",
                fix="Push your own branch by name, without --mirror or --all.",
            )


def publishing_settings(repo: Repo, update: Update) -> list[Settings]:
    """Those of the settings before and after an update that make its branch the publishing one.

    Either is enough, so that a push cannot escape the gate by renaming the branch or remote in them.
    """
    if update.branch == config.LEDGER_BRANCH:
        return []
    before = usable_settings(Committed(repo, update.old and repo.resolve(update.old)))
    try:
        after = settings_in(Committed(repo, update.new))
    except BadInput:
        # Broken settings on a side branch are nobody's concern yet.
        after = None if before else usable_settings(snapshot_at(repo)) or Settings()
    return [settings for settings in (before, after) if settings and settings.branch == update.branch]


def is_destination(repo: Repo, settings: Settings, name: str, url: str) -> bool:
    """Whether a push goes to the ledger's home, by any name. What cannot be ruled out is gated too."""
    publishing, target = remotes.named(repo, settings.remote), Remote(repo, name, remotes.absolute(repo, url))
    if publishing is None:
        return True
    is_named = name == settings.remote or location_of(publishing.url).is_same(location_of(target.url))
    if settings.remote == config.LOCAL or (is_named and len(remotes.remote_names(repo)) == 1):
        return is_named
    home = _known_home(publishing) or _known_home(target)
    if home is None:
        return is_named or (name != config.LOCAL and last_known(target, repo).tip is not None)
    # An address with the home's path may be the home under another host name.
    is_fork = remote_at(target, home) and location_of(target.url).path.lower() != home.location.path.lower()
    return home.includes(target.url) or (is_named and not is_fork)


def _known_home(remote: Remote) -> Home | None:
    try:
        return home_in(last_known(remote, remote.repo).files)
    except CopydeskError:
        return None


def span(repo: Repo, base: str | None, head: str) -> tuple[remotes.Remote | None, str | None, str]:
    """The remote and the two commits for `copydesk gate`. With no base, every post is to be judged."""
    newer = repo.resolve(head)
    if newer is None:
        raise BadInput(f"`{head}` names no commit", fix="copydesk gate BASE HEAD")
    settings = usable_settings(Committed(repo, newer)) or Settings()
    remote = remotes.named_or_origin(repo, settings.remote)
    if not base:
        older = repo.resolve(remote.tracking_ref(settings.branch)) if remote else None
        older = None if older == newer else older
    elif re.fullmatch("[0-9a-f]{40,64}", base):
        # A shallow clone lacks the base, and after a force push so may the remote.
        older = None if is_zero(base) else remote.fetch_commit(base) if remote else repo.resolve(base)
    elif (older := repo.resolve(base)) is None:
        raise BadInput(f"`{base}` names no commit", fix="Fetch it, or give its full id.")
    if not any(Committed(repo, commit).has(config.FILE) for commit in (older, newer)):
        raise BadInput(f"`{head}` has no {config.FILE}", fix="Set it up with: copydesk init")
    return remote, older, newer
