"""Finding a post's wording in any text file, whatever markup, escapes and typography lie over it."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import compress, count

from copydesk.config import Settings
from copydesk.errors import CopydeskError
from copydesk.posts import frontmatter, markdown
from copydesk.posts.post import Post
from copydesk.repo.snapshot import Snapshot
from copydesk.util.text import decode

Phrase = tuple[str, ...]  # words, in one case and without punctuation

# Lengths, in letters.
RUN = 32  # so much of a longer sentence gives it away, as in an excerpt
DISTINCT = 20  # anything shorter could be anyone's, and counts only where it stands alone
SHORTEST = 8

_KEY_WORDS = 3
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, Japanese and Chinese: each sign is a word here
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+|(?=\w)[{_UNSPACED}]")
_UNSPACED_SIGN = re.compile(f"[{_UNSPACED}]")
_SILENT = re.compile("[\u00ad\u0640\u064b-\u065f\u200b-\u200f\u2060]")  # soft hyphens, Arabic vowels, joiners
_EDGE = "\x1e"  # stands between blocks
_SENTENCE = re.compile(rf"([^.!?。！？؟…{_EDGE}]+)([.!?。！？؟…]?)")
_ADDRESS = re.compile(r"https?://[!-~]+")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt])|([\\/\"']))")
# Strict about attributes, so that a script's `a<b` swallows nothing.
_TAG = re.compile(
    r"""</?([A-Za-z][\w:-]*+)((?:\s*+[\w:@.-]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s<>]*+))?){0,64}+)\s*+/?>"""
    r"|<!\[CDATA\[|\]\]>"
)
_WORDED_ATTRIBUTE = re.compile(r"""\s(?:content|alt|title|props|data-[\w-]++)=("[^"]*+"|'[^']*+'|\S++)""")
_INLINE = re.compile("a|abbr|b|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|sub|sup|u|wbr")


class PageWording:
    """The words of a page, a feed, a search index or a script."""

    def __init__(self, source: str) -> None:
        self.source = source
        # HTML may be escaped in a feed, and that again in JSON.
        for _ in range(3):
            source, before = html.unescape(_without_tags(_ESCAPE.sub(_unescaped, source))), source
            if source == before:
                break
        self.text = source
        self.words = words_of(source)

    @cached_property
    def standing_alone(self) -> set[Phrase]:
        """Its whole sentences, and all that fills an element or a quoted string by itself."""
        pieces = [*re.split(f'[{_EDGE}"]', self.text), *re.findall(r">([^<>]++)<", self.source)]
        pieces += (sentence for piece in list(pieces) for sentence, _ in _SENTENCE.findall(piece))
        return {words_of(html.unescape(piece)) for piece in pieces if len(piece) < 10 * DISTINCT}


class PhraseFinder:
    """Looks for any number of phrases in one pass over a text."""

    def __init__(self, phrases: Iterable[Phrase]) -> None:
        self.phrases = set(phrases)
        self._lengths: dict[Phrase, set[int]] = defaultdict(set)  # by their first words
        for phrase in self.phrases:
            self._lengths[phrase[:_KEY_WORDS]].add(len(phrase))
        self._key_sizes = set(map(len, self._lengths))

    def anywhere(self, words: Phrase) -> set[Phrase]:
        found: set[Phrase] = set()
        for size in self._key_sizes:
            keys = zip(*(words[skip:] for skip in range(size)), strict=False)
            for start in compress(count(), map(self._lengths.__contains__, keys)):
                found.update(words[start : start + n] for n in self._lengths[words[start : start + size]])
        return found & self.phrases

    def shown(self, wording: PageWording) -> set[Phrase]:
        found = self.anywhere(wording.words)
        return {phrase for phrase in found if is_distinct(phrase) or phrase in wording.standing_alone}


def words_of(text: str) -> Phrase:
    return tuple(_WORD.findall(_SILENT.sub("", unicodedata.normalize("NFKC", text).casefold())))


def is_distinct(phrase: Phrase) -> bool:
    return sum(map(_length, phrase)) >= DISTINCT


def phrases_of(passages: list[str]) -> set[Phrase]:
    """Each short sentence, and each run of words in a longer one."""
    found: set[Phrase] = set()
    for passage in passages:
        for sentence, stop in _SENTENCE.findall(_ADDRESS.sub(_EDGE, passage)):
            words = words_of(sentence)
            length = sum(map(_length, words))
            if length >= RUN:
                found.update(_runs(words))
            # A short heading or table cell, such as "Contents", says nothing about whose it is.
            elif length >= (SHORTEST if stop or len(passages) == 1 else DISTINCT):
                found.add(words)
    return found


def passages_in(settings: Settings, files: Snapshot, path: str) -> list[str]:
    """The paragraphs of a post or of a text that it covers. A file that does not parse is read as it is."""
    source = text_in(files, path)
    try:
        source = frontmatter.split(decode(source.encode(), path), path).body
        prose = [text for _, text in markdown.prose(source, settings.site.markdown)]
    except CopydeskError:
        prose = []
    return prose or PageWording(source).text.split("\n\n")


def title_phrases(post: Post) -> set[Phrase]:
    title = words_of(markdown.plain(post.title))
    return {title, *_runs(title)} if title else set()


def text_in(files: Snapshot, path: str) -> str:
    """Nothing for a file that is binary or cannot be read."""
    try:
        return as_text(files.read(path))
    except CopydeskError:
        return ""


def as_text(data: bytes) -> str:
    return "" if b"\0" in data[:1024] else data.decode("utf-8-sig", errors="replace")


def _length(word: str) -> int:
    return 2 if len(word) == 1 and _UNSPACED_SIGN.match(word) else len(word)


def _runs(words: Phrase) -> Iterator[Phrase]:
    """From each word on, the shortest run that is long enough."""
    lengths, end, length = list(map(_length, words)), 0, 0
    for start in range(len(words)):
        while length < RUN and end < len(words):
            length, end = length + lengths[end], end + 1
        if length < RUN:
            return
        yield words[start:end]
        length -= lengths[start]


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else escape[4] or " "


def _without_tags(source: str) -> str:
    """The words in attributes, such as a description, follow at the end."""
    attributes: list[str] = []

    def replacement(tag: re.Match[str]) -> str:
        if tag[2]:
            attributes.extend(_WORDED_ATTRIBUTE.findall(tag[2]))
        return "" if _INLINE.fullmatch(tag[1] or "") else _EDGE

    return _EDGE.join([_TAG.sub(replacement, source), *attributes])
