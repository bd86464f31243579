"""Numbers as people write them, in plain figures: "$85k", "2½", "minus six" and "$(350)"."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from weighin.formats.language import Language
from weighin.formats.language.numerals import in_figures, scale_asked, scaled, upright
from weighin.formats.language.separators import decimal_marks, with_points
from weighin.formats.math.notation import tidy
from weighin.formats.options import NUMBER_WORDS
from weighin.formats.prose import asked_words

NUMBER = re.compile(
    r"(?<![\w.^/])(?<![Ss]tep )(?<!lause )(?<!ection )-?\$?(?:\d+ \d+/\d+"
    r"|\d+(?:,\d{3})*(?:\.\d+)?(?:[/:]\d+)?|\.\d+)"
    r"(?![\d^]|\.\d|st\b|nd\b|rd\b|th\b|-[A-Z])(?: ?%| percent\b)?"
)
_AMOUNT = r"\d[\d,]{0,20}(?:\.\d{1,9})?"
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_PART = f"({'|'.join(_PARTS)})s?"
_SUFFIXES = {"k": "thousand", "m": "million", "mm": "million", "b": "billion", "t": "trillion"}
_SUFFIXED = re.compile(rf"(?<![\w.^/])([$€£₹¥])?({_AMOUNT}) ?(MM|[kKmMbBT])(?![\w$^/]| ?[-+=*] ?\w)")
_FRACTION_IN_WORDS = re.compile(rf"\b(one|two|three|four|five|seven|nine)[- ]{_PART}\b", re.I)
_DURATION = re.compile(r"(?<![\d.])(\d{1,4}) ?(?:hours?|hrs?|h),? (?:and )?(\d\d?) ?min(?:ute)?s?\b")
_HALF_MORE = re.compile(r"\b(?:a|one|un|um) (m[iy]l\w+|billion) and (?:a )?half\b")
_HALF_BEFORE = re.compile(r"\bhalf past (\d{1,9})\b")  # the gloss of Hindi's "four and a half"
_RECENT = 5000  # characters of a prompt

_REWRITES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\b(?:Rp|Rs|INR|USD|EUR|Tk)\.? ?(?=\d)|\b(?:R|US|HK|NZ|[ACS])\$ ?(?=\d)", "$"),
    (r"(?<![\w)}] )(?<![\w)}])–(?=\$?\d)|(?<=[a-z]{2} )–(?=\$?\d)", "-"),
    (r"-[€£₹¥](?=\d)|\$-(?=[\d,.]++(?![^$]*\$))", "-"),
    (r"(?i)(?<![\d%] )\b(?:negative|minus) \$?(?=\d)", "-"),
    (rf"(?<![\w.-])({_AMOUNT})(?: ?°[CF]?| [^\W\d]+)? below zero", r"-\1"),
    (r"~~[^~]{1,40}~~ ?|(?<=\d)[x×](?![\w ]*[\d=])(?<=\.\d[x×])", ""),
    (r"\b(\d{1,9}) choose (\d{1,9})\b", r"\\binom{\1}{\2}"),
    (r"(?<![\d.,])\d{1,3}(?: \d{3}){2,}(?!\d)", lambda found: found[0].replace(" ", "")),
    (r"(?<=\d) (?:[A-Za-z]{1,3}/100 ?km|\(mod \d+\)$)", ""),
    (r"\ba (\d{1,9}) in (\d{1,9}) chance", r"\1/\2"),
    # Accountants bracket a negative amount.
    (rf"[$€£] ?\(({_AMOUNT})\)(?!\$)", r"-\1"),
    (
        rf"(^\**|(?:\bis|\bwas|\bof|[:=]) \**)\((?:[$€£](?=\d)|(?=\d{{3}}\)$|[\d.]{{1,9}}%"
        rf"|\d{{1,3}},\d\d0))({_AMOUNT}%?)\)",
        r"\1-\2",
    ),
    (r"(?<![\d.])(\d{0,9}) ?([¼-¾⅐-⅞])", lambda found: _mixed(found[1], _vulgar(found[2]), found[0])),
    (
        rf"(?<![\d.])(\d{{1,9}}) and (?:(a|one|two|three)[- ])?{_PART}\b",
        lambda found: _mixed(
            found[1], Fraction(int(NUMBER_WORDS.get(found[2], 1)), _PARTS[found[3]]), found[0]
        ),
    ),
]
_COMPILED = [(re.compile(pattern), replacement) for pattern, replacement in _REWRITES]
_NOTHING_TO_DO = re.compile(r"(?:[-\d\s$.*/^+=]|\\[a-z]+|[{}])*+")


@dataclass(frozen=True)
class Asked:
    """A question, as far as it bears on how the numbers of a reply in `language` are read."""

    prompt: str
    language: Language

    def figures(self, text: str) -> str:
        if _NOTHING_TO_DO.fullmatch(text):
            return text
        text = _SUFFIXED.sub(self._with_scale_word, with_points(upright(text)))
        for pattern, replacement in _COMPILED:
            text = pattern.sub(replacement, text)
        text = _DURATION.sub(self._in_one_unit, text)
        return scaled(text, self.language, self._scale)

    def spelled_out(self, text: str) -> str:
        """`figures`, and its numbers in words too."""
        text = _FRACTION_IN_WORDS.sub(
            lambda of: f"{NUMBER_WORDS[of[1].lower()]}/{_PARTS[of[2].lower()]}", text
        )
        text = in_figures(_HALF_MORE.sub(r"1.5 \1", text), self.language)
        return self.figures(_HALF_BEFORE.sub(r"\1.5", text))

    @cached_property
    def given(self) -> frozenset[str]:
        """The numbers that the question itself holds."""
        text = self._glossed
        for mark in decimal_marks(self.language, text)[:1]:
            text = with_points(text, mark)
        return frozenset(tidy(number) for number in NUMBER.findall(self.figures(text)))

    @property
    def words(self) -> frozenset[str]:
        return asked_words(self.prompt)

    @cached_property
    def _glossed(self) -> str:
        return self.language.glossed(self.prompt[-_RECENT:])

    @cached_property
    def _scale(self) -> int:
        return scale_asked(self._glossed[-300:], self.language)

    def _in_one_unit(self, found: re.Match[str]) -> str:
        minutes = 60 * int(found[1]) + int(found[2])
        return f"{minutes} minutes" if "minut" in self.words else f"{Fraction(minutes, 60)} hours"

    def _with_scale_word(self, found: re.Match[str]) -> str:
        """ "$5m" is five million, but "5m" is a length, and "5k" may be five times the question's k."""
        currency, amount, suffix = found.groups()
        is_close = " " not in found[0]
        is_scale = (currency and (is_close or suffix.isupper())) or (is_close and suffix in "kKMB")
        if not is_scale or re.search(rf"(?<![\w'-]){suffix}\b|\d{suffix} ?[+=^]", self.prompt):
            return found[0]
        return f"{currency or ''}{amount} {_SUFFIXES[suffix.lower()]}"


@lru_cache(maxsize=64)
def asked_in(prompt: str, language: Language) -> Asked:
    return Asked(prompt, language)


def _vulgar(character: str) -> Fraction:
    return Fraction(unicodedata.normalize("NFKC", character).replace("⁄", "/"))


def _mixed(whole: str, part: Fraction, written: str) -> str:
    return " " * written.startswith(" ") + str(int(whole or 0) + part)
