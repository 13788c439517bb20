"""Signs that a page still shows an earlier version of a text that its post includes."""

from collections.abc import Iterator

from copydesk.posts.includes import included_files
from copydesk.posts.paths import markup_extension
from copydesk.site.verify.expected_text import ExpectedText
from copydesk.site.verify.html_text import letters

_SHORTEST = 12  # letters; a shorter passage may be the theme's own


def outdated_passages(shown: str, new: ExpectedText, old: ExpectedText) -> Iterator[str]:
    """`shown` is the page's letters. A template may take only a part of a file, so none of it is required."""
    settings = new.settings
    for path in sorted(included_files(new.files, settings, new.post.path)):
        if old.files.blob(path) in (None, new.files.blob(path)) or not markup_extension(settings, path):
            continue
        now, before = (_passages(ExpectedText(settings, version.files, path)) for version in (new, old))
        kept = "".join([*now, letters(new.text)])
        added = now.keys() - before.keys()
        if added and all(key in shown for key in added):
            continue
        yield from (passage for key, passage in before.items() if key in shown and key not in kept)
        # The page has all of the old text, so it takes the whole file.
        if before and all(key in shown for key in before):
            yield from (passage for key, passage in now.items() if key not in shown)


def _passages(text: ExpectedText) -> dict[str, str]:
    return {key: run for run in text.required if len(key := letters(run)) >= _SHORTEST}
