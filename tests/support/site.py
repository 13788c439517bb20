"""Posts as the publisher hands them to the site."""

from datetime import UTC, datetime
from io import BytesIO

from PIL import Image

from copydesk.config import Settings, Site
from copydesk.posts.covered import covered_files
from copydesk.posts.paths import find_posts
from copydesk.posts.post import read_post
from copydesk.posts.urls import url_path
from copydesk.repo.snapshot import BlobSnapshot, snapshot_at
from copydesk.site.build.builder import LivePost, outputs, render
from support.git import commit, repo_of

BASE = "https://blog.example/notes/"


def post(title="Tides", body="Low water at noon.", **fields):
    lines = "".join(f"{key}: {value}\n" for key, value in {"title": title, **fields}.items())
    return f"---\n{lines}---\n{body}\n"


def image(colour="navy", size=(40, 20), kind="PNG", **options):
    out = BytesIO()
    Image.new("RGB", size, colour).save(out, kind, **options)
    return out.getvalue()


class Blog:
    """A repository whose files are named from its `content` folder."""

    def __init__(self, root, files, **site):
        self.settings = Settings(site=Site(**site))
        self.repo = repo_of(root, _in_content(files))
        self.snapshot = snapshot_at(self.repo)

    def change(self, files):
        commit(self.repo.root, _in_content(files))
        self.snapshot = snapshot_at(self.repo)

    def posts(self, without=()):
        """Each post, by its slug, which is also its id."""
        found = find_posts(self.snapshot, self.settings)
        return {slug: self._published(slug, paths[0]) for slug, paths in found.items() if slug not in without}

    def outputs(self, without=()):
        return outputs(self.settings, BASE, list(self.posts(without).values()), self.snapshot)

    def files(self, without=()):
        return dict(render(self.outputs(without)))

    def _published(self, slug, path):
        read = read_post(self.snapshot, self.settings, path)
        blobs = {file: self.snapshot.blob(file) for file in covered_files(self.snapshot, self.settings, read)}
        date = read.date or datetime(2026, 1, 1, tzinfo=UTC)
        return LivePost(slug, path, BlobSnapshot(self.repo, blobs), date, url_path(self.settings, read))


def corpus_posts(corpus):
    folder = corpus / "posts"
    paths = sorted(path for path in folder.rglob("*") if path.suffix in (".md", ".markdown", ".mdx"))
    return {f"posts/{path.relative_to(folder)}": path.read_bytes() for path in paths}


def _in_content(files):
    return {f"content/{path}": content for path, content in files.items()}
