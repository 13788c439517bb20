"""Times `queue` over 200 branches beside `status`. `make bench-queue` runs it; it exits 1 past the limit."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from samples import cpu_of_children
from workspaces import builtin_blog, files_of, run, seal
from writing import written

BRANCHES, ROUNDS, LIMIT = 200, 5, 3


def build(folder, size):
    """Each branch adds one draft, and leaves the publishing branch at a commit of its own."""
    blog = folder / "blog"
    builtin_blog(blog, size, "http://127.0.0.1/")
    stream, header = "", "committer B <b@blog.example> 1600000000 +0000\ndata 1\nx\n"
    for number in range(BRANCHES):
        parent = f":{number}" if number else "refs/heads/main^0"
        stream += f"commit refs/heads/main\nmark :{number + 1}\n{header}from {parent}\n"
        stream += f"commit refs/heads/draft-{number}\n{header}from :{number + 1}\n"
        for path, text in files_of(written(size + number)).items():
            stream += f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n"
    run(blog.with_suffix(".git"), "git", "fast-import", "--quiet", stdin=stream.encode())
    run(blog, "git", "pull", "--ff-only")
    return blog


def cpu(blog, *command):
    before = cpu_of_children()
    run(blog, *command)
    return cpu_of_children() - before


def main():
    copydesk, worst = (sys.executable, "-m", "copydesk_cli"), 0
    fetch = ("git", "fetch", "--prune", "origin", "+refs/heads/*:refs/copydesk/origin/branches/*")
    for size in (20, 1000):
        with tempfile.TemporaryDirectory() as folder:
            seal(Path(folder, "home"))
            blog = build(Path(folder), size)
            run(blog, *fetch)
            cold = {}
            for name in ("queue", "status"):
                shutil.rmtree(blog / ".git/copydesk/cache", ignore_errors=True)
                cold[name] = cpu(blog, *copydesk, name)
            fetching, status, queue = (
                statistics.median(cpu(blog, *command) for _ in range(ROUNDS))
                for command in (fetch, (*copydesk, "status"), (*copydesk, "queue"))
            )
        ratio, first = (queue - fetching) / status, (cold["queue"] - fetching) / cold["status"]
        print(f"{size} posts, CPU: status {status:.2f} s, queue {queue - fetching:.2f} s, {ratio:.1f} times")
        print(f"  empty cache: {cold['status']:.2f} s, {cold['queue'] - fetching:.2f} s, {first:.1f} times")
        worst = max(worst, ratio)
    sys.exit(worst > LIMIT)


if __name__ == "__main__":
    main()
