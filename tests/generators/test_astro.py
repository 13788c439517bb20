"""The gate and the addresses, beside what Astro builds."""

from support.real_sites import Recipe, check_every_spelling, installed
from support.spellings import page, sample

pytestmark = installed("astro")

CONFIG = """import mdx from '@astrojs/mdx';
import sitemap from '@astrojs/sitemap';
export default {site: 'https://sea.example', cacheDir: '../cache', integrations: [mdx(), sitemap()]};
"""
COLLECTION = """import {defineCollection} from 'astro:content';
import {glob} from 'astro/loaders';
const loader = glob({base: './src/content/blog', pattern: '**/*.{md,mdx,markdown,mdown,mkd,mkdn,mdwn}'});
export const collections = {blog: defineCollection({loader})};
"""
PAGE = """---
import {getCollection, render} from 'astro:content';
export async function getStaticPaths() {
  return (await getCollection('blog')).map((post) => ({params: {slug: post.id}, props: post}));
}
const {Content} = await render(Astro.props);
---
<h1>{Astro.props.data.title}</h1><Content />
"""
FEED = """import rss from '@astrojs/rss';
import {getCollection} from 'astro:content';
export async function GET({site}) {
  const posts = await getCollection('blog');
  const items = posts.map(({id, data, body}) => ({title: data.title, link: `/blog/${id}/`, content: body}));
  return rss({title: 'Sea', description: 'Sea', site, items});
}
"""

ASTRO = Recipe(
    command=["node_modules/.bin/astro", "build", "--outDir", "OUT"],
    packages="astro",
    files={
        "package.json": '{"type": "module"}',
        "astro.config.mjs": CONFIG,
        "src/content.config.js": COLLECTION,
        "src/pages/blog/[...slug].astro": PAGE,
        "src/pages/rss.xml.js": FEED,
    },
    folder="src/content/blog",
    posts={
        "plain.md": "",
        "Mixed Case & v1.2_b.mdx": "",
        "slugged.md": "slug: sea/My_Name",
        "bundle/index.md": "",
        "Sea Life/2025-01-02-привет.md": "",
        "_under.md": "",
    },
    hides=[],
    seems_to_hide=["draft: true"],
)


def test_nothing_that_passes_the_gate_is_built(tmp_path):
    check_every_spelling(tmp_path, ASTRO, [sample("index.md", {"src/content/blog/index.md": page()})])
