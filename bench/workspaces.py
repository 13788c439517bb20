"""The same generated posts as a Copydesk workspace, a Hugo site and a Pelican site."""

import hashlib
import random
import shutil
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from copydesk.approval.entry import Approval, Check, encode
from copydesk.approval.manifest import new_entry

START = datetime(2000, 1, 1, tzinfo=UTC)
_words = random.Random(0)
WORDS = ["".join(_words.choices("etaoinshrdlucmfwyp", k=_words.randint(2, 9))) for _ in range(3000)]

HUGO = {
    "hugo.toml": 'baseURL = "http://127.0.0.1/"\ndisableKinds = ["taxonomy", "term"]\n',
    "layouts/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/list.html": '{{ range .Pages }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}',
}
PELICAN = 'PATH = "content"\nTIMEZONE = "UTC"\nSITEURL = "http://127.0.0.1"\nDEFAULT_PAGINATION = 20\n'
PRE_COMMIT = """\
repos:
- repo: local
  hooks:
  - {id: nothing, name: nothing, entry: "true", language: system, always_run: true, stages: [pre-push]}
"""


def run(folder, *command, stdin=None):
    done = subprocess.run(list(map(str, command)), cwd=folder, input=stdin, capture_output=True, check=False)
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout.decode()}{done.stderr.decode()}")


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)


def post(number):
    """Front matter fields, and about 4 KB of prose with headings, a list, links and a code block."""
    chance = random.Random(number)

    def sentence():
        return " ".join(chance.choices(WORDS, k=chance.randint(8, 16))).capitalize() + "."

    def paragraph():
        return " ".join(sentence() for _ in range(5))

    code = f"```python\ndef step_{number}(items):\n    return [item * 2 for item in items if item]\n```"
    blocks = [paragraph(), f"## {sentence()[:30]}", paragraph(), paragraph(), code, paragraph()]
    blocks += ["\n".join(f"- {sentence()}" for _ in range(4)), f"## {sentence()[:30]}", paragraph()]
    blocks += [f"See [this](https://news.example/{number}), *and* **that**. {paragraph()}", paragraph()]
    blocks += [paragraph(), paragraph()]
    date = (START + timedelta(hours=12 * number)).date()
    fields = {"title": f"{sentence()[:40].strip()} {number}", "date": date}
    return fields, chance.sample(WORDS[:30], 2), "\n\n".join(blocks) + "\n"


def lines(fields):
    return "".join(f"{key}: {value}\n" for key, value in fields.items())


def build(folder: Path, size: int, url: str):
    """Every post approved and pushed to a plain bare remote, with nothing published yet."""
    blog, hugo, pelican = folder / "blog", dict(HUGO), {"pelicanconf.py": PELICAN}
    files = {".pre-commit-config.yaml": PRE_COMMIT}
    for number in range(size):
        (fields, tags, body), slug = post(number), f"post-{number}"
        text = f"---\n{lines(fields)}tags: {tags}\n---\n\n{body}"
        covered = {f"content/linkedin/{slug}.txt": body[:300] + "\n", f"content/posts/{slug}.md": text}
        files |= covered | {f"content/manifest/{slug}.yaml": approval_of(slug, covered)}
        hugo[f"content/posts/{slug}.md"] = text
        pelican[f"content/{slug}.md"] = f"{lines(fields)}tags: {', '.join(tags)}\n\n{body}"
    files["copydesk.yaml"] = (
        f"remote: origin\nsite: {{url: '{url}', output: '{folder / 'www'}'}}\nlinkedin: {{mode: off}}\n"
    )
    for root, content in ((blog, files), (folder / "hugo", hugo), (folder / "pelican", pelican)):
        write(root, content)
    run(folder, "git", "init", "--bare", "--initial-branch=main", "remote.git")
    run(blog, "git", "init", "--initial-branch=main")
    run(blog, "git", "remote", "add", "origin", folder / "remote.git")
    run(blog, "copydesk", "ledger", "init")
    run(blog, "git", "add", "--all")
    run(blog, "git", "commit", "--message=Posts")
    run(blog, "git", "push", "--set-upstream", "origin", "main")
    run(blog, "git", "gc", "--quiet")
    run(blog, "pre-commit", "install", "--hook-type=pre-push")
    (blog / ".git/hooks").rename(blog / ".git/pre-commit-hooks")
    run(blog, "copydesk", "init")
    return blog


def approval_of(slug, covered):
    hashes = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in covered.items()}
    approval = Approval(by="Bench <bench@blog.example>", at=START, audience=None, files=hashes)
    check = Check(verdict="passed", by=("rules",), files=hashes)
    return encode(replace(new_entry(slug, ()), check=check, approval=approval)).decode()


def with_history(original, commits):
    """A copy of the workspace and its remote, with this many more commits."""
    blog = shutil.copytree(original, original.with_name("long"), symlinks=True)
    remote = shutil.copytree(original.with_name("remote.git"), original.with_name("long.git"))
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
