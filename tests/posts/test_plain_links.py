import random

from markdown_it import MarkdownIt

from copydesk.posts.plain_links import normalised, plain_link_rule

PIECES = [
    *("[a b](https://a.example/c_d?e=f#g)", "[it's 1](http://www.a.example)", "[", "]", "(", ")", "!", "\\"),
    *("[a](https://a.example", "[a]", "https://a.example/", "%", "é", "&amp;", "*", "_", "`", " ", "\n", '"'),
    *("<b>", "/", "..", "?", "#", "+", ",", "-", "=", "~", "\n\n[a]: /b\n\n", "[ ](https://a-.example/)"),
]


def test_the_short_cuts_give_the_parsers_own_tokens():
    chance, own, quick = random.Random(0), MarkdownIt("commonmark"), MarkdownIt("commonmark")
    quick.inline.ruler.after("text", "plain_link", plain_link_rule)
    quick.normalizeLink = normalised
    for _ in range(1500):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 7)))
        assert quick.parse(text) == own.parse(text), text
        address = f"https://{chance.choice(['a.example', 'x-1.a.example/', 'a.example/'])}{text[:4]}"
        assert normalised(address) == own.normalizeLink(address), address
