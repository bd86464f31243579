"""The digits and punctuation of other scripts, as those of ASCII."""

import re

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # kana, Han and Hangul: no space ends a word
LETTER = r"\w\u0900-\u09ff"  # the vowel signs of Hindi and Bengali are no word characters to `re`

_ZEROS = "٠۰०০"
_PLAIN = str.maketrans(
    {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}  # full width
    | {chr(ord(zero) + value): str(value) for zero in _ZEROS for value in range(10)}
    | dict.fromkeys([*map(chr, range(0x64B, 0x653)), *"\u200b\u200e\u200f\u061c\ufe0f\xad"], "")
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("「」『』«»„“”", '"')
    | dict.fromkeys("，、،", ", ")
    | {"。": ". ", "।": ".", "！": "! ", "？": "? ", "；": "; ", "؛": ";", "؟": "?", "：": ": ", "’": "'"}
    | {
        "İ": "I",
        "ı": "i",
        "ſ": "s",
        "\u212a": "K",
        "\xb5": "μ",
    }  # `re` takes them for these, and `lower` does not
    | {"٫": ".", "٬": ",", "٪": "%", "−": "-", "【": "[", "】": "]", "¿": "", "¡": ""}
)
_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)[\xa0\u2009\u202f，’](?=\d{3}(?!\d))")
_SCRIPT_CHANGES = re.compile(rf"(?<=[{UNSPACED}])(?=[-$A-Za-z\d])|(?<=[A-Za-z\d%])(?=[{UNSPACED}])")


def plain(text: str) -> str:
    if text.isascii():
        return text
    return _BETWEEN_THOUSANDS.sub("", text).translate(_PLAIN)


def spaced(text: str) -> str:
    """With a space between a figure or a Latin letter and a script that has no spaces."""
    return _SCRIPT_CHANGES.sub(" ", text)
