"""pygls's own client, talking to `copydesk lsp` in a process of its own."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types

from support.blog import post_text
from support.editor import editing

TIDES, BLUESKY = "content/posts/tides.md", "content/shares/bluesky/tides.txt"


def by_code(diagnostics):
    return {one.code: one for one in diagnostics}


def stored(blog):
    return {file: file.read_bytes() for file in blog.root.rglob("*") if file.is_file()}


def test_a_writers_session(blog):
    blog.configure(version=2, channels={"bluesky": {"account": "ada.example"}})
    blog.git("config", "core.autocrlf", "true")
    blog.write({BLUESKY: "Low water.\n"})
    blog.approved()
    blog.commit({"content/posts/kelp.md": post_text("Kelp", "## Wet feet\n\nKelp.", tags="[seaweed]")})
    blog.ok("comment", "tides", "Which boots?", "--quote", "Bring boots")
    blog.write({"content/posts/eels.md": post_text("Eels").replace("\n", "\r\n")})
    before, saved = stored(blog), blog.read(TIDES)

    async def session():
        async with editing(blog.root) as editor:
            shown = by_code(await editor.open(TIDES, saved.replace("\n", "\r\n")))
            assert shown["stage"].message.startswith("approved") and "approval-void" not in shown
            assert editor.words(TIDES, shown["note"].range) == "Bring boots"
            assert "Which boots?" in shown["note"].message

            typed = "\ufeff" + saved.replace("Low water", "🦀\u2028é We recieve [it](#nowhere). Low water")
            shown = by_code(await editor.change(TIDES, typed))
            assert shown["spelling"].range == types.Range(types.Position(5, 8), types.Position(5, 15))
            assert editor.words(TIDES, shown["note"].range) == "Bring boots"
            await editor.change(TIDES, typed + "More.\n")
            assert editor.notices == [shown["approval-void"].message]

            mended = await editor.fix(TIDES, shown["spelling"], "Change to “receive”")
            assert "We receive [it]" in editor.texts[TIDES] and "spelling" not in by_code(mended)
            misled = by_code(await editor.change(TIDES, saved + "\n🦀 See [it](/posts/kelpp/#wet-feet).\n"))
            await editor.fix(TIDES, misled["missing-page"], "Change to “/posts/kelp/#wet-feet”")
            assert editor.texts[TIDES].endswith("🦀 See [it](/posts/kelp/#wet-feet).\n")
            mended = await editor.change(TIDES, typed)
            (anchor,) = (one for one in mended if "nowhere" in one.message)
            assert anchor.code not in by_code(await editor.fix(TIDES, anchor, f"Ignore `{anchor.code}` here"))
            assert "approval-void" not in by_code(await editor.change(TIDES, saved))

            assert by_code(await editor.open(BLUESKY, "🦀" * 301))["count"].message.startswith(
                "bluesky: 301 of 300"
            )
            assert await editor.open("README.md", "We recieve.") == []
            assert "stage" in by_code(await editor.open("content/posts/eels.md"))

            new = "content/posts/unsaved.md"
            assert "spelling" in by_code(await editor.open(new, post_text(body="We recieve.")))
            assert (await editor.offers(new, post_text(body="🦀 [x](/po")))["/posts/kelp/"] == "/po"
            assert "./kelp.md" in await editor.offers(new, post_text(body="[x](."))
            assert list(await editor.offers(new, post_text(body="[x](/posts/kelp/#"))) == [
                "/posts/kelp/#wet-feet"
            ]
            for tags in ("tags: [a, se", "Tags:\n  - a\n  - se"):
                assert await editor.offers(new, f"---\ntitle: T\n{tags}") == {"seaweed": "se"}
            assert await editor.offers(new, post_text(body="Kelp, se")) == {}

            assert stored(blog) == before
            for word in ("recieve", "wierd"):
                slip = by_code(await editor.change(new, post_text(body=f"🦀 We {word}.")))["spelling"]
                assert "spelling" not in by_code(await editor.run(new, slip, f"Accept “{word}” in this blog"))
            assert blog.read("content/words.txt") == "recieve\nwierd\n"
            blog.write({"copydesk.yaml": "posts: [\n"})
            assert "copydesk.yaml" in by_code(await editor.open("content/posts/kelp.md"))["held"].message

    asyncio.run(session())


@pytest.mark.ci
@pytest.mark.skipif(not shutil.which("nvim"), reason="Neovim is not on the PATH")
def test_neovim_with_the_manuals_lines(blog, tmp_path):
    manual = (Path(__file__).parents[2] / "docs/editors.md").read_text()
    (tmp_path / "init.lua").write_text(manual.partition("```lua\n")[2].partition("```")[0])
    (tmp_path / "type.lua").write_text("""
        vim.api.nvim_buf_set_lines(0, -1, -1, false, {"🦀 We recieve."})
        local function found()
          return vim.tbl_filter(function(one) return one.code == "spelling" end, vim.diagnostic.get(0))[1]
        end
        vim.wait(30000, function() return found() ~= nil end)
        io.write(vim.api.nvim_buf_get_lines(0, -2, -1, false)[1]:sub(found().col + 1, found().end_col))
    """)
    blog.draft()
    command = [
        "nvim",
        "--headless",
        "-u",
        tmp_path / "init.lua",
        TIDES,
        f"+luafile {tmp_path}/type.lua",
        "+qa!",
    ]
    done = subprocess.run(command, cwd=blog.root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.stdout == "recieve", done.stderr
