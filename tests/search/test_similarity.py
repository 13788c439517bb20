import random

from copydesk.search.similarity import SimilarityIndex, TfIdf, cosine, share_words, terms, weigh


def test_forms_of_a_word_are_one_term():
    assert terms("The CACHES we're caching") == terms("cache ｃａｃｈｅｄ")
    assert terms("C++ 1.70 at https://a.example/x हिन्दी") == ["c++", "1.70", "हिन्दी"]


def test_the_index_finds_what_comparing_with_every_text_finds():
    dice = random.Random(3)
    texts = [weigh("", " ".join(f"w{int(dice.paretovariate(0.5))}" for _ in range(15))) for _ in range(120)]
    index, rarity = SimilarityIndex(texts), TfIdf(texts)
    vectors = [rarity.vector(text) for text in texts]
    found = 0
    for text, vector in zip(texts, vectors, strict=True):
        close = {
            n for n, other in enumerate(vectors) if cosine(vector, other) >= 0.3 and share_words(text, other)
        }
        assert {number for number, _ in index.nearest(text, 0.3)} == close
        found += len(close)
    assert found > len(texts)
