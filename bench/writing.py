"""Posts of about 20 KB that read like a real blog's: many links, a large vocabulary, code and some images.

They are put together from the paragraphs, lists, tables and code of `../shared/corpus`, with one word in six
replaced. Without the corpus, those blocks are made up too. The same number always gives the same post.
"""

import os
import random
import re
from datetime import date, timedelta
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from copydesk.posts import frontmatter

ROOT = Path(__file__).parents[1]
CORPUS = Path(os.environ.get("COPYDESK_CORPUS", ROOT.parent / "shared/corpus")) / "posts"
POST_BYTES = 20_000
VOCABULARY = 100_000

_WORD_SLOT, _LINK_SLOT = "\0", "\1"
# What only its own site could build, and what a check would rightly refuse.
_UNFIT = re.compile(
    r"\{[{%#:/]|!\[|\]\((?!https?://)|\]\[|\[\^|^:::|^!!!|^(?:import|export) |localhost|example\.|(?i:lorem)"
    r"|TODO|TBD|FIXME|XXX|^[<=>]{7}|```.*\{",
    re.MULTILINE,
)


class Written(NamedTuple):
    slug: str
    title: str
    date: date
    tags: list[str]
    body: str
    image: str | None  # its path below the site's static folder


@cache
def written(number: int, among: int | None = None) -> Written:
    """One in four shows an image. Each links to many outside pages, and to three of the first `among`."""
    chance, (words, weights) = random.Random(number), _vocabulary()
    topic = chance.sample(words[2000:], 12)
    blocks, size = [], 0
    while size < POST_BYTES:
        blocks.append(chance.choice(_blocks()))
        size += len(blocks[-1]) + 8 * blocks[-1].count(_WORD_SLOT) + 70 * blocks[-1].count(_LINK_SLOT)
    earlier = random.Random(number).sample(range(among or number), min(among or number, 3))
    extras = [f"There is more on {_WORD_SLOT} in [an earlier post](/posts/post-{one}/)." for one in earlier]
    extras += [f"## {chance.choice(topic).title()} and {_WORD_SLOT}" for _ in range(8)]
    image = f"images/post-{number}.svg" if number % 4 == 0 else None
    extras += [f"![A chart of {topic[0]}](/{image})"] if image else []
    for extra in extras:
        blocks.insert(chance.randrange(1, max(2, len(blocks))), extra)
    text = "\n\n".join(blocks) + "\n"
    common = chance.choices(words, cum_weights=weights, k=text.count(_WORD_SLOT))
    fillers = (chance.choice(topic) if place % 8 == 0 else word for place, word in enumerate(common))
    text = re.sub(_WORD_SLOT, lambda _: next(fillers), text)
    text = re.sub(
        _LINK_SLOT, lambda _: "[{} {}](https://{}.org/{}-{}/)".format(*chance.sample(words, 5)), text
    )
    title, day = " ".join(topic[:4]).capitalize(), date(2000, 1, 1) + timedelta(days=number // 3)
    return Written(f"post-{number}", title, day, chance.sample(words[:30], 2), text, image)


@cache
def _vocabulary() -> tuple[list[str], list[float]]:
    """Made-up words, with the summed weights of Zipf's law."""
    chance = random.Random(0)
    syllables = [first + vowel for first in [*"bcdfghklmnprstvw", "st", "pr", "ch"] for vowel in "aeiou"]
    made = ("".join(chance.choices(syllables, k=chance.randint(3, 4))) for _ in range(VOCABULARY))
    words = list(dict.fromkeys(made))
    return words, list(accumulate(1 / (rank + 50) for rank in range(len(words))))


@cache
def _blocks() -> list[str]:
    """Each with marks where a post puts in words and links of its own."""
    chance = random.Random(0)

    def slot(word: re.Match[str]) -> str:
        luck = chance.random()
        return _LINK_SLOT if luck < 0.04 else _WORD_SLOT if luck < 0.35 else word[0]

    plain_word = re.compile(r"(?<= )[a-z]{3,}(?= )(?![^\[\]]*\])")
    found = list(_corpus_blocks()) or list(_made_up_blocks(chance))
    # The corpus was chosen for its syntax. With all its code, the peers would be timed at colouring it.
    code = [block for block in found if block.startswith("```")][::5]
    return code + [plain_word.sub(slot, block) for block in found if not block.startswith("```")]


def _corpus_blocks():
    parser = MarkdownIt("commonmark").enable("table").disable("inline")
    for file in sorted(file for file in CORPUS.rglob("*") if file.suffix in (".md", ".markdown")):
        body = frontmatter.split(file.read_text(), file.name).body
        lines = body.split("\n")
        for token in parser.parse(body):
            if token.level == 0 and token.map and token.type not in ("heading_open", "html_block", "hr"):
                block = "\n".join(lines[slice(*token.map)]).rstrip()
                is_code = block.startswith("```") and block.endswith("```")
                if not (_UNFIT.search(block) or block[0].isspace() or ("<" in block and not is_code)):
                    yield block


def _made_up_blocks(chance):
    words, weights = _vocabulary()

    def sentence():
        return (
            " ".join(chance.choices(words, cum_weights=weights, k=chance.randint(8, 16))).capitalize() + "."
        )

    for number in range(500):
        yield from (" ".join(sentence() for _ in range(length)) for length in (1, 2, 3, 4))
        yield f"{sentence()} It is *{words[number]}*, and `{words[-number]}` too. {sentence()}"
        yield "\n".join(f"- {sentence()}" for _ in range(4))
        yield f"```python\nimport math\n\ndef step_{number}(items):\n    return map(math.sqrt, items)\n```"
