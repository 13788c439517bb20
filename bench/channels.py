"""Times `publish` of one post to five channels and to one, when every request takes 300 ms.

`make bench-channels` runs it. The stand-ins are those of the tests. It exits 1 if a limit is missed.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from copydesk.net import loopback
from support.blog import COPYDESK, public_setup
from support.networks import ARTICLES, Network

DELAY, LIMIT, ROUNDS = 0.3, 1.5, 7
SLACKS = tuple(f"slack-{number}" for number in range(5))
# Mastodon needs the most requests of these five.
PAIRS = {
    "five kinds, beside Mastodon alone": (
        ("mastodon", "bluesky", "devto", "buttondown", "discord"),
        ("mastodon",),
    ),
    "five Slack webhooks, beside one": (SLACKS, SLACKS[:1]),
}


def publish(blog, networks, names, slug):
    texts = (name for name in names if networks[name].kind not in ARTICLES)
    blog.write({f"content/shares/{name}/{slug}.txt": f"On {slug}." for name in texts})
    blog.ok("approve", blog.draft(slug), "--yes", *(f"--channel={name}" for name in names))
    blog.git("push", "--no-verify")
    start = time.perf_counter()
    subprocess.run([*COPYDESK, "publish"], cwd=blog.root, check=True, capture_output=True)
    seconds = time.perf_counter() - start
    assert all(networks[name].seen()[-1] == networks[name].expected(slug)[0] for name in names)
    return seconds


def measure(folder, stack):
    blog = stack.enter_context(public_setup(folder)).blog
    networks = {
        name: Network(name.partition("-")[0], folder / name) for five, _ in PAIRS.values() for name in five
    }
    for name, network in networks.items():
        network.account = name if name in SLACKS else network.account
        network.meanwhile = lambda request: time.sleep(DELAY)
        network.url = stack.enter_context(loopback.serving(network))
        os.environ.update(network.variables(name))
    channels = {name: {"kind": one.kind, "account": one.account} for name, one in networks.items()}
    blog.configure(linkedin={"mode": "off"}, channels=channels)
    times = defaultdict(list)
    for number in range(ROUNDS):
        for place, names in enumerate(names for pair in PAIRS.values() for names in pair):
            times[names].append(publish(blog, networks, names, f"post-{number}-{place}"))
    return {names: statistics.median(seconds) for names, seconds in times.items()}


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder, ".gitconfig").write_text(
            "[user]\nname = Bench\nemail = bench@blog.example\n[init]\ndefaultBranch = main\n"
        )
        os.environ.update(HOME=folder, XDG_CONFIG_HOME=folder, GIT_CONFIG_NOSYSTEM="1")
        before, medians = os.getloadavg()[0], measure(Path(folder), stack)
    ratios = {title: medians[five] / medians[one] for title, (five, one) in PAIRS.items()}
    for title, (five, one) in PAIRS.items():
        print(
            f"{title}: {medians[five]:.2f} s and {medians[one]:.2f} s, ratio {ratios[title]:.2f} of {LIMIT}"
        )
    print(f"Load on {os.cpu_count()} cores: {before:.1f} before, {os.getloadavg()[0]:.1f} after")
    return max(ratios.values()) > LIMIT


if __name__ == "__main__":
    sys.exit(main())
