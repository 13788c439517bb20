"""The ways of including a file that several generators share."""

import posixpath
import re
from collections.abc import Iterator

_RAW = re.compile(r"\{%-? *raw *-?%\}.*?(?:\{%-? *endraw *-?%\}|\Z)", re.DOTALL)
_TAG = re.compile(r"\{%-?\s*+([\w-]++)\s((?:[^{%]|%(?!\})|\{(?!%))*+)%\}")
_ARGUMENT = re.compile(
    r"""(?:([\w-]++)\s*+=\s*+)?(?:"([^"\n]*+)"|'([^'\n]*+)'|`([^`\n]*+)`|([^\s"'`=,()]++))"""
)
_IMPORT = re.compile(
    r"""(?:^(?:import|export)\s[^;"']{0,500}?|require\(\s*+)["'](?:!*+raw-loader!)?([^"'\n?]++)(\?raw)?""",
    re.MULTILINE,
)
_SNIPPET = re.compile(r"""-8<-++ ++["']([^"'\n]++)|\{! *+([^!{}\n]++)!""")
_SNIPPET_BLOCK = re.compile(r"^[ >]*+-++8<-++ *+$(.*?)^[ >]*+-++8<-++ *+$", re.DOTALL | re.MULTILINE)
_TEXT = (".md", ".mdx", ".markdown", ".html", ".txt")
_INCLUDING = re.compile(
    "incl|read|insert|snippet|import|embed|partial|render|load|content|reuse", re.IGNORECASE
)
_LINKING = re.compile("ref|link|url", re.IGNORECASE)


def tag_arguments(text: str, *names: str) -> Iterator[str]:
    """What follows these names in Liquid, Nunjucks or Jinja tags. Such a tag runs in a code block too."""
    for name, arguments in _TAG.findall(_RAW.sub("", text)) if "{%" in text else ():
        if name in names:
            yield from (value for _, value in _arguments(arguments))


def shortcode_files(name: str, arguments: str) -> Iterator[str]:
    """The arguments that may name a file to read. Each site writes its own shortcodes, so names decide."""
    for key, value in _arguments(arguments):
        # A bare `config.toml` is more often the label of a code sample.
        is_path = key in ("file", "path", "src", "source") if key else "/" in value or value.endswith(_TEXT)
        is_file = is_path and posixpath.splitext(value)[1] and not _LINKING.search(name)
        if is_file or _INCLUDING.search(name):
            yield value


def imported_texts(text: str) -> Iterator[str]:
    """What MDX imports as text. A component is part of the site's layout, and is not among them."""
    for found in _IMPORT.finditer(text):
        if found[1].endswith(_TEXT) or found[2] or "raw-loader!" in found[0]:
            yield found[1]


def snippet_files(text: str) -> list[str]:
    """Python-Markdown's extensions `pymdownx.snippets` and `markdown_include`. A colon picks lines."""
    names = ["".join(groups) for groups in _SNIPPET.findall(text)]
    names += (line for block in _SNIPPET_BLOCK.findall(text) for line in block.split("\n"))
    return [name for written in names if (name := written.partition(":")[0].strip())]


def folders_above(path: str, root: str) -> list[str]:
    """The folders that hold a file, up to the site's own."""
    folder = posixpath.dirname(path)
    return [folder, *folders_above(folder, root)] if folder not in ("", root) else [root]


def _arguments(source: str) -> Iterator[tuple[str, str]]:
    for key, *spellings in _ARGUMENT.findall(source):
        if value := "".join(spellings):
            yield key.lower(), value
