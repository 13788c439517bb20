"""Whether a page shows one version of a post, and not the one before.

First, every letter of the new text must be there. That misses what was only removed, and changes of case or
punctuation, so then each place where the two versions differ is looked up on the page, to see whose it is.
"""

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, pairwise
from urllib.parse import unquote

from copydesk.posts import shortcodes
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.html_text import BREAK, GAP, PageText, letters, words
from copydesk.site.verify.included_text import outdated_passages
from copydesk.util.text import one_line

Span = tuple[int, int]

_CONTEXT = 5  # words
_MOST_BLOCKS = 40  # that are compared word by word at once, which takes more than linear time
_OLDER = "the page still shows an earlier version"


def difference(page: PageText, html: str, new: ExpectedText, old: ExpectedText | None) -> str | None:
    return next(_differences(page, html, new, old), None)


def file_stem(address: str) -> str:
    """The part of a file's address that a generator keeps."""
    name = posixpath.basename(unquote(re.split("[?#]", address)[0]).rstrip("/"))
    return posixpath.splitext(name)[0].lower()


def _differences(page: PageText, html: str, new: ExpectedText, old: ExpectedText | None) -> Iterator[str]:
    shown = letters(page.text)
    titles = [*page.titles, page.meta.get("og:title", "")]
    if not _has_title(new, letters(" ".join(titles)) + shown):
        yield f"the page does not show the post's title, {_quoted(new.post.title)}"
    for tag in new.swallowed:
        if tag.split()[0].rstrip(">").casefold() not in page.text.casefold():
            yield f"a browser takes {_quoted(tag)} for HTML, and hides text; put it in backticks"
    at = 0
    for run in new.required:
        # Looking on from the last run keeps a long post quick.
        if (found := shown.find(letters(run), at)) >= 0:
            at = found
        elif letters(run) not in shown:
            yield f"the page does not show this version's text: it lacks {_quoted(_missing_part(run, shown))}"
    yield from _wrong_links(page, new, old)
    if old is None:
        return
    if _is_old_title(titles, new.post.title, old.post.title):
        yield f"{_OLDER}, with the title {_quoted(old.post.title)}"
    for passage in outdated_passages(shown, new, old):
        yield f"{_OLDER} of an included text, near {_quoted(passage)}"
    seen = _Text(page.text)
    for texts in dict.fromkeys([(new.text, old.text), (new.literal.text, old.literal.text)]):
        for place in _old_places(seen, *map(_Text, texts)):
            yield f"{_OLDER}, near {_quoted(place)}"
    for leftover in (*_old_labels(page, new, old), *_old_arguments(html, new, old)):
        yield f"{_OLDER}, with {_quoted(leftover)}"


def _quoted(text: str) -> str:
    text = one_line(text.replace(GAP, "…"))
    return f"“{text if len(text) <= 80 else text[:79] + '…'}”"


def _missing_part(run: str, shown: str) -> str:
    """The run from just before the first word that the page lacks."""
    parts = run.split()
    kept = next(n for n, start in enumerate(accumulate(map(letters, parts))) if start not in shown)
    return " ".join(parts[max(kept - 3, 0) :])


def _has_title(version: ExpectedText, shown: str) -> bool:
    # Some generators read Markdown, HTML or emoji codes in a title.
    parts = re.split(r"<[^<>]*>|&#?\w+;|:\w+:|\$[^$]*\$|\]\([^()]*\)|\{\{.*?\}\}", version.post.title)
    return all(letters(part) in shown for part in parts)


def _is_old_title(titles: list[str], new: str, old: str) -> bool:
    shown, now, before = (_Text(text).joined for text in (" ".join(titles), new, old))
    return bool(old) and now != before and before in shown and (now not in shown or now in before)


class _Text:
    def __init__(self, text: str) -> None:
        self.blocks = [block for line in text.split(BREAK) if (block := tuple(words(line)))]
        self.words = [word for block in self.blocks for word in block]
        self.starts = [0, *accumulate(map(len, self.blocks))]
        self.joined = _joined(self.words)
        self._counts: dict[str, int] = {}

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Where each word stands in `joined`, by the space before it."""
        places = defaultdict(list)
        for word in re.finditer(r" ([^ ]+)", self.joined):
            places[word[1]].append(word.start())
        return places

    def count(self, window: str) -> int:
        """As `joined.count`, but it looks only where the window's rarest word stands."""
        if window not in self._counts:
            rarest = min(window.split(" ")[1:-1], key=lambda word: len(self._places.get(word, ())))
            lead, times, end = window.index(f" {rarest} "), 0, 0
            for start in (place - lead for place in self._places.get(rarest, ())):
                if start >= end and self.joined.startswith(window, start):
                    times, end = times + 1, start + len(window)
            self._counts[window] = times
        return self._counts[window]

    def windows(self, span: Span, across_blocks: bool) -> list[str]:
        """Each end of a span, with the words beyond that end, as far as the next gap."""
        start, end = span
        low, high = max(start - _CONTEXT, 0), min(end + _CONTEXT, len(self.words))
        if not across_blocks:
            low = max(low, self.starts[bisect_right(self.starts, start) - 1])
            high = min(high, self.starts[bisect_left(self.starts, end)])
        inner = min(max(end - start, 1), 2 * _CONTEXT)
        found = []
        for window in (self.words[low : min(start + inner, high)], self.words[max(end - inner, low) : high]):
            found += [f" {part.strip()} " for part in _joined(window).split(GAP) if len(part.split()) > 1]
        return found


def _joined(some: list[str]) -> str:
    return f" {' '.join(some)} "


def _old_places(page: _Text, new: _Text, old: _Text) -> Iterator[str]:
    def only_in(one: _Text, other: _Text, span: Span, across_blocks: bool) -> list[bool]:
        """For each run of words that only `one` has, whether the page has it too."""
        counts = ((window, other.count(window)) for window in one.windows(span, across_blocks))
        return [page.count(window) > n for window, n in counts if one.count(window) > n]

    for before, now in _changes(old, new):
        for across_blocks in (True, False):
            if any(shows_new := only_in(new, old, now, across_blocks)):
                break
            shows_old = only_in(old, new, before, across_blocks)
            # Punctuation added at a block's edge removes no words, so look for the old block itself.
            unmarked = before[0] == before[1] and not letters("".join(new.words[slice(*now)]))
            if any(shows_old) or (
                unmarked
                and shows_new
                and not across_blocks
                and any(map(page.count, old.windows(before, False)))
                and set(new.words[slice(*now)]) <= set(".,;:!?。、！？؟")
            ):
                yield " ".join(old.words[max(before[0] - 3, 0) : before[1] + 3])
                return


def _changes(old: _Text, new: _Text) -> Iterator[tuple[Span, Span]]:
    """Blocks are compared first, which keeps a long post quick."""
    for a, b, c, d in _changed_blocks(old, new):
        was, now = old.starts[a], new.starts[c]
        inside = SequenceMatcher(None, old.words[was : old.starts[b]], new.words[now : new.starts[d]])
        for change, i, j, k, m in inside.get_opcodes():
            if change != "equal":
                yield (was + i, was + j), (now + k, now + m)


def _changed_blocks(old: _Text, new: _Text) -> Iterator[tuple[int, int, int, int]]:
    """A long stretch is cut into pieces, at the same fractions of both versions."""
    for kind, a, b, c, d in SequenceMatcher(None, old.blocks, new.blocks).get_opcodes():
        if kind != "equal":
            pieces = 1 + min(b - a, d - c) // _MOST_BLOCKS
            cuts = ((a + (b - a) * n // pieces, c + (d - c) * n // pieces) for n in range(pieces + 1))
            yield from ((i, j, k, m) for (i, k), (j, m) in pairwise(cuts))


def _target(address: str) -> str:
    """An outside address whole; of a local one, only what survives a generator's rewriting."""
    address = unquote(address)
    if "://" in address or address.startswith("mailto:"):
        return re.sub(r"[?&](utm_\w+|ref)=[^&#]*", "", address).rstrip("/")
    return f"{file_stem(address)}#{address.partition('#')[2]}"


def _wrong_links(page: PageText, new: ExpectedText, old: ExpectedText | None) -> Iterator[str]:
    def pairs(reading: PageText) -> set[tuple[str, str]]:
        return {(text, _target(to)) for text, to in (*reading.links, *(("", src) for src in reading.images))}

    shown, now = pairs(page), pairs(new.literal)
    before = pairs(old.literal) if old else set()
    required = letters(" ".join(new.required))
    for text, target in sorted(now - shown):
        if not text or text not in required or not re.fullmatch(r"https?://[^{}\s]+", target):
            continue
        others = {to for same, to in shown - now if same == text}
        # A theme that sends links through a redirector still names the target.
        if not any(target.partition("://")[2] in to and "://" in to.partition("?")[2] for to in others) and (
            any("://" in to for to in others) or (old and not others and (text, target) not in before)
        ):
            yield f"the page does not have this version's link to {_quoted(target)}"
    # A removed link counts only if its words remain: otherwise it may be the theme's own, or the cover.
    cover, kept = ("", _target(new.post.cover or "")), letters(new.literal.text)
    for text, target in sorted((before - now - {cover}) & shown):
        if text in kept and not any(same == text for same, _ in (now - before) & shown):
            yield f"{_OLDER}, with the {'link to' if text else 'image'} {_quoted(target.rstrip('#'))}"


def _old_labels(page: PageText, new: ExpectedText, old: ExpectedText) -> list[str]:
    """A description, tag, alt text or tooltip that this version no longer has."""

    def labels(given: set[str]) -> dict[str, str]:
        return {_joined(words(label)): label for label in given if label}

    shown = labels(page.labels)
    now, before = (labels({v.post.description, *v.post.tags, *v.literal.labels}) for v in (new, old))
    if (now.keys() - before.keys()) & shown.keys():
        return []
    # A theme makes a missing description out of the text.
    text = _Text(f"{new.post.title} {new.literal.text}").joined
    return [label for key, label in before.items() if key in shown and key not in now and key not in text]


def _old_arguments(html: str, new: ExpectedText, old: ExpectedText) -> list[str]:
    """A shortcode's argument, such as a video's id, where the page has the old one and not the new."""

    def own(one: ExpectedText, other: ExpectedText) -> list[str]:
        found = re.findall(r"[\w-]{6,}", " ".join(shortcodes.TAG.findall(one.body)))
        return [word for word in found if word not in other.body and not word.isalpha()]

    added = own(new, old)
    return (
        [word for word in own(old, new) if word in html]
        if added and not any(w in html for w in added)
        else []
    )
