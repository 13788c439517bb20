"""The workflows that `init --ci` writes, for each forge."""

import json
from importlib.metadata import distribution
from typing import NamedTuple
from urllib.parse import urlsplit

from copydesk.config import Settings, channel_variable
from copydesk.repo.commits import Message, commit_files, is_taken, require_ready
from copydesk.repo.git import Repo
from copydesk.repo.worktree import Worktree
from copydesk.util.bundled import bundled, fill_template

GITLAB_FILE = ".gitlab-ci.yml"
GITLAB_INCLUDE = ".gitlab/copydesk.yml"  # where the jobs go when that file is the site's own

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
    forge: str
    new: list[str]
    kept: list[str]  # there already, and left as they are
    source: str | None  # what the workflows install; None if a runner could not reach it
    lacking: list[str]  # the lines of `env` that a kept publish workflow needs for its channels


def write_workflows(repo: Repo, settings: Settings, forge: str) -> WorkflowFiles:
    require_ready(repo)
    source, worktree, secrets = installed_from(), Worktree(repo), _publishers_secrets(settings)
    parts = {
        "BRANCH": json.dumps(settings.branch, ensure_ascii=False),
        "SOURCE": json.dumps(source or ""),
        "PIP": bundled("hooks/install.sh").rstrip(),
        "REVIEW": bundled("hooks/review.sh").rstrip(),
        "SECRETS": "\n".join(map(_passing, secrets)),
        "VARIABLES": ", ".join(secrets),
    }
    files = {"github": _github, "gitea": _gitea, "gitlab": _gitlab}[forge](worktree, settings, parts)
    new = {path: text.encode() for path, text in files.items() if not is_taken(repo, path)}
    commit_files(repo, new, Message("Gate, review and publish from CI", "init"))
    kept = [path for path in files if path not in new]
    publish = [_text(worktree, path) for path in kept if path.endswith("publish.yml")]
    lacking = [_passing(name) for text in publish for name in secrets if name not in text]
    return WorkflowFiles(forge, list(new), kept, source, lacking)


def _github(worktree: Worktree, settings: Settings, parts: dict[str, str]) -> dict[str, str]:
    names = ["gate", "reviewed", "review", "publish"]
    parts = parts | {"INSTALL": fill_template("hooks/github-install.yml", **parts).rstrip()}
    # In a public repository GitHub blocks `pull_request_target`, so a push takes the same way as a review.
    parts["EVENTS"] = f"pull_request:\n  branches: [{parts['BRANCH']}]\npull_request_review:"
    if settings.site.kind == "external":
        names.append("audit")
        # Only history has the earlier versions of a post, which verifying must tell from the new one.
        parts |= {"PERMISSIONS": "", "DEPTH": "0", "PUBLISH": _PUBLISH_AND_AUDIT}
    else:
        pages = bundled("hooks/github-pages.yml").rstrip()
        parts |= {"PERMISSIONS": "  pages: write # to request a build\n", "DEPTH": "1", "PUBLISH": pages}
    return {
        f".github/workflows/copydesk-{name}.yml": fill_template(f"hooks/github-{name}.yml", **parts)
        for name in names
    }


def _gitea(worktree: Worktree, settings: Settings, parts: dict[str, str]) -> dict[str, str]:
    def workflow(name: str, token: str) -> str:
        install = fill_template("hooks/gitea-install.yml", TOKEN=token, **parts).rstrip()
        return fill_template(f"hooks/gitea-{name}.yml", INSTALL=install, **parts)

    bot = "secrets.COPYDESK_FORGE_TOKEN || github.token"
    files = {
        "gate": workflow("gate", "github.token"),
        "reviewed": fill_template("hooks/github-reviewed.yml", EVENTS="pull_request_review:"),
        "review": workflow("review", bot),
        "publish": workflow("publish", bot),
    }
    # Gitea reads GitHub's folder only until it has one of its own, which would turn the site's workflows off.
    is_borrowed = worktree.under(".github/workflows") and not worktree.under(".gitea/workflows")
    folder = ".github" if is_borrowed else ".gitea"
    return {f"{folder}/workflows/copydesk-{name}.yml": text for name, text in files.items()}


def _gitlab(worktree: Worktree, settings: Settings, parts: dict[str, str]) -> dict[str, str]:
    is_theirs = worktree.has(GITLAB_FILE) and "copydesk-gate" not in _text(worktree, GITLAB_FILE)
    return {GITLAB_INCLUDE if is_theirs else GITLAB_FILE: fill_template("hooks/gitlab-ci.yml", **parts)}


def _publishers_secrets(settings: Settings) -> list[str]:
    """Whatever a channel's mode, so that one that leaves its rehearsal needs no new workflow."""
    channels = (channel_variable(name, what) for name in settings.channels for what in ("TOKEN", "URL"))
    return ["COPYDESK_DEPLOY_URL", "LINKEDIN_ACCESS_TOKEN", *channels]


def _passing(variable: str) -> str:
    return f"{variable}: ${{{{ secrets.{variable} }}}}"


def _text(worktree: Worktree, path: str) -> str:
    return worktree.read(path).decode(errors="replace") if worktree.has(path) else ""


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
