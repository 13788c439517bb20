"""What another editor hides or draws, and this site would publish as it is written."""

import re
from collections.abc import Iterator

from copydesk.approval.finding import Finding
from copydesk.checks.rule import ParsedPost, Rule, at_words
from copydesk.checks.rules.placeholders import placeholder_in
from copydesk.posts.editor_notes import TRACKED_CHANGE, comments_in
from copydesk.posts.prose import MASK, mask_match
from copydesk.util.text import one_line

PRIVATE_NOTE = Rule("private-note", "error", "A note that another editor hides would be published.")
HTML_NOTE = Rule("html-comment", "warning", "An HTML comment reads like a private note.")
EDITOR_MARKUP = Rule(
    "editor-markup", "error", "Markup of another editor would be shown as it is written.", revisable=True
)

# By their opening. A `{#id}` has no space, and is no comment.
_TEMPLATE_COMMENTS = {
    "{%": r"(?<!\{)\{%-? *comment *-?%\}(?P<words>.*?)(?:\{%-? *endcomment *-?%\}|\Z)",
    "{% #": r"\{%-? *#(?P<words>[^{}]*)%\}",
    "{#": r"\{#-?\s(?P<words>[^{}]*)#\}",
    "{/*": r"(?<!\{)\{/\*(?P<words>[^{}]*)\*/\}",
    "{{/*": r"\{\{-? ?/\*(?P<words>[^{}=(]*)\*/ ?-?\}\}",
    "{{!": r"\{\{!(?P<words>[^{}]*)\}\}",
    "{::": r"\{::comment\}(?P<words>.*?)(?:\{:/(?:comment)?\}|\Z)",
    "<%#": r"<%#(?P<words>[^<>]*)%>",
}
_RAW = re.compile(r"\{%-? *raw *-?%\}.*?(?:\{%-? *endraw|\Z)", re.DOTALL)
_HTML_COMMENT = re.compile(r"<!(?P<dashes>--|[–—])(?P<words>.*?)(?:(?:--|[–—])>|(?P<open>\Z))", re.DOTALL)
_DIRECTIVE = re.compile(
    r"\W*(?:\S*\s*\Z|(?:copydesk|markdownlint|prettier|vale|cspell|spell-?checker|codespell"
    r"|textlint|lint|alex (?:ig|dis|en)\w+"
    r"|eslint|lychee|markdown-link-check|ltex|languagetool|harper|dprint|deno-fmt|editorconfig|doctoc|toc|vim"
    r"|md:|wp:|mdformat|rumdl|typos|all-contributors|start|begin|end|endif|read more|\.element|\.slide)\b"
    r"|.*\S (?:start|begin|end)\s*\Z)",
    re.IGNORECASE,
)
_PRIVATE = re.compile(
    r"\?(?!\S)|\b(?:ask|check with|confirm|legal|lawyers?|private|confidential|secret|internal|embargo\w*"
    r"|nda|off the record|don'?t|do not|not sure|note|remove|delete|cut|verify|fact-?check|yet"
    r"|client|customer|reviewer|editor|wrong|unconfirmed)\b",
    re.IGNORECASE,
)
# A source, a label with its value, or a caption of the markup below.
_RECORD = re.compile(r"://|\A[\w -]{1,40}: |\A\S+ \S+\Z|\A[^.!]*\d[-.]\d|\A<.*>\Z", re.DOTALL)

# For each: whose it is, how to spot it, and whether a page with it is plainly broken.
_MARKUP = (
    ("Obsidian's embed", r"!\[\[[^\[\]\n]++\]\]", True),
    ("a wiki link", r"(?<![!\w\]\\])\[\[(?![\s\d:'\"]|_?(?i:toc)_?\])[^\[\]\n]++\]\](?![(\[:])", False),
    ("Obsidian's highlight", r"(?<![\w={])==[^\W_](?:[^=\n]*[^\s=])?==(?![\w=}])", False),
    ("Obsidian's id of a block", r"(?<=\S )\^[a-z0-9][a-z0-9-]{3,}$", False),
    ("a Templater command", r"<%[*_-]? *tp\.[^<>]*%>", True),
    ("a Dataview or Logseq field", r"^[ \t-]*+[\w-]++:: \S[^\n]*+", False),
    ("Logseq's reference to a block", r"\(\([0-9a-f]{8}-[0-9a-f-]{27}\)\)", True),
    ("Pandoc's citation", r"\[(?:see )?-?@[\w:.-]++(?:[,;][^\[\]\n]*+)?\](?![(\[:])", False),
    ("Pandoc's inline footnote", r"(?<=[\w.,])\^\[[^\[\]\n]++\](?![(\[])", False),
    ("Pandoc's div or span", r"^:::+ *\{[.#][^{}\n]*+\}|(?<=\])\{\.[\w-]++\}", False),
    (
        "a chat assistant's citation",
        r":contentReference\[oaicite:\d+\]|\ue200cite[^\ue201\n]*+\ue201|【[\d:]++†[^【】\n]*+】",
        True,
    ),
    ("Org mode's comment or block", r"^#\+(?i:begin_\w++)", False),
)
# Other generators may well draw these.
_NOT_BUILTIN = (
    ("another generator's tag", r"^\{(?:\{[<%]|%)[^\n]*\}$"),
    ("another generator's callout", r"^(?::::+ ?[a-z]++|!!! [a-z]++)"),
    (
        "Obsidian's callout",
        r"(?<=^> )\[!(?:(?!(?i:note|tip|important|warning|caution)\])\w++\][+-]?|\w++\][+-])",
    ),
)
_PRIVATE_ADDRESS = re.compile(
    r"(?:obsidian|notion|bear|logseq|zotero|evernote):/[^\s)>]*+"
    r"|https://(?:www\.)?notion\.so/[^\s)>]*?[0-9a-f]{32}"
    r"|https://(?:prod-files-secure\.s3|file\.notion\.so|s3[\w.-]*+/secure\.notion-static\.com)[^\s)>?]*+"
)


def check_text(parsed: ParsedPost) -> Iterator[Finding]:
    path, text = parsed.post.path, parsed.without_code
    for found in comments_in(text):
        opening = found[0].lstrip(" >")[:3].strip()
        message = f"Your editor hides this `{opening}` comment, but the site shows it. Remove it."
        yield PRIVATE_NOTE.at(path, text, found.span(), message)
    yield from _template_comments(parsed)
    yield from _html_comments(parsed)
    yield from _markup(parsed, _HTML_COMMENT.sub(mask_match, text))


def _template_comments(parsed: ParsedPost) -> Iterator[Finding]:
    path, text, site = parsed.post.path, parsed.without_code, parsed.settings.site
    is_mdx = site.kind == "external" and path.lower().endswith(".mdx")
    hidden = ["{/*"] if is_mdx else []  # the comments that this site does leave out
    if parsed.settings.generator.runs_liquid:
        hidden += ["{%", "{% #", "{::"]
        text = _RAW.sub(mask_match, text)  # the writer wants this shown
    for opening in (one for one in _TEMPLATE_COMMENTS if one not in hidden):
        for found in re.finditer(_TEMPLATE_COMMENTS[opening], text, re.DOTALL):
            if not _DIRECTIVE.match(parsed.text[slice(*found.span("words"))]):
                # A plug-in may run Jinja or MDX over the posts of any generator.
                is_unsure = site.kind == "external" and (not site.generator or opening in ("{#", "{/*"))
                fate = "may show" if is_unsure else "shows"
                message = f"This is a template's comment, and your site {fate} it as text. Remove it."
                yield PRIVATE_NOTE.at(path, text, found.span(), message, warn_only=is_unsure)


def _html_comments(parsed: ParsedPost) -> Iterator[Finding]:
    path, text = parsed.post.path, parsed.without_code
    for found in _HTML_COMMENT.finditer(text):
        start, words = found.start(), one_line(found["words"].replace(MASK, " "))
        is_inline = bool(text[text.rfind("\n", 0, start) + 1 : start].strip(" \t>-*"))
        is_cut = found["open"] is not None or "\n\n" in found["words"]
        if found["dashes"] != "--" or (is_inline and is_cut and _is_shown(parsed, words)):
            message = "This comment is broken, so the page shows it. Keep it in one `<!-- paragraph -->`."
            yield PRIVATE_NOTE.at(path, text, found.span(), message)
        elif found["open"] is None and _reads_like_a_note(words):
            is_builtin = parsed.settings.site.kind == "builtin"
            place = "the repository" if is_builtin else "the page's source or its feed"
            message = f"Others can read this comment in {place}. Remove it if it is private."
            yield HTML_NOTE.at(path, text, found.span(), message)


def _is_shown(parsed: ParsedPost, words: str) -> bool:
    return bool(words) and any("<!--" in passage for _, passage in parsed.passages)


def _reads_like_a_note(words: str) -> bool:
    if words.isalpha() and _PRIVATE.fullmatch(words):
        return words.lower() not in ("cut", "note")  # `<!-- cut -->` parts a post's opening from the rest
    if placeholder_in(words):
        return False  # the `placeholder` rule reports it
    # One word passes for a directive, but a whole sentence of Chinese or Japanese has no spaces either.
    is_unspaced_sentence = words[:1] > "\u2e7f" and len(words) > 5
    if _DIRECTIVE.match(words) and not is_unspaced_sentence:
        return False
    return bool(_PRIVATE.search(re.sub(r"\S+://\S+", "", words))) or not _RECORD.search(words)


def _markup(parsed: ParsedPost, text: str) -> Iterator[Finding]:
    path, is_builtin = parsed.post.path, parsed.settings.site.kind == "builtin"
    readers = "Readers" if is_builtin else "Unless a plug-in draws it, readers"
    labels = set(re.findall(r"(?m)^ *(\[[^\[\]\n]++\]):", text.casefold()))  # of links
    changes = (("a tracked change", found, True) for found in TRACKED_CHANGE.finditer(text))
    others = (
        (what, found, is_broken)
        for what, pattern, is_broken in _MARKUP
        for found in re.finditer(pattern, text, re.MULTILINE)
        if is_broken or (parsed.prose[found.start()] != MASK and found[0].casefold() not in labels)
    )
    not_drawn = _NOT_BUILTIN if is_builtin and parsed.settings.site.markdown == "commonmark" else ()
    foreign = (
        (what, found, False)
        for what, pattern in not_drawn
        for found in re.finditer(pattern, text, re.MULTILINE)
        if "comment" not in found[0]
    )
    for what, found, is_broken in (*changes, *others, *foreign):
        written = parsed.text[slice(*found.span())][:60]
        message = f"`{written}` is {what}. {readers} see it as it is written: use plain Markdown."
        yield EDITOR_MARKUP.at(path, text, found.span(), message, warn_only=not (is_broken and is_builtin))
    for line, token in parsed.blocks:
        if token.type == "fence" and token.info.strip() in ("dataview", "dataviewjs"):
            message = f"This is a Dataview query. {readers} see the query, and not its result."
            finding = EDITOR_MARKUP.finding(path, line, message, warn_only=True)
            yield at_words(finding, parsed.text, token.info.strip())
    for found in _PRIVATE_ADDRESS.finditer(text):
        message = "This address leads into your own notes, so it may not open for readers, or may expire."
        yield EDITOR_MARKUP.at(path, text, found.span(), message, warn_only=True)
