"""The promises, as a test can check them from outside.

Each version of a post or share text carries a mark, such as `alder text 7`. The checks read marks from the
site, the stand-in and the remote's files, and never ask Copydesk what it did.
"""

import hashlib
import re
from collections import Counter, defaultdict

import yaml

MARK = re.compile(r"([a-z]+) (?:text|share) \d+")


class Promises:
    """What people said yes to and what the remote was told, and what may therefore be public."""

    def __init__(self, world):
        self.world, self.linkedin = world, world.public.linkedin
        self.approved = {f"{name} {part}" for name in ("alder", "birch") for part in ("text 0", "share 500")}
        self.waivers, self.withdrawn = Counter(), set()  # by the post's name
        self.decisions, self.marks = {}, defaultdict(set)  # by id: the last pushed, and all it approved
        self.early_shares, self.live = [], self.pages()
        self.note_push()
        self.linkedin.meanwhile = self.watch

    def pages(self):
        found = {page.parent.name: page.read_text() for page in self.world.site.glob("posts/*/index.html")}
        return {slug: mark[0] for slug, page in found.items() if (mark := MARK.search(page))}

    def watch(self, request):
        if request.path == "/rest/posts":
            name, host = MARK.search(request.body.decode())[1], self.world.public.host
            files = (
                host.folder / path.strip("/") / "index.html" for path, status in host.log if status == 200
            )
            if not any(file.is_file() and f"{name} text" in file.read_text() for file in files):
                self.early_shares.append(name)

    def note_push(self):
        files, self.due, self.spoilt = self.world.pushed_files(), {}, set()
        entries = {path[17:-5]: yaml.safe_load(data) for path, data in files.items() if "/manifest/" in path}
        decided = defaultdict(set)
        for slug, entry in entries.items():
            post = files.get(f"content/posts/{slug}.md") or files.get(f"content/posts/{slug}/index.md")
            decided[entry["id"]] |= entry.keys() & {"approval", "withdrawal"}
            if approval := entry.get("approval"):
                hashes = {
                    path: hashlib.sha256(files.get(path, b"")).hexdigest() for path in approval["files"]
                }
                if (
                    hashes == approval["files"]
                    and post in map(files.get, hashes)
                    and self.names(slug, hashes)
                ):
                    self.due[slug] = (MARK.search(post.decode())[0], approval["audience"])
                    self.marks[entry["id"]].add(self.due[slug][0])
                else:
                    self.spoilt.add(slug)
        self.decisions |= {post_id: kinds for post_id, kinds in decided.items() if kinds}

    @staticmethod
    def names(slug, paths):
        return not {f"content/posts/{slug}.md", f"content/posts/{slug}/index.md"}.isdisjoint(paths)

    def shares(self):
        return Counter(MARK.search(share.text)[1] for share in self.linkedin.shares())

    def check(self):
        files = [file for file in self.world.site.rglob("*") if file.suffix in (".html", ".xml", ".json")]
        texts = [*(file.read_text() for file in files), *(share.text for share in self.linkedin.shares())]
        public = {mark[0] for text in texts for mark in MARK.finditer(text)}
        assert public <= self.approved, "text that nobody approved is public"
        assert self.early_shares == [], "a post was shared before its page was seen"
        assert all(times <= 1 + self.waivers[name] for name, times in self.shares().items()), "shared twice"
        assert all(len(share.comments) <= 1 for share in self.linkedin.shares()), "commented twice"
        assert self.pages() == self.live, "the site changed, and nobody published"

    def check_published(self, *, all_well):
        before, self.live = self.live, self.pages()
        gone = {mark.split()[0] for mark in before.values()} - {
            mark.split()[0] for mark in self.live.values()
        }
        assert gone <= self.withdrawn, "a page that nobody withdrew is gone"
        if not all_well:
            return
        standing = {
            m for one, kinds in self.decisions.items() if "approval" in kinds for m in self.marks[one]
        }
        assert set(self.live.values()) <= standing, "a withdrawn page is still up"
        for slug, (mark, audience) in self.due.items():
            assert self.live.get(slug) == mark, "all is said to be well, and an approved page is not up"
            assert self.shares()[mark.split()[0]] or not audience, "all is said to be well, with no share"
