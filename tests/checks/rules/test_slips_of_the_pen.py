"""Spelling, doubled words, Markdown that misses its syntax, and the comments that silence a finding."""

from copydesk.checks.run import run_rules
from copydesk.config import CheckSettings, Settings
from copydesk.posts.post import read_post
from support.git import snapshot_of

TOP = "---\ntitle: Tides\ncover: false\nshare: false\n---\n"
SETTINGS = Settings(check=CheckSettings(words="words.txt"))

# Each paragraph, with its rule, the text that is marked, and the fix.
FOUND = {
    "We will recieve it.": ("spelling", "recieve", "receive"),
    "Teh tide is in.": ("spelling", "Teh", "The"),
    "![The seperate docks](https://a.example/a.png)": ("spelling", "seperate", "separate"),
    "## How to Recieve Mail": ("spelling", "Recieve", None),
    "Recieve the mail.": ("spelling", "Recieve", "Receive"),
    "It is *occured* that is hard.": ("spelling", "occured", None),
    "It came fom the sea.": ("spelling", "fom", None),
    "We went to to the sea.": ("doubled-word", "to to", "to"),
    "It is in the\xa0the sea.": ("doubled-word", "the\xa0the", "the"),
    "The the the sea.": ("doubled-word", "The the the", "The"),
    "It is the one I spoke to to get it.": ("doubled-word", "to to", None),
    "The boat boat sank.": ("doubled-word", "boat boat", None),
    "See [pricing][missing].": ("undefined-reference", "[pricing][missing]", None),
    "See [the docs][].": ("undefined-reference", "[the docs][]", None),
    "It rose.[^gone]": ("undefined-reference", "[^gone]", None),
    "[^spare]: Text.": ("unused-footnote", "[^spare]", None),
    "See (it)[https://a.example/].": ("link-syntax", "(it)[https://a.example/]", "[it](https://a.example/)"),
    "See [it] (https://a.example/).": ("link-syntax", "[it] (https://a.example/)", None),
    "See [it](https://a.example/ now.": ("link-syntax", "[it](https://a.example/", None),
    "See [it]().": ("link-syntax", "[it]()", None),
    "##Tides": ("heading-syntax", "##", None),
    "```sh\nls\n\n```sh\nls\n```": ("unclosed-fence", "```", None),
    "~~~\nls\n\nThen the tide came in again.": ("unclosed-fence", "~~~", None),
}
SOUND = """\
The colour and color of the despatch were a judgement, and she said that that had had no end.

We met Mr Shepard in Bora Bora, to log in in time. It was very very good, the `x` the `y` gave.

Then a[i][j], [0][1], [a-z][0-9], $m[row][col]$ and "we recieve [sic]" are in [the list][List].[^n]

It is in `lenght`, so the lenght is a name, like recieve.py, my_recieve, https://a.example/recieve and wierd.

Il faut une adresse pour le dossier, et la connexion est dans le langage.

<p lang="nl">Het adress is to be had.</p>

The Gorilla gorilla ate mahi mahi, and it was hush hush.

| the | the |
|---|---|

````md
```sh

```sh
````

[list]: https://a.example/
[^n]: Text.
"""


def findings(folder, files):
    snapshot = snapshot_of(
        folder, {"words.txt": "# ours\nWierd\n"} | {f"content/posts/{n}": t for n, t in files.items()}
    )
    for name in files:
        found = run_rules(snapshot, SETTINGS, read_post(snapshot, SETTINGS, f"content/posts/{name}"))
        yield sorted(
            (one for one in found if one.rule != "no-cover" and "share" not in one.rule),
            key=lambda one: one.line,
        )


def test_each_slip_is_found_at_its_place_and_ordinary_writing_raises_nothing(tmp_path):
    text, french = TOP + "\n\n".join(FOUND), "---\ntitle: Adresse\nlang: fr\n---\nRecieve to to."
    found, sound, foreign = findings(tmp_path, {"a.md": text, "b.md": TOP + SOUND, "c.md": french})
    lines = text.split("\n")
    marked = [
        (one.rule, lines[one.line - 1][one.column - 1 : one.end_column - 1], one.replacement) for one in found
    ]
    assert marked == list(FOUND.values())
    assert [one.line for one in found if one.severity == "error"] == [len(lines) - 3]
    assert sound == foreign == []


def test_a_comment_silences_one_rule_on_one_line_and_never_a_secret(tmp_path):
    text = f"""\
---
title: We recieve # copydesk-ignore spelling
---
{{/* copydesk-ignore spelling, doubled-word */}}

We recieve the the tide.
We recieve the the tide. <!-- copydesk-ignore spelling -->
We recieve `<!-- copydesk-ignore spelling -->`.
It is ghp_{"q7Zr2Lm9" * 5}. <!-- copydesk-ignore secret -->
"""
    mdx, md = (
        [(one.line, one.rule) for one in some] for some in findings(tmp_path, {"a.mdx": text, "b.md": text})
    )
    assert mdx == [(7, "doubled-word"), (8, "spelling"), (9, "secret")]
    assert md == [(6, "spelling"), (6, "doubled-word"), *mdx]
