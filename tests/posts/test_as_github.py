"""The builtin site's Markdown beside that of cmark-gfm, the parser that GitHub runs."""

import re
from urllib.parse import unquote

import pytest
from lxml import etree, html

from copydesk.posts import cjk, frontmatter
from copydesk.posts.markdown import render
from support.site import corpus_posts

cmarkgfm = pytest.importorskip("cmarkgfm")

SAMPLES = [
    "See https://sea.example/a_b_c?d=1&e=2, (https://sea.example/x_(y)) and www.sea.example/tides.",
    "Write to ada@sea.example, not to tides.md, sea.example or `https://code.example`.",
    "**https://sea.example/a** [https://a.example](https://b.example) <https://sea.example/a%20b>",
    '"https://a.example" 見てhttps://sea.example/潮 ftp://a.example/b HTTP://127.0.0.1:8000/a',
    "~One~ and ~~two~~ tildes, about ~5 to ~10 minutes, in ~/notes.",
    "1. [x] Moor\n2. [ ] Sail\n   - [X] Reef\n\n7) [ ] Late",
    "- [ ] Loose\n\n- [x] list\n\n- [link](a) and [ ] no box",
    "Ebb[^a], flood[^b] and ebb[^a].\n\n[^b]: Second.\n[^a]: First.\n\n    More.\n[^c]: Unused.",
    "| a | b |\n|:-:|--:|\n| `x \\| y` |\n| 1 | 2 | 3 |",
    "Text\n| a |\n|---|\n| 1 |",
    "Hard  \nbreak\\\nand soft\nbreak &copy; &nosuch; -- 'plain' quotes...",
    "<details>\n<summary>More</summary>\n\n*Inside*\n\n</details>\n\nTitle\n===\n\n3. a\n\n   b",
    "```py title=a\n1 < 2\n```\n\n    indented\n\n![A *b*](c.png 'd') [e][f]\n\n[F]: <g h>",
]


def on_github(body):
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "autolink", "strikethrough", "tasklist"]
    # GitHub shows a space where a Japanese line was wrapped, and the site on purpose does not.
    return cjk.unwrapped(cmarkgfm.markdown_to_html_with_extensions(body, options, extensions))


def without_alerts(body):
    """GitHub makes alerts after cmark-gfm has run, so here they are plain quotations."""
    return re.sub(r"(?m)^( *>) \[![A-Z]+\]$", r"\1", body)


def shown(page):
    """Each element, target and word in order, without ids, classes and the ways back from footnotes."""
    root = html.document_fromstring(f"<body>{page}")
    for unseen in root.xpath("//a[@class='footnote-backref'] | //hr[@class='footnotes-sep'] | //comment()"):
        unseen.drop_tree()
    # A box stands before its paragraph in one, and inside it in the other.
    for box in root.xpath("//li/input | //li/p/input"):
        next(box.iterancestors("li")).set("title", f"checked: {'checked' in box.attrib}")
        box.drop_tree()
    found = []
    for event, element in etree.iterwalk(root, events=("start", "end")):
        found.append(f"{event} {'del' if element.tag == 's' else element.tag}")
        if event == "start":
            kept = [unquote(element.get(key, "")) for key in ("href", "src", "alt", "title", "start")]
            found += [re.sub("^#fn.*", "#fn", value) for value in kept if value]
            found += re.findall("left|right|center", element.get("align") or element.get("style", ""))
        text = (element.text if event == "start" else element.tail) or ""
        found += [text] if event == "start" and element.xpath("parent::pre") else text.split()
    return found


@pytest.mark.parametrize("body", SAMPLES, ids=lambda body: body[:20])
def test_a_sample_reads_as_on_github(body):
    assert shown(render(body, "commonmark")) == shown(on_github(body))


@pytest.mark.parametrize("kind", ["Note", "Tip", "Important", "Warning", "Caution"])
def test_an_alert_has_its_title_in_place_of_its_marker(kind):
    alert = html.fromstring(render(f"> [!{kind.upper()}]\n> Mind the *tide*.", "commonmark"))
    assert f"markdown-alert-{kind.lower()}" in alert.classes
    assert [part.text_content() for part in alert] == [kind, "Mind the tide."]


def test_every_heading_has_an_id_and_one_of_emoji_takes_no_other_s():
    titles = ["🚀", "Section", "🚀", "???", "Ebb ~and~ flood", "At https://sea.example/a", "🚀 Go"]
    page = html.fromstring(render("".join(f"## {title}\n" for title in titles), "commonmark"))
    ids = ["🚀", "section", "🚀-1", "???", "ebb-and-flood", "at-httpsseaexamplea", "-go"]
    assert page.xpath("//@id") == ids


@pytest.mark.slow
def test_the_corpus_reads_as_on_github_and_keeps_its_heading_ids(corpus):
    differing = []
    for path, data in corpus_posts(corpus).items():
        body = without_alerts(frontmatter.split(data.decode(), path).body)
        page, plain = (render(body, "commonmark", as_github=choice) for choice in (True, False))
        assert re.findall(r'<h\d id="[^"]*', page) == re.findall(r'<h\d id="[^"]*', plain)
        differing += [path] if shown(page) != shown(on_github(body)) else []
    assert differing == [
        "posts/go-blog/greenteagc.md",  # GitHub takes a closing `"}}` for part of the address
        "posts/go-blog/why-generics.md",  # the same
        "posts/mkdocs-material/search-better-faster-smaller.md",  # link definitions loosen a list here
        "posts/tabi/mastering-tabi-settings/index.md",  # GitHub links a mail address after `"` or `@`
    ]
