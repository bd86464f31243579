"""Finding the chosen option in a reply."""

import re
from contextlib import suppress
from functools import lru_cache

from weighin.core.lettering import options_in
from weighin.formats.choice.naming import (
    SENTENCE,
    TAIL,
    Options,
    affirmed_in,
    declared,
    mentioned,
    named,
    opening,
    said_yes_or_no,
)
from weighin.formats.doubt import DECLINES, WAVERS, Doubt, declines, is_refusal, past_refusal
from weighin.formats.language import Language, language_of
from weighin.formats.reply import answer_field, both_ends, clean, first_line, is_unfinished_json, statements

_QUOTED = re.compile(r"(?<![\w(])\(?([A-Z]{1,2})[.):]\**[ \t]+(?=([^\n]{1,40}))")
_DISMISSAL = re.compile(
    r"\b(?:is not|isn't|incorrect|wrong|rule out|ruled out|eliminate|trap|each option)\b", re.I
)
_HEADING = re.compile(
    r"(?:\b(?:classification|label|category|class|verdict|sentiment|decision|conclusion|result|priority|intent)"
    r"|^\W{0,4}[^\W\d]{3,20}(?: [^\W\d]{3,20})?)[\"*]{0,2} ?:(?=([^\n]{1,80})$)",
    re.I | re.M,
)
_ONE_LETTER = re.compile(r"(?<!or )(?<!and )\([A-Z]\)(?!,| or)")  # given in spite of any refusal
_TICKED = re.compile(r"^.*(?:[✅✔✓☑]|\[[xX]\]).*$", re.M)
_CONCLUDES = re.compile(
    r"\b(?:so|therefore|thus|hence|overall|actually|however|but|in conclusion|(?:has to|must)|leaves)\b", re.I
)
_SHORT = 500  # characters of a reply that may give its choice first


def read_choice(prompt: str, text: str, options: Options) -> str | None:
    """May raise `Doubt`."""

    def chosen(said: str) -> str | None:
        if len(said) < _SHORT and not said.isascii() and (letter := named(said, options)):
            return letter
        language = language_of(said, prompt)
        is_plain = not language.gloss and all(map(str.isascii, options.values()))
        glossed = options if is_plain else _glossed(tuple(options.items()), language)
        return _chosen(language.glossed(both_ends(said) if language.gloss else said), glossed)

    def stands(conclusion: str) -> bool:
        with suppress(Doubt):
            return chosen(conclusion) is not None
        return False

    return chosen(clean(prompt, text, stands))


@lru_cache(maxsize=256)
def _glossed(options: tuple[tuple[str, str], ...], language: Language) -> Options:
    return {letter: language.glossed(text) for letter, text in options}


def _chosen(text: str, options: Options) -> str | None:
    field = answer_field(text)
    if field is not None:
        return opening(field, options) or _concluded(field, options)
    for stated in statements(text):
        if letter := opening(stated, options):
            return letter
        if is_refusal(stated):
            raise Doubt(DECLINES)
        if letter := mentioned(SENTENCE.split(first_line(stated))[0], options):
            return letter
    return _unmarked(text, options)


def _unmarked(text: str, options: Options) -> str | None:
    """The choice of a reply that never says "answer"."""
    ending = text[-4 * TAIL :]
    if len(ticked := _TICKED.findall(ending)) == 1:
        line = re.sub(r"^[-* ]+|[✅✔✓☑]|\[[xX]\]", "", ticked[0]).strip()
        if letter := opening(line, options, stated=False):
            return letter
    headed = {opening(value, options, stated=False) for value in _HEADING.findall(ending)} - {None}
    if len(headed) == 1 and len(_HEADING.findall(ending)) < len(options) + 2:
        return headed.pop()
    listed = options_in(text)
    if not listed and (letter := opening(text, options, stated=False)):
        return _unless_withdrawn(letter, text, options)
    if is_unfinished_json(text):
        return None
    if len(text) <= _SHORT and not _ONE_LETTER.search(text) and not any(map(declines, options.values())):
        first = SENTENCE.split(text)[0]
        if declines(text) and not declines(first) and (letter := _concluded(first, options)):
            return letter  # what the text does not say is often the reason for a label
        text = past_refusal(text)
    elif is_refusal(text):
        raise Doubt(DECLINES)
    return _concluded(text, options, listed=bool(listed))


def _unless_withdrawn(letter: str, text: str, options: Options) -> str:
    if len(text) <= _SHORT and (second := re.search(r"\b(?:wait|actually|sorry|correction)\b", text, re.I)):
        return _concluded(text[second.end() :].lstrip(" ,.:"), options) or letter
    return letter


def _concluded(text: str, options: Options, *, listed: bool = False) -> str | None:
    """The option that a reply declares right, ends on, or is alone in speaking for."""
    ending = text[-TAIL:].strip()
    if len(picked := declared(ending, options)) == 1:
        return picked.pop()
    sentences = SENTENCE.split(ending)
    last = sentences[-1]
    finished = len(sentences) == 1 or not (last[-1:].isalnum() or last.endswith((",", ":", "?")))
    if letter := opening(last, options, stated=False):
        if listed and not finished and len(last) > len(options[letter]) + 12:
            return None  # it was cut off while going through them
        # The last entry of a list of all the options is no choice.
        return None if listed and text.count(f"\n{last[:2]}") < 2 and len(last) > 5 else letter
    if poles := set(said_yes_or_no(ending, options)):
        return _only(poles)
    if finished and len(text) <= _SHORT and not listed and (letter := _spoken_for(sentences, options)):
        return letter
    if finished and (letter := mentioned(last, options)):
        return letter
    quoted = {
        letter
        for letter, words in _QUOTED.findall(text[-4 * TAIL :])
        if options.get(letter) and words.startswith(options[letter][:20])
    }
    return quoted.pop() if len(quoted) == 1 and not _DISMISSAL.search(text[-4 * TAIL :]) else None


def _spoken_for(sentences: list[str], options: Options) -> str | None:
    """A short reply concludes with its choice, or opens with it and then names no other."""
    conclusion = _CONCLUDES.split(sentences[-1])
    if len(conclusion) > 1 and (letter := mentioned(conclusion[-1], options)):
        return letter
    first, last = (mentioned(each, options) for each in (sentences[0], sentences[-1]))
    if first and last and first != last and len(sentences) <= 3:
        raise Doubt(WAVERS)
    others = affirmed_in(" ".join(sentences[1:]), options) - {first}
    return first if first and not others else None


def _only(letters: set[str]) -> str:
    if len(letters) > 1:
        raise Doubt(WAVERS)
    return letters.pop()
