"""The team's own tools, and findings in the forms that forges read."""

import json
import os
import shutil
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from support.blog import post_text
from support.existing import live_site

POST = "content/posts/tides.md"
HOUSE_STYLE = {
    ".vale.ini": "StylesPath = styles\nMinAlertLevel = suggestion\n[content/**]\nBasedOnStyles = House\n",
    "styles/House/Plain.yml": "extends: substitution\nmessage: Use %s, not %s.\nlevel: error\n"
    "swap: {utilize: use}\n",
    "styles/House/Very.yml": "extends: existence\nmessage: Cut %s.\nlevel: suggestion\ntokens: [very]\n",
}
SCHEMA = os.environ.get("SARIF_SCHEMA")


def linter(code):
    return {"command": [sys.executable, "-c", f"import os, sys; file = sys.argv[1]; {code}"]}


def found(blog, *rules):
    (post,) = json.loads(blog.run("check", "tides", "--json", "--no-commit").stdout)["posts"]
    shown = ("rule", "severity", "file", "line", "column", "end_column", "message")
    return [tuple(map(one.get, shown)) for one in post["findings"] if one["rule"] in rules]


@pytest.mark.skipif(not shutil.which("vale"), reason="vale is not on the PATH")
def test_vales_alerts_are_findings_that_the_writer_revises_from(blog, server):
    blog.commit(HOUSE_STYLE)
    blog.configure(check={"linters": ["vale"]}, roles={"writer": {"model": "writer", "base_url": server.url}})
    text = blog.read(f"content/posts/{blog.draft()}.md").replace("Bring", "🦀 We utilize very big")
    blog.write(
        {POST: "\ufeff" + text.replace("\n", "\r\n"), "content/linkedin/tides.txt": "It is very low.\n"}
    )
    assert found(blog, "vale") == [
        ("vale", "error", POST, 6, 28, 35, "Use use, not utilize. (House.Plain)"),
        ("vale", "warning", "content/linkedin/tides.txt", 1, 7, 11, "Cut very. (House.Very)"),
        ("vale", "warning", POST, 6, 36, 40, "Cut very. (House.Very)"),
    ]
    server.queue("writer", text.replace("utilize", "use"))
    assert "passed the rules, the linters" in blog.ok("advance", "tides")
    assert "House.Plain" in server.prompts("writer")[0]
    blog.write({".vale.ini": "[*]\nBasedOnStyles = Absent\n"})
    held = blog.run("check", "tides")
    assert held.exit_code == 1 and "'Absent' does not exist" in held.output and "vale sync" in held.output


def test_init_names_vale_where_the_site_has_its_settings(tmp_path):
    site = live_site(tmp_path)
    site.commit(HOUSE_STYLE)
    assert "check.linters" in site.ok("init")
    assert yaml.safe_load(site.read("copydesk.yaml"))["check"] == {"linters": ["vale"]}


def test_any_program_that_prints_places_is_a_linter_and_gets_no_channels_secret(blog, monkeypatch):
    monkeypatch.setenv("COPYDESK_BLUESKY_TOKEN", "private")
    prints = (
        """print(f"\\x1b[31m{os.path.abspath(file)}:6:5: Too wet {'private' in str(os.environ)}\\x1b[0m");"""
    )
    prints += """print(f"./{file}:2 warning Long\\nother.md:1:1: Not ours\\n2 problems", file=sys.stderr);"""
    blog.configure(check={"linters": [linter(f"{prints} sys.exit(1)")]})
    blog.draft()
    name = Path(sys.executable).name
    assert found(blog, "linter") == [
        ("linter", "error", POST, 6, 5, 6, f"Too wet False ({name})"),
        ("linter", "warning", POST, 2, None, None, f"warning Long ({name})"),
    ]
    assert blog.run("approve", "tides", "--yes").exit_code == 1
    blog.ok("approve", "tides", "--yes", "--waive", "linter")


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ("vale", "names vale, which is not installed"),
        ({"command": "no-such-linter --strict"}, "`no-such-linter` cannot be started"),
        (linter("sys.exit('no settings')"), "status 1, and printed no `file:line:col: message`. no settings"),
        ("proselint", "must hold `vale`, or {command: [...]}"),
    ],
)
def test_a_linter_that_cannot_judge_holds_even_a_post_that_passed_before(blog, monkeypatch, named, cause):
    blog.ok("check", blog.draft())
    blog.configure(check={"linters": [named]})
    monkeypatch.setattr(shutil, "which", lambda name: None)
    held = blog.run("approve", "tides", "--yes")
    assert held.exit_code and cause in held.output


@pytest.fixture
def flawed(blog):
    blog.commit({"content/posts/a, b.md": post_text(body="🦀 We recieve ![100%](<no 5%.png>).")})
    return blog


def test_annotations_for_github_keep_a_posts_words_as_text(flawed):
    done = flawed.run("check", "--no-commit", "--format", "github")
    lines = done.stdout.splitlines()
    assert done.exit_code == 1 and all(
        line.startswith(("::error file=", "::warning file=")) for line in lines
    )
    place = "::warning file=content/posts/a%2C b.md,line=5,col=6,endColumn=13,title=spelling::"
    assert any(line.startswith(place) for line in lines) and "5%25" in done.stdout


@pytest.mark.skipif(not SCHEMA, reason="SARIF_SCHEMA names no copy of SARIF's schema")
def test_sarif_fits_its_schema(flawed):
    flawed.commit({"content/posts/held.md": post_text()})
    flawed.configure(check={"linters": [{"command": "no-such-linter"}]})
    held = json.loads(flawed.run("check", "--no-commit", "--format", "sarif").stdout)
    flawed.configure(check={"linters": []})
    report = json.loads(flawed.run("check", "--no-commit", "--format", "sarif").stdout)
    for one in (held, report):
        jsonschema.validate(
            one, json.loads(Path(SCHEMA).read_text()), format_checker=jsonschema.FormatChecker()
        )
    (result,) = (one for one in report["runs"][0]["results"] if one["ruleId"] == "spelling")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "content/posts/a%2C%20b.md"
    assert place["region"] == {"startLine": 5, "startColumn": 6, "endColumn": 13}
