"""How much input Copydesk takes. Each limit lies well above real use."""

from copydesk.errors import BadInput

MB = 1024 * 1024

TEXT_BYTES = 2 * MB  # a post, share text, brief, entry or settings file
FILE_BYTES = 100 * MB  # an image or any other file that a post covers
IMAGE_PIXELS = 100_000_000
FEED_BYTES = 20 * MB  # a feed, an OPML list or a page that is read
REPLY_BYTES = 2 * MB  # a model's reply
NESTING = 40  # levels of YAML, TOML, JSON or Markdown
YAML_VALUES = 100_000  # counted with every alias spelt out


def refuse_above(limit: int, size: int, file: str) -> None:
    if size > limit:
        raise BadInput(
            f"the file is {size / MB:.1f} MB, and the limit is {limit // MB} MB",
            file=file,
            fix="Make it smaller, or host it elsewhere and link to it.",
        )
