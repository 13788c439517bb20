"""Where the local target keeps its parts, and the address that its pages are known by."""

from pathlib import Path

from copydesk import config
from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.repo import remote as remotes
from copydesk.repo.git import LOCAL_BARE, Repo, open_git_dir
from copydesk.repo.remote import Remote, SelfRemote

# `copydesk serve` answers here unless the port is taken. The publisher itself uses any free port.
PORT = 8040
SITE_PREFIX = "/site/"
SITE_URL = f"http://127.0.0.1:{PORT}{SITE_PREFIX}"


def bare_folder(repo: Repo) -> Path:
    return repo.state / LOCAL_BARE


def site_folder(repo: Repo, settings: Settings) -> Path:
    output = settings.site.output
    return repo.home / Path(output).expanduser() if output else repo.state / "site"


def site_url(settings: Settings) -> str:
    return settings.site.url or SITE_URL


def publishing_remote(repo: Repo, settings: Settings) -> Remote:
    """The local target is opened directly, as its hook opens it, so that both use the same refs and locks."""
    name = settings.remote
    remote = remotes.named(repo, name) if name == config.LOCAL else remotes.named_or_origin(repo, name)
    there = remote.on_this_machine() if remote else None
    if remote is None or (name == config.LOCAL and there is None):
        fix = "copydesk init" if name == config.LOCAL else f"git remote add {name} URL"
        raise BadInput(f"this clone has no remote `{name}`, which {config.FILE} publishes to", fix=fix)
    if there and there.git_dir == bare_folder(repo).resolve():
        return SelfRemote(open_git_dir(there.git_dir), name)
    return remote
