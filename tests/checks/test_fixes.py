"""What a fix may change, and what it offers a person where it is not certain."""

from copydesk.checks.fixes import with_fixes
from copydesk.checks.run import run_rules
from copydesk.checks.verbatim import quotations
from copydesk.posts.markdown import render
from copydesk.posts.post import read_post
from support.git import snapshot_of
from support.posts import BUILTIN, PATH, external, picture

TOP = "---\ntitle: Tides\ncover: false\nshare: false\n---\n\n"
KEY = "ghp_" + "q7Zr2Lm9" * 5
KEPT = [
    # Another's words
    "<BLOCKQUOTE>\nwe recieve it\n</BLOCKQUOTE>",
    "It is in <cite>what we recieve</cite>.",
    "“We recieve it.",
    'He is 6" tall, and said "we recieve it" of a 2" nail.',
    "She wrote &ldquo;we recieve it&rdquo; to me.",
    "She wrote »we recieve it« to me.",
    'She wrote “we recieve it" to me.',
    "She wrote ‘the boys’ recieve it’ to me.",
    "The error was *failed to recieve the data*.",
    "~~We recieve it~~ no more.",
    # Words about words
    "People type recieve instead of receive.",
    "The typo recieve is common.",
    "We use and and or in Python.",
    "| The wrong | The right |\n|---|---|\n| the | recieve / receive |",
    # Names, and other languages
    "Grammer said that it is so.",
    "We met Mr. Grammer the next day.",
    "Millenium is the name of the band.",
    "As the French say, it is so par exemple.",
    "Saya minum teh manis.",
    # Code, and what is referred to
    "Call the obj->recieve and the .recieve class, with :recieve: and recieve[0].",
    "{{< terminal >}}\nfailed to recieve it\n{{< /terminal >}}",
    "See [what we recieve] now.\n\n[what we recieve]: https://a.example/",
    "```sh\necho '\x1b[32m'\n```",
    "```ansi\n\x1b[32mok\n```",
]
MENDED = {
    "We recieve mail, and they receive parcels.": "We receive mail, and they receive parcels.",
    'She said "no", and we **recieve it**.': 'She said "no", and we **receive it**.',
    "[We recieve](https://a.example/recieve).": "[We receive](https://a.example/recieve).",
    "Definately, it's Ann's, and teh tide is in.": "Definitely, it's Ann's, and the tide is in.",
    "```\n\x1b[32mok\x1b[0m\n```": "```\nok\n```",
}
# Each paragraph, with the text that is marked and what is offered for it.
MARKED = {
    "My TODO list. TODO: more": ("TODO", []),
    "![](https://a.example/a.png)": ("https://a.example/a.png", []),
    "![A](kelpp.png)": ("kelpp.png", ["kelp.png"]),
    "![A](./Kelp.png)": ("./Kelp.png", ["./kelp.png"]),
    "See\n![A](a b.png)": ("a b.png", ["a%20b.png"]),
    "[A](/posts/tidess/?a=1#top)": ("/posts/tidess/?a=1#top", ["/posts/tides/?a=1#top"]),
    "## Wet feet\n\n[A](#wet-fet)": ("#wet-fet", ["#wet-feet"]),
    "[it][pricng]\n\n[pricing]: https://a.example/": ("[it][pricng]", ["[it][pricing]"]),
    "We met at *the libary* then.": ("libary", ["library"]),
    "Start with <?php and end with ?> always.": ("<?php and end with ?>", ["`<?php and end with ?>`"]),
    "Start with <!DOCTYPE html> always.": ("<!DOCTYPE html>", ["`<!DOCTYPE html>`"]),
    "The <br> tag.": ("<br>", ["`<br>`"]),
    "Close it with </nav> then.": ("</nav>", ["`</nav>`"]),
    "It is **so\xa0** now.": ("\xa0", [" "]),
    "- a\n\xa0\xa0- b": ("\xa0\xa0", [" "]),
    "It was caf\ufffd food.": ("\ufffd", [""]),
    "A <!-- confidential --> b.": ("<!-- confidential -->", []),
    "A <!-- client: Acme --> b.": ("<!-- client: Acme -->", []),
    "It is so.【4:0†source】": ("【4:0†source】", []),
    "{{< youtube a >}}": ("{{< youtube a >}}", []),
    "> [!faq]- Why": ("[!faq]-", []),
    "```dataview\nLIST\n```": ("dataview", []),
    f"It is {KEY} now.": (KEY, []),
    "<<<<<<< HEAD": ("<<<<<<<", []),
    "<div hidden>": ("<div hidden>", ["`<div hidden>`"]),
}


def findings(folder, text, settings=BUILTIN):
    path = f"{settings.posts}/tides.md"
    snapshot = snapshot_of(folder, {path: text, f"{settings.posts}/kelp.png": picture()})
    found = run_rules(snapshot, settings, read_post(snapshot, settings, path))
    return sorted((one for one in found if one.rule != "no-cover"), key=lambda one: one.line)


def test_a_fix_changes_the_writers_own_prose_and_nothing_else(tmp_path):
    top = TOP.replace(
        "cover:", "description: It is so # we recieve it\nseries:\n  title: What we recieve\ncover:"
    )
    before, after = (top + "\n\n".join([*KEPT, *some]) + "\n" for some in (MENDED, MENDED.values()))
    found = findings(tmp_path, before)
    assert with_fixes(BUILTIN, PATH, before.encode(), found)[0].decode() == after
    assert len(found) > len(KEPT)


def test_a_finding_marks_its_words_and_offers_what_was_meant(tmp_path):
    text = TOP + "\n\n".join(MARKED)
    found, lines = findings(tmp_path, text), text.split("\n")
    offers = [[*filter(None, [one.replacement]), *one.suggestions] for one in found]
    marked = [lines[one.line - 1][one.column - 1 : one.end_column - 1] for one in found]
    assert list(zip(marked, offers, strict=True)) == list(MARKED.values())
    assert found[0].column == len("My TODO list. T")


def test_a_footnote_in_another_letter_case_is_named_where_the_generator_may_miss_it(tmp_path):
    text = TOP + "It rose.[^Log]\n\n[^log]: Text.\n"
    assert findings(tmp_path / "builtin", text) == []
    (found,) = findings(tmp_path / "hugo", text, external("hugo"))
    assert (found.rule, found.suggestions) == ("undefined-reference", ("[^log]",))
    page = render("A[^Log] `[^Log]` b[^LOG]\n\n[^log]: Text.\n", "commonmark")
    assert page.count('href="#fn1"') == 2 and "<code>[^Log]</code>" in page and "Text." in page


def test_a_text_that_opens_with_a_quotation_and_ends_in_a_digit_is_not_all_quoted():
    assert list(quotations('"Ebb" is due at 9')) == [(0, 5)]
