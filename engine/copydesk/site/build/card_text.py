"""One text of a title card: where it may break, and its lines in several fonts and both directions."""

import unicodedata
from itertools import accumulate, groupby

import regex
from bidi import algorithm
from PIL import Image, ImageDraw

from copydesk.site.build.card_fonts import BUNDLED, Face, faces_for

_LONGEST = 400
# Controls and soft hyphens. Joiners stay, since they decide what Persian and emoji look like.
_UNPRINTED = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]")
# Chinese breaks between any two characters, and Japanese best after a particle or an ending.
_CHINESE_BREAK = r"(?<=[\p{Han}，。、：；！？」』）》])(?=[\p{Han}「『（《])"
_JAPANESE_BREAK = r"(?<=[\p{Hira}。、：！？」』）・])(?=[\p{Han}\p{Kana}A-Za-z「『（])|(?<=[。、])(?=\w)"


class Lettering:
    """Raises Held for a text that this machine cannot set faithfully."""

    def __init__(self, text: str, language: str) -> None:
        text = _UNPRINTED.sub("", " ".join(text.split()))
        # A mark with no letter before it would join whichever space or letter a line break left there.
        text = regex.sub(r"(?<![^ ])[\p{GCB=Extend}\p{M}\u200d]+", "", text)
        self.text = " ".join(unicodedata.normalize("NFC", text)[:_LONGEST].split())
        self.faces = faces_for(self.text, language)
        # Other scripts are taller than Latin, or fill their whole square.
        self.leading = (
            1.22 if all(f.path == BUNDLED.path or f.is_emoji for f in self.faces.values()) else 1.45
        )
        breaks = _JAPANESE_BREAK if regex.search(r"\p{Hira}", self.text) else _CHINESE_BREAK
        self.words = regex.split(f"(?<= )|{breaks}", self.text)
        kinds = [kind for kind in map(unicodedata.bidirectional, self.text) if kind in ("L", "R", "AL")]
        self.is_rtl = bool(kinds) and (kinds[0] != "L" or 2 * kinds.count("L") < len(kinds))

    def width(self, line: str, size: int) -> float:
        return sum(_width(*run, size) for run in self._runs(line))

    def draw(self, card: Image.Image, line: str, left: float, baseline: float, size: int, ink: str) -> None:
        for text, face, direction in self._runs(line):
            font = face.font(size)
            if face.only_size:
                sheet = Image.new(
                    "RGBA", (round(font.getlength(text, direction=direction)), 2 * face.only_size)
                )
                at = (0, 1.25 * face.only_size)
                ImageDraw.Draw(sheet).text(
                    at, text, ink, font, "ls", direction=direction, embedded_color=True
                )
                sheet = sheet.resize((round(_width(text, face, direction, size)), round(2 * 0.85 * size)))
                card.paste(sheet, (round(left), round(baseline - 1.1 * size)), sheet)
            else:
                ImageDraw.Draw(card).text(
                    (left, baseline), text, ink, font, "ls", direction=direction, embedded_color=face.is_emoji
                )
            left += _width(text, face, direction, size)

    def _runs(self, line: str) -> list[tuple[str, Face, str | None]]:
        """From left to right. Pillow shapes and orders the letters of one font, and knows of no second."""
        letters, levels = regex.findall(r"\X", line), _levels(line, self.is_rtl)
        starts = accumulate(map(len, letters), initial=0)
        marked = [
            (levels[at], self.faces.get(letter, BUNDLED), letter)
            for at, letter in zip(starts, letters, strict=False)
        ]
        groups = (list(group) for _, group in groupby(marked, lambda one: one[:2]))
        runs = [(group[0][0], group[0][1], "".join(one[2] for one in group)) for group in groups]
        for level in range(max(levels, default=0), 0, -1):
            runs = _reversed_from(level, runs)
        return [_run(text, face, level % 2 == 1) for level, face, text in runs]


def _reversed_from(level: int, runs: list[tuple[int, Face, str]]) -> list[tuple[int, Face, str]]:
    parts = groupby(runs, lambda run: run[0] >= level)
    return [run for is_deep, part in parts for run in list(part)[:: -1 if is_deep else 1]]


def _run(text: str, face: Face, is_rtl: bool) -> tuple[str, Face, str | None]:
    if face.is_shaped or is_rtl:
        return text, face._replace(is_shaped=True), "rtl" if is_rtl else "ltr"
    return text.replace("\ufe0f", ""), face, None


def _width(text: str, face: Face, direction: str | None, size: int) -> float:
    scale = 0.85 * size / face.only_size if face.only_size else 1
    return face.font(size).getlength(text, direction=direction) * scale


def _levels(line: str, is_rtl: bool) -> list[int]:
    """Each character's level in Unicode's bidirectional algorithm. An odd one runs from right to left."""
    if not is_rtl and not regex.search(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]", line):
        return [0] * len(line)
    state = algorithm.get_empty_storage() | {"base_level": int(is_rtl), "base_dir": "LR"[is_rtl]}
    # The library would drop a joiner, so a mark stands in for it.
    algorithm.get_embedding_levels(regex.sub(r"\p{Bidi_Class=BN}", "\u0300", line), state)
    for step in (
        algorithm.explicit_embed_and_overrides,
        algorithm.resolve_weak_types,
        algorithm.resolve_neutral_types,
        algorithm.resolve_implicit_levels,
    ):
        step(state, False)
    levels = [char["level"] for char in state["chars"]]
    # It also predates the rule that two brackets face the same way.
    for pair in regex.finditer(r"\([^()]+\)|\[[^\[\]]+\]", line):
        levels[pair.start()] = levels[pair.end() - 1] = min(levels[pair.start() : pair.end() - 1])
    return levels
