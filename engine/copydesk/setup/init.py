"""`init`: make a new blog, adopt an existing site, or repair a fresh clone."""

from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from copydesk import config
from copydesk.approval.decisions import adoptions
from copydesk.bundled import bundled
from copydesk.config import LEDGER_BRANCH, Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput, Held
from copydesk.flows.mending import init_ledger
from copydesk.ledger.book import last_known
from copydesk.local.target import bare_folder
from copydesk.posts.detect import Detected, detect_site
from copydesk.repo import porcelain
from copydesk.repo import remote as remotes
from copydesk.repo.commits import Message, commit_files, identity, require_ready
from copydesk.repo.git import Repo, open_repo
from copydesk.repo.remote import Itself
from copydesk.repo.settings import working_settings
from copydesk.repo.snapshot import Committed, at
from copydesk.repo.worktree import Worktree
from copydesk.setup import hooks, starter, workflows


@dataclass
class Initialised:
    repo: Repo
    settings: Settings
    is_new: bool  # the settings were written now
    detected: Detected | None = None
    adopted: int = 0
    has_ledger: bool = True
    chained: list[Path] = field(default_factory=list)  # the user's own hooks, which still run
    ci: workflows.Written | None = None


def init(folder: Path, *, ci: bool = False) -> Initialised:
    repo = _repository(folder.resolve())
    if (repo.root / config.FILE).exists():
        done = Initialised(repo, working_settings(repo), is_new=False)
    else:
        done = _start(repo)
    settings = done.settings
    if ci:
        done.ci = workflows.write_github(repo, settings)
    if settings.remote == config.LOCAL:
        _make_local_target(repo, settings, first_push=done.is_new)
    done.chained = hooks.install(repo)
    done.has_ledger = last_known(remotes.reached_as(repo, settings.remote), repo).tip is not None
    return done


def _repository(folder: Path) -> Repo:
    """A folder gets a repository of its own, even inside another, unless that one tracks files in it."""
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file", fix="Name a folder.")
    if folder.is_dir() and any((place / ".git").exists() for place in (folder, *folder.parents)):
        repo = open_repo(folder)
        if folder == repo.root or repo.ask("ls-files", "--", str(folder)):
            return repo
    return porcelain.create(folder, "main")


def _start(repo: Repo) -> Initialised:
    require_ready(repo)
    worktree = Worktree(repo)
    detected, branch = detect_site(worktree), repo.branch() or "main"
    files: dict[str, bytes] = {}
    if detected:
        remote, branch = _publishing_place(repo, branch)
        text = starter.for_an_existing_site(replace(detected.settings, remote=remote, branch=branch))
    else:
        title = repo.root.name.replace("-", " ").replace("_", " ").strip().capitalize()
        text = starter.for_a_new_blog(title or "Blog", identity(repo).rpartition(" <")[0], branch)
    settings = parse_settings(text)
    if detected:
        files = adoptions(_live_files(repo, settings), settings)
    adopted = len(files)
    files |= {config.FILE: text, settings.on_desk("style.md"): bundled("content/style.md").encode()}
    new = {path: data for path, data in files.items() if not (repo.root / path).exists()}
    commit_files(repo, new, Message("Set up Copydesk", "init"))
    return Initialised(repo, settings, True, detected, adopted)


def _publishing_place(repo: Repo, current: str) -> tuple[str, str]:
    names = remotes.remote_names(repo)
    likely = [repo.setting(f"branch.{current}.remote"), "origin", *names]
    remote = next((name for name in likely if name and name in names), config.LOCAL)
    usual = (name for name in ("main", "master", current) if repo.resolve(f"refs/remotes/{remote}/{name}"))
    default = remotes.default_branch(repo, remote)
    return remote, default if default not in (None, LEDGER_BRANCH) and default else next(usual, current)


def _live_files(repo: Repo, settings: Settings) -> Committed:
    """What the remote's branch holds is live. A post that was only committed here is not."""
    pushed = at(repo, f"refs/remotes/{settings.remote}/{settings.branch}")
    return pushed if pushed.commit else at(repo)


def _make_local_target(repo: Repo, settings: Settings, *, first_push: bool) -> None:
    folder, branch = bare_folder(repo), settings.branch
    existing = remotes.named(repo, config.LOCAL)
    if existing and Path(existing.url).parts[-2:] != folder.parts[-2:]:
        raise Held("a remote named `local` exists already", fix="git remote rename local NEW-NAME")
    bare = porcelain.create_bare(folder, branch, like=repo)
    # Relative, so that a workspace that is moved or copied pushes to its own.
    url = folder.relative_to(repo.home) if folder.is_relative_to(repo.home) else folder
    porcelain.set_remote(repo, config.LOCAL, url.as_posix())
    if first_push and bare.resolve(f"refs/heads/{branch}") is None:
        porcelain.porcelain(
            repo.root, "push", "--quiet", "--no-verify", str(folder), f"HEAD:refs/heads/{branch}"
        )
        porcelain.porcelain(repo.root, "update-ref", f"refs/remotes/{config.LOCAL}/{branch}", "HEAD")
    init_ledger(Itself(bare, config.LOCAL), settings)
    hooks.install(bare)
    if repo.setting(f"branch.{branch}.remote") is None:
        porcelain.configure(repo, f"branch.{branch}.remote", config.LOCAL)
        porcelain.configure(repo, f"branch.{branch}.merge", f"refs/heads/{branch}")
