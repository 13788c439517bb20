import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.errors import BadInput
from copydesk.posts.frontmatter import split, with_body, with_field
from copydesk.util.text import decode
from support.posts import PATH, corpus_posts, post_of


def read(data):
    return split(decode(data, PATH), PATH)


def test_adding_a_cover_keeps_order_comment_quotes_mark_and_line_ends():
    top, rest = b"\xef\xbb\xbf---\r\n# mine\r\ntitle: 'Tides'\ndate: 2026-05-04  # soon\r\n", b"---\r\nText\n"
    assert with_field(top + rest, PATH, "cover", "a.png") == top + b"cover: a.png\r\n" + rest


@pytest.mark.parametrize(
    ("before", "key", "after"),
    [
        ("---\nCover: old.png # c\nb: 1\n---\n", "cover", "---\nCover: a.png # c\nb: 1\n---\n"),
        ("---\ncover:\nb: 1\n---\n", "cover", "---\ncover: a.png\nb: 1\n---\n"),
        ("---\ncover: >\n  old\n\nb: 1\n---\n", "cover", "---\ncover: a.png\n\nb: 1\n---\n"),
        ("---\ncover:\n    alt: A\n---\n", "cover.image", "---\ncover:\n    image: a.png\n    alt: A\n---\n"),
        ("---\ncover: {alt: A}\n---\n", "cover.image", '---\ncover: {"image": "a.png", alt: A}\n---\n'),
        ("---\nb: 1\n---\n", "images.0", "---\nb: 1\nimages:\n  - a.png\n---\n"),
        ("---\nimages: []\n---\n", "images.0", '---\nimages: ["a.png"]\n---\n'),
        ("---\n---\nText", "cover", "---\ncover: a.png\n---\nText"),
        ("Text", "cover", "---\ncover: a.png\n---\nText"),
        (
            "+++\nb = 1 # c\n\n[extra]\nd = 2\n+++\n",
            "cover",
            '+++\nb = 1 # c\ncover = "a.png"\n\n[extra]\nd = 2\n+++\n',
        ),
        ("+++\n[extra]\nd = 2\n+++\n", "extra.image", '+++\n[extra]\nd = 2\nimage = "a.png"\n+++\n'),
        ("+++\nb = 1\n+++\n", "images.0", '+++\nb = 1\nimages = ["a.png"]\n+++\n'),
        ('{\n\t"b": 1\n}\nText', "cover", '{\n\t"cover": "a.png",\n\t"b": 1\n}\nText'),
        ("Title: T\n\nText", "cover", "Title: T\nCover: a.png\n\nText"),
    ],
)
def test_setting_a_field_changes_only_that_field(before, key, after):
    assert with_field(before.encode(), PATH, key, "a.png").decode() == after


@pytest.mark.parametrize(
    ("fields", "key"),
    [("cover:\n  alt: Mine", "cover"), ("cover: mine.png", "cover.image"), ("cover: &a x\nb: *a", "cover")],
)
def test_a_field_that_cannot_be_set_without_a_loss_is_refused(fields, key):
    with pytest.raises(BadInput, match="cannot be set"):
        with_field(f"---\n{fields}\n---\n".encode(), PATH, key, "a.png")


def test_a_new_body_takes_the_files_line_ends():
    assert (
        with_body(b"---\r\na: 1\r\n---\r\nOld\r\n", PATH, "New\n\nText\n")
        == b"---\r\na: 1\r\n---\r\nNew\r\n\r\nText\r\n"
    )
    assert with_body(b"Title: T", PATH, "Note: text") == b"Title: T\n\nNote: text"


def test_a_cover_adds_one_line_to_every_corpus_post(corpus):
    for _, path, data in corpus_posts(corpus):
        lines = with_field(data, path, "picture", "a.png").splitlines(keepends=True)
        added = [line for line in lines if line.lower().startswith((b"picture: a.png", b'picture = "a.png"'))]
        assert len(added) == 1
        assert b"".join(line for line in lines if line not in added) == data, path


PIECES = st.sampled_from(
    [
        *(
            "---\n",
            "+++\n",
            "\n",
            "\r\n",
            "\r",
            "title",
            "date",
            "cover",
            "share",
            ": ",
            " = ",
            "  ",
            "\t",
            "- ",
            "# ",
            "2026-05-04",
            "true",
        ),
        *"{}[]\"'&*!|>,.:x\\\ufeff\x00\u2028é🚀",
        "![a](",
        ")",
        "<img src=",
        "{{",
        "}}",
        "\\ud800",
    ]
)
OPENINGS = st.sampled_from(["", "---\n{}\n---\n", "+++\n{}\n+++\n", '{{"title": "{}"}}', "Title: {}\n"])
SOUP = st.builds(
    lambda form, pieces: (form or "{}").format("".join(pieces)).encode(),
    OPENINGS,
    st.lists(PIECES, max_size=14),
)


@given(SOUP, st.sampled_from(["cover", "cover.image", "images.0"]))
def test_any_bytes_are_read_or_refused_and_an_edit_keeps_the_body(data, key):
    post_of(data).title.encode()
    try:
        edited = with_field(data, PATH, key, "a.png")
    except BadInput:
        return
    assert (read(edited).get(key), read(edited).body) == ("a.png", read(data).body)


@given(st.text(), st.sampled_from([b"---\na: 1\n---\n", b"+++\na = 1\n+++\n", b'{"a": 1}\n']))
def test_any_value_is_read_back(value, data):
    assert read(with_field(data, PATH, "title", value)).get("title") == value
