"""Finding the few words that answer, in a reply that sets them apart from its remarks."""

import re

from weighin.core import Task
from weighin.formats.doubt import (
    DECLINES,
    WAVERS,
    Doubt,
    declines,
    guesses,
    hesitates,
    is_refusal,
    takes_back,
)
from weighin.formats.language import Language, language_of
from weighin.formats.prose import stressed
from weighin.formats.reply import answer_field, clean, first_line, spoken, without_loop
from weighin.formats.text.passages import (
    PARAGRAPH,
    VERB,
    YES_OR_NO,
    asked_in,
    asks_a_fact,
    is_phrase,
    is_short,
    sentences_of,
    words_of,
)

_LABELLED = re.compile(
    r"^[#* ]{0,6}(?:final )?answer(?:[* ]{0,3}:|\**$)|\bthe (?:final )?answer is\b:?", re.I | re.M
)
_PREAMBLE = re.compile(
    r"\W*+(?:sure|certainly|of course|ok(?:ay)?|hmm+|well|oh|ah|easy|not (?:quite|exactly|really)"
    r"|(?:great|good) question|(?:let|if)\b|\d\. )",
    re.I,
)
_HEADING = re.compile(
    r"(?:^|(?<=[.。।] )|(?<=。))[#* ]{0,6}[^\s:：*.。]{1,15}(?: [^\s:：*.。]{1,15}){0,2}[* ]{0,3}[:：]", re.M
)
_AFTER_LEAD_IN = re.compile(r"[^\n{]{0,200}\s*+(?:```|\{)")
_GOES_ON = re.compile(
    r"\b(?:but|however,) (?!I\b|you|if|please)[^.]{0,99}\b(?:is|was|are)\b(?! never| not)", re.I
)
_EITHER = re.compile(
    r"(?:maybe|possibly|(?:it )?(?:could|might) be|(?:it's |it is )?either)\b[^.]{1,60}\b(?:maybe|or"
    r"|might be)\b",
    re.I,
)


def read_text(task: Task, text: str) -> str | None:
    """The short answer of a reply, or else all of it. May raise `Doubt`."""
    said = clean(task.prompt, text)
    language, factual = language_of(said, task.prompt), asks_a_fact(task.prompt)
    answer = _labelled(task, said, language)
    if answer is None and factual and len(said) <= PARAGRAPH:
        _require_commitment(language.glossed(said))
        answer = _in_bold(task.prompt, said) or _opening(said)
    if answer is None:
        # An essay may well go on with "Question: ..." lines of its own.
        answer = said if factual else without_loop(spoken(text)).strip()
    # Only to a question of fact is "Sorry, I can't" surely a refusal, and not the text that was wanted.
    if is_short(answer) and (declines if factual and answer != said else is_refusal)(
        language.glossed(answer)
    ):
        raise Doubt(DECLINES)
    if is_phrase(answer):
        answer = re.sub(r"^\*([^*]+)\*$", r"\1", first_line(answer))
        answer = answer.removesuffix(".") if answer.count(".") == 1 else answer.rstrip("。।")
    return answer or None


def _labelled(task: Task, said: str, language: Language) -> str | None:
    """What stands in an `answer` field or after "Answer:". Empty if it only gets as far as that heading."""
    factual = asks_a_fact(task.prompt)
    is_json = said.startswith(("{", "```")) or (factual and _AFTER_LEAD_IN.match(said))
    if is_json and not task.messages and (field := answer_field(said)):
        return field.strip()
    if language.gloss:
        said = _HEADING.sub(lambda found: _in_english(found[0], language), said)
    *before, labelled = _LABELLED.split(said)
    labelled = re.sub(r"^\*\*(?=\s|$)", "", labelled).strip()
    if before and (factual or is_short(labelled)):
        sentence = sentences_of(first_line(labelled), 1)
        if not sentence and _PREAMBLE.match(said) and not said[:1].isdigit():
            return ""
        if sentence and is_phrase(sentence) and (factual or "\n" not in labelled):
            return sentence
    return None


def _require_commitment(glossed: str) -> None:
    """Raise `Doubt` for a short reply to a question of fact that declines, asks back or changes its mind."""
    if takes_back(glossed) or _EITHER.match(glossed):
        raise Doubt(WAVERS)
    first = sentences_of(glossed, 1)
    if declines(glossed) and not (_GOES_ON.search(glossed) or guesses(glossed)):
        if declines(first) or hesitates(first):
            raise Doubt(DECLINES)
        if not is_phrase(first) and (", but " in first or not VERB.search(first[:60])):
            raise Doubt(WAVERS)
    elif hesitates(first) and not VERB.search(glossed[len(first) :] if first.endswith("?") else glossed):
        raise Doubt(DECLINES)


def _opening(said: str) -> str | None:
    opening = sentences_of(said, 1)
    is_heading = opening.startswith(("#", "|")) or opening.rstrip("*").endswith((":", "?", "？", ","))
    is_cheer = opening.endswith(("!", "！")) and opening != said and len(opening.split()) > 1
    is_list = all(is_phrase(line) for line in said.splitlines()) and len(set(said.splitlines())) > 1
    return (
        opening
        if is_phrase(opening) and not (is_heading or is_cheer or is_list or _PREAMBLE.match(opening))
        else None
    )


def _in_bold(prompt: str, said: str) -> str | None:
    """The one new phrase that a reply stresses, unless it does so to correct or refine it."""
    fresh = {span for span in stressed(said) if not asked_in(prompt).issuperset(words_of(span))}
    if len(fresh) != 1 or YES_OR_NO.match(said) or re.search(r"\*\*, but\b|specifically", said):
        return None
    return next(filter(is_phrase, fresh), None)


def _in_english(heading: str, language: Language) -> str:
    glossed = language.glossed(heading)
    return "\nAnswer: " if _LABELLED.match(glossed) else heading
