"""Whether the site leaves a post out. When in doubt, it does not."""

import re

from copydesk.config import Settings
from copydesk.generators.site_config import BuildOptions
from copydesk.posts.frontmatter import Document
from copydesk.posts.paths import bundle_of, enclosing_bundle, section_of, slug_of
from copydesk.repo.snapshot import Snapshot


def hiding_of(
    settings: Settings, path: str, data: bytes, text: str, document: Document, options: BuildOptions
) -> tuple[str | None, str | None]:
    """What hides the post, or else why the generator's usual way would not."""
    generator = settings.generator
    if not generator.hides:
        return None, None
    if section_of(settings, path) and not generator.hides_in_sections:
        return None, "the generator hides only the posts of its blog"
    head = data.splitlines(keepends=True)[: document.body_line - 1] if b"\r" in data else []
    if settings.site.kind == "external" and any(line.endswith(b"\r") for line in head):
        return None, "its lines end in a carriage return alone"
    hidden_by = generator.hidden_by(path, text, document, options)
    return hidden_by, None if hidden_by else generator.cannot_hide(path, text, document, options)


def shown_with_bundle(snapshot: Snapshot, settings: Settings, path: str) -> str | None:
    """Why the files around a post keep its front matter from hiding all of it."""
    if outer := enclosing_bundle(snapshot, settings, path):
        return f"it is a part of the page of {outer}"
    served = settings.generator.serves_bundles
    bundle = bundle_of(settings, path) if served and re.match(served, path) else None
    files = (file for file in snapshot.under(bundle) if not slug_of(settings, file)) if bundle else ()
    return next((f"the site may serve {file} even so" for file in files), None)
