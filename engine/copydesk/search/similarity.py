"""What a text is about, as weighted words, and how alike two texts are."""

import math
import re
import threading
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, compress, count, repeat
from operator import contains, itemgetter
from typing import cast

Weights = dict[str, float]

_LOOKUPS_WITHOUT_POSTINGS = 100

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
# The vowel signs of Indic scripts are not `\w`.
_WORD = rf"[{_UNSPACED}]+|\d+(?:\.\d+)+|(?:[^\W_{_UNSPACED}]+|[\u0900-\u0963\u0966-\u0dff])+[+#]{{0,2}}"
# The same words, in a third of the time, for a text whose letters are all ASCII.
_ASCII_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)+|[a-z0-9]+[+#]{0,2}")
_OTHER_LETTER = re.compile(r"[^\0-\x7f\u2010-\u2027]")
_PAIRED = f"[{_UNSPACED}]"
_NOT_PROSE = re.compile(
    r"https?://\S+|<[^<>]{0,500}>|\{[{%][^{}]{0,500}[%}]\}|\]\([^()\s]{0,500}\)|'[a-z]{1,2}\b|’[a-z]{1,2}\b"
)
_FILLER = """
    about above after again against all almost also always am an and another any anyone anything are aren
    around as at back be because been before being below best better between both but by can cannot come
    could did didn do does doesn doing don done down during each else even ever every few first for from get
    gets getting give going good got had has have having he help her here him his how however if in instead
    into is isn it its just know last let like little look made make makes making many may me might more most
    much must my need needs never new next no not now of off often on once one only onto or other our out over
    own per please really same say says see she should since so some someone something still such take than
    thank thanks that the their them then there these they thing things think this those though through to
    today too two under until up upon us use used uses using very via vs want was way ways we well were what
    when where whether which while who whom whose why will with within without won would yes yet you your
    auch auf aus bei das dem den der des die ein eine einen für ist mit nach nicht sich sind und von wie zu
    aber als bis dass einem einer eines hat im ihre jetzt kann mehr neue noch nun nur oder schon seine soll um
    über vom vor werden wird wurde zum zur
    au aux avec ce dans de du en est et la le les ou par pas pour que qui sur un une
    al com como con da del el em es lo los na não os para por se su um uma una che della di il non
    во для за из как на не но об от по что это до та що як
"""
_STOPS = frozenset(_FILLER.split())
_STEMMING = threading.Lock()  # a stemmer serves one thread at a time


def terms(text: str) -> list[str]:
    """The stem of each word that carries meaning. Scripts without spaces give pairs of letters."""
    prose = _NOT_PROSE.sub(" ", unicodedata.normalize("NFKC", text).casefold())
    words = re.findall(_WORD if not prose.isascii() and _OTHER_LETTER.search(prose) else _ASCII_WORD, prose)
    return list(chain.from_iterable(map(_stems, words)))


@lru_cache(maxsize=100_000)
def _stems(word: str) -> tuple[str, ...]:
    if not word.isascii() and re.match(_PAIRED, word):
        pairs = (word[at : at + 2] for at in range(max(len(word) - 1, 1)))
        # Hiragana alone is mostly grammar.
        return tuple(pair for pair in pairs if not re.fullmatch("[\u3040-\u309f]+", pair))
    if word in _STOPS or not 1 < len(word) < 40:
        return ()
    with _STEMMING:
        return (_stemmer()(word),)


@cache
def _stemmer() -> Callable[[str], str]:
    from Stemmer import Stemmer  # type: ignore[import-not-found]

    return cast(Callable[[str], str], Stemmer("english", 0).stemWord)


def weigh(headline: str, body: str, keep: int | None = None) -> Weights:
    """A word counts for less each time it is repeated, and for more in the headline."""
    weights = {term: 1 + math.log(times) for term, times in Counter(terms(body)).items()}
    boost = max(2.0, max(weights.values(), default=0))
    for term in dict.fromkeys(terms(headline)):
        weights[term] = weights.get(term, 0) + boost
    return dict(sorted(weights.items(), key=itemgetter(1), reverse=True)[:keep]) if keep else weights


def editions_differ(title: str, other: str) -> bool:
    """Whether two titles name different versions, years or parts, however alike their words are."""
    mine, theirs = (set(re.findall(r"\d+(?:\.\d+)*", text)) for text in (title, other))
    return bool(mine - theirs and theirs - mine)


class TfIdf:
    """Weighs words by how rare they are in a collection, for comparing by cosine."""

    def __init__(self, texts: Sequence[Iterable[str]]) -> None:
        self.counts = Counter(chain.from_iterable(texts))
        # A handful of texts says little about which words are common, so the count is smoothed.
        self._total = len(texts) + 20

    def of(self, term: str) -> float:
        return math.log(self._total / max(self.counts[term], 1))

    def vector(self, weights: Mapping[str, float]) -> Weights:
        scaled = {term: weight * self.of(term) for term, weight in weights.items()}
        length = math.hypot(*scaled.values())
        return {term: weight / length for term, weight in scaled.items()}


def cosine(one: Weights, other: Weights) -> float:
    return sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))


def share_words(one: Weights, other: Weights) -> bool:
    """One word in common is a coincidence, and so is a number."""
    return sum(not term[0].isdecimal() for term in one.keys() & other.keys()) >= 2


class SimilarityIndex:
    """An inverted index, for finding the texts that resemble a given one."""

    def __init__(self, texts: Sequence[Weights]) -> None:
        self._rarity = TfIdf(texts)
        self._texts = texts
        self._lookups = 0

    def _having(self, term: str) -> list[int]:
        """A check looks up one draft's words, and that is done before the postings would be built."""
        self._lookups += 1
        if self._lookups > _LOOKUPS_WITHOUT_POSTINGS:
            return self._postings.get(term, [])
        has_term = map(contains, self._texts, repeat(term)) if term in self._rarity.counts else ()
        return list(compress(count(), has_term))

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for number, weights in enumerate(self._texts):
            for term in weights:
                postings[term].append(number)
        return postings

    def alike(self, one: Weights, other: Weights) -> float:
        """The cosine of any two texts, by what is rare in these."""
        return cosine(self._rarity.vector(one), self._rarity.vector(other))

    def nearest(self, weights: Weights, at_least: float) -> list[tuple[int, float]]:
        """The number of each text that is this alike, with its cosine, the closest first."""
        vector = self._rarity.vector(weights)
        # A cosine is at most the length of that part of the vector which the other text has words for.
        # The commonest words take longest to look up, so every text is taken to have them.
        looked_up = sorted(vector, key=self._rarity.counts.__getitem__)
        needed = at_least**2 * 0.999  # less a little, for rounding
        while looked_up and needed - vector[looked_up[-1]] ** 2 > 0.64 * at_least**2:
            needed -= vector[looked_up.pop()] ** 2
        squares: dict[int, float] = defaultdict(float)
        for term in looked_up:
            square = vector[term] ** 2
            for number in self._having(term):
                squares[number] += square
        likely = (number for number, square in squares.items() if square >= needed)
        scores = ((number, cosine(vector, self._rarity.vector(self._texts[number]))) for number in likely)
        close = [
            (n, score) for n, score in scores if score >= at_least and share_words(weights, self._texts[n])
        ]
        return sorted(close, key=lambda pair: -pair[1])
