"""What Copydesk knows of each site generator: one module each, with a subclass of `base.Generator`."""

from functools import cache
from importlib import import_module
from typing import Literal

from copydesk.generators.base import Generator

# The values of `site.generator`. Where a folder fits two generators equally well, `init` takes the earlier.
GeneratorName = Literal[
    "hugo", "jekyll", "zola", "astro", "eleventy", "hexo", "docusaurus", "mkdocs", "pelican"
]


@cache
def load(name: GeneratorName | Literal["builtin", "unknown"]) -> Generator:
    """Import that module alone, so that hooks stay quick. Its class has the same name, in any letter case."""
    classes = {key.lower(): value for key, value in vars(import_module(f"{__name__}.{name}")).items()}
    generator: Generator = classes[name]()
    return generator
