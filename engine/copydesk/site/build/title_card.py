"""A cover for a post that has none: its title, set beside a pattern of tiles."""

import hashlib
from contextlib import suppress
from io import BytesIO

import regex
from PIL import Image, ImageColor, ImageDraw

from copydesk.errors import Held
from copydesk.site.build.card_text import Lettering

WIDTH, HEIGHT = 1200, 627

_TILE = HEIGHT // 4 + 1
_MARGIN = 72
_TEXT_WIDTH = WIDTH - 2 * _TILE - _MARGIN - 56
_TITLE_TOP, _TITLE_HEIGHT = 64, 410
# The background, the text, and three colours for the tiles.
_PALETTES = (
    ("#14293d", "#f7f2e8", "#e9a23b", "#3c7a89", "#21425f"),
    ("#17332c", "#f4f1e4", "#e3b75a", "#6c9a7b", "#245044"),
    ("#2e1f36", "#f8f0ea", "#ee8a6c", "#8a6396", "#483154"),
    ("#f6f0e4", "#22262b", "#c4502f", "#27505f", "#e4d5b7"),
    ("#22252b", "#f5f3ee", "#ef7b55", "#7d97a8", "#383e48"),
    ("#eef1ec", "#182c33", "#1f6f6b", "#e0a23a", "#cbdad2"),
)


def title_card(title: str, site_title: str, seed: str, language: str = "") -> bytes:
    """A PNG. The seed picks the colours and the pattern. A text that cannot be set is left out whole."""
    noise = hashlib.shake_128(seed.encode(errors="replace")).digest(128)
    background, ink, *colours = _PALETTES[noise[0] % len(_PALETTES)]
    words, name = _lettering(title, language), _lettering(site_title, language)
    card = _tiles(noise[1:], 2 if words else 8, background, colours)
    if words:
        card = card.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if words.is_rtl else card

        def left(width: float) -> float:
            return WIDTH - _MARGIN - width if words.is_rtl else _MARGIN

        size, lines = _fitted(words)
        top = _TITLE_TOP + (_TITLE_HEIGHT - len(lines) * size * words.leading) / 2
        for number, line in enumerate(lines):
            baseline = top + (number * words.leading + 0.95) * size
            words.draw(card, line, left(words.width(line, size)), baseline, size, ink)
        if name:
            ImageDraw.Draw(card).rectangle((left(56), 508, left(56) + 56, 513), colours[0])
            line = _cut(name, _wrapped(name, 28), 1, 28)[0]
            name.draw(card, line, left(name.width(line, 28)), 560, 28, ink)
    has_emoji = any(face.is_emoji for text in (words, name) if text for face in text.faces.values())
    out = BytesIO()
    (card if has_emoji else _in_palette(card, background, ink, colours)).save(out, "PNG")
    return out.getvalue()


def left_off(title: str, site_title: str) -> str | None:
    """What this machine cannot put on the card, why, and what to do."""
    for what, text in (("its title", title), ("the site's title", site_title)):
        try:
            Lettering(text, "")
        except Held as error:
            again = "remove the cover and its line in the post, and run `copydesk advance` again"
            return (
                f"the cover lacks {what}: {error.cause}. {error.fix}, {again}; or use a picture of your own"
            )
    return None


def _lettering(text: str, language: str) -> Lettering | None:
    with suppress(Held):
        lettering = Lettering(text, language)
        return lettering if lettering.text else None
    return None


def _tiles(noise: bytes, columns: int, background: str, colours: list[str]) -> Image.Image:
    """Pillow draws jagged curves, so each tile is drawn large and then reduced."""
    card = Image.new("RGB", (WIDTH, HEIGHT), background)
    side = 3 * _TILE
    for number in range(4 * columns):
        shape, turn, paint = noise[3 * number : 3 * number + 3]
        tile = Image.new("RGB", (side, side), colours[2] if (number + number // 4) % 2 else background)
        draw, colour = ImageDraw.Draw(tile), colours[paint % 2]
        if shape % 5 < 3:
            draw.ellipse((-side, -side, side, side), colour)
            if shape % 5 == 2:
                draw.ellipse((-side // 2, -side // 2, side // 2, side // 2), colours[1 - paint % 2])
        elif shape % 5 == 3:
            draw.ellipse((side // 4, side // 4, 3 * side // 4, 3 * side // 4), colour)
        else:
            draw.ellipse((0, -side // 2, side, side // 2), colour)
        card.paste(tile.reduce(3).rotate(90 * turn), (WIDTH - (number // 4 + 1) * _TILE, number % 4 * _TILE))
    return card


def _in_palette(card: Image.Image, background: str, ink: str, colours: list[str]) -> Image.Image:
    """The card's five colours and their blends: a third of the size, with no banding."""
    five = [ImageColor.getrgb(colour) for colour in (background, ink, *colours)]
    pairs = [(one, other) for at, one in enumerate(five) for other in five[at + 1 :]]
    blends = [a + (b - a) * step // 15 for p in pairs for step in range(16) for a, b in zip(*p, strict=True)]
    palette = Image.new("P", (1, 1))
    palette.putpalette(blends)
    return card.quantize(palette=palette, dither=Image.Dither.NONE)


def _fitted(title: Lettering) -> tuple[int, list[str]]:
    """The largest type that holds the title without breaking a word, or else the smallest, cut short."""
    for size in (84, 74, 66, 58, 52, 46, 42):
        lines, most = _wrapped(title, size), int(_TITLE_HEIGHT / (size * title.leading))
        widest = max(title.width(word.strip(), size) for word in title.words)
        if len(lines) <= most and widest <= _TEXT_WIDTH:
            # The narrowest measure that needs no more lines leaves no word alone on the last one.
            widths = (width for width in range(_TEXT_WIDTH // 2, _TEXT_WIDTH, 40) if width >= widest)
            tries = (_wrapped(title, size, width) for width in widths)
            return size, next((tried for tried in tries if len(tried) == len(lines)), lines)
    return size, _cut(title, lines, most, size)


def _wrapped(text: Lettering, size: int, width: int = _TEXT_WIDTH) -> list[str]:
    lines = [""]
    for word in text.words:
        if text.width((lines[-1] + word).strip(), size) <= width:
            lines[-1] += word
            continue
        lines.append("")
        for letter in regex.findall(r"\X", word):
            if text.width((lines[-1] + letter).strip(), size) > width:
                lines.append("")
            lines[-1] += letter
    return [line.strip() for line in lines if line.strip()]


def _cut(text: Lettering, lines: list[str], most: int, size: int) -> list[str]:
    if len(lines) <= most:
        return lines
    last = lines[most - 1]
    while text.width(f"{last}…", size) > _TEXT_WIDTH:
        last = last.rpartition(" ")[0] or regex.sub(r"\X$", "", last)
    return [*lines[: most - 1], f"{last.rstrip(' ,;:.')}…"]
