"""Which language a reply is in, and its gloss. The data is in `phrases`."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

from weighin.formats.language.characters import LETTER, plain, spaced

_PHRASES = Path(__file__).with_name("phrases")
_LATIN = ("en", "es", "pt", "fr", "it", "de", "id")
_UNSPACED = ("zh", "ja", "ko")
_SCRIPTS = re.compile(
    "(?P<ja>[\u3040-\u30ff]+)|(?P<zh>[\u3400-\u9fff]+)|(?P<ko>[\uac00-\ud7af]+)|(?P<ru>[\u0400-\u04ff]+)"
    "|(?P<ar>[\u0620-\u064a]+)|(?P<hi>[\u0900-\u0963]+)|(?P<bn>[\u0980-\u09e3]+)"
)
_WORD = re.compile(r"[^\W\d_]+")
_SURELY_ENGLISH = re.compile(" (?:the|is|of|and) ")
_SHORTEST = 4
_SAMPLE = 200  # characters from each end
_TELLING = 6  # letters: a word this long, such as "Antwort", counts twice
_SPARE_SPACES = re.compile(r"(?<= ) +| +(?=[.,:;!?)]|$)|^ +", re.M)


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    question: str
    refusals: list[str]
    gloss: Mapping[str, str] = field(default_factory=dict)
    scales: Mapping[str, int] = field(default_factory=dict)
    regions: list[str] = field(default_factory=list)
    common: str = ""

    @property
    def is_unspaced(self) -> bool:
        return self.code in _UNSPACED

    def words(self, pattern: str) -> str:
        """`pattern`, where it matches whole words."""
        return (
            f"(?:{pattern})"
            if self.is_unspaced
            else rf"(?<![{LETTER}\\])(?:{pattern})(?:(?<=')|(?![{LETTER}]))"
        )

    def glossed(self, text: str) -> str:
        """`text` with the words that matter to a reader in English. All other words stay."""
        text = plain(text)
        if not self.gloss:
            return text
        english = ["cannot tell", *self.gloss]

        def word(found: re.Match[str]) -> str:
            meaning = english[(found.lastindex or 1) - 1]
            return f" {meaning} " if self.is_unspaced else meaning + " " * found[0].endswith("'")

        return _SPARE_SPACES.sub("", spaced(self._glossary.sub(word, text)))

    @cached_property
    def _glossary(self) -> re.Pattern[str]:
        entries = ["|".join(self.refusals), *self.gloss.values()]
        return re.compile(self.words("|".join(f"({entry})" for entry in entries)), re.I | re.M)


@cache
def language_named(code: str) -> Language:
    import tomllib

    return Language(code, **tomllib.loads((_PHRASES / f"{code}.toml").read_text(encoding="utf-8")))


def language_of(text: str, prompt: str = "") -> Language:
    """The language of `text`. One that is too short to tell is taken to be in that of its prompt."""
    asked = _of_prompt(prompt)
    if asked == "en" and text.isascii() and (len(text) < _SHORTEST or _SURELY_ENGLISH.search(text)):
        return language_named("en")  # most replies, so it pays to be quick
    clues = _clues(text)
    clues[asked] = clues.get(asked, 0) + 1.5
    code = max(clues, key=clues.__getitem__)
    return language_named("ja" if code == "zh" and asked == "ja" else code)


def question_headings() -> str:
    """A pattern for the word "Question" in every language."""
    return "|".join(language_named(code).question for code in (*_LATIN, *_SCRIPTS.groupindex))


@lru_cache(maxsize=256)
def _of_prompt(prompt: str) -> str:
    clues = _clues(prompt)
    clues["en"] += 0.5
    return max(clues, key=clues.__getitem__)


def _clues(text: str) -> dict[str, float]:
    sample = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]} {text[-_SAMPLE:]}"
    clues: dict[str, float] = dict.fromkeys(_LATIN, 0.0)
    speakers = _speakers()
    for word in speakers.keys() & _WORD.findall(sample.lower()):
        for code in speakers[word]:
            clues[code] += 1 + (len(word) >= _TELLING)
    if not sample.isascii():
        runs = Counter(str(run.lastgroup) for run in _SCRIPTS.finditer(sample))
        if "ja" in runs:
            runs["ja"] += runs.pop("zh", 0)
        clues |= {code: 2.0 * count for code, count in runs.items()}
    return clues


@cache
def _speakers() -> dict[str, list[str]]:
    speakers: dict[str, list[str]] = {}
    for code in _LATIN:
        for word in language_named(code).common.split():
            speakers.setdefault(word, []).append(code)
    return speakers
