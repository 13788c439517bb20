"""A site that was live before Copydesk, with a remote and a host that builds it with the real generator."""

import json
import subprocess

from support.blog import Blog, post_text
from support.git import git, repo_of

HUGO = {
    "hugo.toml": (
        'baseURL = "URL"\ndisableKinds = ["taxonomy", "term", "rss", "sitemap"]\n'
        '[permalinks]\nposts = "/:year/:slug/"\n'
    ),
    "layouts/_default/single.html": (
        "<html><title>{{ .Title }}</title><nav>Home</nav><h1>{{ .Title }}</h1>{{ .Content }}</html>"
    ),
    "content/posts/_index.md": "---\ntitle: Posts\n---\n",
    "content/posts/kelp.md": post_text("Kelp", "It's brown -- and tall. TODO: measure.", date="2021-03-04"),
    "content/posts/eels/index.md": '+++\ntitle = "Eels"\ndate = 2022-05-06\n+++\n\nThey travel far.\n',
    "content/posts/someday.md": post_text("Someday", draft="true"),
}
JEKYLL = {
    "_config.yml": 'url: "URL"\ntimezone: UTC\npermalink: /:year/:title/\n',
    "_layouts/post.html": "<html><nav>Home</nav><h1>{{ page.title }}</h1>{{ content }}</html>",
    "_posts/2021-03-04-kelp.md": post_text("Kelp", "It's brown -- and tall. TODO: measure.", layout="post"),
    "_posts/2022-05-06-eels.md": post_text("Eels", "They travel far.", layout="post"),
    "_posts/2020-01-01-someday.md": post_text("Someday", published="false"),
}


def live_site(folder, files=HUGO, url="https://sea.example/", below=""):
    """A clone whose `main` is pushed to `remote.git` beside it. Copydesk has not been near it."""
    blog = Blog(folder / "site")
    repo_of(blog.root, {below + path: text.replace('"URL"', f'"{url}"') for path, text in files.items()})
    git(folder, "init", "--quiet", "--bare", "--template=", "remote.git")
    blog.git("remote", "add", "origin", folder / "remote.git")
    blog.git("push", "--quiet", "--set-upstream", "origin", "main")
    return blog


def build(folder, command, into):
    """What a host does after a push."""
    checkout = folder / "host"
    if not checkout.exists():
        git(folder, "clone", "--quiet", "remote.git", checkout)
    git(checkout, "pull", "--quiet")
    subprocess.run([*command, "--destination", into], cwd=checkout, check=True, capture_output=True)


def refused(site, base="HEAD^"):
    """The slugs that the gate refuses in the commits since `base`."""
    posts = json.loads(site.run("gate", "--json", base).stdout)["posts"]
    return {post["slug"] for post in posts if not post["passed"]}
