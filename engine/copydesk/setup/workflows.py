"""The GitHub Actions workflows: the gate as a check on pull requests, and the publisher."""

import json
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit

from copydesk.bundled import filled
from copydesk.config import Settings
from copydesk.repo.commits import Message, commit_files, require_ready
from copydesk.repo.git import Repo


class Written(NamedTuple):
    new: list[str]
    kept: list[str]  # there already, and left as they are
    source: str | None  # what the workflows install; None if a runner could not reach it


def write_github(repo: Repo, settings: Settings) -> Written:
    require_ready(repo)
    source = installed_from()
    values = {"BRANCH": json.dumps(settings.branch), "SOURCE": json.dumps(source or "")}
    files = {
        f".github/workflows/copydesk-{name}.yml": filled(f"hooks/github-{name}.yml", **values).encode()
        for name in ("gate", "publish")
    }
    new = {path: data for path, data in files.items() if not (repo.root / path).exists()}
    commit_files(repo, new, Message("Gate and publish from GitHub Actions", "init"))
    return Written(list(new), [path for path in files if path not in new], source)


def installed_from() -> str | None:
    """What pip takes to install this very copy. The bare name would fetch a stranger's package from PyPI."""
    origin = json.loads(distribution("copydesk").read_text("direct_url.json") or "{}")
    url = urlsplit(str(origin.get("url", "")))
    if not url.hostname:
        return None
    # Over SSH the user is `git`; anywhere else it may be a token.
    user = f"{url.username}@" if url.username and "ssh" in url.scheme else ""
    address = url._replace(netloc=user + url.netloc.rpartition("@")[2], query="").geturl()
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    return address
