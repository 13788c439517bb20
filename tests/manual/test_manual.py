"""The manual is run, not only read."""

import re
import runpy
import shlex
import subprocess
import sys
import tomllib

import click
import msgspec
import pytest
import yaml

from copydesk.approval.entry import ReviewEvidence, decode
from copydesk.approval.notes import StoredNote
from copydesk.config import Settings
from copydesk.config.parse import parse_settings
from copydesk_cli.main import main
from support.manual import ROOT, blocks, read

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SETTINGS = set(Settings.__struct_fields__)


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


def test_the_samples_of_the_formats_are_valid():
    entry, evidence, note = (sample for _, sample in blocks(read("formats.md")))
    assert decode(entry.encode(), "entry").approval.audience == "local"
    for sample, kind in ((evidence, ReviewEvidence), (note, StoredNote)):
        msgspec.convert(given := yaml.safe_load(sample), kind)
        assert tuple(given) == kind.__struct_fields__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_flags_that_are_named_exist(page):
    text, top = page.read_text(encoding="utf-8"), click.Context(main)
    typed = re.findall(r"^(?: *|\$ )copydesk ([a-z][^#&|\n]*)", text, re.MULTILINE)
    typed += re.findall(r"`copydesk ([a-z][^`]*)`", text)
    typed += re.findall(rf"`((?:{'|'.join(main.list_commands(top))}) [^`]*)`", text)
    for line in typed:
        command, words = main, line.split()
        while isinstance(command, click.Group) and words:
            command = command.get_command(top, words.pop(0))
        assert command, line
        flags = {"--help", "--verbose", *(flag for one in command.params for flag in one.opts)}
        assert {word for word in words if word.startswith("--")} <= flags, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_settings_that_are_shown_are_accepted(page):
    for kind, code in blocks(page.read_text(encoding="utf-8")):
        if kind == "yaml" and page.name != "formats.md" and yaml.safe_load(code).keys() & SETTINGS:
            parse_settings(code.encode())


def test_bash_completes_slugs_with_the_manuals_line(blog):
    blog.draft("tides"), blog.draft("tin"), blog.draft("ebb")
    line = blocks(read("commands.md"))[0][1].splitlines()[0]
    tab = "COMP_WORDS=(copydesk approve ti); COMP_CWORD=2; _copydesk_completion copydesk"
    said = subprocess.check_output(["bash", "-c", f'{line}\n{tab}; echo "${{COMPREPLY[@]}}"'], cwd=blog.root)
    assert shlex.split(said.decode()) == ["tides", "tin"]


def test_the_readme_leads_to_every_page():
    linked = re.findall(
        r"\]\(docs/([^)#]*\.md)", PAGES[0].read_text(encoding="utf-8").split("## The manual")[1]
    )
    assert set(linked) == {page.name for page in PAGES[1:]}


def test_every_make_target_is_described():
    targets = re.search(r"^\.PHONY:(.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)[1].split()
    assert [name for name in targets if f"`make {name}`" not in read("architecture.md")] == []


def test_the_readme_names_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert f"This is version {version};" in PAGES[0].read_text(encoding="utf-8")
