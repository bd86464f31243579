"""Finding the chosen option in a reply."""

import re
from contextlib import suppress
from functools import lru_cache

from weighin.core.lettering import options_in
from weighin.formats.choice.naming import SENTENCE, TAIL, Options, mentioned, named, opening
from weighin.formats.choice.prose import concluded, in_prose
from weighin.formats.doubt import (
    DECLINES,
    INFERRED,
    WAVERS,
    Doubt,
    Reading,
    declines,
    is_refusal,
    past_refusal,
    takes_back,
)
from weighin.formats.language import Language, language_of
from weighin.formats.reply import (
    answer_field,
    clean,
    first_line,
    glossed_reply,
    is_unfinished_json,
    statements,
)

_HEADING = re.compile(
    r"(?:\b(?:classification|label|category|class|verdict|sentiment|decision|conclusion|result|priority|intent)"
    r"|^\W{0,4}[^\W\d]{3,20}(?: [^\W\d]{3,20})?)[\"*]{0,2} ?:(?=([^\n]{1,80})$)",
    re.I | re.M,
)
_LABEL_FIELD = re.compile(r'"(?:label|category|class|classification|choice|verdict|sentiment)": ?"([^"]+)"')
_TICK = r"[✅✔✓☑]|\[[xX]\]"
_TICKED = re.compile(
    rf"{_TICK}|[.):*–—-] \**(?i:correct|true)\**(?:[:.,!]|$)|\b(?:This|That) is (?:exactly|the one)"
)
_ONE_LETTER = re.compile(r"(?<!or )(?<!and )\([A-Z]\)(?!,| or)")  # given in spite of any refusal
_ENDS_IN_A_LETTER = re.compile(r"[^\W\d]{3,20} [A-Z]{1,2}")
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,80}~~ ?")
_WORD = 40  # characters
_BRIEF = 500  # characters


def read_choice(prompt: str, text: str, options: Options) -> Reading:
    """May raise `Doubt`."""

    def chosen(said: str) -> Reading:
        if len(said) < _BRIEF and not said.isascii() and (letter := named(said, options)):
            return Reading(letter)
        language = language_of(said, prompt)
        is_plain = not language.gloss and all(map(str.isascii, options.values()))
        glossed = options if is_plain else _glossed(tuple(options.items()), language)
        said = _lettered(glossed_reply(said, language), glossed)
        if (field := answer_field(said)) is not None:
            return Reading(opening(field, glossed) or concluded(field, glossed))
        if (
            letter := _stated(said, glossed)
            or _set_apart(said[-4 * TAIL :], glossed)
            or _opened(said, glossed)
        ):
            return Reading(letter)
        letter = _unmarked(said, glossed, prompt)
        return Reading(letter, INFERRED if letter and SENTENCE.search(said) else None)

    def stands(conclusion: str) -> bool:
        with suppress(Doubt):
            return chosen(conclusion).answer is not None
        return False

    if (
        len(text) <= _WORD
        and text.isascii()
        and (letter := _by_text(tuple(options.items())).get(text.strip(" .\n").lower()))
    ):
        return Reading(letter)  # most labels come so
    return chosen(clean(prompt, _STRUCK_OUT.sub("", text), stands))


@lru_cache(maxsize=256)
def _glossed(options: tuple[tuple[str, str], ...], language: Language) -> Options:
    return {letter: language.glossed(text) for letter, text in options}


@lru_cache(maxsize=256)
def _by_text(options: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Options of plain words, by those words. One that could be a letter, or is there twice, is left out."""
    texts = [text.lower() for _, text in options]
    return {
        text: letter
        for (letter, _), text in zip(options, texts, strict=True)
        if len(text) > 2 and texts.count(text) == 1
    }


def _lettered(text: str, options: Options) -> str:
    """With an option such as "Plan B" given by its own letter, so that its B is not taken for a letter."""
    for letter, option in options.items():
        if (
            len(option) < 24
            and _ENDS_IN_A_LETTER.fullmatch(option)
            and not option.lower().startswith("option")
        ):
            text = re.sub(rf"\b(?i:{re.escape(option[:-1])}){option[-1]}\b", f"option {letter}", text)
    return text


def _stated(text: str, options: Options) -> str | None:
    for stated in statements(text):
        letter = opening(stated, options)
        if not letter and is_refusal(stated):
            raise Doubt(DECLINES)
        if letter := letter or mentioned(SENTENCE.split(first_line(stated))[0], options):
            if takes_back(stated):
                raise Doubt(WAVERS)
            return letter
    return None


def _opened(text: str, options: Options) -> str | None:
    """The option that a reply opens with, unless it is listing them all."""
    letter = None if options_in(text) else opening(text, options, stated=False)
    if letter and takes_back(text):
        raise Doubt(WAVERS)
    return letter


def _unmarked(text: str, options: Options, prompt: str) -> str | None:
    """The choice of a reply that never says "answer"."""
    if is_unfinished_json(text):
        return None
    if len(text) <= _BRIEF and not _ONE_LETTER.search(text) and not any(map(declines, options.values())):
        first = SENTENCE.split(text)[0]
        if declines(text) and not declines(first) and (letter := concluded(first, options)):
            return letter  # what a text does not say is often the reason for its label
        text = past_refusal(text)
    elif is_refusal(text):
        raise Doubt(DECLINES)
    return concluded(text, options) if any(statements(text)) else in_prose(text, options, prompt)


def _set_apart(text: str, options: Options) -> str | None:
    """The option on the one line with a tick, or under a heading such as "Category:"."""
    if len(ticked := [line for line in text.splitlines() if _TICKED.search(line)]) == 1:
        line = re.sub(rf"^[-* ]+|{_TICK}", "", ticked[0]).strip()
        if letter := opening(line, options, stated=False):
            return letter
    if (field := _LABEL_FIELD.search(text)) and (letter := opening(field[1], options)):
        return letter
    values = _HEADING.findall(text) if ":" in text else []
    headed = {opening(value, options, stated=False) for value in values} - {None}
    return headed.pop() if len(headed) == 1 and len(values) < len(options) + 2 else None
