"""The same posts as a Hugo site, a Pelican site and a blog on the builtin site.

`python bench/workspaces.py FOLDER N` makes two workspaces of N posts to profile in: `FOLDER/hugo`, which
`init` has adopted, and `FOLDER/blog`, where the earlier half is approved and the later half is drafts.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Container
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace
from writing import Written, written

from copydesk.approval.entry import Approval, Check, encode
from copydesk.approval.manifest import new_entry

HUGO = {
    "hugo.toml": 'baseURL = "https://blog.example/"\ndisableKinds = ["taxonomy", "term"]\n',
    "layouts/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/list.html": '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}',
    ".gitignore": ".hugo_build.lock\n",
}
PELICAN = 'PATH = "content"\nTIMEZONE = "UTC"\nSITEURL = "http://127.0.0.1"\nDEFAULT_PAGINATION = 20\n'
PRE_COMMIT = """\
repos:
- repo: local
  hooks:
  - {id: nothing, name: nothing, entry: "true", language: system, always_run: true, stages: [pre-push]}
"""


def seal(home):
    """Keeps the user's Git settings out, and puts this Python's programs first."""
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text("[user]\nname = Bench\nemail = bench@blog.example\n[gc]\nauto = 0\n")
    os.environ |= {"HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def run(folder, *command, stdin=None):
    done = subprocess.run(list(map(str, command)), cwd=folder, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout.decode()}{done.stderr.decode()}")


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def files_of(post: Written, static="static"):
    """The post's own file, and its image."""
    text = f"---\ntitle: {post.title}\ndate: {post.date}\ntags: {post.tags}\n---\n\n{post.body}"
    drawing = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>{post.title}</title></svg>'
    )
    return {f"content/posts/{post.slug}.md": text} | (
        {f"{static}/{post.image}": drawing} if post.image else {}
    )


def share_text_of(post: Written, desk):
    return {f"{desk}/linkedin/{post.slug}.txt": f"{post.title}: a few notes on what I have learnt.\n"}


def hugo_site(site: Path, size: int):
    """Pushed to a bare remote, and with nothing of Copydesk in it yet."""
    write(site, HUGO | {".pre-commit-config.yaml": PRE_COMMIT})
    for post in map(written, range(size)):
        write(site, files_of(post))
    _start_repository(site)
    _push_all(site)
    run(site, "pre-commit", "install", "--hook-type=pre-push")
    (site / ".git/hooks").rename(site / ".git/pre-commit-hooks")
    return site


def pelican_site(site: Path, numbers):
    write(site, {"pelicanconf.py": PELICAN})
    for post in map(written, numbers):
        head = f"title: {post.title}\ndate: {post.date}\ntags: {', '.join(post.tags)}\n\n"
        write(site, {f"content/{post.slug}.md": head + post.body})
    return site


def builtin_blog(blog: Path, size: int, url: str, *, drafts: Container[int] = ()):
    """Pushed to a bare remote, with nothing published yet. All but the drafts are approved."""
    site = f"{{url: '{url}', output: '{blog.with_name('www')}', static: [static]}}"
    write(blog, {"copydesk.yaml": f"remote: origin\nsite: {site}\nlinkedin: {{mode: off}}\n"})
    for number in range(size):
        post = written(number)
        covered = files_of(post) | share_text_of(post, "content")
        entry = {f"content/manifest/{post.slug}.yaml": approval_of(post.slug, covered)}
        write(blog, covered if number in drafts else covered | entry)
    _start_repository(blog)
    run(blog, "copydesk", "ledger", "init")
    _push_all(blog)
    run(blog, "copydesk", "init")
    return blog


def approval_of(slug, covered):
    hashes = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in sorted(covered.items())}
    at = datetime(2000, 1, 1, tzinfo=UTC)
    approval = Approval(by="Bench <bench@blog.example>", at=at, audience=None, files=hashes)
    check = Check(verdict="passed", by=("rules",), files=hashes)
    return encode(replace(new_entry(slug, ()), check=check, approval=approval)).decode()


def record_as_published(blog):
    """Leaves the ledger and the cache as a first publish does, and the site's folder empty.

    No page is written or fetched, which saves minutes of set-up.
    """
    script = """
from copydesk import Workspace
from copydesk.flows.publish import verify, write
write.write_folder = lambda *arguments: []
verify._look_at = lambda run, pages: [verify.Sighting(page.url, None) for _, page in pages]
assert not Workspace().publish().held
"""
    run(blog, sys.executable, "-c", script)


def push_adoption(site):
    """The steps that `init` leaves to its user."""
    run(site, "copydesk", "ledger", "init")
    run(site, "git", "push", "--no-verify")


def _start_repository(root):
    run(root, "git", "init", "--bare", "--initial-branch=main", root.with_suffix(".git"))
    run(root, "git", "init", "--initial-branch=main")
    run(root, "git", "remote", "add", "origin", root.with_suffix(".git"))


def _push_all(root):
    # No two posts are versions of each other, and looking for such takes Git longer than all the rest.
    run(root, "git", "config", "pack.window", "0")
    run(root, "git", "-c", "core.bigFileThreshold=1", "add", "--all")
    run(root, "git", "commit", "--quiet", "--message=Posts")
    run(root, "git", "push", "--set-upstream", "origin", "main")


def with_history(original, commits):
    """A copy of the workspace and its remote, with this many more commits."""
    blog = shutil.copytree(original, original.with_name("long"), symlinks=True)
    remote = shutil.copytree(original.with_suffix(".git"), original.with_name("long.git"))
    run(blog, "git", "remote", "set-url", "origin", remote)
    stream = "".join(
        f"commit refs/heads/main\ncommitter B <b@blog.example> {1_600_000_000 + number} +0000\ndata 4\nNote\n"
        + ("from refs/heads/main^0\n" if number == 0 else "")
        + f"M 100644 inline notes.txt\ndata {len(str(number))}\n{number}\n"
        for number in range(commits)
    )
    run(blog, "git", "fast-import", "--quiet", stdin=stream.encode())
    run(blog, "git", "checkout", "HEAD", "--", "notes.txt")
    run(blog, "git", "push", "--no-verify")
    return blog


if __name__ == "__main__":
    folder, posts = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    seal(folder / "home")
    run(hugo_site(folder / "hugo", posts), "copydesk", "init")
    push_adoption(folder / "hugo")
    builtin_blog(folder / "blog", posts, "http://127.0.0.1:8000/", drafts=range(posts // 2, posts))
    print(f"Made {folder / 'hugo'} and {folder / 'blog'}. For a Git identity: export HOME={folder / 'home'}")
