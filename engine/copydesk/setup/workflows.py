"""The GitHub Actions workflows: the gate as a check on pull requests, and the publisher."""

import json
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit

from copydesk.config import Settings
from copydesk.repo.commits import Message, commit_files, require_ready
from copydesk.repo.git import Repo
from copydesk.util.bundled import bundled, fill_template


class WorkflowFiles(NamedTuple):
    new: list[str]
    kept: list[str]  # there already, and left as they are
    source: str | None  # what the workflows install; None if a runner could not reach it


def write_github(repo: Repo, settings: Settings) -> WorkflowFiles:
    require_ready(repo)
    source = installed_from()
    parts = _parts(settings, source)
    files = {
        f".github/workflows/copydesk-{name}.yml": fill_template(f"hooks/github-{name}.yml", **parts).encode()
        for name in ("gate", "publish")
    }
    new = {path: data for path, data in files.items() if not (repo.root / path).exists()}
    commit_files(repo, new, Message("Gate and publish from GitHub Actions", "init"))
    return WorkflowFiles(list(new), [path for path in files if path not in new], source)


def _parts(settings: Settings, source: str | None) -> dict[str, str]:
    install = fill_template("hooks/github-install.yml", SOURCE=json.dumps(source or "")).rstrip()
    common = {"BRANCH": json.dumps(settings.branch, ensure_ascii=False), "INSTALL": install}
    if settings.site.kind == "external":
        # Only history has the adopted version of a post, which verifying an edit must tell from the new one.
        return common | {"PERMISSIONS": "", "DEPTH": "0", "PUBLISH": "        run: copydesk publish"}
    return common | {
        "PERMISSIONS": "  pages: write # to request a build\n",
        "DEPTH": "1",
        "PUBLISH": bundled("hooks/github-pages.yml").rstrip(),
    }


def installed_from() -> str | None:
    """What pip takes to install this very copy. The bare name would fetch a stranger's package from PyPI."""
    origin = json.loads(distribution("copydesk").read_text("direct_url.json") or "{}")
    url = urlsplit(str(origin.get("url", "")))
    if url.scheme == "file" or url.hostname in (None, "localhost", "127.0.0.1", "::1"):
        return None
    if url.scheme == "ssh":
        # A runner has no SSH key, and a forge serves the same path over HTTPS.
        url = url._replace(scheme="https", netloc=url.hostname or "")
    # A user name, a password or a query may be a token.
    address = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()
    if vcs := origin.get("vcs_info"):
        address = f"{vcs['vcs']}+{address}@{vcs['commit_id']}"
    return f"{address}#subdirectory={folder}" if (folder := origin.get("subdirectory")) else address
