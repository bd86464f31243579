"""Clean-up that every format needs: what is left of a raw reply once the debris is gone.

Every pattern here takes time in proportion to the text, so a hostile reply cannot stall a decision.
"""

import re
from collections.abc import Callable

from weighin.formats.values import printable

_THOUGHT = r"(?:think(?:ing)?|thought|scratchpad|seed:think)"
_THOUGHT_OPENS = re.compile(
    rf"^[ \t]*+(?:<{_THOUGHT}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis)", re.I | re.M
)
_THOUGHT_CLOSES = re.compile(
    rf"(?:</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>)(?![`'\"]\W)",
    re.I,
)
_END_OF_TURN = re.compile(
    r"(?:<[|｜](?:im_end|im_start|eot_id|eom_id|end|return|endoftext|end_of_text|end_of_turn|end▁of▁sentence"
    r"|END_OF_TURN_TOKEN|user)[|｜]>|<end_of_turn>|<eos>|</s>(?=\s*+(?:$|<|\[INST\]))|\[/?INST\])(?![`'\"])"
)
_NEXT_QUESTION = re.compile(
    r"(?:^|(?<=[.!] ))[#*\[ ]{0,6}(?:Q|(?:Next |New )?(?:Question|Problem)|User|Human|Instruction)"
    r" ?\d{0,3}[*\]]{0,2}:[*\s]{0,6}",
    re.M,
)
_HAS_ANSWERED = re.compile(r"answer\W{0,3}(?:is\b|:)|\\boxed|^#### ?-?\d[\d,.]*+$", re.I | re.M)
_CONCLUSION = re.compile(r"(?<=[^\n]{40})[Tt]he answer is [^\n]{0,20}[^\n:]\.[ \t]*+\n")
_REVISION = re.compile(
    r"\b(?:wait|actually|however|but|hmm|oops|sorry|mistake|error|wrong|instead|correct\w*|check\w*|verif\w+"
    r"|re-?(?:vis|consider|think|calcul|eval|exam|read)\w*|second thought|should be)\b",
    re.I,
)
_STRAY = re.compile(r"\A[^=]{0,60}?answers?\b|\?\s*+\n\(?A[.)] ", re.I)
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}m")  # from an agent that wraps a command-line tool
_BRIEF = 300
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_FENCE = re.compile(r"```(?:[\w+-]{0,20}[ \t]*+\r?\n)?(.*?)(?:```|\Z)", re.S)
_LOOP_PROBE = 12
_LOOP_TRIES = 30


def spoken(text: str) -> str:
    """The reply without its private thinking and what follows its turn; empty if thinking never ended."""
    text = _COLOUR.sub("", printable(text))
    turns = (turn for turn in _END_OF_TURN.split(text) if turn.strip())
    if "<|channel|>" not in text:  # there, the answer comes in a turn after the thinking
        text = next(turns, "")
    text = _THOUGHT_CLOSES.split(text)[-1]
    return "" if _THOUGHT_OPENS.search(text) else _END_OF_TURN.split(text)[0].strip("\r\n").rstrip()


def clean(prompt: str, text: str, stands: Callable[[str], bool] = bool) -> str:
    """What the reply says about `prompt`: `spoken`, less any loop and any question it went on to invent.

    Stray answers after a conclusion go too, if the reply up to there `stands` as an answer.
    """
    text = _before_next_question(prompt, spoken(text))
    concluded = _up_to_conclusion(text)
    return without_loop(concluded if concluded == text or stands(concluded) else text).strip()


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


def _before_next_question(prompt: str, text: str) -> str:
    answered = _HAS_ANSWERED.search(text)
    for question in _NEXT_QUESTION.finditer(text):
        if answered and answered.end() <= question.start():
            return text[: question.start()]
        if question.start() > _BRIEF:
            continue
        before = text[: question.start()].strip()
        if not before or text.startswith(prompt.strip()[:30], question.end()):
            continue  # it restates the question that was asked
        if not before.endswith(":") and not before.startswith(("{", "`", "#", "Let")):
            return before
    return text
