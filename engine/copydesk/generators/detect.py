"""Finding the folders of a repository that hold a generator's site."""

import re
from collections.abc import Iterator
from typing import get_args

from copydesk.generators import GeneratorName, load
from copydesk.generators.site_config import FileTree, SiteFolder

# Folders whose sites and posts are not the blog's own.
FOREIGN = re.compile(
    r"(^|/)(\.[^/]+|themes|node_modules|vendor|examples?|exampleSite|tests?|fixtures|_site|_desk)/"
)
_DEEPEST_ROOT = 2


def find_sites(snapshot: FileTree, near: str) -> Iterator[tuple[GeneratorName, SiteFolder, str]]:
    """Each site's generator, folder and settings file. A deep folder counts only if it is `near`."""
    files = [path for path in snapshot.under(".") if not FOREIGN.search(path)]
    generators = {name: load(name) for name in get_args(GeneratorName)}
    for name, generator in generators.items():
        for marker in generator.markers:
            for path in (path for path in files if path == marker or path.endswith(f"/{marker}")):
                folder = SiteFolder(snapshot, path.removesuffix(marker).rstrip("/") or ".")
                is_in_reach = folder.root.count("/") < _DEEPEST_ROOT or folder.root == near
                if is_in_reach and generator.recognises(folder, marker):
                    yield name, folder, marker
    for name, generator in generators.items():
        if generator.marker_folder and snapshot.under(generator.marker_folder):
            yield name, SiteFolder(snapshot, "."), generator.markers[0]
