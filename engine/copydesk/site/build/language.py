"""The language of a post, and the direction that it is written in."""

import re

_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}
# Each script's letters, and the languages that use it, the commonest first.
_SCRIPTS = {
    "\u3040-\u30ff\u3400-\u9fff": ("zh", "ja"),
    "\uac00-\ud7af": ("ko",),
    "\u0600-\u06ff": ("ar", "fa", "ur", "ps", "ckb", "sd", "ug"),
    "\u0590-\u05ff": ("he", "yi"),
    "\u0400-\u04ff": ("ru", "uk", "bg", "sr", "be", "mk", "kk", "mn"),
    "\u0370-\u03ff": ("el",),
    "\u0900-\u097f": ("hi", "mr", "ne"),
    "\u0980-\u09ff": ("bn", "as"),
    "\u0b80-\u0bff": ("ta",),
    "\u0e00-\u0e7f": ("th",),
}
# Letters that tell a language from the commonest one of its script.
_DISTINCTIVE = {
    "zh": ("ja", "[\u3040-\u30ff]"),
    "ar": ("fa", "[\u067e\u0686\u06af\u06cc]"),
    "ru": ("uk", "[їєґі]"),
}
_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*+`|https?://\S++|<[^<>]*+>", re.DOTALL)


def language_of(given: str | None, text: str, usual: str) -> str:
    """The language that a post names; else the site's `usual` one, unless the script rules that out."""
    if given and re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", given):
        return given.replace("_", "-")
    sample = _NOT_PROSE.sub("", text[:6000])
    if not sample.isascii():
        latin = len(re.findall("[A-Za-z]", sample))
        for letters, languages in _SCRIPTS.items():
            # Technical prose in any script is full of Latin names.
            if 2 * len(re.findall(f"[{letters}]", sample)) > latin:
                other, distinctive = _DISTINCTIVE.get(languages[0], ("", "(?!)"))
                guess = other if len(re.findall(distinctive, sample)) > 1 else languages[0]
                return usual if _primary(usual) in languages else guess
    if direction_of(usual) == "rtl" and len(sample) > 200:
        return "und"
    return usual


def direction_of(language: str) -> str:
    return "rtl" if _primary(language) in _RIGHT_TO_LEFT else "ltr"


def _primary(language: str) -> str:
    return re.split("[-_]", language.lower())[0]
