import struct
import zlib
from collections import Counter

import pytest

from copydesk.checks.catalogue import RULES, UNWAIVABLE
from copydesk.checks.evaluation.defects import trial
from copydesk.checks.rules.external_links import outside_links
from copydesk.checks.run import run_rules
from copydesk.config import Research, Settings
from copydesk.net.loopback import Response, serving
from copydesk.posts.post import read_post
from copydesk.repo.snapshot import snapshot_at
from support.git import commit, repo_of, snapshot_of
from support.posts import BUILTIN, PATH, corpus_posts, external, picture

TOP = "---\ntitle: Tides\ncover: c.png\n---\n"
SHARE, COVER = "content/linkedin/tides.txt", "content/posts/c.png"
SOUND = {PATH: TOP + "Text.\n", SHARE: "Read it.", COVER: picture(), "content/posts/other/index.md": "Text."}
KEY = "ghp_" + "q7Zr2Lm9" * 5


@pytest.fixture
def check(tmp_path):
    def findings(files, settings=BUILTIN):
        snapshot = snapshot_of(tmp_path, SOUND | files)
        found = run_rules(snapshot, settings, read_post(snapshot, settings, PATH))
        assert {finding.rule for finding in found} | UNWAIVABLE <= set(RULES)
        return found

    return findings


def places(findings):
    return [(finding.rule, finding.severity, finding.line) for finding in findings]


def test_each_defect_is_found_at_its_line(check):
    lines = {
        "Then (TODO check) it rose.": "placeholder",
        "The date is TBD.": "placeholder",
        "See [insert chart].": "placeholder",
        "![A](gone.png)": "missing-image",
        "![A](C.PNG)": "missing-image",
        "![A](/gone.png)": "missing-image",
        "![A]()": "missing-image",
        '<img alt="A" src="gone.png">': "missing-image",
        "[A](gone.pdf)": "broken-link",
        "[A](gone.md#top)": "broken-link",
        "[A](www.a.example)": "broken-link",
        "[A](../sources/tides/a.txt)": "broken-link",
        "![A](../../../a.png)": "outside-repository",
        "![A](file:///home/a.png)": "outside-repository",
        "![A](C:\\Users\\a.png)": "outside-repository",
        f"`{KEY}`": "secret",
        "<<<<<<< HEAD": "conflict",
    }
    found = check({PATH: TOP + "\n".join(lines), "content/sources/tides/a.txt": "x"})
    assert places(found) == [(rule, "error", line) for line, rule in enumerate(lines.values(), 5)]
    assert "letter case" in found[4].message


def test_what_only_looks_like_a_defect_passes(check):
    body = (
        "My TODO list is long. I left a TODO in the code, "
        'and "TODO" is a word. Read TODO.md on Super Bowl XXX.\n'
        "`TODO: a` [home](/about/) [feed](/feed.xml) [b](../other/) "
        "[c](other/index.md) [d](#top) [e](mailto:a@a.example)\n"
        "![A](https://a.example/a.png) ![A]({{ page.image }}) [add a note](https://a.example)\n\n"
        "Heading\n=======\n\n"
        "```\n# TODO: ![A](gone.png)\nOPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx\n"
        "token = read_token_from_the_environment()\nAKIAIOSFODNN7EXAMPLE\n```\n"
    )
    # The builtin site has no /about/, and the other post is a draft.
    links = [(rule, "warning", 6) for rule in ("missing-page", "unpublished-link", "unpublished-link")]
    assert places(check({PATH: TOP + body})) == links


def test_warnings(check):
    body = "![](c.png)\n\n<!-- TODO: more -->\n\n![A](my c.png) [A](/gone.pdf)\n\n```\n<<<<<<< HEAD\n```\n"
    found = check({PATH: "---\ntitle: Tides\ndraft: true\n---\n" + body})
    rules = [
        ("no-cover", 1),
        ("draft", 3),
        ("alt-text", 5),
        ("placeholder", 7),
        ("spaced-path", 9),
        ("broken-link", 9),
        ("conflict", 12),
    ]
    assert places(found) == [(rule, "warning", line) for rule, line in rules]


def huge_png():
    header = b"IHDR" + struct.pack(">IIBBBBB", 11_000, 11_000, 8, 2, 0, 0, 0)
    return picture()[:12] + header + struct.pack(">I", zlib.crc32(header)) + picture()[33:]


@pytest.mark.parametrize(
    ("files", "rule", "file", "line"),
    [
        ({PATH: "---\ntitle: A: b\n---\nText"}, "front-matter", PATH, 2),
        ({PATH: "---\ntitle: A\ndate: 01/02/2024\n---\nText"}, "front-matter", PATH, 3),
        ({PATH: "---\n# fill in later\n---\nText"}, "title", PATH, 1),
        ({PATH: "---\na: b\ntitle: TODO\n---\nText"}, "placeholder", PATH, 3),
        ({PATH: TOP + "# Tides\n<!-- soon -->\n"}, "body", PATH, 5),
        ({PATH: TOP + "Text\n\n" + ">" * 99}, "markdown", PATH, 7),
        ({PATH: TOP.replace("c.png", "gone.png") + "Text"}, "cover", PATH, 3),
        ({COVER: "<html>"}, "cover", PATH, 3),
        ({COVER: picture()[:200]}, "cover", PATH, 3),
        ({COVER: picture("JPEG", (200, 200))[:2000]}, "cover", PATH, 3),
        ({COVER: huge_png()}, "file-limit", COVER, 1),
        ({SHARE: "\ufeff \r\n"}, "share-text", SHARE, 1),
        ({SHARE: b"Fine\ncaf\xe9"}, "share-text", SHARE, 2),
        ({SHARE: "Fine\n[link]"}, "placeholder", SHARE, 2),
        (
            {PATH: TOP + "[A](a.env)", "content/posts/a.env": f"A=1\nB={KEY}"},
            "secret",
            "content/posts/a.env",
            2,
        ),
    ],
)
def test_one_fault_gives_one_error(check, files, rule, file, line):
    errors = [finding for finding in check(files) if finding.severity == "error"]
    assert [(error.rule, error.file, error.line) for error in errors] == [(rule, file, line)]


def test_share_text_is_measured_as_linkedin_counts(check):
    (finding,) = check({SHARE: "a" * 2990 + "🚀" * 6})
    assert (finding.file, "3,002" in finding.message, "3,000" in finding.message) == (SHARE, True, True)


def test_no_message_repeats_a_secret(check):
    found = check({PATH: f"---\ntitle: A\ndate: at {KEY}\ncover: {KEY}\n---\n![]({KEY}.png)\n", SHARE: KEY})
    assert Counter(finding.rule for finding in found)["secret"] == 4
    assert not any(KEY[4:12] in finding.message for finding in found)


def test_an_address_that_leaves_the_site(check):
    found = check({PATH: "---\ntitle: A\nurl: /../a\n---\nText"}, external("hugo"))
    assert places(found) == [("url", "error", 3), ("no-cover", "warning", 1), ("no-share-text", "warning", 1)]


@pytest.mark.parametrize("path", [PATH, COVER, SHARE])
def test_a_symlink_is_an_error(tmp_path, path):
    repo = repo_of(tmp_path, SOUND)
    (tmp_path / path).rename(tmp_path / "real")
    (tmp_path / path).symlink_to("../../real")
    commit(tmp_path)
    found = run_rules(snapshot_at(repo), BUILTIN, read_post(snapshot_at(repo), BUILTIN, PATH))
    assert [(finding.rule, finding.file) for finding in found] == [("symlink", path)]


def test_outside_links_fail_only_when_they_are_surely_gone(tmp_path):
    asked = []

    def site(request):
        asked.append(request.path)
        return (
            None if request.path == "/drop" else Response(int(request.path[1:]), headers={"Location": "/410"})
        )

    with serving(site) as address:
        names = ("200", "404", "301", "403", "drop", "404#again", f"200?key={KEY}")
        snapshot = snapshot_of(tmp_path, {PATH: "\n".join(f"[A]({address}/{name})" for name in names)})
        post = read_post(snapshot, BUILTIN, PATH)
        skipped = outside_links(snapshot, BUILTIN, post)
        assert skipped and all("private network" in finding.message for finding in skipped)
        assert asked == []
        found = outside_links(snapshot, Settings(research=Research(allow_private=True)), post)
    assert [(finding.line, finding.severity) for finding in found] == [
        (2, "error"),
        (3, "error"),
        (4, "warning"),
        (5, "warning"),
    ]
    assert len(asked) == 6


@pytest.fixture
def blogs(corpus, tmp_path):
    posts = list(corpus_posts(corpus))
    snapshot = snapshot_of(tmp_path, {path: data for _, path, data in posts})
    return [(snapshot, settings, read_post(snapshot, settings, path)) for settings, path, _ in posts]


@pytest.mark.ci
def test_no_corpus_post_gets_a_false_error(blogs):
    wrong = {}
    for snapshot, settings, post in blogs:
        for finding in run_rules(snapshot, settings, post):
            left_out = " is missing: there is no " in finding.message
            truly_empty = not post.title and finding.rule in ("title", "body")
            if finding.severity == "error" and not left_out and not truly_empty:
                wrong.setdefault(post.slug, finding)
    assert wrong == {}


@pytest.mark.parametrize(
    "step", [pytest.param(1, marks=pytest.mark.slow), pytest.param(8, marks=pytest.mark.ci)]
)
def test_seeded_defects_in_corpus_posts_are_caught(blogs, step):
    results = [(blog[2].slug, *result) for blog in blogs[::step] for result in trial(*blog)]
    missed = [(slug, defect.what) for slug, defect, caught in results if not caught]
    print(f"caught {len(results) - len(missed)} of {len(results)}; missed {missed}")
    assert len(results) > 1000 / step
    assert len(missed) <= 0.05 * len(results)
