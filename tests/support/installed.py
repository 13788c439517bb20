"""Copydesk as a user has it: a wheel in an environment of its own, driven only from outside."""

import json
import os
import subprocess
import sys
import venv
import zipfile
from dataclasses import dataclass
from pathlib import Path

from support.blog import Blog
from support.git import git, try_git

RELEASE = "528c3ab76522c04e36c8dce74c8a69dd9359e9cd"
PROJECT = Path(__file__).resolve().parents[2]


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def export_release(folder):
    """The released source, from this repository's history. A shallow clone fetches it first."""
    if try_git(PROJECT, "cat-file", "-e", RELEASE).returncode:
        fetched = try_git(PROJECT, "fetch", "--no-tags", "origin", RELEASE)
        assert fetched.returncode == 0, (
            f"The upgrade tests need commit {RELEASE}. Run them in a clone with the whole history, "
            f"or run `git fetch --unshallow`. Fetching it from origin gave:\n{fetched.stdout}"
        )
    git(PROJECT, "archive", "--output", folder / "release.tar", RELEASE)
    output_of("tar", "-xf", "release.tar", cwd=folder)
    return folder


def build_wheel(source, into):
    output_of(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={into}", cwd=source)
    (wheel,) = into.glob("*.whl")
    return wheel


class Installation:
    """The release, until `upgrade` replaces it with the working tree."""

    def __init__(self, folder, old_wheel, new_wheel):
        self.bin, self.new_wheel = folder / "bin", new_wheel
        venv.create(folder, symlinks=True)
        (self.packages,) = folder.glob("lib/python*/site-packages")
        # Python reads no .pth file in a folder that another names, so the editable Copydesk stays out.
        borrowed = [path for path in sys.path if Path(path).name == "site-packages"]
        (self.packages / "borrowed.pth").write_text("\n".join(borrowed))
        self._install(old_wheel, "--ignore-installed")
        assert self.python("import copydesk; print(copydesk.__file__)").startswith(str(self.packages))

    def upgrade(self):
        # The two wheels may carry one version number, and pip would then keep the old one.
        self._install(self.new_wheel, "--force-reinstall")
        return self

    def _install(self, wheel, how):
        pip = [self.bin / "python", "-m", "pip", "--isolated", "install", how]
        output_of(*pip, "--no-deps", "--no-index", "--no-compile", wheel, env=self.environment())
        with zipfile.ZipFile(wheel) as archive:
            wanted = {name: archive.read(name) for name in archive.namelist() if name.endswith(".py")}
        found = {str(p.relative_to(self.packages)): p.read_bytes() for p in self.packages.rglob("*.py")}
        assert [name for name in wanted | found if wanted.get(name) != found.get(name)] == []

    def python(self, program, *args, cwd=None):
        """What this program prints."""
        return output_of(self.bin / "python", "-P", "-c", program, *args, cwd=cwd, env=self.environment())

    def environment(self):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return inherited | {"PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}

    def open(self, root):
        return InstalledBlog(root, self)

    def init(self, root):
        root.mkdir(parents=True, exist_ok=True)
        self.open(root).ok("init")
        return self.open(root)


@dataclass
class Finished:
    exit_code: int
    stdout: str
    output: str


@dataclass
class InstalledBlog(Blog):
    """A `Blog` whose commands are those of an installation."""

    installation: Installation

    def spawn(self, *args, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [self.installation.bin / "copydesk", *map(str, args)]
        environment = self.installation.environment()
        return subprocess.Popen(command, cwd=self.root, env=environment, text=True, **pipes | options)

    def run(self, *args, stdin=None):
        with self.spawn(*args) as process:
            stdout, stderr = process.communicate(stdin)
        assert "Traceback" not in stderr, stderr
        return Finished(process.returncode, stdout, stdout + stderr)

    def stages(self):
        result = self.run("status", "--json")
        assert result.exit_code == 0, result.output
        return {post["slug"]: post["stage"] for post in json.loads(result.stdout)["posts"]}
