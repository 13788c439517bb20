"""An editor, as far as a language server can tell."""

import asyncio
import re
from contextlib import asynccontextmanager

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from support.blog import COPYDESK


class Editor:
    def __init__(self, root):
        self.root, self.client = root, LanguageClient("tests", "1")
        self.texts, self.notices, self.version, self.published = {}, [], 0, asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda one: self.published.put_nowait(one)
        )
        self.client.feature(types.WINDOW_SHOW_MESSAGE)(lambda one: self.notices.append(one.message))

    def uri(self, path):
        return (self.root / path).as_uri()

    async def open(self, path, text=None):
        self.texts[path], self.version = text or (self.root / path).read_text(), self.version + 1
        item = types.TextDocumentItem(self.uri(path), "markdown", self.version, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    async def change(self, path, text):
        self.texts[path], self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri(path))
        whole = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [whole]))
        return await self.diagnostics()

    async def diagnostics(self):
        while (published := await asyncio.wait_for(self.published.get(), 120)).version != self.version:
            pass
        return list(published.diagnostics)

    async def action(self, path, diagnostic, title):
        document, context = (
            types.TextDocumentIdentifier(self.uri(path)),
            types.CodeActionContext([diagnostic]),
        )
        asked = types.CodeActionParams(document, diagnostic.range, context)
        actions = {one.title: one for one in await self.client.text_document_code_action_async(asked)}
        return actions[title]

    async def run(self, path, diagnostic, title):
        command = await self.action(path, diagnostic, title)
        asked = types.ExecuteCommandParams(command.command, command.arguments)
        await self.client.workspace_execute_command_async(asked)
        return await self.change(path, self.texts[path])

    async def fix(self, path, diagnostic, title):
        (edit,) = (await self.action(path, diagnostic, title)).edit.changes[self.uri(path)]
        text, (start, end) = self.texts[path], self.offsets(path, edit.range)
        return await self.change(path, text[:start] + edit.new_text + text[end:])

    async def offers(self, path, text):
        """At the end of the text: each completion, with the words that it replaces."""
        await self.change(path, text)
        *above, line = text.rstrip("\n").split("\n")
        cursor = types.Position(len(above), len(line.encode("utf-16-le")) // 2)
        asked = types.CompletionParams(types.TextDocumentIdentifier(self.uri(path)), cursor)
        items = await self.client.text_document_completion_async(asked)
        return {one.text_edit.new_text: self.words(path, one.text_edit.range) for one in items}

    def words(self, path, span):
        return self.texts[path][slice(*self.offsets(path, span))]

    def offsets(self, path, span):
        lines = re.findall(r".*\n?", self.texts[path])
        return [
            len(
                "".join(lines[: at.line])
                + lines[at.line].encode("utf-16-le")[: 2 * at.character].decode("utf-16-le")
            )
            for at in (span.start, span.end)
        ]


@asynccontextmanager
async def editing(root):
    editor = Editor(root)
    await editor.client.start_io(*COPYDESK, "lsp")
    try:
        await editor.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        editor.client.initialized(types.InitializedParams())
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
