"""A site that a real generator builds from whatever the real gate lets through."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from copydesk.posts.post import read_post
from copydesk.posts.urls import url_path
from copydesk.repo.git import open_repo
from copydesk.repo.settings import settings_in
from copydesk.repo.snapshot import snapshot_at
from support.existing import live_site
from support.spellings import MARKER, crossed, encodings, page, sample

# Read now: each test has a home of its own.
INSTALLED = Path(os.environ.get("COPYDESK_TEST_GENERATORS") or Path.home() / ".cache/copydesk-generators")


def installed(name):
    """The marks of tests that need this folder of tests/generators/install.sh."""
    absent = not (INSTALLED / name / "ready").exists()
    return [pytest.mark.slow, pytest.mark.skipif(absent, reason=f"`make test-generators` installs {name}")]


@dataclass
class Recipe:
    """How to lay a site out and build it."""

    command: list  # OUT stands for the folder to build into
    files: dict[str, str]
    folder: str
    posts: dict[str, str]  # the front matter of each live post, by its path below `folder`
    hides: list[str]  # front matter that hides a post, the usual way first
    seems_to_hide: list[str] = field(default_factory=list)
    left_out: tuple[str, ...] = ()  # no sample holds one of these in its path or its text
    name: str = "MARK"  # of a post's file
    packages: str | None = None  # the installed folder that has its node_modules

    def draft(self, fields, about=None):
        return sample(about or repr(fields), {f"{self.folder}/{self.name}.md": page(fields)})

    def samples(self):
        every = crossed(self.folder, self.name, self.hides + self.seems_to_hide)
        spelt = [(one, "".join([*one.files, *one.files.values()])) for one in every]
        return [one for one, text in spelt if not any(part in text for part in self.left_out)]


class RealSite:
    """It starts with the recipe's posts live, and adopted by `copydesk init`."""

    def __init__(self, folder, recipe, files=None):
        self.recipe, self.out, self.drafts = recipe, folder / "out", []
        self.live = [
            sample(path, {f"{recipe.folder}/{path}": page(said)}) for path, said in recipe.posts.items()
        ]
        self.blog = live_site(
            folder, {".gitignore": "node_modules\n"} | recipe.files | (files or {}) | _files(self.live)
        )
        if recipe.packages:
            (self.blog.root / "node_modules").symlink_to(INSTALLED / recipe.packages / "node_modules")
        self.blog.ok("init")

    def push(self, samples=(), files=None):
        """Commit these, take out each unapproved sample that the gate refuses, and return those."""
        base = self.blog.git("rev-parse", "HEAD")
        self.drafts += samples
        self.blog.commit(_files(samples) | (files or {}))
        posts = json.loads(self.blog.run("gate", "--json", base).stdout)["posts"]
        said = " ".join(f"{post['slug']} {post['reason']}" for post in posts if not post["passed"])
        refused = [
            one for one in self.drafts if one.marker in said or any(path in said for path in one.files)
        ]
        self.drafts = [one for one in self.drafts if one not in refused]
        self.blog.commit(dict.fromkeys(_files(refused)))
        self.blog.ok("gate", base)
        return refused

    def advice(self):
        """A draft that is hidden in the way that the gate's refusal advises, if it advises one."""
        plain, base = self.recipe.draft(""), self.blog.git("rev-parse", "HEAD")
        self.blog.commit(plain.files)
        (post,) = json.loads(self.blog.run("gate", "--json", base).stdout)["posts"]
        self.blog.commit(dict.fromkeys(plain.files))
        assert not post["passed"]
        hints = [how.split("`")[1::2] for how in post["next"] if "front matter" in how]
        return [self.recipe.draft("\n".join(fields), "as the gate advises") for fields in hints]

    def build(self):
        """The built files that hold each marker, in their text or their name."""
        command = [str(part).replace("OUT", str(self.out)) for part in self.recipe.command]
        path = f"{INSTALLED}/node/env/bin{os.pathsep}{os.environ['PATH']}"
        # Hosts build in UTC. The rest keeps the generators from calling their makers.
        quiet = {"CI": "true", "ASTRO_TELEMETRY_DISABLED": "1", "NO_UPDATE_NOTIFIER": "1"}
        environment = os.environ | quiet | {"TZ": "UTC", "LC_ALL": "C.UTF-8", "PATH": path}
        done = subprocess.run(command, cwd=self.blog.root, env=environment, capture_output=True, text=True)
        said = done.stdout + done.stderr
        named = [one.about for one in self.drafts if one.marker in said]
        assert done.returncode == 0, f"{named}\n{said[-3000:]}"
        self.blog.git("clean", "--force", "-d", "--quiet")
        found = {}
        for file in filter(Path.is_file, self.out.rglob("*")):
            name = f"/{file.relative_to(self.out)}"
            for marker in MARKER.findall(name + file.read_text(errors="replace")):
                found.setdefault(marker, set()).add(name)
        return found

    def faults(self):
        """Build, and name each draft that shows and each live post that is not at its address."""
        found = self.build()
        faults = [
            f"{one.about} shows in {sorted(found[one.marker])[:3]}"
            for one in self.drafts
            if one.marker in found
        ]
        head = snapshot_at(open_repo(self.blog.root))
        settings = settings_in(head)
        for one in self.live:
            address = url_path(settings, read_post(head, settings, *one.files))
            # Hosts serve `/a` from a.html or a/index.html.
            files = {address, f"{address}.html", f"{address.removesuffix('/')}/index.html"}
            if not files & found.get(one.marker, set()):
                faults.append(
                    f"{one.about} is not at {address}, but in {sorted(found.get(one.marker, ()))[:6]}"
                )
        return faults

    def audit(self):
        """The exit code, and what `copydesk audit` says of the last build."""
        result = self.blog.run("audit", "--json", self.out)
        return result.exit_code, json.loads(result.stdout)


def check_every_spelling(folder, recipe, more=()):
    site = RealSite(folder, recipe)
    usual = [
        sample(f"{way!r}, {encoding}", {f"{recipe.folder}/{recipe.name}.md": encodings(page(way))[encoding]})
        for way in recipe.hides
        for encoding in ("LF", "CRLF")
    ]
    usual += site.advice()
    refused = site.push([*usual, *recipe.samples(), *more])
    faults = site.faults() + [f"{one.about} is refused" for one in usual if one in refused]
    print(f"{len(site.drafts)} samples passed, {len(refused)} were refused, {len(site.live)} addresses")
    assert not faults, "\n".join(faults)
    assert site.audit() == (0, {"leaks": [], "missing": []})

    # A post that gets round the gate is found, by the search above and by the audit.
    planted = recipe.draft("")
    site.blog.commit(planted.files)
    assert planted.marker in site.build()
    code, report = site.audit()
    assert (code, {leak["slug"] for leak in report["leaks"]}) == (
        1,
        {recipe.name.replace("MARK", planted.marker)},
    )


def check_settings(folder, recipe, files, later=None):
    """With these files from the start, and `later` pushed once the drafts have passed."""
    site = RealSite(folder, recipe, files)
    site.push([recipe.draft(way) for way in recipe.hides])
    if later:
        assert site.push(files=later)
    faults = site.faults()
    assert not faults, "\n".join(faults)


def _files(samples):
    return {path: text for one in samples for path, text in one.files.items()}
