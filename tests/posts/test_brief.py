import pytest

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts.brief import find_briefs, new_brief, read_brief, read_sources
from support.git import snapshot_of

SETTINGS = Settings()


def test_briefs_as_people_save_them(tmp_path):
    saved = {
        "a.md": "---\ntitle: Tide tables\n---\nSay it.",
        "b.MD": "\ufeff\r\n\r\n---\r\nTitle: Tide tables\r\n---\r\nSay it.",
        "deep/潮.markdown": "\n# Tide tables\nSay it.",
        "tide-tables.md": "---\nSay it.",
    }
    others = {"notes.txt": "", ".#a.md": ""}
    snapshot = snapshot_of(
        tmp_path, {f"content/briefs/{name}": text for name, text in (saved | others).items()}
    )
    found = find_briefs(snapshot, SETTINGS)
    assert list(found) == ["a", "b", "deep/潮", "tide-tables"]
    briefs = [read_brief(snapshot, SETTINGS, slug) for slug in found]
    assert {(brief.title, brief.text[-8:]) for brief in briefs} == {("Tide tables", "\nSay it.")}
    assert read_brief(snapshot, SETTINGS, "notes") is None


def test_a_new_brief_keeps_a_title_that_yaml_would_retype(tmp_path):
    path, data = new_brief(SETTINGS, "No: 1.10")
    assert read_brief(snapshot_of(tmp_path, {path: data}), SETTINGS, "no-1-10").title == "No: 1.10"
    assert data.count(b"\n## ") == 4


def test_saved_and_dropped_sources(tmp_path):
    files = {
        "sources/a/page.txt": "---\ntitle: Page\nurl: https://a.example/\ndate: 2026-05-04\n---\n\nText.\n",
        "sources/a/call notes.txt": "Date: Monday\r\nThey said yes.",
        "sources/a/.DS_Store": b"\xff",
        "sources/a/b/other.txt": "Belongs to a/b.",
        "briefs/a/b.md": "",
    }
    snapshot = snapshot_of(tmp_path, {f"content/{path}": text for path, text in files.items()})
    notes, page = read_sources(snapshot, SETTINGS, "a")
    assert (notes.title, notes.url, notes.text) == ("Call notes", None, "Date: Monday\nThey said yes.")
    assert page[1:5] == ("Page", "https://a.example/", "2026-05-04", "Text.")


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"%PDF\xff", "Save its text"), ("---\nversion: 2\nsaved: 2030-01-01\n---\n", "Upgrade")],
)
def test_a_source_that_cannot_be_read_is_named(tmp_path, data, said):
    with pytest.raises(BadInput, match=rf"(?s)sources/a/paper.*{said}"):
        read_sources(snapshot_of(tmp_path, {"content/sources/a/paper": data}), SETTINGS, "a")
