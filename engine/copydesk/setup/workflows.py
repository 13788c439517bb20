"""The GitHub workflows that `init --ci github` writes."""

import json
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit

from copydesk.config import Settings, channel_variable
from copydesk.repo.commits import Message, commit_files, is_taken, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util.bundled import bundled, fill_template

_PATH = ".github/workflows/copydesk-{}.yml"
_PUBLISH_AND_AUDIT = """\
        run: copydesk publish

  # The live site, once the publisher has waited for your host. It gets no secret.
  audit:
    needs: publish
    if: ${{ !cancelled() && github.event_name != 'schedule' }}
    permissions:
      contents: read
    uses: ./.github/workflows/copydesk-audit.yml"""


class WorkflowFiles(NamedTuple):
    new: list[str]
    kept: list[str]  # there already, and left as they are
    source: str | None  # what the workflows install; None if a runner could not reach it
    lacking: list[str]  # the lines of `env` that a kept publish workflow needs for its channels


def write_github_workflows(repo: Repo, settings: Settings) -> WorkflowFiles:
    require_ready(repo)
    source = installed_from()
    parts = _workflow_parts(settings, source)
    files = {
        _PATH.format(name): fill_template(f"hooks/github-{name}.yml", **parts).encode()
        for name in ("gate", "publish", *(["audit"] if settings.site.kind == "external" else []))
    }
    new = {path: data for path, data in files.items() if not is_taken(repo, path)}
    commit_files(repo, new, Message("Gate and publish from GitHub Actions", "init"))
    worktree, publish = Worktree(repo), _PATH.format("publish")
    text = worktree.read(publish).decode(errors="replace") if worktree.has(publish) else ""
    lacking = [_passing(name) for name in _channel_variables(settings) if name not in text]
    return WorkflowFiles(list(new), [path for path in files if path not in new], source, lacking)


def _channel_variables(settings: Settings) -> list[str]:
    """Whatever its mode, so that a channel that leaves its rehearsal needs no new workflow."""
    return [channel_variable(name, what) for name in settings.channels for what in ("TOKEN", "URL")]


def _passing(variable: str) -> str:
    return f"{variable}: ${{{{ secrets.{variable} }}}}"


def _workflow_parts(settings: Settings, source: str | None) -> dict[str, str]:
    install = fill_template("hooks/github-install.yml", SOURCE=json.dumps(source or "")).rstrip()
    common = {"BRANCH": json.dumps(settings.branch, ensure_ascii=False), "INSTALL": install}
    common["CHANNELS"] = "".join(f"\n          {_passing(name)}" for name in _channel_variables(settings))
    if settings.site.kind == "external":
        # Only history has the earlier versions of a post, which verifying must tell from the new one.
        return common | {"PERMISSIONS": "", "DEPTH": "0", "PUBLISH": _PUBLISH_AND_AUDIT}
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
