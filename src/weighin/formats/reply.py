"""What every format needs of a raw reply: its text without the debris, and where it states its answer.

Every pattern here takes time in proportion to the text, so a hostile reply cannot stall a decision.
"""

import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from weighin.formats.language import Language, language_of, question_headings
from weighin.formats.values import printable

_THOUGHT = r"(?:think(?:ing)?|thought|scratchpad|seed:think)"
_THOUGHT_OPENS = re.compile(
    rf"^[ \t]*+(?:<{_THOUGHT}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
    r"|(?-i:\Aanalysis[A-Z]))",
    re.I | re.M,
)
_THOUGHT_CLOSES = re.compile(
    rf"(?:</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>)(?![`'\"]\W)",
    re.I,
)
_END_OF_TURN = re.compile(
    r"(?:<[|｜](?:im_end|im_start|eot_id|eom_id|end|return|endoftext|end_of_text|end_of_turn|end▁of▁sentence"
    r"|END_OF_TURN_TOKEN|user)[|｜]>|<end_of_turn>|<eos>|</s>(?=\s*+(?:$|<|\[INST\]))|\[/?INST\])(?![`'\"])"
)
_BOX_TOKENS = re.compile(r"<\|begin_of_box\|>(.{0,2000}?)<\|end_of_box\|>", re.S)  # GLM
_SLOT = (
    r"(?:(?:your|the|final|insert|put) ){0,3}(?:ans(?:wer)?|result|number|value|letter|score|label)(?: here)?"
)
_PLACEHOLDERS = [  # apart, since a pattern that opens with a fixed character is found much sooner
    re.compile(pattern)
    for pattern in (
        rf"\\boxed\{{(?:\\text\{{)?[<\[]?(?i:{_SLOT}|\.{{3}}|\?|)[>\]]?\}}",
        rf": ?[*$]{{0,2}}(?i:<{_SLOT}>(?![^\n]{{0,400}}</)|\[{_SLOT}\]|<[^\W\d]+(?: [^\W\d]+){{1,4}}>\s*+\Z)",
        r"nd your (?:reply|response|answer) with\b",
    )
]
_SENTENCE_START = re.compile(r"(?<=[.!?] )|(?<=\n)")
_HAS_ANSWERED = re.compile(r"answer\W{0,3}(?:is\b|:)|\\boxed|^#### ?-?\d[\d,.]*+$", re.I | re.M)
_CONCLUSION = re.compile(r"he answer is (?<=[^\n]{40}[Tt]he answer is )[^\n]{0,20}[^\n:]\.[ \t]*+\n")
_REVISION = re.compile(
    r"\b(?:wait|actually|however|but|hmm|oops|sorry|mistake|error|wrong|instead|correct\w*|check\w*|verif\w+"
    r"|re-?(?:vis|consider|think|calcul|eval|exam|read)\w*|second thought|should be)\b",
    re.I,
)
_STRAY = re.compile(r"\A[^=]{0,60}?answers?\b|\?\s*+\n\(?A[.)] ", re.I)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")  # from an agent that wraps a command-line tool
_BRIEF = 300
_SHORTEST_ECHO = 15
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_FENCE = re.compile(r"```(?:[\w+-]{0,20}[ \t]*+\r?\n)?(.*?)(?:```|\Z)", re.S)
_LOOP_PROBE = 12
_LOOP_TRIES = 30

_MOST = 12  # statements tried in one reply
_REACH = 2000  # characters of one statement

_FIELD = re.compile(r"""(?:["'“]|(?<=[\n\[])|(?<=\\n))(?:final[_ ]?)?answer\\?["'”]\s{0,9}:\s*+""", re.I)
_REASONING_FIELD = re.compile(r'\{\s*+"(?:reason(?:ing)?|explanation|thoughts?|steps|error)"\s{0,9}:')
_NEXT_FIELD = r""",\s*+["'][\w ]{1,30}["']\s{0,9}:"""
_OBJECT_ENDS = r"""[,.;]?\s*+\}[ \t"',.]{0,9}(?:\r?\n|```|\Z)"""
_STRING_ENDS = re.compile(rf"""\\.|(")\s*+(?:{_OBJECT_ENDS}|{_NEXT_FIELD}|,?\s*+(?:```|\Z))""", re.S)
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"', re.S)
_LEFT_OPEN = re.compile(r""""([^\n]*?)'?\n\s*+\}""")
_TOKEN = re.compile(rf"""{_NEXT_FIELD}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){{0,200}}+'|[\[\](){{}}]|```""")
# In JSON, `\frac` would be a form feed and "rac".
_ESCAPE = re.compile(
    r"\\(?!frac|fbox|boxed|begin|binom|bar\{|beta|text|tfrac|times|theta|tan\b|right|rfloor|rceil|neq\b)"
    r'(?:["\\/bfnrt]|u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}'
    r"|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})"
)
_MARKER = re.compile(
    r"(?P<box>\\(?:boxed|fbox)\s{0,3}\{)|(?P<tag><answer>)|^####(?= ?-?[$\d][\d,./]*+ *$)"
    r"|(?<![a-z])(?P<final>final[ _])?answers?(?:"
    r"[*_ ]{0,4}(?:[:：=→]|[-–—] (?=\S)|$)"
    r"|(?: (?:to|for|of|from|among) [^\n.:]{1,80}?| here| choice| option| therefore|, therefore,| then)?"
    r"[*_]{0,2} (?:is|are|(?:would|should|must|will) be|remains)\b[*_ ]{0,3}:?)"
    r"|\b(?:correct|best|right|final|closest) (?:option|choice|letter)(?: is\b:?|[*_]{0,2}:)"
    r"|\[\[(?=[A-Z]\]\])|\[ ?answer ?\]:?",
    re.I | re.M,
)
_SOMEONE_ELSES = re.compile(
    r"\b(?:people|many|some|students|you|key|book|one (?:might|may|could)|tempting to) (?:\w+ )?"
    r"(?:think|says?|said|assume|guess)(?: that)? the $|\b(?:people's|your|obvious|intuitive"
    r"|tempting) (?:\w+ )?$"
    r"|^(?:if|had) [^,]*\b(?:had|were|been)\b[^,]*, the $",
    re.I,
)
_BRACE = re.compile(r"\\.|[{}]", re.S)


def spoken(text: str) -> str:
    """The reply without its private thinking and what follows its turn; empty if thinking never ended."""
    text = _COLOUR.sub("", printable(text))
    turns = (turn for turn in _END_OF_TURN.split(text) if turn.strip())
    if "<|channel|>" not in text:  # there, the answer comes in a turn after the thinking
        text = next(turns, "")
    text = _THOUGHT_CLOSES.split(text)[-1]
    text = text.rpartition("assistantfinal")[2]  # gpt-oss, with its control tokens left out
    return "" if _THOUGHT_OPENS.search(text) else _END_OF_TURN.split(text)[0].strip("\r\n").rstrip()


def clean(prompt: str, text: str, stands: Callable[[str], bool] = bool) -> str:
    """What the reply says about `prompt`: `spoken`, less any loop and any question it went on to invent.

    Stray answers after a conclusion go too, if the reply up to there `stands` as an answer.
    """
    text = _before_next_question(prompt, _without_echoes(prompt, spoken(text)))
    concluded = _up_to_conclusion(text)
    return without_loop(concluded if concluded == text or stands(concluded) else text).strip()


def both_ends(text: str) -> str:
    """A judge gives its verdict first or last, so the middle of a very long reply is left out."""
    return text if len(text) < 4 * _REACH else f"{text[: 2 * _REACH]} … {text[-2 * _REACH :]}"


def glossed_reply(text: str, language: Language) -> str:
    """Glossing is slow, so a very long reply that needs it loses its middle."""
    return language.glossed(both_ends(text) if language.gloss else text)


def without_loop(text: str) -> str:
    """Cut a repeating ending short, at the end of a sentence: its last words may be half an answer."""
    probe = text[-_LOOP_PROBE:]
    at = len(text) - _LOOP_PROBE
    for _ in range(_LOOP_TRIES):
        at = text.rfind(probe, 0, at + _LOOP_PROBE - 1)
        if at < 0:
            break
        period = len(text) - _LOOP_PROBE - at
        unit = text[-period:]
        if text.endswith(unit * 2) and _SENTENCE_END.search(unit * 2):
            end = len(text)
            while text.endswith(unit, 0, end - 2 * period) and end >= 3 * period:
                end -= period
            stops = [stop.end() for stop in _SENTENCE_END.finditer(text, end - 2 * period, end)]
            return text[: stops[-1]] if stops else text
    return text


def fenced_blocks(text: str) -> list[str]:
    """The contents of Markdown code fences, in order."""
    return [block.strip() for block in _FENCE.findall(text)]


def _up_to_conclusion(text: str) -> str:
    """A reasoned conclusion stands against stray answers after it that no reason or final word backs."""
    conclusion = _CONCLUSION.search(text)
    if not conclusion:
        return text
    rest = text[conclusion.end() :]
    stray = _STRAY.search(rest)
    if (
        not stray
        or _REVISION.search(rest, 0, stray.end() + 20)
        or re.match(r"\W*+(?:final answer|answer:)", rest, re.I)
    ):
        return text
    return text[: conclusion.end()]


def _without_echoes(prompt: str, text: str) -> str:
    """Less a copy of the prompt at its start, and each sentence that shows where an answer would go."""
    if len(asked := prompt.strip()) > _SHORTEST_ECHO:
        text = text.lstrip().removeprefix(asked)
    if "<|begin_of_box|>" in text:
        text = _BOX_TOKENS.sub(r"<answer>\1</answer>", text, count=_MOST)
    for placeholder in _PLACEHOLDERS:
        if placeholder.search(text):
            text = "".join(each for each in _SENTENCE_START.split(text) if not placeholder.search(each))
    return text


@cache
def _next_question() -> re.Pattern[str]:
    heading = rf"[#*\[ ]{{0,6}}(?:{question_headings()}) ?\d{{0,3}}[*\]]{{0,2}} ?[:：][*\s]{{0,6}}"
    return re.compile(rf"[\n.!。](?:(?<=[\n。])| )(?=[^\n:：]{{1,36}}+[:：])({heading})")


def _before_next_question(prompt: str, text: str) -> str:
    for question in islice(_next_question().finditer(text), _MOST):
        start = question.start(1)
        said = text[max(0, start - 2 * _REACH) : start]
        if _HAS_ANSWERED.search(language_of(said, prompt).glossed(said)):
            return text[:start]
        if start > _BRIEF:
            continue
        before = text[:start].strip()
        if not before or text.startswith(prompt.strip()[:30], question.end()):
            continue  # it restates the question that was asked
        if not before.endswith(":") and not before.startswith(("{", "`", "#", "Let")):
            return before
    return text


def answer_field(text: str) -> str | None:
    """The `answer` of a JSON reply, valid or not: a string's contents, or another value's source."""
    fields = deque(_FIELD.finditer(text), maxlen=_MOST)
    for field in reversed(fields):
        value = _field_value(text[field.end() : field.end() + 10 * _REACH])
        if value is not None:
            return value
    return None


def is_unfinished_json(text: str) -> bool:
    """Whether a reply with no `answer_field` set out to be JSON, and so was cut off in its reasoning."""
    return _REASONING_FIELD.search(text) is not None


def statements(text: str) -> Iterator[str]:
    """What follows each "Answer:", "the answer is" or `\\boxed`. The most final comes first."""
    markers = deque(_MARKER.finditer(text), maxlen=_MOST)
    own = (marker for marker in markers if not _SOMEONE_ELSES.search(_lead_in(marker)))
    for marker in sorted(own, key=lambda marker: (_is_passing(marker), -marker.start())):
        rest = text[marker.end() : marker.end() + _REACH]
        if marker["box"]:
            stated = braced(rest)
        elif marker["tag"]:
            stated = rest.partition("</")[0]
        else:
            stated = re.sub(r"^[*_]{1,2}(?=\s)|^ ?\}", "", rest)  # the brace closes a `\text{`
        if stated and stated.strip():
            yield stated.strip()


def braced(text: str) -> str | None:
    """The text up to the brace that closes one already open; None if it never closes."""
    depth = 1
    for brace in _BRACE.finditer(text):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[: brace.start()]
    return None


def first_line(text: str) -> str:
    """The first line that says something, without Markdown emphasis around it."""
    lines = (line.strip() for line in text.splitlines())
    line = next((line for line in lines if line.strip("*_") and not re.fullmatch(r"```\w*", line)), "")
    return re.sub(r"^(\*\*|`{1,3})(.+?)\1\.?$", r"\2", line)


def _is_passing(marker: re.Match[str]) -> bool:
    """Whether it is a remark ("this answer is ...") that an earlier, explicit statement outranks."""
    before = _lead_in(marker).lower()
    is_supposed = "would" in marker[0] and re.search(r"\b(?:if|had|otherwise)\b", before)
    return bool(is_supposed) or before.endswith(("this ", "that ", "each "))


def _lead_in(marker: re.Match[str]) -> str:
    return re.split(r"[.!?] |\n", marker.string[max(0, marker.start() - 100) : marker.start()])[-1]


def _field_value(rest: str) -> str | None:
    if rest.startswith('"'):
        end = next((end for end in _STRING_ENDS.finditer(rest, 1) if end[1]), None)
        plain = _STRING.match(rest)
        if end and (not plain or "\n" not in rest[plain.end() : end.start()]):
            return _unescaped(rest[1 : end.start()])
        found = plain or _LEFT_OPEN.match(rest)
        return _unescaped(found[1]) if found else None
    depth = 0
    for token in _TOKEN.finditer(rest):
        if depth == 0 and token[0].startswith(("}", ",", "`")):
            return rest[: token.start()].strip().removesuffix(",") or None
        depth += (token[0] in ("[", "(", "{")) - (token[0] in ("]", ")", "}"))
    return first_line(rest) or None


def _unescaped(contents: str) -> str:
    return _ESCAPE.sub(lambda escape: str(json.loads(f'"{escape[0]}"')), contents)
