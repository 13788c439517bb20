import random

import pytest

from copydesk.posts import frontmatter
from copydesk.posts.references import references
from copydesk.posts.skim import skimmed
from support.posts import corpus_posts

LINES = [
    *("text", "# Heading", "===", "-|-", "'title", "!!! note", '=== "tab"', "[^1]", "[^1]: note"),
    *("```", "```", "````", "~~~", "```js", "```a|b", "``` `", "`<T>`"),
    *(
        "![a](a.png)",
        "![a](/picture)",
        "[a](/page/)",
        "[a](b.pdf)",
        "[a](https://a.example/)",
        r"[a]\(b c.png)",
    ),
    *("[r]", "![r]", "[a][r](z.png)", "[r]:", "[r]: r.png", "[r]: https://a.example"),
    *("<div>", "<b>", "<pre>", "</pre>", "<!--", "-->", "<style>", "url(u.png)", "<?", "<img src='i.png'>"),
    *("{% highlight x %}", "{% endhighlight %}", "{{ 'q.png'", "}}", "{", "import a from 'm.js'"),
]
STARTS = [*[""] * 9, " ", "  ", "   ", "    ", "\t", "- ", "> ", "1. "]


def files_in(body, dialect, path):
    return [(one.kind, one.target) for one in references(body, dialect, path) if one.may_be_file]


@pytest.mark.parametrize("bodies", [1_500, pytest.param(100_000, marks=pytest.mark.slow)])
def test_any_skimmed_body_names_the_files_of_the_whole(bodies):
    chance = random.Random(0)
    for _ in range(bodies):
        lines = chance.choices([*chance.sample(LINES, 8), "", "", ""], k=chance.randint(2, 14))
        body = "\n".join(chance.choice(STARTS) + line for line in lines)
        dialect, path = chance.choice(["commonmark", "python-markdown"]), chance.choice(["a.md", "a.mdx"])
        assert files_in(skimmed(body, path), dialect, path) == files_in(body, dialect, path), body


@pytest.mark.ci
def test_real_posts_name_the_same_files_when_skimmed(corpus):
    for settings, path, data in corpus_posts(corpus):
        body, dialect = frontmatter.split(data.decode(), path).body, settings.site.markdown
        assert files_in(skimmed(body, path), dialect, path) == files_in(body, dialect, path), path


def test_prose_links_to_pages_and_code_are_never_parsed():
    code = "```js\nimport a from './a.js'\n\n![a](a.png)\n```"
    body = f"See [a](https://a.example) and [b](/posts/b/).\n\n{code}\n"
    assert skimmed(body, "a.md") == ""
    assert skimmed(f"{body}\n![The tide](tide.png)\n\nMore.\n", "a.md") == "![The tide](tide.png)"
