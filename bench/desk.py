"""The desk's board beside `copydesk status`, on an adopted Hugo site. Exits 1 if the board is slower."""

import statistics
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

from workspaces import files_of, hugo_site, push_adoption, run, seal
from writing import written

ROUNDS = 9
EDITED = 20


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(blog):
    """In turn, so that both meet the same load. The first of each fills the cache, and is left out."""
    command = ["copydesk", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=blog, stdout=subprocess.PIPE, text=True) as desk:
        try:
            connection = HTTPConnection(desk.stdout.readline().split("/")[2])

            def board():
                connection.request("GET", "/")
                assert f"{EDITED} posts wait for you" in connection.getresponse().read().decode()

            rounds = [
                (seconds(lambda: run(blog, "copydesk", "status")), seconds(board)) for _ in range(ROUNDS + 1)
            ]
        finally:
            desk.terminate()
    return map(statistics.median, zip(*rounds[1:], strict=True))


def main(size=2000):
    with tempfile.TemporaryDirectory(prefix="copydesk-bench-") as scratch:
        folder = Path(scratch)
        seal(folder)
        blog = hugo_site(folder / "hugo", size)
        run(blog, "copydesk", "init")
        push_adoption(blog)
        for number in range(EDITED):
            with (blog / next(iter(files_of(written(number))))).open("a") as file:
                file.write("\nA later thought.\n")
        status, board = measure(blog)
    print(f"{size:,} posts: the board {board:.3f} s, status {status:.3f} s, ratio {board / status:.2f}")
    return board > status


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
