"""How the time of `copydesk audit` grows with the site: `python bench/audit.py`."""

import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from copydesk.site.audit.search import audit
from copydesk.workspace import Workspace

DRAFTS, WORDS_IN_PAGE, SIZES = 50, 500, (1_000, 4_000)


def text(dice: random.Random) -> str:
    sentences = (
        " ".join(f"word{dice.randrange(5_000)}" for _ in range(20)) for _ in range(WORDS_IN_PAGE // 20)
    )
    return ".\n\n".join(sentences)


def main() -> None:
    dice = random.Random(0)
    with TemporaryDirectory() as scratch:
        root, built = Path(scratch, "blog"), Path(scratch, "built")
        subprocess.run([sys.executable, "-m", "copydesk_cli", "init", root], check=True, capture_output=True)
        for folder in (root / "content/posts", built):
            folder.mkdir(exist_ok=True)
        for number in range(DRAFTS):
            (root / f"content/posts/{number}.md").write_text(f"---\ntitle: Draft {number}\n---\n{text(dice)}")
        blog = Workspace(root)
        for done, size in zip((0, *SIZES), SIZES, strict=False):
            for number in range(done, size):
                (built / f"{number}.html").write_text("<p>" + text(dice).replace("\n\n", "</p><p class=x>"))
            started = time.process_time()
            report = audit(blog.repo, blog.settings, blog.ledger(), built)
            print(f"{report.searched:,} pages: {time.process_time() - started:.1f} s of CPU")


if __name__ == "__main__":
    main()
