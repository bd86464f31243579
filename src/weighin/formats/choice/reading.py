"""Finding the chosen option in a reply."""

import re
from contextlib import suppress
from functools import lru_cache

from weighin.core.lettering import options_in
from weighin.formats.choice.naming import (
    SENTENCE,
    TAIL,
    Options,
    declared,
    denied_in,
    letters_in,
    mentioned,
    named,
    opening,
    said_yes_or_no,
)
from weighin.formats.doubt import DECLINES, WAVERS, Doubt, declines, is_refusal, past_refusal
from weighin.formats.language import Language, language_of
from weighin.formats.options import fold
from weighin.formats.prose import SHORT, asked_words, concludes, is_aside, is_finished, settled, stressed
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
_LABEL_FIELD = re.compile(r'"(?:label|category|class|classification|choice|verdict|sentiment)": ?"([^"]+)"')
_ONE_LETTER = re.compile(r"(?<!or )(?<!and )\([A-Z]\)(?!,| or)")  # given in spite of any refusal
_TICKED = re.compile(r"^.*(?:[✅✔✓☑]|\[[xX]\]|[.):*–—-] (?i:correct|true)\**(?:[:.,!]|$)).*$", re.M)
_STRESSED_DETERMINER = re.compile(r"\*\*no\*\*(?= [a-z])", re.I)
_TURNS = re.compile(r"\b(?=(?:so|therefore|thus|hence|but|however|instead)\b)", re.I)
_PREDICATES = re.compile(r"\b(?:is|are|was|be|s|as|by|use|so|therefore|thus)(?: \w+){0,2}$")
_OFFERS = re.compile(
    r"\b(?:I(?:'d| would)? (?:label|classify|call|rate|send|route|file|mark|categori[sz]e|choose|pick"
    r"|go with)"
    r"|(?:belongs|falls) (?:in|under|to)|the one you want|is the (?:nearest|closest|right one))\b"
    r"|^it(?:'s| is) \w+\W*$",
    re.I,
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
        said = language.glossed(both_ends(said) if language.gloss else said)
        return _stated(said, glossed) or _unmarked(said, glossed, asked_words(prompt, language))

    def stands(conclusion: str) -> bool:
        with suppress(Doubt):
            return chosen(conclusion) is not None
        return False

    return chosen(clean(prompt, text, stands))


@lru_cache(maxsize=256)
def _glossed(options: tuple[tuple[str, str], ...], language: Language) -> Options:
    return {letter: language.glossed(text) for letter, text in options}


def _stated(text: str, options: Options) -> str | None:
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
    return None


def _unmarked(text: str, options: Options, asked: frozenset[str]) -> str | None:
    """The choice of a reply that never says "answer"."""
    if answer_field(text) is not None:
        return None
    ending = text[-4 * TAIL :]
    if len(ticked := _TICKED.findall(ending)) == 1:
        line = re.sub(r"^[-* ]+|[✅✔✓☑]|\[[xX]\]", "", ticked[0]).strip()
        if letter := opening(line, options, stated=False):
            return letter
    if (field := _LABEL_FIELD.search(ending)) and (letter := opening(field[1], options)):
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
    is_prose = len(text) <= SHORT and is_finished(text) and not any(statements(text))
    if is_prose and (letter := _in_prose(text, options, asked)):
        return letter
    return _concluded(text, options, listed=bool(listed))


def _unless_withdrawn(letter: str, text: str, options: Options) -> str:
    if len(text) <= _SHORT and (second := re.search(r"\b(?:wait|actually|sorry|correction)\b", text, re.I)):
        return _concluded(text[second.end() :].lstrip(" ,.:"), options) or letter
    return letter


def _concluded(text: str, options: Options, *, listed: bool = False) -> str | None:
    """The option that a reply declares right, ends on, or is alone in speaking for."""
    ending = text[-TAIL:].strip()
    sentences = SENTENCE.split(ending)
    last = sentences[-1]
    if len(picked := declared(last, options)) == 1 or len(picked := declared(ending, options)) == 1:
        return picked.pop()
    finished = len(sentences) == 1 or not (last[-1:].isalnum() or last.endswith((",", ":", "?")))
    if letter := opening(last, options, stated=False):
        if listed and not finished and len(last) > len(options[letter]) + 12:
            return None  # it was cut off while going through them
        # The last entry of a list of all the options is no choice.
        return None if listed and text.count(f"\n{last[:2]}") < 2 and len(last) > 5 else letter
    if poles := set(said_yes_or_no(ending, options)):
        return _only(poles)
    if finished and (letter := mentioned(last, options)):
        is_plain = len(text) > SHORT or len(sentences) == 1 or letters_in(last, options)
        return letter if is_plain or _claims(last, options[letter]) else None
    quoted = {
        letter
        for letter, words in _QUOTED.findall(text[-4 * TAIL :])
        if options.get(letter) and words.startswith(options[letter][:20])
    }
    return quoted.pop() if len(quoted) == 1 and not _DISMISSAL.search(text[-4 * TAIL :]) else None


def _in_prose(text: str, options: Options, asked: frozenset[str]) -> str | None:
    """The one option that a short reply stresses, offers, concludes with or is alone in speaking for."""
    sentences = [each for each in SENTENCE.split(text) if each and not is_aside(each)]
    if (
        not sentences
        or declared(" ".join(sentences), options)
        or opening(sentences[-1], options, stated=False)
    ):
        return _concluded(" ".join(sentences), options) if sentences and not options_in(text) else None
    spans = stressed(_STRESSED_DETERMINER.sub("no", text))
    bold = {opening(span, options, stated=False) or mentioned(span, options) for span in spans}
    if len(bold := bold - {None}) == 1 and bold.isdisjoint(denied_in(text, options)):
        return bold.pop()
    if options_in(text) or said_yes_or_no(text, options) or letters_in(sentences[-1], options):
        return None
    if lettered := [each for each in sentences if letters_in(each, options)]:
        sentences = lettered  # a letter is written on purpose, and an option's words may not be
    elif all(map(str.isdigit, options.values())):
        sentences = [each for each in sentences if re.search(r"\bis \d|\d is\b", each)]
    claims = [
        (sentence, letter)
        for sentence in sentences
        if "=" not in sentence or sentence == sentences[-1]
        if (letter := mentioned(_TURNS.split(sentence)[-1], options) or _unless_turned(sentence, options))
    ]
    if offered := {letter for sentence, letter in claims if _OFFERS.search(sentence)}:
        return _only(offered)
    if not any(_claims(sentence, options[letter]) or sentence == sentences[0] for sentence, letter in claims):
        return None
    letter = settled(claims, asked)
    # A later sentence in the question's words may as well be saying why another option is wrong.
    if letter != claims[0][1] and not any(concludes(each) for each, its in claims if its == letter):
        raise Doubt(WAVERS)
    return letter


def _claims(sentence: str, option: str) -> bool:
    """Whether a sentence puts an option forward, as opposed to using its words on the way."""
    words, name = f" {fold(sentence)} ", fold(option)
    before, found, after = words.partition(f" {name} ")
    return (
        not found
        or not after
        or bool(_PREDICATES.search(before) or after.startswith(("is ", "does ", "are ")))
    )


def _unless_turned(sentence: str, options: Options) -> str | None:
    """What comes before a "but" is conceded, not claimed."""
    return None if re.search(r"\bbut\b", sentence) else mentioned(sentence, options)


def _only(letters: set[str]) -> str:
    if len(letters) > 1:
        raise Doubt(WAVERS)
    return letters.pop()
