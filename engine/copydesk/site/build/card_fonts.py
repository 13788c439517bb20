"""The font for each character of a title card: the bundled one, or else one of the machine's."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import regex
from PIL import Image, ImageDraw, ImageFont, features

from copydesk.errors import Held

_EMOJI = regex.compile(r"[\p{Emoji_Presentation}\ufe0f\u20e3]")
_CJK = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\uff00-\uffef]")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
# Each of these stands alone and runs from left to right, so the basic layout sets it correctly.
_UNSHAPED = regex.compile(r"[\p{Latin}\p{Greek}\p{Cyrillic}\p{Common}\p{Han}\p{Hira}\p{Kana}\p{Hang}]\ufe0f?")
# A Chinese character has one code, and a form for each of these places.
_REGIONS = {"ja": "JP", "ko": "KR", "zh-tw": "TC", "zh-hant": "TC", "zh-hk": "TC", "zh": "SC"}
_ODD_STYLE = re.compile("italic|oblique|mono|condensed|display|nastaliq|rashi|thin|light|black|extra|semi")
_PROBE_SIZES = (24, 109, 160)  # Noto's and Apple's emoji are pictures, which open only at their own size


class Face(NamedTuple):
    path: Path
    number: int = 0  # in a file that holds several
    is_shaped: bool = False
    only_size: int | None = None

    @property
    def is_emoji(self) -> bool:
        return _is_named_for("emoji", self.path)

    def font(self, size: int) -> ImageFont.FreeTypeFont:
        return _font(self, self.only_size or size)


BUNDLED = Face(Path(__file__).parent / "fonts" / "NotoSerif-Bold.ttf")


def can_shape() -> bool:
    return bool(features.check("raqm"))


def faces_for(text: str, language: str) -> dict[str, Face]:
    """By each character, with its marks. Raises Held rather than leave one out, or set it wrongly."""
    scripts: dict[str, list[str]] = {}
    faces = {}
    for letter in dict.fromkeys([*regex.findall(r"\X", text), " ", "…"]):
        is_simple = _UNSHAPED.fullmatch(letter) and unicodedata.bidirectional(letter[0]) not in ("R", "AL")
        if not (is_simple or can_shape()):
            fix = "Install FriBiDi (Debian's libfribidi0, Homebrew's fribidi)"
            raise Held(f"Pillow cannot shape “{letter}” on this machine", fix=fix)
        if not _EMOJI.search(letter) and _sets(BUNDLED, letter):
            faces[letter] = BUNDLED._replace(is_shaped=not is_simple)
        else:
            scripts.setdefault(_script(letter), []).append(letter)
    for script, letters in scripts.items():
        # Letters join only within one font.
        for_all = _machine_face(script, letters, language)
        for letter in letters:
            if not (face := for_all or _machine_face(script, [letter], language)):
                codes = " ".join(f"U+{ord(char):04X}" for char in letter)
                fix = "Install a font that has it, such as one of Noto's"
                raise Held(f"no font on this machine has “{letter}” ({codes})", fix=fix)
            faces[letter] = face
    return faces


def font_folders() -> list[Path]:
    home, given = Path.home(), os.environ.get
    shared = (given("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    data = [given("XDG_DATA_HOME") or home / ".local/share", *shared, given("WINDIR") or home]
    apple = [Path(top, "Library/Fonts") for top in (home, "/", "/System")]
    return [*(Path(folder, "fonts") for folder in data), home / ".fonts", *apple]


def _script(letter: str) -> str:
    """As a font's file would name it."""
    if _EMOJI.search(letter):
        return "emoji"
    return "cjk" if _CJK.match(letter) else unicodedata.name(letter[0], "").partition(" ")[0].lower()


def _is_named_for(script: str, path: Path) -> bool:
    return script in path.stem.lower().replace("seguiemj", "emoji")


def _machine_face(script: str, letters: list[str], language: str) -> Face | None:
    def unlike_bundled(path: Path) -> tuple[object, ...]:
        name = path.stem.lower()
        is_serif = "serif" in name or "naskh" in name
        is_odd = bool(_ODD_STYLE.search(name))
        return not _is_named_for(script, path), is_odd, "bold" not in name, not is_serif, len(name)

    region = next((code for tag, code in _REGIONS.items() if language.lower().startswith(tag)), "JP")
    for path in sorted(_font_files(*font_folders()), key=unlike_bundled):
        for face in sorted(_faces_in(path), key=lambda face: region not in str(face.font(24).getname())):
            with suppress(OSError):  # a damaged font
                if all(_sets(face, letter) for letter in letters):
                    return face
    return None


@cache
def _font_files(*folders: Path) -> list[Path]:
    found = (path for folder in folders for path in folder.rglob("*.[ot]t[fc]"))
    # Apple's Last Resort has a placeholder for every character.
    return sorted(path for path in found if "lastresort" not in path.name.lower())


def _faces_in(path: Path) -> Iterator[Face]:
    for number in range(16 if path.suffix == ".ttc" else 1):
        for size in _PROBE_SIZES:
            with suppress(OSError):
                face = Face(path, number, can_shape(), None if size == 24 else size)
                face.font(size)
                yield face
                break


def _sets(face: Face, letter: str) -> bool:
    chars = _INVISIBLE.sub("", letter).strip()
    # What a private or unassigned code looks like is up to each font.
    if any(unicodedata.category(char) == "Co" or not _has_glyph(face, char) for char in chars):
        return False
    # A font that lacks a flag or a joined emoji shows its parts, which mean something else.
    font = face.font(24)
    return not _EMOJI.search(letter) or font.getlength(letter.removesuffix("\ufe0f")) < 1.6 * font.size


def _has_glyph(face: Face, char: str) -> bool:
    face = face._replace(is_shaped=False)
    return _drawn(face, char) not in (_drawn(face, "\U0010ffff"), _drawn(face, ""))


@cache
def _drawn(face: Face, char: str) -> int:
    font = face.font(24)
    sheet = Image.new("RGBA", (2 * int(font.size),) * 2)
    ImageDraw.Draw(sheet).text(
        (font.size * 0.7, font.size * 1.3), char, "white", font, "ls", embedded_color=True
    )
    return hash(sheet.tobytes())


@cache
def _font(face: Face, size: int) -> ImageFont.FreeTypeFont:
    layout = ImageFont.Layout.RAQM if face.is_shaped else ImageFont.Layout.BASIC
    return ImageFont.FreeTypeFont(face.path, size, face.number, layout_engine=layout)
