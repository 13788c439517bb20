"""The push of `publish --push`, which goes through the gate like any other."""

import os
from collections.abc import Callable

from copydesk.approval.gate.pushes import PUBLISH_FOLLOWS
from copydesk.config import Settings
from copydesk.errors import Held
from copydesk.repo.git import Repo, without_credentials
from copydesk.repo.local_target import publishing_remote


def push_before_publishing(
    repo: Repo, settings: Settings, push_command: Callable[[], str], tell: Callable[[str], None]
) -> None:
    """`tell` gets all that Git and its hooks printed. `push_command` gives the way from another branch."""
    remote = publishing_remote(repo, settings)
    if repo.branch() != settings.branch:
        raise Held(f"you are not on `{settings.branch}`, so nothing was pushed", fix=push_command())
    repo.env[PUBLISH_FOLLOWS] = "1"
    done = repo.attempt("push", "--", remote.name, f"refs/heads/{settings.branch}")
    tell(without_credentials(os.fsdecode(done.stdout + done.stderr).rstrip()))
    if done.returncode:
        fix = "Mend what is named above, and run it again."
        raise Held("the push was refused, so nothing was published", fix=fix)
