"""A cover for a post that has none: its title, set beside a pattern of tiles."""

import hashlib
import unicodedata
from functools import cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageFont

WIDTH, HEIGHT = 1200, 627

_FONT = Path(__file__).parent / "fonts" / "NotoSerif-Bold.ttf"
_TILE = HEIGHT // 4 + 1
_MARGIN = 72
_TEXT_WIDTH = WIDTH - 2 * _TILE - _MARGIN - 56
_TITLE_TOP, _TITLE_HEIGHT = 64, 410
_LEADING = 1.22
_LONGEST = 400
# The background, the text, and three colours for the tiles.
_PALETTES = (
    ("#14293d", "#f7f2e8", "#e9a23b", "#3c7a89", "#21425f"),
    ("#17332c", "#f4f1e4", "#e3b75a", "#6c9a7b", "#245044"),
    ("#2e1f36", "#f8f0ea", "#ee8a6c", "#8a6396", "#483154"),
    ("#f6f0e4", "#22262b", "#c4502f", "#27505f", "#e4d5b7"),
    ("#22252b", "#f5f3ee", "#ef7b55", "#7d97a8", "#383e48"),
    ("#eef1ec", "#182c33", "#1f6f6b", "#e0a23a", "#cbdad2"),
)


def title_card(title: str, site_title: str, seed: str) -> bytes:
    """A PNG. The seed picks the colours and the pattern; a title that the font cannot set is left out."""
    noise = hashlib.shake_128(seed.encode(errors="replace")).digest(128)
    background, ink, *colours = _PALETTES[noise[0] % len(_PALETTES)]
    words = _drawable(title)
    card = _tiles(noise[1:], 2 if words else 8, background, colours)
    if words:
        draw = ImageDraw.Draw(card)
        size, lines = _fitted(words)
        top = _TITLE_TOP + (_TITLE_HEIGHT - len(lines) * size * _LEADING) / 2
        for number, line in enumerate(lines):
            draw.text((_MARGIN, top + (number * _LEADING + 0.95) * size), line, ink, _font(size), "ls")
        if name := _drawable(site_title):
            draw.rectangle((_MARGIN, 508, _MARGIN + 56, 513), colours[0])
            draw.text((_MARGIN, 560), _cut(_wrapped(name, 28), 1, 28)[0], ink, _font(28), "ls")
    out = BytesIO()
    _in_palette(card, background, ink, colours).save(out, "PNG")
    return out.getvalue()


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


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    # The basic layout is the one that every installation of Pillow has.
    return ImageFont.truetype(_FONT, size, layout_engine=ImageFont.Layout.BASIC)


def _drawable(text: str) -> str:
    """The text without its emoji; nothing if the font lacks a character that carries meaning."""
    text = unicodedata.normalize("NFC", " ".join(text.replace("→", "–").split()))[:_LONGEST]
    missing = {char for char in set(text) if unicodedata.category(char)[0] == "C" or not _has_glyph(char)}
    if any(unicodedata.category(char).startswith(("L", "N", "P", "Sm", "Sc")) for char in missing):
        return ""
    return " ".join("".join(char for char in text if char not in missing).split())


def _has_glyph(char: str) -> bool:
    return _drawn(char) != _drawn("\U0010ffff")


@cache
def _drawn(char: str) -> bytes:
    sheet = Image.new("L", (48, 48))
    ImageDraw.Draw(sheet).text((12, 6), char, 255, _font(24))
    return sheet.tobytes()


def _fitted(title: str) -> tuple[int, list[str]]:
    """The largest type that holds the title without breaking a word, or else the smallest, cut short."""
    for size in (84, 74, 66, 58, 52, 46, 42):
        lines, most = _wrapped(title, size), int(_TITLE_HEIGHT / (size * _LEADING))
        if len(lines) <= most and " ".join(lines) == title:
            # The narrowest measure that needs no more lines leaves no word alone on the last one.
            tries = (_wrapped(title, size, width) for width in range(_TEXT_WIDTH // 2, _TEXT_WIDTH, 40))
            return size, next((t for t in tries if len(t) == len(lines) and " ".join(t) == title), lines)
    return size, _cut(lines, most, size)


def _wrapped(text: str, size: int, width: int = _TEXT_WIDTH) -> list[str]:
    lines = [""]
    for word in text.split():
        if _font(size).getlength(joined := f"{lines[-1]} {word}".lstrip()) <= width:
            lines[-1] = joined
            continue
        lines.append("")
        for char in word:
            if _font(size).getlength(lines[-1] + char) > width:
                lines.append("")
            lines[-1] += char
    return [line for line in lines if line]


def _cut(lines: list[str], most: int, size: int) -> list[str]:
    if len(lines) <= most:
        return lines
    last = lines[most - 1]
    while _font(size).getlength(f"{last}…") > _TEXT_WIDTH:
        last = last.rpartition(" ")[0] or last[:-1]
    return [*lines[: most - 1], f"{last.rstrip(' ,;:.')}…"]
