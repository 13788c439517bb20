"""The least that makes a site each generator's, with one live post. Nothing builds them."""

from support.blog import post_text
from support.existing import live_site

KELP = post_text("Kelp")

HUGO = {"hugo.toml": 'baseURL = "URL"\n', "content/posts/kelp/index.md": KELP}
JEKYLL = {"_config.yml": 'url: "URL"\n', "_posts/2021-03-04-kelp.md": KELP}
HEXO = {"_config.yml": 'url: "URL"\nsource_dir: source\n', "source/_posts/kelp.md": KELP}
ELEVENTY = {".eleventy.js": "module.exports = () => {}", "posts/kelp.md": KELP}
ZOLA = {"config.toml": 'base_url = "URL"\n', "content/blog/kelp.md": KELP}
MKDOCS = {"mkdocs.yml": 'site_url: "URL"\nplugins:\n- blog\n', "docs/blog/posts/kelp.md": KELP}
PELICAN = {"pelicanconf.py": 'SITEURL = "URL"\n', "content/kelp.md": KELP}


def adopted(folder, files):
    blog = live_site(folder, files)
    blog.ok("init")
    return blog
