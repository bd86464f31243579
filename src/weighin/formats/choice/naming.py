"""The ways to name an option: by its letter, by its text, or with a plain yes or no."""

import re
from collections.abc import Mapping
from functools import lru_cache

from weighin.formats.doubt import WAVERS, Doubt
from weighin.formats.mentions import stances
from weighin.formats.options import NUMBER_WORDS, currencies, fold
from weighin.formats.reply import first_line

Options = Mapping[str, str]  # each one's text by its letter

SENTENCE = re.compile(r"(?<=[^\sA-Z][.!?])\s+|(?<= [B-H][.!?])\s+(?=[A-Z][a-z]* [a-z])|\n+")
TAIL = 600

_LEAD = re.compile(
    r"(?:[\s*_`\"'$:{…]|\.{3}|\\(?:boxed|text|textbf|mathrm|mathbf)\b|\\[(\[]|\[(?=\[)"
    r"|(?i:option|choice|letter|answer(?= [A-Z]\b)|therefore,?|most likely|likely|probably|clearly|indeed"
    r"|definitely)\b){0,20}"
)
_LETTER = re.compile(
    r"[(\[][*\s]{0,3}([A-Za-z]{1,2})[*\s]{0,3}(?:[)\]]|\Z)|([A-Za-z]{1,2})(?![\w'’/+^(-]|\.\w| ?=)"
)
_ANOTHER = re.compile(
    r"[*\s]{0,3}(?:,|/|,? ?or(?: maybe| possibly)?|and|&)\s{0,3}[(*]{0,3}([A-Z])(?:[)*,.]|\s*$| (?:or|and)\b)"
)
_AFTER_A_LETTER = re.compile(r" +(?:is|because|since|as|and|or|seems|which)\b")
_REASON = re.compile(r" +(?:because|since)\b")
_INITIAL = re.compile(r"[A-Z](?:\. ?| )\w")
_BEFORE_UNIT = re.compile(r"\\(?:text|mathrm)\b|(?<=\d)(?=[a-zA-Z])")
_SIGN = re.compile(r"(?<![^\W\d])-|[/^√¬]")
_CIRCLED = re.compile("[①-⑳] ?")
_ORDINALS = dict(zip(["first", "second", "third", "fourth", "fifth", "sixth"], "123456", strict=True))
_BY_PLACE = re.compile(
    rf"\b(?:is|'s|with|choose|pick|so|only|^) ?the ({'|'.join(_ORDINALS)}|last) (?:option|choice)\b", re.I
)
_NO_OPTION = re.compile(r"\bnone of the (?!above)|\bnot (?:an option|listed|among)")
_CONCEDES = re.compile(r"\b(?:but|although|though|while)\b", re.I)
_MENTION = re.compile(
    r"(?<![\w)])\(([A-Z]{1,2})\)|\b(?i:option|choice) \**([A-Z]{1,2})\b|\*\*([A-Z]{1,2})[.):*]"
    r"|\b([A-Z]) (?:option|项)(?! [A-Z]\b)"
)
_NEGATION = re.compile(r"\b(?:not|cannot|none|neither|incorrect|wrong|false|trap)\b|n['’]t\b", re.I)
_DECLARED_RIGHT = re.compile(
    r"\b([A-Z])[)*]{0,3} (?:is|seems|looks|would be) (?:the |my )?(?:only )?"
    r"(?:correct|right|best|most \w+|answer|pick|choice|one)\b"
    r"|\b(?i:choose|pick|select|mark|gotta be|go(?:ing)? with|say|I think|it's|it is|(?:has to|must) be"
    r"|leav(?:es|ing)(?: us with)?|(?:guess|pick|choice|vote) is|lean(?:ing)? towards?)"
    r" (?i:option |answer ){0,2}[(*]{0,3}"
    r"(?:([A-Za-z])(?:[)*.,!]|$)|([B-Hb-h])(?= (?:on|here|for|because|since|as)\b))",
    re.M,
)
_YES_OR_NO = re.compile(
    r"(?:^|[.!?:,;—] ?|\b(?:so|therefore|say|is|but) )[*\"]{0,2}"
    r"(?:(yes|yeah|yep|yup|absolutely|true|\Ait (?:does|is|can)(?=\.))|\Ait (?:does|is|ca)(?:n't| not)(?=\.)"
    r"|that's (?:not true|false)|no|nope|nah|absolutely not|false)"
    r"[*\"]{0,2}(?=[,.!:;]| [-–—(]|—|$)",
    re.I | re.M,
)
_POLES = {"yes": True, "true": True, "no": False, "false": False}
_PARTLY = re.compile(r"\b(?:partly|partially|somewhat|half|mostly|slightly|barely|almost)\b", re.I)


def named(text: str, options: Options) -> str | None:
    """The option whose text is the whole of `text`."""
    exact = next((letter for letter, option in options.items() if option and option == text), None)
    known = _by_folded_text(tuple(options.items()))
    alike = known.get(fold(text)) or known.get(fold(_BEFORE_UNIT.sub(" ", text)), [])
    return exact or _by_signs(alike, text, options)


def opening(text: str, options: Options, *, stated: bool = True) -> str | None:
    """The option that `text` opens with, by letter or by its own words.

    Unless it was `stated` to be the answer, a capital that begins a sentence is not enough.
    """
    line = _CIRCLED.sub("", first_line(text[:TAIL]))
    lead = _LEAD.match(text)
    rest = text[lead.end() if lead else 0 :]
    if _INITIAL.match(rest) and (letter := _by_initials(rest, options)):
        return letter
    found = _LETTER.match(rest)
    if not found or (letter := (found[1] or found[2]).upper()) not in options:
        return named(line, options) or named(SENTENCE.split(line)[0], options) or _pole(line, options)
    after = rest[found.end() : found.end() + TAIL]
    if not found[1] and re.match(r" +\w", after) and named(first_line(after), options) != letter:
        if whole := named(line, options):
            return whole
        may_be_a_word = found[2].islower() or letter in ("A", "I")
        if not _REASON.match(after) and (not stated or (may_be_a_word and not _AFTER_A_LETTER.match(after))):
            return None
    another = _ANOTHER.match(after)
    if another and another[1] in options and another[1] not in (letter, "I"):
        if stated and not named(line, options):
            raise Doubt(WAVERS)
        return named(line, options)
    return letter


def declared(text: str, options: Options) -> set[str]:
    """The letters that `text` picks in so many words."""
    return {
        letter
        for found in _DECLARED_RIGHT.finditer(text)
        if (letter := (found[1] or found[2] or found[3]).upper()) in options
        and not re.search(
            r"(?:not|n't|never|might|could) (?:\w+ ){0,2}$", text[max(0, found.start() - 20) : found.start()]
        )
        and not _ANOTHER.match(text, found.end(found.lastindex or 0))
    }


def letters_in(sentence: str, options: Options) -> set[str]:
    return {"".join(groups) for groups in _MENTION.findall(sentence)} & options.keys()


def mentioned(sentence: str, options: Options) -> str | None:
    """The one option that a sentence speaks for."""
    letters = letters_in(sentence, options)
    if not letters:
        if _NO_OPTION.search(sentence) or "[[" in sentence:
            return None
        if (place := _BY_PLACE.search(sentence)) and not _NEGATION.search(sentence):
            places = dict(zip(_ORDINALS, options, strict=False)) | {"last": list(options)[-1]}
            return places.get(place[1].lower())
        subject, _, complement = sentence.rpartition(" is ")
        if subject and not _NEGATION.search(subject) and (letter := named(complement, options)):
            return letter
        affirmed = affirmed_in(_REASON.split(sentence)[0], options)
        if len(affirmed) > 1 and _CONCEDES.search(sentence):  # "Many say Sydney, but it is Canberra."
            affirmed = affirmed_in(complement, options)
        return affirmed.pop() if len(affirmed) == 1 else None
    if len(letters) != 1:
        return None
    letter = letters.pop()
    denied = len(_NEGATION.findall(sentence)) > len(_NEGATION.findall(options[letter]))
    return None if denied and not declared(sentence, options) else letter


def affirmed_in(passage: str, options: Options) -> set[str]:
    """The options whose text `passage` holds and does not deny. To deny "toxic" is to affirm "not toxic"."""
    letters, texts = list(options), tuple(options.values())
    if all(map(str.isdigit, texts)):
        passage = re.sub(
            "[a-z]+", lambda word: _ORDINALS.get(word[0], NUMBER_WORDS.get(word[0], word[0])), passage.lower()
        )
    found = set()
    for place, is_affirmed in stances(passage, texts):
        folded = fold(texts[place])
        if (
            folded in ("a", "i")
            or (len(folded) == 1 and not folded.isascii())
            or _is_a_verb(texts[place], passage)
        ):
            continue  # it is part of too many words
        alike = _by_folded_text(tuple(options.items())).get(folded, [])
        if _by_signs(alike, passage, options) != letters[place]:
            continue
        finer = [text for text in map(fold, texts) if text != folded and text.endswith(folded)]
        if finer and _PARTLY.search(passage):
            raise Doubt(WAVERS)
        if is_affirmed:
            found.add(letters[place])
        elif (
            len(texts) == 2 and finer and re.fullmatch("(?:not|non|un|in|im|ir) ?", finer[0][: -len(folded)])
        ):
            found.add(letters[1 - place])
    return found


def denied_in(passage: str, options: Options) -> set[str]:
    """The options that `passage` names only to deny them."""
    found = list(stances(passage.replace("**", ""), tuple(options.values())))
    places = {place for place, _ in found} - {place for place, is_affirmed in found if is_affirmed}
    return {letter for place, letter in enumerate(options) if place in places}


def _is_a_verb(option: str, passage: str) -> bool:
    """ "May" and "Will" are options only with their capital."""
    return option in ("May", "Will", "March") and option not in passage


def said_yes_or_no(text: str, options: Options) -> list[str]:
    """The option for each plain yes or no in `text`. Empty unless the options are a yes and a no."""
    poles = _poles(tuple(options.items()))
    return [poles[bool(found[1])] for found in _YES_OR_NO.finditer(text)] if poles else []


def _pole(line: str, options: Options) -> str | None:
    opens = _YES_OR_NO.match(line)
    return _poles(tuple(options.items())).get(bool(opens[1])) if opens else None


@lru_cache(maxsize=256)
def _poles(options: tuple[tuple[str, str], ...]) -> dict[bool, str]:
    poles = {_POLES[fold(text)]: letter for letter, text in options if fold(text) in _POLES}
    return poles if len(poles) == 2 else {}


def _by_initials(text: str, options: Options) -> str | None:
    """The option that `text` opens with, if it starts like a letter, as "E. coli" does."""
    alike = [
        letter for letter, option in options.items() if _INITIAL.match(option) and text.startswith(option[0])
    ]
    words = f"{fold(text[:TAIL])} " if alike else ""
    held = [letter for letter in alike if words.startswith(f"{fold(options[letter])} ")]
    return max(held, key=lambda letter: len(options[letter]), default=None)


def _by_signs(alike: list[str], text: str, options: Options) -> str | None:
    """Of options with the same words, such as $20 and €20 or x and -x, the one that `text` means."""
    if len(alike) > 1 and len({_signs(options[letter]) for letter in alike}) > 1:
        alike = [letter for letter in alike if _signs(options[letter]) == _signs(text)]
    return alike[0] if alike else None


def _signs(text: str) -> str:
    return currencies(text) + "".join(_SIGN.findall(text))


@lru_cache(maxsize=256)
def _by_folded_text(options: tuple[tuple[str, str], ...]) -> dict[str, list[str]]:
    letters: dict[str, list[str]] = {}
    for letter, text in options:
        if folded := fold(text):
            letters.setdefault(folded, []).append(letter)
    return letters
