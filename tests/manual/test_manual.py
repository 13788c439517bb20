"""The manual is run, not only read."""

import re
import runpy
import shlex
import subprocess
import sys
import urllib.request
from pathlib import Path

import msgspec
import pytest
import yaml

from copydesk.approval.entry import decode
from copydesk.config import Settings
from copydesk.net import loopback
from copydesk.site.deploy.static_server import folder_app
from support.blog import Blog
from support.git import git

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def follow(blog, line):
    if line == "copydesk serve":
        with blog.spawn("serve", "--port", "0") as desk:
            address = next(found[0] for said in desk.stdout if (found := re.search(r"http://\S+", said)))
            with urllib.request.urlopen(address) as board:
                assert b"Keeping a log" in board.read()
            desk.terminate()
        return
    # A reader answers the question; a test has no terminal.
    typed = f"{line} --yes" if line.startswith("copydesk approve") else line
    done = subprocess.run(typed, shell=True, cwd=blog.root, capture_output=True, text=True, check=False)
    assert done.returncode == line.endswith("# is refused"), f"{line}\n{done.stdout}{done.stderr}"


@pytest.mark.ci
def test_the_tutorial_goes_from_an_empty_folder_to_a_public_page(tmp_path):
    rehearsal, public = read("first-post.md").split("## Go public")
    blog = Blog(tmp_path)
    for line in "".join(code for _, code in blocks(rehearsal)).splitlines():
        if line.startswith("cd "):
            blog = Blog(blog.root / line[3:])
        else:
            follow(blog, line)
    assert (blog.stage("keeping-a-log"), len(blog.local_shares())) == ("published", 1)

    (_, settings), (_, commands) = blocks(public)
    git(tmp_path, "init", "--bare", "origin.git")
    blog.git("remote", "add", "origin", tmp_path / "origin.git")
    with loopback.serving(folder_app(tmp_path / "www")) as url:
        given = yaml.safe_load(settings) | {"site": {"url": url, "output": str(tmp_path / "www")}}
        blog.write({"copydesk.yaml": yaml.safe_dump(given)})
        for line in commands.splitlines():
            follow(blog, line)
    assert blog.stage("keeping-a-log") == "published"
    assert "plain text file" in (tmp_path / "www/posts/keeping-a-log/index.html").read_text()


@pytest.mark.ci
def test_the_api_example_prints_what_the_page_says(tmp_path):
    (_, program), (_, printed) = blocks(read("api.md"))
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == printed


def test_the_generated_parts_are_fresh():
    fresh = runpy.run_path(str(ROOT / "docs/generate.py"))["fresh"]
    stale = [page.name for page in PAGES if fresh(text := page.read_text(encoding="utf-8")) != text]
    assert not stale, "run `make docs`"


def test_every_setting_is_described():
    given = msgspec.to_builtins(Settings())
    names = [
        f"{key}.{inner}".rstrip(".")
        for key, value in given.items()
        for inner in (value if isinstance(value, dict) and value else [""])
    ]
    assert [name for name in names if f"`{name}`" not in read("settings.md")] == []


def test_the_sample_entry_is_one():
    (_, entry), *_ = blocks(read("formats.md"))
    assert decode(entry.encode(), "entry").approval.audience == "local"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


def test_bash_completes_slugs_with_the_manuals_line(blog):
    blog.draft("tides"), blog.draft("tin"), blog.draft("ebb")
    line = blocks(read("commands.md"))[0][1].splitlines()[0]
    tab = "COMP_WORDS=(copydesk approve ti); COMP_CWORD=2; _copydesk_completion copydesk"
    said = subprocess.check_output(["bash", "-c", f'{line}\n{tab}; echo "${{COMPREPLY[@]}}"'], cwd=blog.root)
    assert shlex.split(said.decode()) == ["tides", "tin"]
