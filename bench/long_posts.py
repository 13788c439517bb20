"""CPU seconds to take one very repetitive post from `advance` to a verified page, at two sizes.

Run as `python bench/long_posts.py [KIND...]`. Four times the size should take at most four times as long.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from samples import cpu_of_children

COPYDESK = str(Path(sys.executable).parent / "copydesk")
OPENING = "The harbour office keeps a long record of the tides, and here is all of it."
# The dialect, the larger count, and the body with so many of them.
KINDS = {
    "table": ("commonmark", 25_000, lambda count: "a|b\n-|-\n" + "12|34\n" * count),
    "headings": ("commonmark", 10_000, lambda count: "## Same thing\n\n" * count),
    "list": ("commonmark", 19_000, lambda count: "- tides\n" * count),
    "footnotes": (
        "commonmark",
        5_000,
        lambda count: "".join(f"a[^{n}]\n\n[^{n}]: b\n\n" for n in range(count)),
    ),
    "links": ("commonmark", 6_000, lambda count: "[a](/tags/) www.a.example\n\n" * count),
    "code": ("commonmark", 8_000, lambda count: "```py\na = 1\n```\n\n" * count),
    "arabic": ("commonmark", 8_000, lambda count: "المد والجزر\n\n> Ebb\n\n" * count),
    "python-list": ("python-markdown", 19_000, lambda count: "- tides\n" * count),
}


def seconds_for(root: Path, *command: str) -> str:
    before = cpu_of_children()
    done = subprocess.run(command, cwd=root, capture_output=True, check=False)
    return f"{cpu_of_children() - before:.1f}{' refused' * bool(done.returncode)}"


def measure(dialect: str, body: str) -> str:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=root, check=True)
        subprocess.run([COPYDESK, "init"], cwd=root, check=True, capture_output=True)
        settings = root / "copydesk.yaml"
        settings.write_text(settings.read_text().replace("\nsite:\n", f"\nsite:\n  markdown: {dialect}\n"))
        subprocess.run(["git", "commit", "--quiet", "-am", "Choose the dialect"], cwd=root, check=True)
        (root / "content/posts").mkdir(exist_ok=True)
        (root / "content/posts/long.md").write_text(f"---\ntitle: Long\n---\n{OPENING}\n\n{body}")
        steps = {
            "advance": [COPYDESK, "advance", "long"],
            "approve": [COPYDESK, "approve", "long", "--yes"],
            "push, publish and verify": ["git", "push", "local", "main"],
        }
        return ", ".join(f"{name} {seconds_for(root, *command)}" for name, command in steps.items())


if __name__ == "__main__":
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Ada", f"GIT_{role}_EMAIL": "ada@blog.example"}
    for kind in sys.argv[1:] or KINDS:
        dialect, most, body = KINDS[kind]
        for count in (most // 4, most):
            print(f"{kind}, {count:,}: {measure(dialect, body(count))}", flush=True)
