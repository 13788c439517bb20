"""Text that would reach readers otherwise than its writer sees it, and its harmless look-alikes."""

import pytest

from copydesk.checks.run import run_rules
from copydesk.posts.post import read_post
from support.git import snapshot_of
from support.posts import BUILTIN, external

FIELDS = "title: Tides\ncover: false\nshare: false\n"


@pytest.fixture
def marked(tmp_path):
    """Check each text as a post of its own, and give what the named rules mark in it: `!` for an error."""

    def check(texts, *rules, settings=BUILTIN, form=f"---\n{FIELDS}---\nHigh water.\n\n%s\n\n## Ebb\n"):
        files = {f"{settings.posts}/2024-01-02-p{n}.md": form % text for n, text in enumerate(texts)}
        snapshot, found = snapshot_of(tmp_path / f"{len(list(tmp_path.iterdir()))}", files), {}
        for text, (path, whole) in zip(texts, files.items(), strict=True):
            lines = whole.split("\n")
            found[text] = " ".join(
                "!" * (one.severity == "error")
                + (lines[one.line - 1][one.column - 1 : one.end_column - 1] if one.column else one.rule)
                for one in run_rules(snapshot, settings, read_post(snapshot, settings, path))
                if one.rule in rules
            )
        return found

    return check


def test_text_that_a_browser_would_swallow(marked):
    names = [
        "title",
        "textarea",
        "script",
        "style",
        "xmp",
        "plaintext",
        "noscript",
        "template",
        "iframe",
        "select",
    ]
    expected = {f"It needs a <{name}> element.": f"!<{name}>" for name in names} | {
        "<script> tags come first.": "!<script>",
        "Put it between <title> and </title>.": "!<title>",
        "Open with <style>.\n\nEnd with </style>.": "!<style>",
        "<!-- never closed": "!<!--",
        '<div class="wide>\nText.</div>': "!<div",
        "A Vec<T>, a Box<B> and Dear <your name>,": "!<T> !<B> !<your name>",
        "If a<b and c>d, use <img>.": "!<b and c> !<img>",
        "<hr noshade>\n\nA<br clear>b <input disabled>": "",
        "{{< terminal >}}\ncat <file>\n{{< /terminal >}}": "<file>",
        "<?php echo 1;": "!<?php",
        '<?xml version="1.0"?>\n<svg></svg>': "",
        "Wrap it in a <div> first.": "<div>",
        "`<title>`, \\<T>, &lt;T>, a < b, Map<K, V>, <https://a.example> and <ann@a.example>": "",
        '<script>if (a<b) go("<T>")</script>\n\n<iframe src="https://a.example"></iframe>': "",
        "<details open><summary>More</summary>\n\nA<br>B <kbd>C</kbd> <Chart /> $a<b c>d$\n\n</details>": "",
        '<svg viewBox="0 0 1 1"><title>A</title><path d="M0"/></svg>\n\n<Note>\n\nHi\n\n</Note>': "",
    }
    assert marked(expected, "swallowed-text") == expected


def test_other_editors_notes_and_markup(marked):
    expected = {
        "Ann %% ask first %% said.": "!%% ask first %%",
        "%%\nOne.\n\nTwo.\n%%": "!%%",
        "It {>>really?<<} {++rose++}.": "!{>>really?<<} !{++rose++}",
        "{# not yet #} {{/* ask Ann */}} {/* ask Bo */}": "!{# not yet #} !{{/* ask Ann */}} !{/* ask Bo */}",
        "{% comment %}Ask Ann.{% endcomment %}": "!{% comment %}Ask Ann.{% endcomment %}",
        "Ann <!-- ask\n\nfirst --> said.": "!<!-- ask",
        "<!— ask Ann —>": "!<!— ask Ann —>",
        "<!-- legal said no -->": "<!-- legal said no -->",
        "<!-- note: too harsh -->": "<!-- note: too harsh -->",
        "![[chart.png]] [[Tides|them]] ==high== [@ann2020, p. 3]": "!![[chart.png]]"
        + " [[Tides|them]] ==high== [@ann2020, p. 3]",
        "[Plan](obsidian://open?file=plan)": "obsidian://open?file=plan",
        "<!--more-->\n<!-- vale off -->\n<!-- copydesk-ignore spelling -->\n<!-- source: the log -->": "",
        "Use %%timeit or %%time, 7 %% 2 or 9 %% 4, `%% a %%`, a == b == c, [[1]](/a) and m[[0]].": "",
        '<div class="mermaid">\n%% a\n</div>\n\n$$\n%% b\n$$\n\nBoth "%%d" and "%%s".': "",
        "## Tides {#tides} {/*tides*/}\n\nType %% to get one, and %% again.": "",
    }
    rules = ("private-note", "html-comment", "editor-markup")
    assert marked(expected, *rules) == expected
    liquid = {
        "{% comment %}Ask Ann.{% endcomment %} ![[a.png]]": "![[a.png]]",
        "{% raw %}{{! a b }}{% endraw %}": "",
    }
    assert marked(liquid, *rules, settings=external("jekyll")) == liquid


def test_what_yaml_drops_in_silence(marked):
    expected = {
        "title: Notes #12: the new crane": "!#12: the new crane",
        "title: We are # 1": "!# 1",
        "tags: #a #b": "!#a #b",
        "tags:\n  - #a\n  - b": "!#a",
        "description: One\n  and two #three": "!#three",
        "title: !Kung songs": "!!Kung",
        "title: &more tides": "!&more",
        "colour: #fff": "#fff",
        "title: Tides # and more": "# and more",
        "description: Use the # sign": "# sign",
        "description: [Draft]": "[",
        "tags: [tides: high]": "tides:",
        'title: "C:\\new"': "\\n",
        "title: 1.10\ntags: [no]": "1.10 no",
        "title: 'Notes #12' # fine\ntags: [C#, a] # fine\n# date: 1\ndraft: no # soon\nsummary: false": "",
    }
    assert marked(expected, "yaml-value", settings=external("hugo"), form="---\n%s\n---\nText.\n") == expected


def test_invisible_characters_that_change_the_meaning(marked):
    expected = {
        "##\u00a0Tides": "!\u00a0",
        "##\u3000潮": "!\u3000",
        "\u200b# Tides": "!\u200b",
        "```\n\x1b[32mok\x1b[0m\n```": "!\x1b[32m !\x1b[0m",
        "A\x08B": "!\x08",
        "Open photo\u202egpj.exe\u202c now": "!\u202e",
        "Hi\U000e0041\U000e0042": "!\U000e0041\U000e0042",
        "[A]\u200b(https://a.example)": "!\u200b",
        "[A](https://a.example/b\u200bc)": "\u200b",
        "`git\u00a0push` and `a \u2066b\u2069`": "\u00a0 \u2066 \u2069",
        "One.\n\u00a0\nTwo.": "\u00a0",
        "*\u00a0one": "\u00a0",
        "می\u200cخواهم \u202bعربي\u202c\u200f 👨\u200d👩\u200d👧 ❤️ Auf\u200clage Ge\u00adzeit 10\u00a0km": "",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f «\u00a0Oui\u202f!\u00a0»": "",
        "-\u00a0Tu viens\u202f?\n\n\u3000潮が満ちる。": "",
    }
    assert marked(expected, "invisible") == expected


def test_emphasis_that_only_the_builtin_site_can_show(marked):
    texts = ["これは**「満潮」**と", "これは「**満潮**」と、**「干潮」**。"]
    assert list(marked(texts, "emphasis", settings=external("hugo")).values()) == ["**「満潮」**", ""]
    assert not any(marked(texts, "emphasis").values())


def test_ordinary_writing_is_no_error(marked):
    filler = "Lorem ipsum dolor sit amet."
    expected = {
        filler: "!Lorem ipsum dolor",
        "It rose TODO add the figure.": "!TODO",
        f"Printers have used lorem ipsum for ages.\n\n> {filler}": "",
        f"The page said “{filler}” for a year, and then “[citation needed]”.": "",
        "Our layout, at length. " * 60 + f"\n\n{filler}" * 6: "",
        "I wrote TODO on the board. Me gusta TODO lo que hace.": "",
        ">>>>>>> Ann wrote this first.\n\na|b|c|d|e|f\n-|-|-|-|-|-\n|||||||": "",
        ">>>>>>> feature/tides": "!>>>>>>>",
        "We use trunk-based development (TBD). Never write TODO without a name. Hazlo TODO bien.": "",
        "Lines that start with TODO: are kept. Press [Insert key]. Wikipedia adds [citation needed].": "",
        "We start with TBD.": "!TBD",
    }
    assert marked(expected, "placeholder", "conflict") == expected
