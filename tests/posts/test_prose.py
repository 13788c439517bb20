import re

import pytest

from copydesk.checks.rule import Rule
from copydesk.posts import frontmatter
from copydesk.posts.prose import prose_of, prose_of_share, without_code
from copydesk.util.text import decode

POST = """\
---
title: "A yes"
slug: no
description: >
  yes, and `no`
cover:
  image: no.png
  alt: yes
---
# 🦀 yes {#no}

> -\tyes `no
>   no` [yes](/no/ "no") ![yes](no(1).png) [yes][no] yes[^no]

| yes | `no` |
|---|---|
| $no$ | costs $5 yes $6 |

1. yes

   ```no
   no
   ```

<div class="no"><pre>

no</pre> yes <img src="no" alt="yes"> <!-- no --></div>

{{< figure src="no" caption="yes" >}} https://no.example/no, no@no.example \\`yes\\` &no;
{% highlight no %}
no
{% endhighlight %}

$$
no
$$

[no]: /no "no"
[^no]: yes

yes

    no
"""


def prose(text, path="a.md"):
    document = frontmatter.split(text, path)
    return prose_of(text, document, without_code(text, document, "commonmark", path))


@pytest.mark.parametrize("saved", [POST.encode(), b"\xef\xbb\xbf" + POST.replace("\n", "\r\n").encode()])
def test_only_prose_is_left_and_it_keeps_its_place(saved):
    left = prose(decode(saved, "a.md"))
    assert all(kept in (written, "\0") for kept, written in zip(left, POST, strict=True))
    assert (left.count("yes"), left.count("no"), left.count("\n")) == (POST.count("yes"), 0, POST.count("\n"))
    rule = Rule("test", "warning", "")
    found = [rule.at("a.md", left, word.span(), "") for word in re.finditer("yes", left)]
    assert {POST.split("\n")[one.line - 1][one.column - 1 : one.end_column - 1] for one in found} == {"yes"}
    assert found[3].place == "a.md:10:5"


def test_a_span_over_two_lines_is_cut_and_has_no_fix():
    found = Rule("test", "warning", "").at("a.md", "a bc\nd", (2, 6), "", replacement="x")
    assert (found.line, found.column, found.end_column, found.replacement) == (1, 3, 5, None)


def test_mdx_has_modules_and_no_indented_code():
    left = prose("import no from './no'\n\n<No no={{a: 'no'}}>\n\n    yes {/* no */}\n\n</No>\n", "a.mdx")
    assert re.findall(r"\w+", left) == ["yes"]


def test_a_share_text_keeps_only_its_words():
    assert re.findall(r"\w+", prose_of_share("yes {url} #no @no.example https://no.example/")) == ["yes"]
