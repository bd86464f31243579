"""What raters and verifiers share: short prompts, and a model's yes or no as a probability."""

import re
from math import exp

from weighin.core import Message, Reply, Task
from weighin.formats import find_format
from weighin.formats.prompting import fenced
from weighin.formats.reply import spoken
from weighin.methods.steps.base import Asker
from weighin.providers import Member

_SMALL_CONTEXT, _USUAL_CONTEXT = 4096, 100_000  # tokens
# In characters.
_SMALL_QUESTION, _SMALL_REPLY = 4000, 300
_CHAT, _REPLY = 24_000, 8000
_WHOLE_REPLY = 40_000
_CANDIDATES = 5  # the most log probabilities that every provider allows
_LEAST_MASS = 0.3  # with less than this on yes and no, the first token is not the verdict
_YES = frozenset({"yes", "correct", "true"})
_NO = frozenset({"no", "incorrect", "false", "wrong"})
_VERDICT = re.compile(
    r"(?:^|[:.] )[^\w\n]{0,8}(yes|no|(?:in)?correct|true|false|wrong)[*_\"']*(?=$|[.,!]| -)", re.M
)


def is_small(member: Member) -> bool:
    """A model with so little room is a small local one, which also reads slowly."""
    return member.context_tokens is not None and member.context_tokens <= _SMALL_CONTEXT


def question_for(member: Member, task: Task) -> str:
    """The question as `member` is shown it."""
    question = question_in_chat(task)
    return excerpt(question, _SMALL_QUESTION) if is_small(member) else question


def question_in_chat(task: Task) -> str:
    """The question, and in a chat the turns around it too."""
    question = find_format(task.format).question(task)
    if len(task.messages) > 1:
        turns = "\n".join(
            f"{each.role}: {each.text or each.extras.get('tool_calls')}" for each in task.messages
        )
        question += f"\nIt was asked in this chat:\n{fenced('chat', excerpt(turns, _CHAT))}"
    return question


def abridged(member: Member, reply: str) -> str:
    """As much of another agent's reply as `member` should read."""
    return excerpt(reply, _SMALL_REPLY if is_small(member) else _REPLY)


def room_for(member: Member, replies: int) -> int:
    """The characters that each of so many replies may take, if `member` must read them as whole as it can."""
    # Half of the context, at three characters a token.
    return min(_WHOLE_REPLY, (member.context_tokens or _USUAL_CONTEXT) * 3 // 2 // replies)


async def chance_of_right(
    caller: Asker, member: Member, question: str, answer: str, purpose: str
) -> float | None:
    """How likely `member` finds it that `answer` is right; None if it does not say. Raises `CallError`."""
    # The question comes first, so that a prefix cache reads it once for all of its answers.
    prompt = f"Question: {question}\n{fenced('answer', answer)}\nIs it correct? Say Yes or No."
    return await chance_of_yes(caller, member, prompt, purpose)


async def chance_of_yes(caller: Asker, member: Member, prompt: str, purpose: str) -> float | None:
    """How likely `member` is to say yes to `prompt`; None if it says neither. Raises `CallError`."""
    settings = {"top_logprobs": _CANDIDATES}
    # Only small models are capped: a reasoning model would spend a cap before its first word.
    if is_small(member):
        settings |= {"max_tokens": 1, "temperature": 0}
    return read_verdict(await caller.call(member, (Message.user(prompt),), purpose, **settings))


def read_verdict(reply: Reply) -> float | None:
    """The probability of yes: from the first token's candidates if they tell, and otherwise from the text."""
    chances = [(token.strip().lower(), exp(min(logprob, 0))) for token, logprob in reply.logprobs.items()]
    yes, no = (sum(chance for token, chance in chances if token in words) for words in (_YES, _NO))
    if yes + no >= _LEAST_MASS:
        return yes / (yes + no)
    verdicts = {word in _YES for word in _VERDICT.findall(spoken(reply.text).lower())}
    return float(verdicts.pop()) if len(verdicts) == 1 else None


def excerpt(text: str, characters: int) -> str:
    """The start and, at more length, the end of `text`, where a reply has its conclusion."""
    text = text.strip()
    if len(text) <= characters:
        return text
    head = characters // 3
    return f"{text[:head]} [...] {text[head - characters :]}"
