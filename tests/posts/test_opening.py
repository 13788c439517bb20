import pytest

from copydesk.posts import markdown, opening

PROSE = "The tide turns."


@pytest.mark.parametrize("dialect", ["commonmark", "python-markdown"])
def test_the_opening_says_what_a_reader_reads(dialect):
    read = {
        "The causeway is ~~safe~~ dangerous.": "The causeway is dangerous.",
        "It is <del>safe</del>, <s>dry</s> wet ~late~.": "It is, wet.",
        "He rote [sic] it in a[0], ~5 or ~6 times.": "He rote [sic] it in a[0], ~5 or ~6 times.",
        "See [the chart][c] and [c].[^1]\n\n[c]: /c\n[^1]: A note.": "See the chart and c.",
        "It holds 10<sup>6</sup> l of H<sub>2</sub>O.": "It holds 10⁶ l of H₂O.",
        "<b>High</b> water<span hidden> (ask)</span><!-- no -->.": "High water.",
        "Use `<!-- a -->` &amp; `{{ b }}`.": "Use <!-- a --> & {{ b }}.",
        "We sail %% ask Dana %% at {~~six~>ten~~}{>>sure?<<} {--or so--}.": "We sail at ten.",
        "See [[Tide tables|the tables]]. ^a1b2": "See the tables.",
        'It is <span style="text-decoration: line-through">safe</span> wet.[[1]]': "It is wet.[[1]]",
        '<p class="lead">High <b>water</b>.</p>\n\nLow water.': "High water.",
        "*Tides* is by *Ann*.": "Tides is by Ann.",
        "[Ann](/a) wrote [it](/b)": "Ann wrote it",
        "import duties rose.": "import duties rose.",
        "これは**「満潮」**と\n<ruby>呼<rt>よ</rt></ruby>ぶ。\nRust も。": "これは「満潮」と呼ぶ。Rust も。",
    }
    assert {source: opening.first_paragraph(source, dialect) for source in read} == read


def test_what_stands_above_the_prose_is_passed_over():
    for above in (
        "Heading\n=======",
        "---",
        "a | b\n--|--\n1 | 2",
        " ```\n a\n\n b\n ```",
        "%%\nAsk first.\n\nTwice.\n%%",
        "<!--\na\n\nb\n-->",
        "[![Build](b.svg)](/b)",
        "*Update: it moved.*",
        "~~All of this was wrong.~~",
        "$$\na\n$$",
        "![[chart.png]]",
        "[TOC]",
        "<div hidden>\n<p>One.</p>\n<p>Two.</p>\n</div>",
    ):
        assert opening.first_paragraph(f"{above}\n\n{PROSE}\n", "commonmark") == PROSE, above


def test_emphasis_and_wrapped_lines_need_no_spaces_in_chinese_japanese_and_korean():
    shown = {
        "これは**「満潮」**と": "これは<strong>「満潮」</strong>と",
        "**注意：**这是*“潮”*和~~（旧）~~的": "<strong>注意：</strong>这是<em>“潮”</em>和<s>（旧）</s>的",
        "**물때(潮)**는\n바뀐다": "<strong>물때(潮)</strong>는\n바뀐다",
        "潮が\n**満ちる**\nとき tide\n潮": "潮が<strong>満ちる</strong>とき tide\n潮",
        'a**"b"**c と 2 * 3': "a**&quot;b&quot;**c と 2 * 3",
    }
    for source, page in shown.items():
        assert markdown.render(source, "commonmark") == f"<p>{page}</p>\n"
    for dialect in ("commonmark", "python-markdown"):
        page = markdown.render("満\n潮\n\n```\n干\n潮\n```\n", dialect)
        assert "満潮" in page and "干\n潮" in page
