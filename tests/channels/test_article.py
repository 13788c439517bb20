"""A post as an article: its addresses, its private parts, its templates, and markup that cannot travel."""

import re

import lxml.html
import pytest
from django.template import Context, Engine

from copydesk.channels.content import content_of
from copydesk.channels.draft_first import newsletter_html, plain_subject
from copydesk.checks.run import rule_findings
from copydesk.config import Settings, Site
from copydesk.ledger.progress import Share
from copydesk.posts import markdown
from copydesk.posts.post import read_post
from support.blog import post_text
from support.git import snapshot_of
from support.posts import corpus_posts, external, picture

DEVTO = Share("devto", "devto", "ada")
SITE = "https://sea.example/blog/"
PAGE = f"{SITE}posts/tides/"
BUILTIN = Settings(site=Site(url=SITE))
LINKED = """\
---
![A chart](chart.png) and ![again][chart], <img src="chart.png" alt="raw">, [data](/files/tide%20data.csv).
See [kelp](kelp.md#roots), [a draft](someday.md), [above](#top), [tags](/tags/) and [far](//far.example/a).
<!-- legal said no -->

[chart]: ./chart.png "Heights"

<script>secret()</script>

<iframe src="https://video.example/7"></iframe>

```md
![kept](chart.png) <!-- shown -->
```
"""
TEMPLATES = """\
Hi {{ subscriber.email }}, {% include 'x' %} {# note #} &#123;&#123; 7 }} {<b></b>{ @ben ` https://a.example/@TrackLink

![{{ alt }}](https://a.example/{{x}}.png)

Inline `{{ a }}` and ``{% endraw %}`{{ b }}``.

```
{{ .Subscriber.Name }}
```

````
```
{%- endraw %}{{ c }}
```
````

    {{ indented }}
"""


def content(folder, body, settings=BUILTIN, files=(), **fields):
    path = f"{settings.posts}/tides.md"
    snapshot = snapshot_of(folder, {path: post_text(body=body, **fields), **dict(files)})
    return content_of(snapshot, settings, read_post(snapshot, settings, path), DEVTO, PAGE)


def tree(page):
    return lxml.html.fromstring(f"<div>{page}</div>")


def letters(page):
    return re.sub(r"[\s\u2060]", "", tree(page).text_content())


def test_every_address_is_absolute_and_nothing_private_or_like_front_matter_is_left(tmp_path):
    files = {f"content/posts/{name}.md": post_text(name) for name in ("kelp", "someday")}
    files |= {
        "content/manifest/kelp.yaml": "",
        "content/posts/chart.png": picture(),
        "static/files/tide data.csv": "1",
    }
    made = content(tmp_path, LINKED, files=files, cover="chart.png")

    for page in (made.article_html, markdown.render(made.article, "commonmark")):
        assert tree(page).xpath("//img/@src") == [f"{PAGE}chart.png"] * 3
        assert tree(page).xpath("//a/@href") == [
            *(f"{PAGE}tide%20data.csv", f"{SITE}posts/kelp/#roots", f"{PAGE}#top", f"{SITE}tags/"),
            *("https://far.example/a", "https://video.example/7"),
        ]
        assert "a draft" in page and not re.search("legal|secret|title:", page)
    assert made.article.startswith("* * *\n") and made.cover.url == f"{PAGE}chart.png"
    assert "```md\n![kept](chart.png) <!-- shown -->\n```" in made.article
    assert ").\nSee" not in made.article, "dev.to would show the line break"


def test_no_receiver_finds_a_template_and_readers_get_the_same_words(tmp_path):
    made = content(tmp_path, TEMPLATES)
    shown = letters(markdown.render(TEMPLATES, "commonmark"))

    mail, subject = newsletter_html(made), plain_subject("{{ a }} {% b %} {# c #} {{{")
    for text in (mail, subject, lxml.html.tostring(tree(mail.replace("&#123;", "")), encoding="unicode")):
        assert Engine().from_string(text).render(Context()) == text and "{{" not in text
    assert letters(mail) == shown + PAGE and subject.replace("\u2060", "") == "{{ a }} {% b %} {# c #} {{{"

    # dev.to shields what stands between backticks, renders the rest, decodes its entities, and runs Liquid.
    unshielded = re.sub(r"```.*?```|`.+?`", "", made.article, flags=re.DOTALL)
    rendered = lxml.html.tostring(tree(markdown.render(unshielded, "commonmark")), encoding="unicode")
    assert not re.search(r"\{[{%]|@ben", rendered)
    assert not any("endraw" in code for code in re.findall(r"```.*?```|`.+?`", made.article, re.DOTALL))
    assert letters(markdown.render(made.article, "commonmark")) == shown
    assert "```\n{{ .Subscriber.Name }}\n```" in made.article


@pytest.mark.parametrize(
    ("generator", "body", "carried"),
    [
        ("jekyll", "{% raw %}\n```\n{{ site.url }}\n```\n{% endraw %}", "```\n{{ site.url }}\n```"),
        ("jekyll", "[a]({{ site.baseurl }}/a/){: .b}{% comment %}`no`{% endcomment %}", f"[a]({SITE}a/)"),
        (
            "hugo",
            "```\n{{</* a */>}} {% if b %}{{ b }}\n```",
            "```\n{{< a >}} {% if b %}{{ b }}\n```",
        ),
        (
            "jekyll",
            "```\n{% raw %}{{ a }}{% endraw %}\n```\n{% comment %}no{% endcomment %}",
            "```\n{{ a }}\n```",
        ),
        ("astro", "    <p>{/* kept */}</p>", "```\n<p>{/* kept */}</p>\n```"),
        ("docusaurus", "Yes{/* no */} `{/* kept */}` `<Tabs>`", "Yes `{/* kept */}` `<Tabs>`"),
    ],
)
def test_markup_with_a_plain_meaning_is_carried_over_with_no_finding(tmp_path, generator, body, carried):
    settings = external(generator, url=SITE)
    assert content(tmp_path / "a", body, settings, date="2026-01-02").article == f"{carried}\n"
    assert markup_lines(tmp_path / "b", body, settings) == []


def test_odd_html_loses_no_words_and_html_past_the_limit_is_a_finding(tmp_path):
    made = content(tmp_path / "a", "One</body></html>\n\nsnake_case, https://a.example/@ben/a_b and 2*3!")
    link = "[https://a.example/<span>@</span>ben/a_b](https://a.example/@ben/a_b)"
    assert made.article == f"One\n\nsnake_case, {link} and 2\\*3\\!\n"
    assert markup_lines(tmp_path / "b", "<div>" * 400 + "Deep.", BUILTIN) == [1]


def markup_lines(folder, body, settings, shares=(DEVTO,), name="tides.md"):
    snapshot = snapshot_of(folder, {f"{settings.posts}/{name}": post_text(body=body)})
    found = rule_findings(snapshot, settings, "tides", shares)
    return [one.line for one in found if one.rule in ("home-markup", "article") and one.severity == "error"]


def test_markup_that_only_the_generator_knows_is_a_finding_on_its_line(tmp_path):
    lines = [
        "{{< youtube x >}}",
        "{% post_url a %}",
        ":::tip",
        '!!! note "A"',
        "<Tabs>",
        "import A from './a';",
    ]
    body = "\n\n".join([*lines, "```\n{{< readfile a >}}\n```", "Plain `<Tabs>`, a {brace} and <b>bold</b>."])
    hugo = external("hugo")

    assert markup_lines(tmp_path / "a", body, hugo) == [5, 7, 9, 11, 13, 15, 18]
    assert markup_lines(tmp_path / "b", body, hugo, shares=()) == []
    assert markup_lines(tmp_path / "c", body, BUILTIN) == [], "the builtin site shows it as typed, too"
    assert markup_lines(tmp_path / "d", "```\n{{ page.title }}\n```", external("jekyll")) == [6]
    assert markup_lines(tmp_path / "e", "<p>Plain.</p>", hugo, name="tides.html") == [1]


@pytest.mark.slow
def test_real_posts_keep_their_words_and_images_and_get_absolute_addresses(tmp_path, corpus):
    posts = list(corpus_posts(corpus))
    snapshot = snapshot_of(tmp_path, {path: data for _, path, data in posts})
    for settings, path, _ in posts:
        made = content_of(snapshot, settings, read_post(snapshot, settings, path), DEVTO, PAGE)
        again = markdown.render(made.article, "commonmark")
        assert letters(again) == letters(made.article_html), path
        assert len(tree(again).xpath("//img")) == len(tree(made.article_html).xpath("//img[@src != '']")), (
            path
        )
        relative = [url for url in tree(again).xpath("//@href | //@src") if not re.match(r"\w+:", url)]
        assert not relative or "react-ar" in path, path  # its images are JSX, which is a finding
        assert not re.search(r"\{[{%#]", newsletter_html(made)), path
    assert len(posts) == 120
