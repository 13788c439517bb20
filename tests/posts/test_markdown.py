from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.errors import BadInput
from copydesk.posts.markdown import prose, render
from copydesk.posts.references import may_show_files, references

both = pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])


@both
def test_what_people_expect_of_markdown(dialect):
    body = (
        "## Über uns\n\na|b\n-|-\n1|2\n\n~~old~~ note[^1]\n\n- [x] done\n\n```py\n1 < 2\n```\n\n[^1]: Foot\n"
    )
    page = render(body, dialect)
    for part in (
        'id="über-uns"',
        "<td>1</td>",
        'type="checkbox"',
        '<pre><code class="language-py">1 &lt; 2',
        "Foot",
    ):
        assert part in page
    assert "~~" not in page
    assert "[^1]" not in page


@both
def test_the_highlighter_gets_the_code_as_typed(dialect):
    assert '"language-py">py 6</code>' in render(
        "```py\n1 < 2\n```", dialect, lambda code, name: f"{name} {len(code)}"
    )


@both
def test_prose_leaves_out_code_comments_and_templates(dialect):
    body = (
        "# Top {#top}\n\nSome *text* with `{{ a }}`\nand {{< ref a >}} more. <!-- no -->\n\n```\nno\n```\n\n"
        "import A from './a';\n\n{% highlight c %}\nno\n\nno\n{% endhighlight %}\n\n- item &amp; "
        "so\n\n<div>\n<b>Raw</b></div>\n"
    )
    assert prose(body, dialect) == [
        (1, "Top"),
        (3, "Some text with {{ a }} and more."),
        (18, "item & so"),
        (21, "Raw"),
    ]


@both
@pytest.mark.parametrize(
    "body",
    [
        ">" * 41 + " a",
        ">" * 50_000,
        "- " * 500 + "a",
        "[" * 50_000,
        "<div>\n" + "<a b=" * 9_000,
        "*a " * 50_000,
        "`" * 50_000 + "a`",
        "![" * 100 + "a",
    ],
    ids=lambda body: f"{body[:3]}{len(body)}",
)
def test_tangled_markdown_is_refused_at_its_line(dialect, body):
    with pytest.raises(BadInput) as refusal:
        render(f"Fine.\n\n{body}", dialect)
    assert refusal.value.line == 3


@both
def test_nesting_within_the_limit_loses_nothing(dialect):
    assert "deep" in render("- " * 40 + "deep", dialect)


PIECES = [
    "![a](",
    "[a](",
    "[a]",
    "[a]: ",
    "a.png",
    "https://a.example/b",
    ")",
    "<img ",
    "<A ",
    "src=",
    "SRC = ",
    "href=",
    "srcset=",
    "{{< figure ",
    ">}}",
    "```",
    "<!--",
    "-->",
    "[^a]",
    "!!! a",
    "    ",
    "- ",
    *"\n\n \"'<>`*|\\#",
]


@given(
    st.lists(st.sampled_from(PIECES), max_size=16).map("".join),
    st.sampled_from(["commonmark", "python-markdown"]),
)
def test_any_body_is_read_and_the_shortcut_misses_no_file(body, dialect):
    with suppress(BadInput):
        render(body, dialect)
        found = references(body, dialect, "a.md")
        assert may_show_files(body) or not any(reference.may_be_file for reference in found)
        lines = [reference.line for reference in found] + [line for line, _ in prose(body, dialect)]
        assert all(1 <= line <= body.count("\n") + 1 for line in lines)


def test_python_markdown_is_stopped_when_it_would_take_minutes(monkeypatch):
    monkeypatch.setattr("copydesk.posts.python_markdown.SECONDS", 0.3)
    with pytest.raises(BadInput, match="seconds to render"):
        render("~~~a\n" * 40_000, "python-markdown")


def test_a_long_post_in_python_markdown_renders_as_its_parts_do():
    part = "Ebb *and* flood, 潮. " + "The water turns. " * 40
    assert render(f"{part}\n\n" * 60, "python-markdown") == "\n".join([render(part, "python-markdown")] * 60)


@pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])
def test_tables_whose_short_rows_multiply_into_cells_are_refused(monkeypatch, dialect):
    monkeypatch.setattr("copydesk.posts.markdown.BLOCKS", 1_000)
    table = "|a" * 30 + "\n" + "|-" * 30 + "\n" + "b\n" * 30 + "\n"
    with pytest.raises(BadInput, match="table cells"):
        render(table * 3, dialect)
