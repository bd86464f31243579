"""The choice of a reply that only talks about the options."""

import re

from weighin.core.lettering import options_in
from weighin.formats.choice.naming import (
    SENTENCE,
    TAIL,
    Options,
    declared,
    denied_in,
    letters_in,
    mentioned,
    opening,
    said_yes_or_no,
)
from weighin.formats.doubt import WAVERS, Doubt, hesitates
from weighin.formats.options import fold
from weighin.formats.prose import (
    SHORT,
    asked_words,
    concludes,
    echo,
    is_aside,
    is_finished,
    settled,
    stressed,
)

_QUOTED = re.compile(r"(?<![\w(])\(?([A-Z]{1,2})[.):]\**[ \t]+(?=([^\n]{1,40}))")
_DISMISSAL = re.compile(
    r"\b(?:is not|isn't|incorrect|wrong|rule out|ruled out|eliminate|trap|each option)\b", re.I
)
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


def in_prose(text: str, options: Options, prompt: str) -> str | None:
    """The one option that a short reply stresses, offers, concludes with or is alone in speaking for."""
    is_prose = len(text) <= SHORT and is_finished(text)
    sentences = [each for each in SENTENCE.split(text) if each and not is_aside(each)] if is_prose else []
    if not sentences:
        return concluded(text, options)
    claimed = "\n".join(sentences)
    if declared(claimed, options) or opening(sentences[-1], options, stated=False):
        return concluded(claimed, options)
    spans = stressed(_STRESSED_DETERMINER.sub("no", text))
    bold = {opening(span, options, stated=False) or mentioned(span, options) for span in spans} - {None}
    if len(bold) == 1 and bold.isdisjoint(denied_in(text, options)):
        return bold.pop()
    if options_in(text) or letters_in(sentences[-1], options):
        return concluded(claimed, options)
    if said_yes_or_no(claimed, options):
        return _yes_or_no(sentences, options)
    is_lettered = _QUOTED.search(text) or letters_in(SENTENCE.split(text)[-1], options)
    letter = None if hesitates(text) else _best_claim(sentences, options, asked_words(prompt))
    return letter or (concluded(text, options) if is_lettered else None)


def concluded(text: str, options: Options) -> str | None:
    """The option that a reply declares right, ends on, or is alone in quoting."""
    ending, listed = text[-TAIL:].strip(), options_in(text)
    sentences = SENTENCE.split(ending)
    last = sentences[-1]
    if len(picked := declared(last, options)) == 1 or len(picked := declared(ending, options)) == 1:
        return picked.pop()
    finished = len(sentences) == 1 or (is_finished(last) and not last.endswith("?"))
    if letter := opening(last, options, stated=False):
        if listed and not finished and len(last) > len(options[letter]) + 12:
            return None  # it was cut off while going through them
        # The last entry of a list of all the options is no choice.
        return None if listed and text.count(f"\n{last[:2]}") < 2 and len(last) > 5 else letter
    if said_yes_or_no(last, options):
        return _yes_or_no(sentences, options)
    is_entry = listed and re.match(r"[-*• ]+\(?[A-Z][.)]", last)
    if finished and not is_entry and (letter := mentioned(last, options)):
        return letter
    quoted = {
        letter
        for letter, words in _QUOTED.findall(text[-4 * TAIL :])
        if options.get(letter) and words.startswith(options[letter][:20])
    }
    return quoted.pop() if len(quoted) == 1 and not _DISMISSAL.search(text[-4 * TAIL :]) else None


def _yes_or_no(sentences: list[str], options: Options) -> str:
    """A yes or a no in the middle of a reply is often about something else."""
    poles = {letter for sentence in sentences for letter in said_yes_or_no(sentence, options)}
    is_answer = any(
        said_yes_or_no(each, options)
        and ", but" not in each
        and (len(sentences) < 3 or concludes(each) or len(each) < 12)
        for each in sentences
    )
    if len(poles) > 1 or not is_answer:
        raise Doubt(WAVERS)
    return poles.pop()


def _best_claim(sentences: list[str], options: Options, asked: frozenset[str]) -> str | None:
    first = sentences[0]
    if lettered := [each for each in sentences if letters_in(each, options)]:
        sentences = lettered  # a letter is written on purpose, and an option's words may not be
    elif len(sentences) > 1 and all(map(str.isdigit, options.values())):
        sentences = [each for each in sentences if re.search(r"\bis \d|\d is\b", each) or concludes(each)]
    claims = [
        (sentence, letter)
        for sentence in sentences
        if "=" not in sentence or sentence == sentences[-1]
        if (letter := mentioned(_TURNS.split(sentence)[-1], options) or _unless_turned(sentence, options))
    ]
    if offered := {letter for sentence, letter in claims if _OFFERS.search(sentence)}:
        if len(offered) > 1:
            raise Doubt(WAVERS)
        return offered.pop()
    if not claims:
        return None
    letter = settled(claims, asked)
    backing = [sentence for sentence, its in claims if its == letter]
    # A later sentence in the question's words may as well be saying why another option is wrong.
    if letter != claims[0][1] and not any(map(concludes, backing)):
        raise Doubt(WAVERS)
    opens = backing[0] == first and (len(sentences) == 1 or echo(asked, first))
    return letter if opens or any(_puts_forward(each, options[letter]) for each in backing) else None


def _puts_forward(sentence: str, option: str) -> bool:
    """As opposed to using its words on the way."""
    before, found, after = f" {fold(sentence)} ".partition(f" {fold(option)} ")
    return (
        not found
        or not after
        or bool(_PREDICATES.search(before) or after.startswith(("is ", "does ", "are ")))
    )


def _unless_turned(sentence: str, options: Options) -> str | None:
    """What comes before a "but" is conceded, not claimed."""
    return None if re.search(r"\bbut\b", sentence) else mentioned(sentence, options)
