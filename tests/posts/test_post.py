import re
import subprocess
import sys
import tomllib
from datetime import UTC, datetime

import pytest
import yaml

from copydesk.config import Settings, Site
from copydesk.posts.markdown import render
from copydesk.posts.post import body_of, parse_post, read_post
from support.git import snapshot_of
from support.posts import BUILTIN, PATH, corpus_posts, external, post_of

CLEAN = "---\ntitle: Tide tables\ndate: 2026-05-04\ntags: [sea, moon]\n---\nLow water at noon.\n"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n \n" + CLEAN,
        CLEAN.replace("---\n", "--- \n"),
        CLEAN.replace("title", "Title").replace("date", "DATE"),
        CLEAN.removeprefix("---\n"),
        '+++\ntitle = "Tide tables"\ndate = 2026-05-04\n[taxonomies]\ntags = ["sea", "moon"]\n+++\n'
        "Low water at noon.\n",
        '{\n\t"title": "Tide tables", "date": "2026-05-04", "tags": ["sea", "moon"]\n}\nLow water at noon.\n',
        "Title: Tide tables\nDate: 2026-05-04\nTags: sea, moon\n\nLow water at noon.\n",
        "---\ndate: 2026-05-04\ntags: sea, moon\n---\n\n# Tide *tables* {#top}\n\nLow water at noon.\n",
        CLEAN.replace("Low", "Tide tables\n===\nLow"),
    ],
)
def test_a_post_as_people_save_it_reads_like_a_clean_one(saved):
    post = post_of(saved)
    assert post == post_of(CLEAN)
    assert (post.title, post.tags, post.problem) == ("Tide tables", ("sea", "moon"), None)
    assert body_of(post, saved.encode()) == "Low water at noon.\n"


def test_only_the_first_line_of_dashes_ends_the_front_matter():
    text = "---\ntitle: Before --- after\n---\nOne\n\n---\n\nTwo\n\n---\n\nThree"
    post = post_of(text)
    page = render(body_of(post, text.encode()), "commonmark")
    assert (post.title, page.count("<p>"), page.count("<hr>")) == ("Before --- after", 3, 2)


@pytest.mark.parametrize("text", ["---\n---\nText", "---\n# fill in later\n---\nText", "Text"])
def test_empty_front_matter_has_no_fields(text):
    post = post_of(text)
    assert (post.title, post.date, post.problem, body_of(post, text.encode())) == ("", None, None, "Text")


def test_a_heading_that_differs_from_the_title_stays():
    text = "---\ntitle: Tides\n---\n# Part one\n\nText"
    assert body_of(post_of(text), text.encode()) == "# Part one\n\nText"


@pytest.mark.parametrize("title", ["No", "1.10", "2026-05-04", "0x1F", "12:30"])
def test_a_title_that_yaml_would_retype_stays_text(title):
    assert post_of(f"---\ntitle: {title}\n---\n").title == title


def dated(written, zone="Europe/Berlin"):
    return post_of(f"---\ntitle: T\ndate: {written}\n---\n", Settings(timezone=zone))


def test_a_bare_date_is_midnight_in_the_workspaces_zone():
    date = dated("2027-03-10", "Pacific/Auckland").date
    assert datetime(2027, 3, 9, 10, tzinfo=UTC) < date <= datetime(2027, 3, 9, 13, tzinfo=UTC)


def test_dates_with_and_without_an_offset_sort_together():
    first, second, third = (
        dated(each).date for each in ("2026-05-04", "2026-05-04 09:00:00", "2026-05-04T08:00:00Z")
    )
    assert first < second < third


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *(
            (each, "2026-05-04T00:00:00+02:00")
            for each in ("2026/5/4", "2026.05.04", "20260504", "2026年5月4日", "May 4, 2026", "4th May 2026")
        ),
        ("13/05/2026", "2026-05-13T00:00:00+02:00"),
        ("05/13/2026", "2026-05-13T00:00:00+02:00"),
        ("2026-05-04 8:30", "2026-05-04T08:30:00+02:00"),
        ("2026-05-04 8:30 pm", "2026-05-04T20:30:00+02:00"),
        ("2026-05-04 08:30 CEST", "2026-05-04T08:30:00+02:00"),
        ("2026-05-04 08:30:00 +0100 CET", "2026-05-04T08:30:00+01:00"),
        ("2026-05-04 08:30:00 2026 -0800", "2026-05-04T08:30:00-08:00"),
        ("Mon May 04 2026 08:30:00 GMT+0300", "2026-05-04T08:30:00+03:00"),
        ("Mon, 04 May 2026 08:30:00 GMT", "2026-05-04T08:30:00+00:00"),
    ],
)
def test_other_date_spellings(written, meant):
    assert dated(written).date.isoformat() == meant


@pytest.mark.parametrize(
    "written",
    [
        "01/02/2024",
        "1.2.2024",
        "May 2026",
        "2026",
        "soon",
        "2026-02-30",
        "2026-13-01",
        "04/05/26",
        "0001-01-01",
        "2026-05-04 08:30 IST",
        "[1]",
    ],
)
def test_a_date_that_needs_a_guess_is_a_problem(written):
    post = dated(written)
    assert (post.date, post.title, post.problem.line) == (None, "T", 3)


@pytest.mark.parametrize(
    ("written", "meant"), [('"no"', False), ("False", False), ("off", False), ("yes", True), ("", True)]
)
def test_share_as_people_spell_it(written, meant):
    post = post_of(f"---\nshare: {written}\n---\n")
    assert (post.share, post.problem) == (meant, None)


def test_an_unreadable_share_is_a_problem_and_shares_nothing():
    post = post_of("---\nshare: later\n---\n")
    assert not post.share
    assert "`share`" in post.problem.cause


@pytest.mark.parametrize(
    ("data", "cause", "line"),
    [
        ("---\ntitle: T\nText", "never ends", 1),
        ("\n---\na: 1\ntitle: A: b\n---\n", "YAML does not parse", 4),
        ("+++\na = 1\ntitle = T\n+++\n", "TOML does not parse", 3),
        ('{\n"title": T\n}', "JSON does not parse", 2),
        ("---\ntitle:T\n---\n", "holds no fields", 2),
        ("---\ntitle: [T]\n---\n", "not text", 2),
        (b"---\ntitle: caf\xe9\n---\n", "not UTF-8", 2),
        ("+++\na = " + "[" * 5000 + "\n+++\n", "nested", 2),
        ("+++\n" + "a." * 50_000 + "a = 1\n+++\n", "nested", 2),
        ('{"a": ' + "[" * 50 + "]" * 50 + "}", "nested", 1),
        ("x" * 3_000_000, "limit", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_post_names_its_cause_and_line(data, cause, line):
    problem = post_of(data).problem
    assert cause in problem.cause
    assert problem.line == line


@pytest.mark.parametrize(
    ("generator", "fields", "hidden"),
    [
        ("zola", "draft: true", True),
        ("zola", "Draft: true", False),
        ("hugo", "draft: true\nDraft: false", False),
        ("docusaurus", "draft: true # for now", True),
        ("docusaurus", "unlisted: true", False),
        ("mkdocs", "draft: 'true'", False),
        ("hexo", "published: false", True),
        ("hexo", "draft: true", False),
        ("eleventy", "permalink: false", False),
        ("eleventy", "permalink: false\neleventyExcludeFromCollections: true", True),
        ("eleventy", "draft: true", False),
        ("astro", "draft: true", False),
        ("pelican", "Status: Draft", False),
        ("pelican", "Status: skip", True),
        ("pelican", "Status: hidden", False),
    ],
)
def test_only_what_the_generator_itself_hides_is_hidden(generator, fields, hidden):
    assert post_of(f"---\n{fields}\n---\n", external(generator)).hidden is hidden


def test_a_draft_is_hidden_on_the_builtin_site_but_not_by_an_unknown_generator():
    assert post_of("---\ndraft: yes\n---\n").hidden
    assert not post_of("---\ndraft: true\n---\n", Settings(site=Site(kind="external"))).hidden


def test_the_cache_gives_the_same_post_and_follows_the_settings(tmp_path):
    text = "---\ntitle: T\ndate: 2026-05-04\nshare: later\n---\n![A](a.png)"
    snapshot = snapshot_of(tmp_path, {PATH: text})
    assert read_post(snapshot, BUILTIN, PATH) == read_post(snapshot, BUILTIN, PATH) == post_of(text)
    for _ in ("miss", "hit"):
        date = read_post(snapshot, Settings(timezone="Asia/Tokyo"), PATH).date
        assert date.isoformat() == "2026-05-04T00:00:00+09:00"


def test_a_plain_post_loads_no_parser():
    program = (
        "import sys; from copydesk.config import Settings; import copydesk.posts.covered as c, "
        "copydesk.posts.post as p;"
        f"p.parse_post(Settings(), 'content/posts/a.md', {CLEAN.encode()!r} + b'[a](https://a.example)');"
        "print(*{'markdown_it', 'markdown', 'dateutil', 'PIL', 'git', 'tomlkit'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_every_corpus_post_has_the_title_and_day_that_other_readers_find(corpus):
    read = 0
    for settings, path, data in corpus_posts(corpus):
        text = data.decode()
        if text.startswith("+++"):
            fields = tomllib.loads(text.split("+++")[1])
        elif text.startswith("---"):
            fields = yaml.load(re.split(r"(?m)^---$", text)[1], yaml.BaseLoader)
        else:
            fields = {
                key.lower(): value for key, value in re.findall(r"(?m)^(\w+): *(.*)", text.split("\n\n")[0])
            }
        title = fields.get("title") or "".join(re.findall(r"(?m)^# (.*)", text)[:1]).replace("`", "")
        day = re.search(r"(\d{4})[-/](\d+)[-/](\d+)", str(fields.get("date") or fields.get("path") or path))
        post = parse_post(settings, path, data)
        assert (post.problem, post.title) == (None, " ".join(title.split())), path
        assert (post.date and post.date.timetuple()[:3]) == (day and tuple(map(int, day.groups()))), path
        read += 1
    assert read == 120
