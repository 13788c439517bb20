import pytest

from copydesk.approval.entry import Approval, Entry, encode
from copydesk.checks.rules.repeats import check_context
from copydesk.config import Settings
from copydesk.posts.post import read_post
from copydesk.util import clock
from support.git import snapshot_of

SETTINGS = Settings()
EARLIER = (
    "# Faster builds with a Docker layer cache\n\nOrder the Dockerfile so that each layer stays cached in CI."
)
AGAIN = (
    "# Caching Docker layers to speed up builds\n\nCI builds reuse a cached layer if the Dockerfile allows."
)
APPROVAL = Approval(by="A", at=clock.now(), audience=None, files={"x": "0" * 64})
APPROVED = encode(Entry(version=1, id="0" * 16, approval=APPROVAL))


def findings(folder, draft, earlier=EARLIER, entry=APPROVED, name="draft"):
    path = f"content/posts/{name}.md"
    files = {"content/posts/earlier.md": earlier, "content/manifest/earlier.yaml": entry, path: draft}
    snapshot = snapshot_of(folder, files)
    return check_context(snapshot, SETTINGS, read_post(snapshot, SETTINGS, path))


@pytest.mark.parametrize(
    ("draft", "earlier"),
    [(AGAIN, EARLIER), ("# 陶芸窯の温度管理\n\n電気窯の温度。", "# 電気窯の温度管理\n\n陶芸の温度。")],
)
def test_a_draft_on_a_published_subject_gets_a_warning(tmp_path, draft, earlier):
    (finding,) = findings(tmp_path, draft, earlier)
    assert (finding.rule, finding.severity, finding.file) == ("repeats", "warning", "content/posts/draft.md")
    assert "content/posts/earlier.md" in finding.message


@pytest.mark.parametrize(
    "case",
    [
        {"draft": "# Docker networks explained\n\nA bridge gives each container an address and a port."},
        {"draft": AGAIN, "entry": encode(Entry(version=1, id="0" * 16))},
        {"draft": AGAIN, "entry": "corrupt"},
        {"draft": AGAIN, "name": "earlier"},
        {"draft": EARLIER, "name": "earlier.de"},
        {
            "draft": EARLIER.replace("cache\n", "cache 2.0\n"),
            "earlier": EARLIER.replace("cache\n", "cache 1.0\n"),
        },
    ],
    ids=["other subject", "unpublished", "corrupt entry", "itself", "translation", "next release"],
)
def test_what_is_no_repeat(tmp_path, case):
    assert findings(tmp_path, **case) == []


def test_a_like_opening_is_no_repeat_if_the_posts_go_on_to_other_things(tmp_path):
    opening = f"# Notes\n\n{EARLIER[2:]}\n\n" + "And so on. " * 200
    draft, earlier = (opening + " ".join(f"{word}{n}" for n in range(40)) * 5 for word in (" kiln", " tide"))
    assert findings(tmp_path / "whole", draft, earlier) == []
    assert findings(tmp_path / "openings", opening, opening)
