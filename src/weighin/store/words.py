"""The words of a decision and of a search. No database splits text itself, so they all find the same.

The index holds what `words_of` gave, so a change to that needs a migration which indexes again.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from weighin.core.chat import Attachment, ToolCall
from weighin.core.record import Record

LONGEST_PHRASE = 50  # words; a longer one is sought in pieces
_LONGEST_WORD = 64  # characters; the rest is not compared
_GAP = "¶"  # between two texts, so that no phrase runs from one into the next

_DECIMALS = r"(?:\.(?<=[0-9]\.)[0-9][a-z0-9]*)*"  # 49.9 is neither 499 nor 49 and 9
_ASCII_WORD = re.compile(f"[a-z0-9]+{_DECIMALS}")
# Accents, Hebrew and Arabic vowel signs, soft hyphens and the selectors of an emoji's style.
_IGNORED = re.compile("[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\xad\ufe00-\ufe0f]")
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "\u02bc": "'"}
_INLINE_FILE = re.compile(r";base64,[\w+/=-]+")
_QUOTES = '"“”„«»「」'
_TERM = re.compile(rf"[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]?|[^\s{_QUOTES}]+")


class Phrase(NamedTuple):
    """Words that must follow one another."""

    words: list[str]
    is_open: bool  # the last may be only the start of a word


def terms_of(search: str) -> list[str]:
    """What stands between spaces or in quotation marks, as it was typed."""
    return list(dict.fromkeys(_TERM.findall(search)))


def phrases_of(term: str) -> list[Phrase]:
    """A term that ends within a word may still be being typed."""
    words = words_of(term)
    is_open = len(words_of(f"{term}x")) == len(words)
    return [
        Phrase(words[start : start + LONGEST_PHRASE], is_open and start + LONGEST_PHRASE >= len(words))
        for start in range(0, len(words), LONGEST_PHRASE)
    ]


def words_in(record: Record) -> list[str]:
    """Those of the whole question and of the team's answer, even if that was held back."""
    task, answer = record.round.task, record.answer
    parts = (part for message in task.messages for part in message.parts if not isinstance(part, Attachment))
    turns = [
        [part.name, _parsed(part.arguments)] if isinstance(part, ToolCall) else part.text for part in parts
    ]
    asked = [record.id, task.domain, task.prompt, turns, task.choices, task.candidates]
    texts = dict.fromkeys(_texts([asked, answer.value, answer.text]))
    return list(chain.from_iterable((*words_of(_INLINE_FILE.sub("", text)), _GAP) for text in texts))


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation. In a script that has no spaces, each character is a word."""
    if text.isascii():
        words = _ASCII_WORD.findall(text.lower())
    else:
        bare = _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold())
        for letter, plain in _PLAIN.items():
            bare = bare.replace(letter, plain)
        words = _any_word().findall(unicodedata.normalize("NFC", bare))
    return [word[:_LONGEST_WORD] for word in words]


@cache
def _any_word() -> Any:
    import regex

    letter, symbol = r"[\p{L}\p{M}\p{N}]", r"\p{So}"
    scripts = ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
    unspaced = "[ー" + "".join(rf"\p{{{script}}}" for script in scripts) + "]"
    return regex.compile(f"[a-z0-9[{letter}--{unspaced}]]+{_DECIMALS}|{letter}|{symbol}", regex.VERSION1)


def _parsed(arguments: str) -> Any:
    """In JSON, a line break or an accent may be an escape."""
    try:
        return json.loads(arguments)
    except (ValueError, RecursionError):
        return arguments


def _texts(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(each := waiting.pop(), Mapping):
            waiting += each.items()
        elif isinstance(each, list | tuple):
            waiting += each
        elif each is not None:
            yield str(each)
