import pytest

from support.drafts import BODY, POST, Desk, post


@pytest.mark.parametrize(
    ("limit", "body", "cause"),
    [
        ("BLOCKS", "- Ebb\n" * 21, "over 20 paragraphs, items and table cells"),
        ("FOOTNOTES", "".join(f"[^{n}]: Ebb.\n" for n in range(21)), "over 20 footnotes"),
        ("LINKS_IN_PARAGRAPH", "[Ebb](/tags/) " * 21, "over 20 links in one paragraph"),
        ("SECONDS", "Ebb.\n" * 1_001, "seconds to render"),
    ],
    ids=["items", "footnotes", "links", "anything else"],
)
def test_a_post_that_python_markdown_is_slow_on_fails_its_check(tmp_path, monkeypatch, limit, body, cause):
    monkeypatch.setattr(f"copydesk.posts.python_markdown.{limit}", 0.001 if limit == "SECONDS" else 20)
    desk = Desk(tmp_path, {POST: post(f"{BODY}\n\n{body}")}, "site: {markdown: python-markdown}")
    (finding,) = (one for one in desk.check().findings if one.rule == "markdown")
    assert cause in finding.message and finding.severity == "error"
