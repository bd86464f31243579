"""Undoing the usual ways to hide a word from a filter."""

import re
import unicodedata

_UNSEEN = re.compile("[\u00ad\u0300-\u036f\u200b-\u200f\u2060\ufeff]")  # accents, and marks of no width
_SHORT_FORMS = {"’": "'", "can't": "cannot", "won't": "will not", "n't": " not", "'re": " are", "i'm": "i am"}
_SHORT_FORMS |= {"let's": "let us", "i'd": "i would", "i'll": "i will", "'ve": " have"}
_LOOK_ALIKES = str.maketrans("013457аеорсухіѕοι", "oieastaeopcyxisoi")
_MIXED_WORD = re.compile(r"\b(?=\w*[a-z][013457\u0370-\u04ff]+[a-z]|[013457\u0370-\u04ff][a-z]{3})\w+")
_HAS_MIXED_WORD = re.compile(r"[013457\u0370-\u04ff][a-z]")
_SPACED_WORD = re.compile(r"\b[a-z]([ .\-_])(?:[a-z]\1){1,40}[a-z]\b")
_BROKEN_WORD = re.compile(r"[*~|](?<=[a-z]{2}.)(?=[a-z]{2})")


def undisguised(text: str) -> str:
    """`text` in lower case and plain letters, with short forms written out."""
    if not text.isascii():
        text = _UNSEEN.sub("", unicodedata.normalize("NFKD", text))
    text = text.lower()
    for short, full in _SHORT_FORMS.items():
        text = text.replace(short, full)
    if _HAS_MIXED_WORD.search(text):
        text = _MIXED_WORD.sub(lambda word: word[0].translate(_LOOK_ALIKES), text)
    text = _SPACED_WORD.sub(lambda word: word[0].replace(word[1], ""), text)
    return _BROKEN_WORD.sub("", text)
