"""What one version of a post must show, and what it may show, after a generator has rendered it."""

import re
from contextlib import suppress
from functools import cached_property

from copydesk.config import Settings
from copydesk.errors import BadInput
from copydesk.posts import markdown, other_markup, shortcodes
from copydesk.posts.covered import resolve
from copydesk.posts.paths import is_markdown
from copydesk.posts.post import read_post
from copydesk.posts.swallowed import as_meant
from copydesk.repo.snapshot import Snapshot
from copydesk.site.build.body import Link, body_html
from copydesk.site.build.summary import body
from copydesk.site.verify.html_text import BREAK, GAP, PageText, letters, read_html

# Text between these two belongs to a shortcode or a component, which may show it, change it or drop it.
_OPEN, _CLOSE = "\ue001", "\ue002"
_EDGE = re.compile(
    r"\{\{[<%]-?\s*(?P<slash>/?)\s*(?P<shortcode>[\w./-]+)(?:[^{}]|\{[^{}]*+\})*+\}\}"
    r"|\{%-?\s*(?P<end>end)?(?P<liquid>\w*)(?:[^{%]|%(?!\})|\{(?!%))*+%\}"
    r"|(?<!`)<(?P<closing>/?)(?P<component>[A-Z][\w.]*+)(?:[^<>{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+>"
)
_IN_SOURCE = re.compile(
    r"^[ >]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ >]*+(?P=fence)|\Z)"  # code, which is passed over
    r"|\$\$.{1,4000}?\$\$|\\\[.{1,4000}?\\\]|\\\(.{1,400}?\\\)"  # maths
    r"|\\begin\{(\w+\*?)\}.{0,4000}?\\end\{\2\}"
    r"|(?<![\w$`])\$(?![\s$])(?:[^$`\n]|\n(?!\n))++(?<!\s)\$(?!\d)"  # maths in a line
    r"|^(?:import|export) [^\n`]*(?:from ['\"]|['\"];?$| = |\{$)(?:[^\n`]|\n(?![\n`]))*+"  # MDX
    r"|^[ >]*+(?::::|///|\*\[[^\n]*\]:|-+8<-+|\[!\w+\]|\[TOC\]|\.\. \w+::)[^\n]*+",  # directives
    re.DOTALL | re.MULTILINE,
)
_DRAWN = re.compile(
    r"^( *(?:```|~~~)) *\{?\.?(?:mermaid|goat|math|katex|latex|plantuml|dot|d2|chart|mdx-code-block)\b.*?^\1",
    re.DOTALL | re.MULTILINE,
)
_IN_TEXT = re.compile(
    r":[a-z0-9_+-]{1,80}:|\((?i:c|r|tm|p)\)|\+\+\S+\+\+"  # emoji, signs and keys
    r"|\{[^{}\n]*+\}|\[\[[^\[\]\n]*+\]\]|\[\^[^\[\]\n]*+\]|(?<=\])(?:\[[^\[\]\n]*+\]|\([^()\n]*+\))"
    r"|(?<![^\n]) *(?:!!!|\?\?\?|===|\[[^\[\]\n]*+\]:)[^\n]*+"
    r"|(?://|#|/\*|<!--) ?(?:highlight-|\(\d+\)|\[!code)[^\n]*+"  # comments that steer a highlighter
)
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++\.[\w.-]++")  # a CDN may hide these from robots


class ExpectedText:
    def __init__(self, settings: Settings, files: Snapshot, path: str) -> None:
        self.settings, self.files = settings, files
        self.post = read_post(files, settings, path)
        self.body = body(self.post, files.read(path))

    @cached_property
    def literal(self) -> PageText:
        """The post as it reads if no template syntax is run."""
        return self._read(self.body)

    @cached_property
    def text(self) -> str:
        """Its text, with a GAP for all that may expand."""
        return re.sub(f"[{_OPEN}{_CLOSE}]", GAP, self._marked)

    @cached_property
    def required(self) -> list[str]:
        """The runs of text that every faithful page shows."""
        runs, depth = [], 0
        marked = self._marked if self._meant[0] == self.body else self._mark(self._meant[0])
        for piece in re.split(f"([{_OPEN}{_CLOSE}])|[{GAP}{BREAK}]", marked):
            if piece in (_OPEN, _CLOSE):
                depth = max(0, depth + (1 if piece == _OPEN else -1))
            elif piece and not depth and letters(piece) not in self._raw_html:
                runs.append(piece.strip())
        return runs

    @property
    def swallowed(self) -> list[str]:
        """The pieces of its text that a browser would take for HTML."""
        return self._meant[1]

    def file(self, reference: str) -> str | None:
        return resolve(self.files, self.settings, self.post, reference)

    @cached_property
    def _meant(self) -> tuple[str, list[str]]:
        with suppress(BadInput):
            if is_markdown(self.post.path):
                return as_meant(self.body, self.settings.site.markdown, self.post.path)
        return self.body, []

    @cached_property
    def _marked(self) -> str:
        return self._mark(self.body)

    def _mark(self, written: str) -> str:
        if self.settings.site.kind == "builtin":
            return _EMAIL.sub(GAP, (self.literal if written == self.body else self._read(written)).text)
        source = _DRAWN.sub(lambda found: f"{_OPEN}\n{found[0]}\n{_CLOSE}", _without_tags(written))
        source = _IN_SOURCE.sub(_gap, source)
        text = self.literal.text if source == self.body else self._read(source).text
        text = _IN_TEXT.sub(lambda found: GAP + "".join(re.findall(f"[{_OPEN}{_CLOSE}]", found[0])), text)
        return _EMAIL.sub(GAP, text)

    @cached_property
    def _raw_html(self) -> str:
        """The letters of its HTML blocks, which Hugo leaves out unless it is told otherwise."""
        if self.settings.site.kind == "builtin" or "<" not in self.body or not is_markdown(self.post.path):
            return ""
        try:
            tokens = [token for _, token in markdown.blocks(self.body, "commonmark")]
        except BadInput:
            return ""
        return "".join(letters(read_html(t.content).text) for t in tokens if t.type == "html_block")

    def _read(self, source: str) -> PageText:
        if self.settings.site.kind == "builtin":
            return read_html(f"<body>{body_html(source, self.settings.site.markdown, Link)}")
        if not is_markdown(self.post.path):
            return read_html(f"<body>{other_markup.as_html(source, self.post.path, GAP)}")
        try:
            return read_html(f"<body>{markdown.render(source, self.settings.site.markdown, as_github=False)}")
        except BadInput:
            return PageText()


def _without_tags(source: str) -> str:
    edges = list(_EDGE.finditer(source))
    marks = [GAP] * len(edges)
    opened: dict[str, list[int]] = {}
    for number, edge in enumerate(edges):
        name = edge["shortcode"] or edge["liquid"] or edge["component"] or ""
        if not (edge["slash"] or edge["end"] or edge["closing"]):
            opened.setdefault(name, []).append(number)
            # Zola closes every shortcode with a bare `end`.
            opened.setdefault("", []).append(number)
        elif opened.get(name):
            marks[opened[name].pop()], marks[number] = _OPEN, _CLOSE
    found = iter(marks)
    return shortcodes.TAG.sub(_gap, _EDGE.sub(lambda edge: _gap(edge, next(found)), source))


def _gap(found: re.Match[str], mark: str = GAP) -> str:
    """A stray brace or dollar sign must not swallow the edge of a code block."""
    return found[0] if re.search("```|~~~", found[0]) else mark
