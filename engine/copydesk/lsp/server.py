"""The protocol's side: which files are open, when they are looked at, and how a place is counted."""

import asyncio
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from copydesk import config
from copydesk.errors import CopydeskError
from copydesk.lsp.completions import suggestions
from copydesk.lsp.fixes import quick_fixes, unaccepted_word
from copydesk.lsp.open_blog import OpenBlog
from copydesk.lsp.remarks import VOID, Place, Remark, remarks_on
from copydesk.repo.overlay import Overlay

ACCEPT = "copydesk.acceptWord"

_KEYSTROKE = 0.01  # seconds for the changes that piled up during the last look to arrive
_PAUSE = 2  # there is no file watcher, so the saved files are read again once the typing pauses


class BlogServer(LanguageServer):
    def __init__(self) -> None:
        # pygls would part the lines of a partial change at U+2028 too, which the protocol does not.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("copydesk", version("copydesk"), text_document_sync_kind=sync)
        self.blogs: dict[Path, OpenBlog] = {}
        self.shown: dict[str, list[Remark]] = {}  # by each open file's URI
        self.pause: asyncio.TimerHandle | None = None
        self.pending: dict[str, asyncio.TimerHandle] = {}

    def look_soon(self, uri: str) -> None:
        if waiting := self.pending.pop(uri, None):
            waiting.cancel()
        self.pending[uri] = asyncio.get_running_loop().call_later(_KEYSTROKE, self.look, uri)

    def refresh(self, *first: str) -> None:
        """One file bears on another: a post on its share texts and on links to it, the settings on all."""
        for blog in self.blogs.values():
            blog.forget()
        for uri in dict.fromkeys([*first, *self.shown]):
            self.look_soon(uri)

    def look(self, uri: str) -> None:
        self.pending.pop(uri, None)
        if (document := self.workspace.text_documents.get(uri)) is None:
            return
        remarks: list[Remark] = []
        try:
            if found := self.blog_of(uri):
                remarks.extend(remarks_on(*found))
        except CopydeskError as error:
            remarks.append(Remark("held", "error", f"{error.summary}. {error.fix or ''}".strip()))
        was_void = any(one.code == VOID for one in self.shown.get(uri, ()))
        for notice in (one.message for one in remarks if one.code == VOID and not was_void):
            self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, notice))
        self.shown[uri], lines = remarks, self.lines(uri)
        diagnostics = [self.diagnostic(lines, one) for one in remarks]
        self.text_document_publish_diagnostics(
            types.PublishDiagnosticsParams(uri, diagnostics, document.version)
        )

    def blog_of(self, uri: str) -> tuple[OpenBlog, Overlay, str] | None:
        """With its files as the editor has them, and this one's path. None for a file outside any blog."""
        file = _file(uri)
        root = next((folder for folder in file.parents if (folder / config.FILE).is_file()), None)
        if root is None:
            return None
        blog = self.blogs[root] = self.blogs.get(root) or OpenBlog(root)
        texts = {
            other.relative_to(root).as_posix(): document.source
            for document in self.workspace.text_documents.values()
            if (other := _file(document.uri)).is_relative_to(root)
        }
        return blog, blog.with_texts(texts), file.relative_to(root).as_posix()

    def lines(self, uri: str) -> list[str]:
        return re.split(r"\r\n?|\n", self.workspace.get_text_document(uri).source)

    def span(self, lines: list[str], start: Place, end: Place) -> types.Range:
        def position(place: Place, default: int) -> types.Position:
            number = min(max(place[0], 1), len(lines)) - 1
            mark = number == 0 and lines[0].startswith("\ufeff")
            before = lines[number][: place[1] - 1 + mark if place[1] else default]
            return types.Position(number, self.workspace.position_codec.client_num_units(before))

        return types.Range(position(start, 0), position(end, max(map(len, lines))))

    def diagnostic(self, lines: list[str], remark: Remark) -> types.Diagnostic:
        severity = types.DiagnosticSeverity[remark.weight.capitalize()]
        span = self.span(lines, remark.start, remark.end)
        return types.Diagnostic(span, remark.message, severity, remark.code, source="copydesk")


def create_server() -> BlogServer:
    server = BlogServer()
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION)(_code_actions)
    starts = types.CompletionOptions(trigger_characters=["(", "/", "#", "[", ","])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, starts)(_completions)
    server.command(ACCEPT)(_accept)
    return server


def _file(uri: str) -> Path:
    return Path(to_fs_path(uri) or "/").resolve()


def _opened(ls: BlogServer, params: types.DidOpenTextDocumentParams) -> None:
    for blog in ls.blogs.values():
        blog.forget()
    ls.look(params.text_document.uri)


def _changed(ls: BlogServer, params: types.DidChangeTextDocumentParams) -> None:
    ls.look_soon(params.text_document.uri)
    if ls.pause:
        ls.pause.cancel()
    ls.pause = asyncio.get_running_loop().call_later(_PAUSE, ls.refresh)


def _saved(ls: BlogServer, params: types.DidSaveTextDocumentParams) -> None:
    ls.refresh(params.text_document.uri)


def _closed(ls: BlogServer, params: types.DidCloseTextDocumentParams) -> None:
    ls.shown.pop(params.text_document.uri, None)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))


def _code_actions(ls: BlogServer, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    uri, asked = params.text_document.uri, params.range
    actions: list[types.CodeAction | types.Command] = []
    if uri in ls.pending:
        ls.look(uri)  # or an edit would land where the words no longer are
    lines = ls.lines(uri)
    for remark in ls.shown.get(uri, ()):
        if remark.finding and asked.start.line < remark.start[0] <= asked.end.line + 1:
            for fix in quick_fixes(remark.finding, lines):
                edit = types.TextEdit(ls.span(lines, fix.start, fix.end), fix.text)
                action = types.CodeAction(
                    fix.title,
                    types.CodeActionKind.QuickFix,
                    diagnostics=[ls.diagnostic(lines, remark)],
                    is_preferred=fix.is_certain,
                    edit=types.WorkspaceEdit({uri: [edit]}),
                )
                actions.append(action)
            if word := unaccepted_word(remark.finding, lines):
                title = f"Accept “{word}” in this blog"
                actions.append(types.Command(title, command=ACCEPT, arguments=[uri, word]))
    return actions


def _accept(ls: BlogServer, uri: str, word: str) -> None:
    """A command, since few editors can make a file for an edit, and none would save it."""
    try:
        if found := ls.blog_of(uri):
            found[0].accept(word)
            said = f"Added to {found[0].settings.words_path}. Commit that file."
            ls.window_show_message(types.ShowMessageParams(types.MessageType.Info, said))
    except (CopydeskError, OSError) as error:
        said = error.summary if isinstance(error, CopydeskError) else str(error)
        ls.window_show_message(types.ShowMessageParams(types.MessageType.Error, f"Not accepted: {said}"))
    ls.refresh(uri)


def _completions(ls: BlogServer, params: types.CompletionParams) -> list[types.CompletionItem]:
    uri, at = params.text_document.uri, params.position
    lines = ls.lines(uri)
    cursor = ls.workspace.position_codec.position_from_client_units(lines, at)
    above = [*lines[: cursor.line], lines[min(cursor.line, len(lines) - 1)][: cursor.character]]
    with suppress(CopydeskError):  # a diagnostic says what is wrong
        if found := ls.blog_of(uri):
            typed, offered = suggestions(*found, above)
            start = types.Position(
                at.line, at.character - ls.workspace.position_codec.client_num_units(typed)
            )
            return [
                types.CompletionItem(
                    text,
                    detail=detail,
                    filter_text=f"{text} {detail}".strip(),
                    text_edit=types.TextEdit(types.Range(start, at), text),
                )
                for text, detail in offered.items()
            ]
    return []
