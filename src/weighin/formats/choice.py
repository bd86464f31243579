"""One option out of several. The answer is its letter."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Any

from weighin.core import InputError, Task
from weighin.core.lettering import options_in, options_of
from weighin.formats.base import Comparison, Format
from weighin.formats.options import NUMBER_WORDS, fold, meanings
from weighin.formats.reply import answer_field, clean, first_line, is_refusal, is_unfinished_json, statements

_LEAD = re.compile(
    r"(?:[\s*_`\"'“$:{…]|\.{3}|\\(?:boxed|text|textbf|mathrm|mathbf)\b|\\[(\[]"
    r"|(?i:option|choice|letter|therefore,?|most likely|likely|probably|clearly|indeed)\b){0,20}"
)
_LETTER = re.compile(
    r"[(\[][*\s]{0,3}([A-Za-z]{1,2})[*\s]{0,3}(?:[)\]]|\Z)|([A-Za-z]{1,2})(?![\w'’/+^(-]|\.\w| ?=)"
)
_ANOTHER = re.compile(r"[*\s]{0,3}(?:,|/|or|and|&)\s{0,3}[(*]{0,3}([A-Z])(?:[)*,.]|\s*$| (?:or|and)\b)")
_AFTER_A_LETTER = re.compile(r" +(?:is|because|since|as|and|or|seems|which)\b")
_REASON = re.compile(r" +(?:because|since)\b")
_QUOTED = re.compile(r"(?<![\w(])\(?([A-Z]{1,2})[.):]\**[ \t]+(?=([^\n]{1,40}))")
_ORDINALS = dict(zip(["first", "second", "third", "fourth", "fifth", "sixth"], "123456", strict=True))
_MENTION = re.compile(
    r"(?<![\w)])\(([A-Z]{1,2})\)|\b(?i:option|choice) ([A-Z]{1,2})\b|\*\*([A-Z]{1,2})[.):*]"
)
_DECLARED_RIGHT = re.compile(
    r"\b([A-Z])[)*]{0,3} is (?:the )?(?:correct|right|best|most \w+|answer)\b"
    r"|\b(?i:choose|pick|select|go with|say|it's|it is) (?:option )?[(*]{0,3}([A-Z])(?:[)*.,]|$)"
)
_SENTENCE = re.compile(r"(?<=[a-z\d)][.!?])\s+|\n+")
_NEGATION = re.compile(r"\b(?:not|cannot|none|neither|incorrect|wrong|false|trap)\b|n['’]t\b", re.I)
_DISMISSAL = re.compile(r"\b(?:is not|isn't|incorrect|wrong|rule out|ruled out|eliminate|trap)\b", re.I)
_BEFORE_UNIT = re.compile(r"\\(?:text|mathrm)\b|(?<=\d)(?=[a-zA-Z])")
_TAIL = 600


class ChoiceFormat(Format):
    def check(self, task: Task) -> None:
        if len(task.choices) == 1:
            raise InputError("format 'choice' needs at least two options; add to `choices`")
        if len(task.choices) > 26 * 27:
            raise InputError(f"{len(task.choices)} options are too many to letter; use format 'labels'")

    def question(self, task: Task) -> str:
        if not task.choices or tuple(options_in(task.prompt).values()) == task.choices:
            return task.prompt + meanings(task)
        lines = (f"{letter}. {text}" for letter, text in options_of(task).items())
        return "\n".join([task.prompt, *lines]) + meanings(task)

    def instruction(self, task: Task) -> str:
        return 'End your reply with "Answer:" and the letter of the best option.'

    def read(self, task: Task, text: str) -> str | None:
        options = options_of(task) or dict.fromkeys(ascii_uppercase, "")
        if text.strip() in options:
            return text.strip()
        text = clean(task.prompt, text, stands=lambda conclusion: bool(_chosen(conclusion, options)))
        return _chosen(text, options)

    def compare(self, task: Task, answers: Sequence[Any]) -> Comparison:
        return Comparison([str(answer) for answer in answers])

    def grade(self, task: Task, answers: Sequence[Any], truth: Any) -> list[float]:
        options = options_of(task) or dict.fromkeys(ascii_uppercase, "")
        text = str(truth).strip()
        right = text if text in options else _named(text, options) or self.read(task, text)
        if right is None:
            raise InputError(f"truth {text[:60]!r} is not an option; give its letter or its text")
        return [float(answer == right) for answer in answers]


def _chosen(text: str, options: Mapping[str, str]) -> str | None:
    field = answer_field(text)
    if field is not None:
        return _opening(field, options) or _concluded(field, options)
    for stated in statements(text):
        if letter := _opening(stated, options):
            return letter
        if is_refusal(stated):
            return None
        if letter := _mentioned(_SENTENCE.split(first_line(stated))[0], options):
            return letter
    return _unmarked(text, options)


def _opening(text: str, options: Mapping[str, str], *, stated: bool = True) -> str | None:
    """The option that `text` opens with, by letter or by its own words.

    Unless it was `stated` to be the answer, a capital that begins a sentence is not enough.
    """
    line = first_line(text[:_TAIL])
    lead = _LEAD.match(text)
    rest = text[lead.end() if lead else 0 :]
    found = _LETTER.match(rest)
    if not found or (letter := (found[1] or found[2]).upper()) not in options:
        return _named(line, options) or _named(_SENTENCE.split(line)[0], options)
    after = rest[found.end() : found.end() + _TAIL]
    if not found[1] and re.match(r" +\w", after) and _named(first_line(after), options) != letter:
        if named := _named(line, options):
            return named
        may_be_a_word = found[2].islower() or letter in ("A", "I")
        if not _REASON.match(after) and (not stated or (may_be_a_word and not _AFTER_A_LETTER.match(after))):
            return None
    another = _ANOTHER.match(after)
    hedged = another and another[1] in options and another[1] not in (letter, "I")
    return _named(line, options) if hedged else letter


def _named(text: str, options: Mapping[str, str]) -> str | None:
    """The option whose text is the whole of `text`."""
    exact = next((letter for letter, option in options.items() if option and option == text), None)
    known = _by_folded_text(tuple(options.items()))
    return exact or known.get(fold(text)) or known.get(fold(_BEFORE_UNIT.sub(" ", text)))


@lru_cache(maxsize=256)
def _by_folded_text(options: tuple[tuple[str, str], ...]) -> dict[str, str]:
    return {folded: letter for letter, text in reversed(options) if (folded := fold(text))}


def _mentioned(sentence: str, options: Mapping[str, str]) -> str | None:
    """The one option that a sentence speaks of."""
    letters = {"".join(groups) for groups in _MENTION.findall(sentence)} & options.keys()
    if not letters:
        words = f" {fold(_REASON.split(sentence)[0])} "
        if all(text.isdigit() for text in options.values()):
            words = " ".join(_ORDINALS.get(word, NUMBER_WORDS.get(word, word)) for word in words.split(" "))
        known = _by_folded_text(tuple(options.items()))
        found = [text for text in known if f" {text} " in words and text not in ("a", "i")]
        letters = {
            known[text] for text in found if not any(f" {text} " in f" {o} " for o in found if o != text)
        }
    if len(letters) != 1:
        return None
    letter = letters.pop()
    denied = len(_NEGATION.findall(sentence)) > len(_NEGATION.findall(options[letter]))
    return None if denied and not _DECLARED_RIGHT.search(sentence) else letter


def _unmarked(text: str, options: Mapping[str, str]) -> str | None:
    """The choice of a reply that never says "answer"."""
    listed = options_in(text)
    if not listed and (letter := _opening(text, options, stated=False)):
        return letter
    return (
        None
        if is_refusal(text) or is_unfinished_json(text)
        else _concluded(text, options, listed=bool(listed))
    )


def _concluded(text: str, options: Mapping[str, str], *, listed: bool = False) -> str | None:
    """The option that a reply declares right, ends on, or is alone in quoting."""
    declared = {"".join(groups) for groups in _DECLARED_RIGHT.findall(text[-_TAIL:])} & options.keys()
    if len(declared) == 1:
        return declared.pop()
    sentences = _SENTENCE.split(text[-_TAIL:].strip())
    last = sentences[-1]
    if letter := _opening(last, options, stated=False):
        # The last entry of a list of all the options is no choice.
        return None if listed and text.count(f"\n{last[:2]}") < 2 and len(last) > 5 else letter
    finished = len(sentences) == 1 or last.endswith((".", "!", "*", ")", "$"))
    if finished and (letter := _mentioned(last, options)):
        return letter
    quoted = {
        letter
        for letter, words in _QUOTED.findall(text[-4 * _TAIL :])
        if options.get(letter) and words.startswith(options[letter][:20])
    }
    return quoted.pop() if len(quoted) == 1 and not _DISMISSAL.search(text[-4 * _TAIL :]) else None
