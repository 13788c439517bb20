"""An article's HTML as plain Markdown, which means the same in every dialect.

It is written for dev.to, the most particular reader: that shows each line break, runs Liquid after it has
decoded entities, and notifies whoever is named after an `@`. It leaves code alone only if a simple search for
backticks finds it, so all other code is written as HTML.
"""

import html
import re
from typing import Any
from urllib.parse import quote

from markdownify import MarkdownConverter

_RUNS = re.compile(r"\{(?=[{%])|\{\Z|\B@(?=[\w-])")
# Besides what looks like the code's end, dev.to acts on lines that look like a link's definition or a field.
_MISLEADS = re.compile(r"`|~~~|\braw\s*-?%\}|endraw|^ *\[.*\]:|^tags:|^---", re.MULTILINE)
_MARKS = re.compile(r"[\\*\[\]]|(?<![^\W_])_|_(?![^\W_])|^\s*(?:[#+=-]|\d+[.)](?!\S))|!\Z")
_BARE_LINK = re.compile(r"(https?://[^\s<>{}]*[^\s<>{}.,;:!?)'\"])")


def to_markdown(page: str) -> str:
    return _Converter(heading_style="atx", bullets="-", autolinks=False).convert(page) + "\n"


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        """An address becomes a link here, since its escaped signs would end it too early there."""
        words = text.replace("\n", " ")
        pieces = enumerate([words] if "a" in parent_tags else _BARE_LINK.split(words))
        return "".join(f"[{_inert(one)}]({_address(one)})" if at % 2 else _inert(one) for at, one in pieces)

    def convert_pre(self, element: Any, text: str, parent_tags: set[str]) -> str:
        code = element.get_text().removesuffix("\n")
        if _MISLEADS.search(code) or parent_tags & {"blockquote", "_inline"}:
            lines = _inert(code, in_html=True)
            return f"\n\n<pre><code>{lines}</code></pre>\n\n"
        classes = " ".join(element.code.get("class", ())) if element.code else ""
        language = re.search(r"language-([\w+#-]+)", classes)
        return f"\n\n```{language[1] if language else ''}\n{code}\n```\n\n"

    def convert_code(self, element: Any, text: str, parent_tags: set[str]) -> str:
        code = " ".join(element.get_text().split())
        if "pre" in parent_tags or not code:
            return text
        is_simple = not _MISLEADS.search(code) and not ("table" in parent_tags and "|" in code)
        return f"`{code}`" if is_simple else f"<code>{_inert(code)}</code>"

    def convert_a(self, element: Any, text: str, parent_tags: set[str]) -> str:
        address = element.get("href")
        if not (address and text.strip()) or "_noformat" in parent_tags:
            return text
        return f"[{' '.join(text.split())}]({_address(address)})"

    def convert_img(self, element: Any, text: str, parent_tags: set[str]) -> str:
        # Inside an attribute no element can part the signs.
        alt = re.sub(r"\{(?=[{%])", "{\u2060", " ".join(element.get("alt", "").split()))
        alt = re.sub(r'[\\\[\]`"<>|~]', lambda mark: f"&#{ord(mark[0])};", alt)
        return f"![{alt}]({_address(element['src'])})" if element.get("src") else ""

    def convert_hr(self, element: Any, text: str, parent_tags: set[str]) -> str:
        """Dashes at the top would be taken for front matter."""
        return "\n\n* * *\n\n"

    def convert_br(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return "<br>"

    def convert_li(self, element: Any, text: str, parent_tags: set[str]) -> str:
        """Older dialects need four spaces before the later blocks of an item."""
        owner = element.parent
        start = owner.get("start", "")
        number = (int(start) if start.isdecimal() else 1) + len(element.find_previous_siblings("li"))
        bullet = (f"{number}. " if owner.name == "ol" else "- ").ljust(4)
        body = re.sub(r"\n(?=[^\n])", "\n" + " " * len(bullet), text.strip())
        return f"{bullet}{body}\n" + "\n" * ("\n\n" in body)

    def _emphasis(self, element: Any, text: str, parent_tags: set[str]) -> str:
        """Dialects differ on stars that touch a word from outside, as they always do in Japanese."""
        if "_noformat" in parent_tags or not text.strip():
            return text
        around = f"{str(element.previous_sibling or '')[-1:]}{str(element.next_sibling or '')[:1]}"
        if re.search(r"[^\s.,;:!?()]", around) or text != text.strip() or "*" in text:
            return self._as_html(element, text, parent_tags)
        stars = "*" if element.name in ("em", "i") else "**"
        return f"{stars}{text}{stars}"

    def _as_html(self, element: Any, text: str, parent_tags: set[str]) -> str:
        inner = _inert(element.get_text()) if element.name == "kbd" else text
        return f"<{element.name}>{inner}</{element.name}>"

    def _as_paragraph(self, element: Any, text: str, parent_tags: set[str]) -> str:
        return f" {text.strip()} " if "_inline" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_b = convert_em = convert_i = convert_strong = _emphasis
    convert_abbr = convert_kbd = convert_mark = convert_small = convert_sub = convert_sup = _as_html
    convert_aside = convert_center = convert_details = convert_summary = _as_paragraph
    convert_dd = convert_dt = convert_figure = convert_figcaption = _as_paragraph


def _inert(text: str, *, in_html: bool = False) -> str:
    """Text in which neither Markdown nor Liquid finds anything to do."""

    def escaped(found: re.Match[str]) -> str:
        before, sign = found[0][:-1], found[0][-1]
        if _RUNS.match(text, found.start()):
            return f"<span>{sign}</span>"
        if sign in "&<>":
            return html.escape(sign)
        # The search for code knows no backslash, and a block of HTML knows none either.
        return before + (f"&#{ord(sign)};" if in_html or sign in "`|~" else f"\\{sign}")

    marks = r"[\\*_\[\]\n]" if in_html else _MARKS.pattern
    return re.sub(f"{_RUNS.pattern}|{marks}|[&<>`|~]", escaped, text)


def _address(url: str) -> str:
    return quote(url, safe="/:?#@!$&'*+,;=%")
