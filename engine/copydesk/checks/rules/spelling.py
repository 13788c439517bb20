"""Known misspellings and doubled words. No word is wrong just for being unknown."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress

from copydesk import config
from copydesk.approval.finding import Finding
from copydesk.checks.english import english_lead, english_spans, is_among_english
from copydesk.checks.misspellings import corrections
from copydesk.checks.rule import ParsedPost, Rule
from copydesk.errors import BadInput
from copydesk.posts.prose import MASK, prose_of_share
from copydesk.posts.share_texts import text_paths
from copydesk.util.text import decode

SPELLING = Rule("spelling", "warning", "An English word is a known misspelling.", revisable=True)
DOUBLED_WORD = Rule("doubled-word", "warning", "An English word stands twice in a row.", revisable=True)

# Not a part of a path, a file's name, a handle or an identifier, nor a word that is marked as meant.
_BEFORE = r"(?<![^\W_])(?<![/\\@#$%&=~\0])(?<!\w[_.:'’])"
_AFTER = r"(?![^\W_]|[/\\@=(]|[_.:'’]\w|\W{0,4}[\[(]\W?sic\b)"
_WORD = re.compile(rf"{_BEFORE}[A-Za-z][a-z]++(?:['’](?!s\b)[a-z]++)?+(?:(?=['’]s\b)|{_AFTER})")
_TWICE = re.compile(
    rf"{_BEFORE}(?<![-'’])([A-Za-z][a-z]*+)((?:(?:[ \t\xa0]++|[ \t]*+\n[ \t>]*+)(?i:\1)(?!-){_AFTER})++)"
)
_SENTENCE_START = re.compile(
    r"""(?:\A|(?<!\b[MD]r)(?<!\bM[rs]s)(?<!\b[A-Z])[.!?:|]|\A[\s>#+-]*\d*\.?)[\s"'“‘*_(\[\0>!]*\Z"""
)

# A shorter word is more often an abbreviation than a slip, unless it is one of these misspelt.
_SMALL = re.compile(
    r"the|and|you|for|was|are|not|but|has|any|can|its|that|this|with|from|have|what|when|which|they|your|just"
)
# The list holds a few real words, and spellings that are right on one side of the Atlantic.
_REAL = re.compile(
    r"(?:advices|affaire|algin|ameba|arbitral|astroid|billon|cancelation|collet|combatting|commutat"
    r"|compleat|requestor|crypt|connexion|conveyer|crystaliz|despatch|digitalis|eduction|floatation|forbad|funguses|gage|glamourous"
    r"|homogenous|imbed|imbedd|inferrable|instal|intension|liquify|minium|pervious|precess|quitted|racoon"
    r"|synching|technic|transferrable|useab(?:le|ility)|vender|vermillion|wether)(?:e?[sd]?|ing)"
)
_SAID_TWICE = re.compile(
    r"that|had|do|her|can|will|very|really|so|no|yes|ha|bye|blah|bla|many|much|long|far|well|there|now|go|knock"
    r"|win|chop|tut|night|hear|etc|way|too|more|yada|la|na|oh|ho|boo|beep|tick|nudge|wink|please|test|[b-z]"
    r"|hush|hip|fifty|mahi|cous|chow|choo|yum|tuk|bang|pom|tsk|hubba|din|goody|piri|peri|bling|woo"
)
_NEVER_TWICE = re.compile(r"the|an?|and|of|to|for|with|from|at|we|they|it's|are|be|been|than|into|but")
# The first of the two ends a phrase: surely in "log in in time", and perhaps in "what it refers to to find".
_ENDS_PHRASE = re.compile(
    r"\b(?:(?:log|sign|check|opt|turn|switch|mov|go|went|c[ao]m|built|plug|fill|zoom|hand|it|them)\w*"
    r" (?:in|on|up|out|off)|what .* (?:is|was))\Z"
)
# One of the two is itself the subject in "use and and or".
_NAMES_WORD = re.compile(r" (?:or|and|is|are|not)\b")
_MAY_END_PHRASE = re.compile(
    r"\b(?:sp[eo]a?k|talk|listen|refer|point|belong|connect|link|writ|agree|subscrib|ask|look|wait|pa[iy]|work"
    r"|deal|think|thought|aware|rid|care|used|c[ao]m)\w* (?:to|for|with|of|from|at|into)\Z"
)

# A word that is fixed unasked stands between spaces and punctuation, as no part of code does.
_FREE_BEFORE = re.compile(r"""(?:\A|[\s—–\0])[(\[*_"“'‘]*\Z""")
_FREE_AFTER = re.compile(r"""(?:['’]s)?[)\]*_"”'’.,;:!?…]*(?:\Z|[\s—–\0])""")
# A sentence about words may hold a wrong one on purpose.
_ABOUT_WORDS = re.compile(
    r"\b(?:typos?|(?:mis)?spel[lt]\w*|mistyp\w+|the words?"
    r"|keywords?|operators?|conjunctions?|prepositions?)\b",
    re.IGNORECASE,
)
# What follows a verb, and seldom a name.
_OBJECT = re.compile(r" (?:the|an?|it|this|these|those|your|our|their|my|them|all|each|every)\b")


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    snapshot, settings, post = parsed.snapshot, parsed.settings, parsed.post
    accepted: set[str] = set()
    path = settings.words_path
    if settings.check.words or snapshot.has(path):
        try:
            listed = re.sub("#.*", "", decode(snapshot.read(path), path))
            accepted = set(re.findall(r"[\w']+", listed.lower().replace("’", "'")))
        except BadInput as error:
            message = f"`check.words` names {path}, but {error.cause}."
            yield SPELLING.finding(config.FILE, 1, message, warn_only=True)
    # What the post's code spells so is a name, wherever else it stands.
    body = len(parsed.text) - len(parsed.document.body)
    for code in re.compile(f"{MASK}+").finditer(parsed.without_code, body):
        accepted.update(re.findall(r"\w+", parsed.text[code.start() : code.end()].lower()))
    files = {post.path: (parsed.text, parsed.prose)}
    for path in text_paths(snapshot, settings, post.slug) if post.share else ():
        with suppress(BadInput):  # `share-text` reports it
            text = decode(snapshot.read(path), path)
            files[path] = text, prose_of_share(text)
    for path, (text, prose) in files.items():
        for start, end in english_spans(settings, post, text, prose):
            yield from _misspelt(path, prose, start, end, accepted)
            yield from _doubled(path, prose, start, end)


def _misspelt(path: str, prose: str, start: int, end: int, accepted: Container[str]) -> Iterator[Finding]:
    for found in _WORD.finditer(prose, start, end):
        word, plain = found[0], found[0].lower().replace("’", "'")
        if not (listed := corrections(plain)) or plain in accepted or _REAL.fullmatch(plain):
            continue
        before, after = _around(found)
        choices = [one for one in map(str.strip, listed.split(",")) if one]
        is_small, is_joined = _SMALL.fullmatch(choices[0]), before.endswith("-") or after.startswith("-")
        if len(word) < (3 if is_small and not is_joined else 5) or english_lead(f"{before} {after}") < 0:
            continue
        is_capital = word[0].isupper()
        # Whether `re-enable` has a hyphen is a matter of style.
        if choices[0].replace("-", "") == plain or (is_capital and _is_name(before, after)):
            continue
        choices = [one[0].upper() + one[1:] if is_capital else one for one in choices]
        is_mention = before[-1:] in ("*", "_", "[") and after[:1] in ("*", "_", "]") and after[:2] != "]\0"
        # A capital may still be a name's, and a short word has many near neighbours.
        may_be_name = is_capital and not (
            _SENTENCE_START.search(before) and (word.endswith("ly") or _OBJECT.match(after))
        )
        is_plain = is_small or (len(word) > 4 and not may_be_name)
        is_certain = (
            is_plain
            and len(choices) == 1
            and not (is_mention or is_joined or _is_compared(choices[0], before, after))
            and _is_in_use(before, after)
            and is_among_english(before, after)
        )
        message = f"`{word}` looks misspelt. Write {' or '.join(f'`{one}`' for one in choices[:3])}."
        fix, others = (choices[0], []) if is_certain else (None, choices[:3])
        yield SPELLING.at(path, prose, found.span(), message, replacement=fix, suggestions=others)


def _around(found: re.Match[str]) -> tuple[str, str]:
    """The text just before and just after a match, within the paragraph that was searched."""
    (start, end), prose = found.span(), found.string
    return prose[max(found.pos, start - 60) : start], prose[end : min(end + 60, found.endpos)]


def _is_in_use(before: str, after: str) -> bool:
    """Whether the words between these are part of a sentence, and are not code or its subject."""
    sentence = re.split(r"[.!?]\s", before)[-1] + " " + re.split(r"[.!?]\s", after)[0]
    stands_free = _FREE_BEFORE.search(before) and _FREE_AFTER.match(after)
    return bool(stands_free) and not _ABOUT_WORDS.search(sentence)


def _is_compared(right: str, before: str, after: str) -> bool:
    """As in "recieve instead of receive", or in a table of wrong and right."""
    between = r"(?:\W+(?:not|instead of|rather than|for|to|as|or|vs|versus|should be|means|became))?[^\w.]+"
    precedes = re.search(rf"(?i)\b{re.escape(right)}{between}\Z", before)
    follows = re.match(rf"(?i){between}{re.escape(right)}\b", after)
    return bool(precedes or follows) and not _SMALL.fullmatch(right.lower())


def _is_name(before: str, after: str) -> bool:
    """A capital marks one, but not at the start of a sentence or in a heading that is all in capitals."""
    if _SENTENCE_START.search(before):
        return bool(re.match(r" [A-Z][a-z]+(?:,| [a-z]{4})", after))
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    return bool(re.search(r"\b[a-z]{5}|[.,]", line)) or len(re.findall(r"\b[A-Z]", line)) < 2


def _doubled(path: str, prose: str, start: int, end: int) -> Iterator[Finding]:
    for found in _TWICE.finditer(prose, start, end):
        word, extra = found[1].lower(), found[2]
        phrase = prose[max(start, found.start() - 40) : found.end(1)].lower()
        if (
            _SAID_TWICE.fullmatch(word)
            or not extra.islower()
            or found[1] == "A"
            or _ENDS_PHRASE.search(phrase)
            or (found[1].istitle() and len(word) > 3 and not _NEVER_TWICE.fullmatch(word))  # as in Bufo bufo
        ):
            continue
        span, fix = found.span(), found[1]
        before, after = _around(found)
        if "\n" in extra:
            # Only the last is marked, with the space after it, so that the lines stay as they are.
            span, fix = (found.end() - len(word), found.end() + prose.startswith(" ", found.end())), ""
        is_certain = (
            _NEVER_TWICE.fullmatch(word)
            and not _MAY_END_PHRASE.search(phrase)
            and (fix or span[1] > found.end())
            and not (_NAMES_WORD.match(after) or (word == "a" and len(extra) > 2))
            and _is_in_use(before, after)
        )
        message = f"`{word}` stands twice in a row."
        others = [] if is_certain else [fix]
        yield DOUBLED_WORD.at(
            path, prose, span, message, replacement=fix if is_certain else None, suggestions=others
        )
