"""`init`: make a new blog, adopt an existing site, or repair a fresh clone."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from copydesk import config
from copydesk.checks.judges.linters import vale_settings
from copydesk.config import Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput, Held
from copydesk.flows.ledger_init import init_ledger
from copydesk.ledger.store import last_known
from copydesk.repo import porcelain
from copydesk.repo import remote as remotes
from copydesk.repo.commits import Message, commit_files, identity, is_taken, require_ready
from copydesk.repo.git import Repo, open_repo
from copydesk.repo.local_target import bare_folder
from copydesk.repo.remote import SelfRemote
from copydesk.repo.settings import working_settings
from copydesk.repo.snapshot import snapshot_at
from copydesk.repo.worktree import Worktree
from copydesk.setup import git_hooks
from copydesk.setup.adoption import Adoption, adopt, live_files, with_publishing_place
from copydesk.setup.detect import Detected, detect_site
from copydesk.setup.workflows import WorkflowFiles, write_workflows
from copydesk.util import yamlfile
from copydesk.util.bundled import bundled, fill_template
from copydesk.util.text import argument


@dataclass
class Initialised:
    repo: Repo
    settings: Settings
    is_new: bool  # the settings were committed now
    detected: Detected | None = None
    adoption: Adoption | None = None
    has_ledger: bool = True
    chained: list[Path] = field(default_factory=list)  # the user's own hooks, which still run
    ci: WorkflowFiles | None = None


def init(folder: Path, *, ci: str | None = None) -> Initialised:
    repo = _repository(folder.resolve())
    if not is_taken(repo, config.FILE):
        done = _start(repo, folder.resolve())
    elif _awaits_adoption(repo, settings := working_settings(repo)):
        done = _set_up(repo, (repo.root / config.FILE).read_bytes())
    else:
        done = Initialised(repo, settings, is_new=False)
    settings = done.settings
    if ci:
        done.ci = write_workflows(repo, settings, ci)
    if settings.remote == config.LOCAL:
        _make_local_target(repo, settings, first_push=done.is_new)
    done.chained = git_hooks.install(repo)
    done.has_ledger = last_known(remotes.named_or_origin(repo, settings.remote), repo).tip is not None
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


def _awaits_adoption(repo: Repo, settings: Settings) -> bool:
    """Settings for an outside site that were written by hand, and are in no commit yet."""
    committed = (snapshot_at(repo), live_files(repo, settings)[1])
    return settings.site.kind == "external" and not any(files.has(config.FILE) for files in committed)


def _start(repo: Repo, folder: Path) -> Initialised:
    require_ready(repo)
    detected = detect_site(Worktree(repo), near=folder.relative_to(repo.root).as_posix())
    if detected:
        text = _existing_site_settings(with_publishing_place(repo, detected.settings))
    else:
        title = repo.root.name.replace("-", " ").replace("_", " ").strip().capitalize()
        author = identity(repo).rpartition(" <")[0]
        text = _new_blog_settings(title or "Blog", author, repo.branch() or "main")
    if vale_settings(repo.root, detected.settings if detected else Settings()):
        text = text.replace(b"version: 1", b"version: 2") + b"check:\n  linters: [vale]\n"
    return _set_up(repo, text, detected)


def _set_up(repo: Repo, text: bytes, detected: Detected | None = None) -> Initialised:
    require_ready(repo)
    settings = parse_settings(text)
    _require_first_time(repo, settings)
    adoption = adopt(repo, settings) if settings.site.kind == "external" else None
    files = {settings.on_desk("style.md"): bundled("content/style.md").encode()}
    files |= settings.generator.desk_ignore_files(settings.desk, settings.site.root)
    files |= adoption.entries if adoption else {}
    new = {path: data for path, data in files.items() if not is_taken(repo, path)}
    commit_files(repo, new | {config.FILE: text}, Message("Set up Copydesk", "init"))
    return Initialised(repo, settings, True, detected, adoption)


def _require_first_time(repo: Repo, settings: Settings) -> None:
    """A second set-up would conflict with the first, and adopt whatever was pushed in between."""
    source, live = live_files(repo, settings)
    if snapshot_at(repo).has(config.FILE):
        fix = f"git restore -SW -- :/{config.FILE} && copydesk init"
        raise Held("it is committed, and missing from the working tree", file=config.FILE, fix=fix)
    if live.has(config.FILE):
        fix = f"git merge {argument(source)} && copydesk init"
        raise Held(f"Copydesk is set up already on {source}, and this branch is behind it", fix=fix)


def _make_local_target(repo: Repo, settings: Settings, *, first_push: bool) -> None:
    folder, branch = bare_folder(repo), settings.branch
    existing = remotes.named(repo, config.LOCAL)
    if existing and Path(existing.url).parts[-2:] != folder.parts[-2:]:
        raise Held("a remote named `local` exists already", fix="git remote rename local NEW-NAME")
    bare = porcelain.create_bare(folder, branch, like=repo)
    # Relative, so that a workspace that is moved or copied pushes to its own.
    url = folder.relative_to(repo.home) if folder.is_relative_to(repo.home) else folder
    porcelain.set_remote(repo, config.LOCAL, url.as_posix())
    # Git takes a relative address from the worktree that it is in, so its other end starts in the main one.
    for program in ("receive", "upload"):
        command = f'cd "$(git rev-parse --git-common-dir)/.." && git {program}-pack'
        repo.run("config", f"remote.{config.LOCAL}.{program}pack", command)
    tip = repo.resolve(f"refs/heads/{branch}")
    if first_push and tip and bare.resolve(f"refs/heads/{branch}") is None:
        refspec = f"{tip}:refs/heads/{branch}"
        porcelain.porcelain(repo.root, "push", "--quiet", "--no-verify", str(folder), refspec)
        porcelain.porcelain(repo.root, "update-ref", f"refs/remotes/{config.LOCAL}/{branch}", tip)
    init_ledger(SelfRemote(bare, config.LOCAL), settings)
    git_hooks.install(bare)
    if repo.setting(f"branch.{branch}.remote") is None:
        porcelain.configure(repo, f"branch.{branch}.remote", config.LOCAL)
        porcelain.configure(repo, f"branch.{branch}.merge", f"refs/heads/{branch}")


def _new_blog_settings(title: str, author: str, branch: str) -> bytes:
    quoted = {"TITLE": title, "AUTHOR": author, "BRANCH": branch}
    values = {name: json.dumps(value, ensure_ascii=False) for name, value in quoted.items()}
    return fill_template("content/copydesk.yaml", **values).encode()


def _existing_site_settings(settings: Settings) -> bytes:
    """What was detected, and nothing that only the builtin site reads."""
    given = msgspec.json.decode(msgspec.json.encode(settings))
    site = ("kind", "generator", "root", "url", "permalink", "markdown", "language", "cover_field", "static")
    shown = {key: given[key] for key in ("version", "posts", "desk", "remote", "branch", "timezone")}
    shown["site"] = {key: given["site"][key] for key in site if given["site"][key] not in (None, [], ".")}
    shown["linkedin"] = {"mode": settings.linkedin.mode}
    note = "# `local` rehearses each share on this machine. For LinkedIn itself: copydesk login\nlinkedin:"
    return yamlfile.dump(shown).replace("\nlinkedin:", f"\n{note}").encode()
