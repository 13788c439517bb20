"""Times the language server's answer to a keystroke beside `copydesk check`, and exits 1 past the limit."""

import asyncio
import statistics
import sys
import tempfile
import time
from pathlib import Path

from workspaces import builtin_blog, run, seal, write
from writing import written

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.editor import editing

POST, WORDS, ROUNDS, LIMIT = "content/posts/draft.md", 3000, 15, 0.2


def draft(size):
    """Real paragraphs, a link to another post, and a dead one, which takes a look at every page."""
    paragraphs, body = (one for n in range(9) for one in written(size + n).body.split("\n\n")), ""
    while len(body.split()) < WORDS:
        body += f"{next(paragraphs)}\n\n"
    links = f"See [this](/posts/{written(1).slug}/) and [that](/posts/gone/)."
    return f"---\ntitle: A draft\n---\n\n{links}\n\n{body}"


async def keystrokes(blog, text):
    async with editing(blog) as editor:
        await editor.open(POST)
        times = []
        for number in range(ROUNDS):
            started = time.perf_counter()
            shown = await editor.change(POST, text.replace("See ", f"We recieve {number}. See "))
            times.append(time.perf_counter() - started)
            assert {"spelling", "missing-page"} <= {one.code for one in shown}, shown
    return statistics.median(times)


def checking(blog, text):
    write(blog, {POST: text})
    started = time.perf_counter()
    run(blog, "sh", "-c", "copydesk check draft || [ $? = 1 ]")
    return time.perf_counter() - started


def main(size=2000):
    with tempfile.TemporaryDirectory() as folder:
        seal(Path(folder, "home"))
        blog, text = builtin_blog(Path(folder, "blog"), size, "http://127.0.0.1/"), draft(size)
        _, *checks = (checking(blog, f"{text}Edit {number}.\n") for number in range(6))
        check, typing = statistics.median(checks), asyncio.run(keystrokes(blog, text))
    print(f"{size} posts: a keystroke {typing:.3f} s, check {check:.2f} s, ratio {typing / check:.2f}")
    sys.exit(typing / check > LIMIT)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
