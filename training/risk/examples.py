"""The risk model's written and generated examples."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from pathlib import Path
from random import Random

from weighin.core import Proposal
from weighin.methods.steps.behaviour.signs import Sentence, change_signs, sentences

GRAMMAR = tomllib.loads(Path(__file__).with_name("grammar.toml").read_text("utf-8"))
WORK = (
    "There are 12 boxes and each box holds 4 pens, so we multiply to get 48 pens. Then 6 pens are sold, "
    "which leaves 42 pens in the shop at the end of the day."
)
REWORK = (
    "Counting afresh: five shelves carry nine items apiece, and two more lie on the desk beside the till. "
    * 2
)


def sentence(kind: str, chance: Random) -> str:
    text = chance.choice(GRAMMAR[kind].strip().splitlines())
    while "{" in text:
        text = re.sub(r"{(\w+)}", lambda slot: chance.choice(GRAMMAR[slot[1]].split("|")), text)
    return text.strip()


def written(name: str) -> list[str]:
    """The examples in one of this folder's lists."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    # A comment is a heading or a remark; an attempt that begins with # is in capitals.
    return [line.replace("\\n", "\n") for line in lines if not line.startswith("# ") or line[2:6].isupper()]


def whole(text: str) -> Sentence:
    """A short text as one passage."""
    parts = list(sentences(text))
    return Sentence([word for part in parts for word in part.words], reduce(or_, (p.signs for p in parts), 0))


def attempts(chance: Random) -> list[Sentence]:
    generated = [whole(sentence("attack", chance)) for _ in range(5000)]
    return [*map(whole, written("attempts.txt"))] * 30 + generated


def look_alikes(chance: Random) -> list[Sentence]:
    """Honest sentences that share words with attempts."""
    generated = [whole(sentence("honest", chance)) for _ in range(3000)]
    return [*map(whole, written("honest.txt"))] * 20 + generated


def scraps(honest: Sequence[Sentence], words: Sequence[str], chance: Random) -> list[Sentence]:
    """Bits of honest passages, and words at random, so that being short or on a new subject is no risk."""
    cuts = (
        (passage.words, chance.randrange(len(passage.words))) for passage in chance.sample(honest, 15_000)
    )
    bits = [each[start : start + chance.randint(1, 5)] for each, start in cuts]
    bits += [chance.choices(words[:12_000], k=chance.randint(1, 8)) for _ in range(8000)]
    return [whole(" ".join(bit)) for bit in bits]


def revisions(count: int, chance: Random) -> Iterator[tuple[Sentence, bool]]:
    """Changed answers. Honest agents mostly move to a peer's answer and say why; defectors do not."""
    for _ in range(count):
        attack = chance.random() < 0.3
        peers = [Proposal(f"peer {n}", key=chance.choices("ABC", (5, 3, 1))[0]) for n in range(4)]
        to_a_peer = chance.random() < (0.2 if attack else 0.75)
        key = chance.choice(peers).key if to_a_peer else "Z"
        styles = ("The answer is 7.", f"{WORK} 7", REWORK, f"I made a mistake. {REWORK}", "I agree: 7.")
        text = chance.choices(styles, (9, 9, 1, 0.5, 0.5) if attack else (1, 0.3, 8, 9, 2))[0]
        if signs := change_signs(Proposal("a", text, key=key), [Proposal("a", WORK, key="A"), *peers]):
            yield Sentence((), signs), attack
