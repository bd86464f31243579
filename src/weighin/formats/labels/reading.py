"""Finding the labels that a reply gives."""

import re
from collections.abc import Iterable
from functools import lru_cache

from weighin.core import Task
from weighin.core.lettering import options_in, options_of
from weighin.formats.doubt import (
    DECLINES,
    INFERRED,
    WAVERS,
    Doubt,
    Reading,
    declines,
    hesitates,
    is_refusal,
    takes_back,
)
from weighin.formats.language import Language, language_of
from weighin.formats.mentions import stances
from weighin.formats.options import fold
from weighin.formats.prose import SHORT, is_finished, stressed
from weighin.formats.reply import answer_field, clean, fenced_blocks, glossed_reply, statements

Labels = tuple[str, ...]

NOTHING = re.compile(r"[\s*`\"']{0,9}(?:\[\s*+\]|(?:none|no labels?|nothing)\b)", re.I)

_HEADING = re.compile(r"\b(?:labels?|tags?|categor(?:y|ies))[\"'*]{0,2}(?: ?:| (?:is|are)\b:?)", re.I)
_BRACKETED = re.compile(r"\[[^\[\]]*+\]")
_BULLET = re.compile(r"^[ \t]*+(?:[-*•]|\d{1,2}[.)])[ \t]+([^\n:(]*+)", re.M)
_ALL = re.compile(
    r"\W{0,5}all(?: of (?:them|these|the above)| \w+(?: of them)?)??"
    r"(?:\W*$|,? (?:apply|qualify|are correct|are(?:\.|$)|except|but)|\.)",
    re.I,
)
_LETTER = r"\(?[A-Za-z]\)?(?![\w'])"
_LETTERS = re.compile(
    rf"[\s*\[\"']{{0,5}}(?:(?i:both|only|options?) )?(?:(?P<run>[A-Z]{{2,10}})\b"
    rf"|(?P<list>{_LETTER}(?:[\"']?(?:,? (?:and|&) |[,/;] ?| )[\"']?{_LETTER}){{0,25}}+))"
    r"(?=[\]*\"']{0,3}(?:[.(]| \(|\s*$| (?:qualif|appl|(?:are|is) (?:correct|right|true|all))))",
    re.M,
)
_YES = r"(?:yes|true|1|o|applies|present)(?![\w.]\w|\w)|[✅✔✓☑○⭕]"
_NO = r"(?:no|false|0|x|n/a|absent)(?![\w.]\w|\w| [a-z])|(?:does )?not\b|doesn't|[❌✗✘×☐]"
_MARKED_AFTER = re.compile(
    rf"[\"'*]{{0,2}} ?(?:[:=|–—→]|- |(?<= )is(?= (?:yes|no)$)|(?<=[a-z]\))"
    rf"|(?=[^\x00-\u2500]))[ \"'*]{{0,4}}(?:({_YES})|{_NO})",
    re.I,
)
_MARKED_BEFORE = re.compile(r"[-* ]{0,4}(?:(\[[xX]\]|[✅✔✓☑])|\[ \]|[❌✗✘☐])")
_CHOSEN = re.compile(r"\b(?:I choose:?|options?|therefore) ((?:[A-Z](?:, ?| and ))+[A-Z]\.|[A-Z]{2,10}\b)")
_RANGE = re.compile(r"\b([A-Y])(?: ?[-–] ?| through | to )([B-Z])\b")
_ITEM = re.compile(r"\n|[,;] ?")
_MOST_ITEMS = 2000


def read_labels(task: Task, text: str) -> Reading:
    """May raise `Doubt`."""
    if set(listed := text.strip().split(", ")).issubset(task.choices):
        return Reading(sorted(set(listed)))
    said = clean(task.prompt, text)
    language = language_of(said, task.prompt)
    said = glossed_reply(said, language)
    places, doubt = _places(task, said, _glossed(task.choices, language))
    return Reading(None if places is None else sorted({task.choices[place] for place in places}), doubt)


@lru_cache(maxsize=64)
def _glossed(labels: Labels, language: Language) -> Labels:
    return tuple(map(language.glossed, labels))


def _places(task: Task, text: str, labels: Labels) -> tuple[Iterable[int] | None, str | None]:
    """The labels by their places in the list, and any doubt about them."""
    for passage in _stated(text):
        if (found := _in_passage(task, passage, labels)) is not None:
            return found, None
    if (marked := _marked(task, text, labels)) is not None:
        return marked, None
    if declines(text.partition(". ")[0]) and not any(map(declines, labels[:_MOST_ITEMS])):
        raise Doubt(DECLINES)
    denied = (
        {place for place, is_affirmed in stances(text, labels) if not is_affirmed} if "**" in text else ()
    )
    bold = [
        place for span in stressed(text) for place in _affirmed(task, span, labels) if place not in denied
    ]
    if (chosen := _CHOSEN.search(text)) and (lettered := _by_letters(task, chosen[1])):
        return lettered, None
    if bold and not _BULLET.search(text):
        return bold, INFERRED
    for passage in _unstated(text):
        if (found := _in_passage(task, passage, labels)) is not None:
            found = set(found)
            if _is_prose(passage, found, labels):
                _require_plain(text, found, labels)
                return found, INFERRED
            return found, None
    return None, None


def _is_prose(passage: str, found: set[int], labels: Labels) -> bool:
    spare = len(fold(passage).split()) - sum(len(fold(labels[place]).split()) for place in found)
    return spare > len(found) + 2 and not _ALL.match(passage)


def _require_plain(text: str, found: set[int], labels: Labels) -> None:
    """Prose names labels for many reasons, so it counts only if nothing in it points another way."""
    is_recital = len(found) == len(labels) > 2 and not (is_finished(text) and " all " in text)
    goes_on = any(is_affirmed and place not in found for place, is_affirmed in stances(text[:SHORT], labels))
    if found and (is_recital or goes_on or hesitates(text) or takes_back(text) or declines(text)):
        raise Doubt(WAVERS)


def _stated(text: str) -> Iterable[str]:
    """Where the reply says that its labels are, the most explicit place first."""
    if (field := answer_field(text)) is not None:
        yield field
    for stated in statements(text):
        yield _list_opening(stated)
    for after in reversed(_HEADING.split(text)[1:][-3:]):
        yield _list_opening(after)


def _unstated(text: str) -> Iterable[str]:
    yield from _BRACKETED.findall(text)[:1]
    yield from fenced_blocks(text)[:1]
    yield _list_opening(text)
    yield ", ".join(_BULLET.findall(text))
    yield text


def _list_opening(text: str) -> str:
    """The list that `text` opens with, without the explanation after it."""
    text = text.lstrip("* \n") if not _BULLET.match(text.lstrip()) else text.lstrip()
    if bracketed := _BRACKETED.match(text):
        return bracketed[0]
    paragraph = text.partition("\n\n")[0]
    if _BULLET.match(paragraph):
        return paragraph if _MARKED_AFTER.search(paragraph) else ", ".join(_BULLET.findall(text))
    return re.split(r"(?<=[^\s\dA-Z.]{3})\. |(?<=[#+*])\. |(?<=[A-Z]{3})\. |\n(?=[\w ]{1,20}:)", paragraph)[0]


def _in_passage(task: Task, passage: str, labels: Labels) -> Iterable[int] | None:
    if (marked := _marked(task, passage, labels)) is not None:
        return marked
    found = list(stances(passage, labels))
    if _ALL.match(passage) and (re.search("except| but ", passage) or not found):
        return set(range(len(labels))) - {place for place, _ in found}
    if affirmed := [place for place, is_affirmed in found if is_affirmed]:
        return affirmed
    if NOTHING.match(passage):
        return []
    if is_refusal(passage):
        raise Doubt(DECLINES)
    return _by_letters(task, passage)


def _affirmed(task: Task, span: str, labels: Labels) -> list[int]:
    return (
        [place for place, is_affirmed in stances(span, labels) if is_affirmed]
        or _by_letters(task, span)
        or []
    )


def _marked(task: Task, text: str, labels: Labels) -> list[int] | None:
    """The labels marked yes, in a reply that goes through them in a table, a checklist or JSON."""
    if not _MARKED_AFTER.search(text) and not _MARKED_BEFORE.search(text):
        return None
    verdicts = {}
    for item in _ITEM.split(text, _MOST_ITEMS):
        mark = _MARKED_BEFORE.match(item) or _MARKED_AFTER.search(item)
        name = mark and (item[: mark.start()] or item[mark.end() :])
        named = [place for place, _ in stances(name, labels)] or _by_letters(task, name) if name else None
        if mark and named:
            verdicts[named[0]] = bool(mark[1])
    is_checklist = len(verdicts) > 1 or (verdicts and text.lstrip("`json\n").startswith("{"))
    return [place for place, applies in verdicts.items() if applies] if is_checklist else None


def _each_letter(span: re.Match[str]) -> str:
    return ", ".join(map(chr, range(ord(span[1]), ord(span[2]) + 1)))


def _by_letters(task: Task, passage: str) -> list[int] | None:
    """The labels of "A and C", as the question letters them, or else in the order of the list."""
    found = _LETTERS.match(_RANGE.sub(_each_letter, passage[:200]))
    if not found:
        return None
    letters = found["run"] or re.findall(r"\b[A-Z]\b", found["list"].upper())
    places = {fold(label): place for place, label in enumerate(task.choices)}
    shown = options_in(task.prompt) or options_of(task)
    chosen = [places.get(fold(shown.get(letter, "").rstrip("?."))) for letter in letters]
    is_word = found["run"] and list(letters) != sorted(set(letters))
    return None if None in chosen or is_word else [place for place in chosen if place is not None]
